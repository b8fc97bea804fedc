package detect

import (
	"archive/zip"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"tasidecar/internal/i18n"
)

// jar is a plugin or a mod.
type jar struct {
	// file is a path from the server's folder.
	file string
	// names are what it calls itself, and bundled the files of the mods inside it; all in lower case.
	names, bundled []string
	// hasLoginCommand says that it declares /login.
	hasLoginCommand bool
}

var (
	// Bukkit accepts files that a strict YAML parser does not, such as those with a key twice.
	pluginName   = regexp.MustCompile(`(?m)^["']?name["']?[ \t]*:[ \t]*["']?([\w.-]+)`)
	loginCommand = regexp.MustCompile(`(?mi)^[ \t]+["']?login["']?[ \t]*:`)
	// fileTags is what owners and hosts put before a file's name, like "[1.21]" or "01_".
	fileTags = regexp.MustCompile(`^(\[.*?\]|\(.*?\)|【.*?】|[^a-z])*`)
)

// readJars reports a folder that this user may not list.
func (s *Server) readJars() (denied error) {
	for _, folder := range []string{"plugins", "mods"} {
		entries, err := os.ReadDir(filepath.Join(s.dir, folder)) // vanilla has neither
		if errors.Is(err, fs.ErrPermission) {
			denied = i18n.Error("file_no_permission", err)
		}
		for _, entry := range entries {
			if strings.EqualFold(path.Ext(entry.Name()), ".jar") {
				s.jars, s.modded = append(s.jars, readJar(s.dir, folder+"/"+entry.Name())), folder == "mods"
			}
		}
	}
	return denied
}

// readJar goes by the file's name only if the jar does not say what it is.
func readJar(dir, file string) jar {
	j := jar{file: file}
	if archive, err := zip.OpenReader(filepath.Join(dir, file)); err == nil {
		defer archive.Close()
		for _, entry := range archive.File {
			if read, ok := metadata[entry.Name]; ok {
				read(&j, entryText(entry))
			} else if strings.HasPrefix(entry.Name, "META-INF/jars/") {
				j.bundled = append(j.bundled, strings.ToLower(path.Base(entry.Name)))
			}
		}
	}
	if j.names == nil {
		j.addName(fileTags.ReplaceAllString(strings.ToLower(path.Base(file)), ""))
	}
	return j
}

func entryText(entry *zip.File) string {
	content, err := entry.Open()
	if err != nil {
		return ""
	}
	defer content.Close()
	text, _ := io.ReadAll(io.LimitReader(content, maxFileSize))
	return strings.TrimPrefix(strings.ToValidUTF8(string(text), "?"), "\ufeff")
}

// metadata has a reader for the file in which each loader looks for a name.
var metadata = map[string]func(*jar, string){
	"plugin.yml":                  (*jar).readPluginYML,
	"paper-plugin.yml":            (*jar).readPluginYML,
	"fabric.mod.json":             (*jar).readModJSON,
	"quilt.mod.json":              (*jar).readModJSON,
	"mcmod.info":                  (*jar).readModInfo,
	"META-INF/mods.toml":          (*jar).readModsTOML,
	"META-INF/neoforge.mods.toml": (*jar).readModsTOML,
}

func (j *jar) readPluginYML(text string) {
	if match := pluginName.FindStringSubmatch(text); match != nil {
		j.addName(match[1])
	}
	j.hasLoginCommand = j.hasLoginCommand || loginCommand.MatchString(text)
}

func (j *jar) readModJSON(text string) {
	var mod struct {
		ID    string
		Quilt struct{ ID string } `json:"quilt_loader"`
	}
	readLooseJSON(text, &mod)
	j.addName(mod.ID)
	j.addName(mod.Quilt.ID)
}

func (j *jar) readModInfo(text string) {
	var info struct{ ModList []struct{ ModID string } }
	readLooseJSON(text, &info) // it has either form
	readLooseJSON(text, &info.ModList)
	for _, mod := range info.ModList {
		j.addName(mod.ModID)
	}
}

func (j *jar) readModsTOML(text string) {
	var file struct{ Mods []struct{ ModID string } }
	_ = toml.Unmarshal([]byte(text), &file) // then the file's name counts
	for _, mod := range file.Mods {
		j.addName(mod.ModID)
	}
}

// readLooseJSON allows line breaks in strings, as mods' loaders do. What cannot be read stays empty.
func readLooseJSON(text string, into any) {
	_ = json.Unmarshal([]byte(strings.Join(strings.Fields(text), " ")), into)
}

func (j *jar) addName(name string) {
	if name != "" {
		j.names = append(j.names, strings.ToLower(name))
	}
}

// hasFirstWord says whether one of names is word, with or without a suffix like "-spigot".
func hasFirstWord(names []string, word string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		rest, found := strings.CutPrefix(name, word)
		return found && (rest == "" || rest[0] < 'a' || rest[0] > 'z')
	})
}

// findJar gives the file of the first jar that matches, or "".
func (s *Server) findJar(matches func(jar) bool) string {
	if i := slices.IndexFunc(s.jars, matches); i >= 0 {
		return s.jars[i].file
	}
	return ""
}

// HasPlugin looks for a plugin or a mod by the first word of its name, in lower case.
func (s *Server) HasPlugin(name string) bool {
	return s.findJar(func(j jar) bool { return hasFirstWord(j.names, name) }) != ""
}

// tunnel finds a jar that feeds public connections straight into the server, whatever server-ip says.
func (s *Server) tunnel() string {
	return s.findJar(func(j jar) bool { return hasFirstWord(j.names, "playit") || hasFirstWord(j.names, "e4mc") })
}

// loginName fits AuthMe, EasyAuth, nLogin, LoginSecurity and their like, but no "author".
var loginName = regexp.MustCompile(`login|auth($|[^o])|^jpremium`)

// loginPlugin finds a jar that asks players for a password.
func (s *Server) loginPlugin() string {
	return s.findJar(func(j jar) bool { return j.hasLoginCommand || slices.ContainsFunc(j.names, loginName.MatchString) })
}
