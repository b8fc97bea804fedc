package config

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/moby/sys/atomicwriter"
	"github.com/pelletier/go-toml/v2"

	"tasidecar/internal/i18n/input/setting"
)

const (
	// adminsKey is never detected. Its auto line counts as absent whatever it says, so the server's operators are the admins.
	adminsKey = "chat.admins"

	// detectedFile, in data_dir, gives the shell's commands what wrap last detected.
	detectedFile    = "detected.json"
	detectedVersion = 1
)

var (
	detectedKeys = []string{
		"listen", "backend.address", "backend.forwarding", "backend.secret", "backend.session_listen",
		"auth.mode", "auth.upstreams", "rcon.address", "rcon.password", adminsKey,
	}
	// An auto line whose key was off is a comment, and counts all the same.
	autoLine  = regexp.MustCompile(`^[ \t]*#?[ \t]*(\w+)[ \t]*=.*#[ \t]*auto[ \t]*$`)
	tableLine = regexp.MustCompile(`^\s*\[+\s*([\w.]+)\s*\]`)
)

// Detected holds settings that follow from a server's files, by keys like
// "rcon.address". A value is a string, a []any of strings, or nil for a key that is off.
type Detected map[string]any

// Text gives a value that is a string, or else "".
func (d Detected) Text(key string) string {
	text, _ := d[key].(string)
	return text
}

// Line writes a key as a line of its section, or gives "" if it is off.
func (d Detected) Line(key string) string {
	if d[key] == nil {
		return ""
	}
	// JSON's strings and lists are TOML's too.
	var value strings.Builder
	encoder := json.NewEncoder(&value)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(d[key]) // strings cannot fail
	return key[strings.LastIndex(key, ".")+1:] + " = " + strings.TrimSpace(value.String())
}

// AutoLines are the lines of a config that end in "# auto". They take what wrap
// detects in place of what they say. The file itself is never changed.
type AutoLines struct {
	// Own is what the owner has set by other lines. Last is what the auto lines last stood for.
	Own, Last Detected

	// lines is the config, with the auto lines empty. at gives the index of each that the owner has not overruled.
	lines   []string
	at      map[string]int
	written Detected
	path    string
}

type savedDetected struct {
	Version  int      `json:"version"`
	Detected Detected `json:"detected"`
	// Written is what the auto lines said then, which shows if one has been edited since.
	Written Detected `json:"written"`
}

// ReadAutoLines leaves it to Load to report a config that is wrong.
func ReadAutoLines(path string) (*AutoLines, error) {
	text, dir, err := readConfig(path)
	if err != nil {
		return nil, err
	}
	return findAutoLines(text, dir)
}

func findAutoLines(text, dir string) (*AutoLines, error) {
	a := &AutoLines{Own: Detected{}, Last: Detected{}, lines: strings.Split(text, "\n"), at: map[string]int{}, written: Detected{}}
	section := ""
	for i, line := range a.lines {
		if match := tableLine.FindStringSubmatch(line); match != nil {
			section = match[1] + "."
		}
		if match := autoLine.FindStringSubmatch(line); match != nil && slices.Contains(detectedKeys, section+match[1]) {
			var entries map[string]any
			_ = toml.Unmarshal([]byte(line), &entries) // a line that cannot be read is off
			a.lines[i], a.at[section+match[1]], a.written[section+match[1]] = "", i, entries[match[1]]
		}
	}
	if delete(a.at, adminsKey); len(a.at) == 0 {
		return a, nil
	}
	root, ok := (&setting.Document{Dir: dir}).Parse(strings.Join(a.lines, "\n"))
	if !ok {
		return a, nil
	}
	get := func(key string) any {
		if section, key, nested := strings.Cut(key, "."); nested {
			return root.Section(section).Get(key).Raw
		}
		return root.Get(key).Raw
	}
	for _, key := range detectedKeys {
		if a.Own[key] = get(key); a.Own[key] != nil || get(key+"_file") != nil {
			delete(a.at, key)
		}
	}
	a.path = filepath.Join(readDataDir(root, dir), detectedFile)
	return a, a.readLast()
}

// readLast goes by the lines themselves if there is no file, as with a config
// that an earlier release kept up to date, or if it is damaged: wrap's next start makes it again.
func (a *AutoLines) readLast() error {
	var saved savedDetected
	data, _ := os.ReadFile(a.path)
	damaged := json.Unmarshal(data, &saved) != nil
	if saved.Version > detectedVersion {
		return fmt.Errorf("%s was written by a newer tasidecar (format %d); upgrade this one", a.path, saved.Version)
	}
	for key := range a.at {
		if a.Last[key] = a.written[key]; !damaged && reflect.DeepEqual(a.written[key], saved.Written[key]) {
			a.Last[key] = saved.Detected[key]
		}
	}
	return nil
}

// Follows reports whether a key takes what is detected.
func (a *AutoLines) Follows(key string) bool {
	_, follows := a.at[key]
	return follows
}

// Save keeps what wrap has detected, if any line takes it.
func (a *AutoLines) Save(detected Detected) error {
	if len(a.at) == 0 {
		return nil
	}
	data, err := json.MarshalIndent(savedDetected{detectedVersion, detected, a.written}, "", "  ")
	if err == nil {
		err = os.MkdirAll(filepath.Dir(a.path), 0o750)
	}
	if err != nil {
		return err
	}
	return atomicwriter.WriteFile(a.path, append(data, '\n'), 0o600) // it holds secrets
}

// fill gives the config's text with detected in its auto lines, each line in its place.
func (a *AutoLines) fill(detected Detected) string {
	lines := slices.Clone(a.lines)
	for key, i := range a.at {
		lines[i] = detected.Line(key)
	}
	return strings.Join(lines, "\n")
}
