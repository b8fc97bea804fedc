package wrap

import (
	"archive/zip"
	"fmt"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"tasidecar/internal/i18n/input"
)

// Scripts are read as far as start scripts usually go: words, quotes, plain variables, and other scripts.
const (
	maxScriptSize  = 256 << 10
	maxScriptDepth = 4
	// maxLines is for all the scripts of one command together, and maxLineSize for a line with its variables filled in.
	maxLines, maxLineSize = 20_000, 64 << 10
)

// launch is a line that starts Java.
type launch struct {
	// place is like "start.sh:3", or empty for wrap's own command.
	place string
	// args follow "java", with those of any @file in its place.
	args []string
	// detacher is a program such as screen that sends it to the background, at detachedAt.
	detacher, detachedAt string
	// wrapped says that it goes through a wrap of its own, or through our jar.
	wrapped bool
}

var (
	assignment = regexp.MustCompile(`^\s*(?i:export\s+|@?set\s+"?)?(\w+)=["']?(.*?)["']?\s*$`)
	variable   = regexp.MustCompile(`\$\{?(\w+|[@*])\}?|%(\w+)%|%(\*)`)
	// token is a word with its quotes, or what ends a command.
	token = regexp.MustCompile(`(?:"[^"]*"|'[^']*'|\d?>&\d?|[^\s;&|])+|[;&|]`)
	// continued is the end of a line that goes on in the next, in a shell script or a batch file.
	continued = regexp.MustCompile(`[\\^]$`)
	// screenDetaches fits -dm, -AdmS and -d, but not -D, which stays in the foreground.
	screenDetaches = regexp.MustCompile(`^-[a-zA-Z]*d[a-zA-Z]*$`)
)

// launchesOf finds where a command, or a script that it runs, starts the server. A script may start
// other Java programs too, so if some lines say nogui, only those count.
func launchesOf(command []string) []launch {
	all := (&scriptReader{linesLeft: maxLines}).command(command, "", 0)
	if !slices.ContainsFunc(all, launch.saysNogui) {
		return all
	}
	return slices.DeleteFunc(all, func(l launch) bool { return !l.wrapped && !l.saysNogui() })
}

func (l launch) saysNogui() bool {
	return slices.ContainsFunc(l.args, func(arg string) bool { return strings.TrimLeft(arg, "-") == "nogui" })
}

type scriptReader struct{ linesLeft int }

func (r *scriptReader) command(words []string, place string, depth int) []launch {
	if len(words) == 0 || depth > maxScriptDepth || slices.Contains([]string{"echo", "printf", "rem", "title"}, programName(words[0])) {
		return nil
	}
	for i, word := range words {
		var found []launch
		rest := words[i+1:]
		if strings.HasPrefix(programName(word), "tasidecar") && slices.Contains(rest, "wrap") {
			found = []launch{{place: place, wrapped: true}}
		} else if isJava(word) || word == "-jar" {
			// A script also names Java to look for it, or to ask for its version.
			if depth == 0 || slices.ContainsFunc(words[i:], namesProgram) {
				args := withArgumentFiles(words[i:])
				found = []launch{{place: place, args: args, wrapped: startsOurJar(args)}}
			}
		} else if text, ok := readScript(word); ok {
			found = r.script(word, text, rest, depth+1)
		} else if strings.Contains(word, " ") { // as after sh -c
			found = r.line(word, place, depth+1)
		}
		if len(found) > 0 {
			if detacher := detacherIn(words[:i]); detacher != "" {
				found[0].detacher, found[0].detachedAt = detacher, place
			}
			return found
		}
	}
	return nil
}

func (r *scriptReader) script(name, text string, args []string, depth int) (found []launch) {
	values := map[string]string{"@": strings.Join(args, " "), "*": strings.Join(args, " ")}
	lines := strings.Split(text, "\n")
	for i := 0; i < len(lines) && r.linesLeft > 0; i, r.linesLeft = i+1, r.linesLeft-1 {
		place, line := fmt.Sprintf("%s:%d", name, i+1), lines[i]
		for ; continued.MatchString(lines[i]) && i+1 < len(lines) && len(line) < maxLineSize; i++ {
			line = line[:len(line)-1] + " " + lines[i+1]
		}
		room := maxLineSize
		line = variable.ReplaceAllStringFunc(strings.NewReplacer(`${1+"$@"}`, "$@", `"$@"`, "$@", `"${@}"`, "$@").Replace(line), func(use string) string {
			value, known := values[strings.Trim(use, "${}%")]
			if room -= len(value); !known || room < 0 {
				return use
			}
			return value
		})
		launches := r.line(line, place, depth)
		if match := assignment.FindStringSubmatch(line); match != nil && !strings.ContainsAny(match[2], "`(") {
			values[match[1]] = match[2]
			// Unless it is like "TZ=UTC java ...", the line only keeps a command for later.
			if !strings.Contains(line, match[1]+"="+match[2]) || strings.Contains(line, `"`+match[1]) {
				launches = nil
			}
		}
		found = append(found, launches...)
	}
	return found
}

func (r *scriptReader) line(line, place string, depth int) (found []launch) {
	for _, words := range splitCommands(line) {
		found = append(found, r.command(words, place, depth)...)
	}
	return found
}

// splitCommands gives the words of each command on a line, up to any comment.
func splitCommands(line string) [][]string {
	commands := [][]string{nil}
	for _, word := range token.FindAllString(line, -1) {
		switch last := len(commands) - 1; {
		case strings.HasPrefix(word, "#"), strings.HasPrefix(word, "::"):
			return commands
		case word == ";", word == "&", word == "|":
			commands = append(commands, nil)
		default:
			commands[last] = append(commands[last], strings.NewReplacer(`"`, "", "'", "").Replace(word))
		}
	}
	return commands
}

// readScript knows a script by its name's ending, or by its first line.
func readScript(name string) (text string, ok bool) {
	text, ok = readSmallFile(name)
	named := slices.Contains([]string{".sh", ".bat", ".cmd", ".command", ".ps1"}, strings.ToLower(path.Ext(name)))
	return text, ok && (named || strings.HasPrefix(text, "#!"))
}

func readSmallFile(name string) (text string, ok bool) {
	if info, err := os.Stat(name); err != nil || !info.Mode().IsRegular() || info.Size() > maxScriptSize {
		return "", false
	}
	text, err := input.ReadFile(name, maxScriptSize)
	return text, err == nil
}

// withArgumentFiles reads Java's @files, in which Forge keeps most of its command line.
func withArgumentFiles(words []string) (args []string) {
	for _, word := range words {
		name, isFile := strings.CutPrefix(word, "@")
		if !isFile {
			args = append(args, word)
			continue
		}
		text, _ := readSmallFile(name) // Java reports one that is missing
		for line := range strings.Lines(text) {
			args = append(args, slices.Concat(splitCommands(line)...)...)
		}
	}
	return args
}

func programName(word string) string {
	name := strings.ToLower(word[strings.LastIndexAny(word, `/\`)+1:])
	return strings.TrimSuffix(strings.TrimLeft(name, "@("), ".exe")
}

// isJava also fits a variable like $JAVA whose value is unknown.
func isJava(word string) bool {
	return slices.Contains([]string{"java", "javaw", "java_bin", "java_cmd", "java_path"}, strings.Trim(programName(word), "${}%"))
}

// startsOurJar knows the jar by its content, since it may have any name.
func startsOurJar(args []string) bool {
	jar := slices.Index(args, "-jar") + 1
	if jar == 0 || jar == len(args) {
		return false
	}
	archive, err := zip.OpenReader(args[jar])
	if err != nil {
		return false
	}
	defer archive.Close()
	return slices.ContainsFunc(archive.File, func(entry *zip.File) bool { return entry.Name == "tasidecar/Launcher.class" })
}

// namesProgram fits the arguments by which Java is told what to run.
func namesProgram(arg string) bool {
	return strings.HasPrefix(arg, "@") || slices.Contains([]string{"-jar", "-cp", "-classpath", "--class-path", "-m", "--module"}, arg)
}

// detacherIn finds a program that starts the rest of its line out of our reach, and returns at once.
func detacherIn(words []string) string {
	has := func(options ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(options, strings.ToLower(word)) })
	}
	for i, word := range words {
		switch name := programName(word); {
		case name == "screen" && (slices.ContainsFunc(words, screenDetaches.MatchString) || has("-x")),
			name == "tmux" && has("-d", "-ds", "send", "send-keys", "new-window"),
			name == "start" && (i == 0 || has("/c")) && !has("/wait", "/w"),
			name == "systemd-run" && !has("--scope"),
			name == "daemonize":
			return name
		}
	}
	return ""
}
