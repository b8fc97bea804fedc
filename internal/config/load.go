package config

import (
	"cmp"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"

	"tasidecar/internal/course"
	"tasidecar/internal/i18n"
	"tasidecar/internal/i18n/input"
	"tasidecar/internal/i18n/input/setting"
)

// maxFile is enough for some 20,000 courses.
const maxFile = 4 << 20

// Load reads and checks a config. If the file can be read but not used, the
// error is of type setting.Problems.
func Load(path string) (*Config, error) {
	return load(path, true, nil)
}

// LoadForShell is Load for commands that only touch records and courses. Of the
// secret files it opens the database's alone, so it works for a user who may
// not read the others. Those secrets are left empty.
func LoadForShell(path string) (*Config, error) {
	return load(path, false, nil)
}

// LoadDetected is Load for wrap, which says what the auto lines stand for.
func LoadDetected(path string, detected Detected) (*Config, error) {
	return load(path, true, detected)
}

func load(path string, allSecrets bool, detected Detected) (*Config, error) {
	text, dir, err := readConfig(path)
	if err != nil {
		return nil, err
	}
	auto, err := findAutoLines(text, dir)
	if err != nil {
		return nil, err
	}
	if detected == nil {
		detected = auto.Last
	}

	doc := &setting.Document{File: path, Dir: dir}
	config := &Config{Path: path}
	if root, ok := doc.Parse(auto.fill(detected)); ok {
		reader{config, dir, allSecrets}.read(root)
		doc.ReportUnknownKeys()
	}
	if len(doc.Problems) > 0 {
		return nil, setting.Problems(byLine(doc.Problems))
	}
	config.Warnings = byLine(doc.Warnings)
	return config, nil
}

// readConfig also gives the config's folder, where its paths start.
func readConfig(path string) (text, dir string, err error) {
	text, err = readText(path, maxFile)
	if errors.Is(err, fs.ErrNotExist) {
		return "", "", i18n.Error("config_missing", path)
	}
	if err != nil {
		return "", "", i18n.Error("config_unreadable", path, err)
	}
	dir, err = filepath.Abs(filepath.Dir(path))
	return text, dir, err
}

func readDataDir(root *setting.Table, dir string) string {
	return cmp.Or(root.Get("data_dir").Path(), filepath.Join(dir, "data"))
}

// reader fills in a config.
type reader struct {
	*Config
	dir string
	// allSecrets is false if the database's is the only secret file to open.
	allSecrets bool
}

// read fills in the config from the whole file.
func (c reader) read(root *setting.Table) {
	c.DataDir = readDataDir(root, c.dir)
	backend := root.Section("backend")
	c.readNetwork(root, backend)
	c.readLimits(root.Section("limits"))
	c.readRuns(root.Section("runs"))
	c.readChat(root.Section("chat"), backend.Get("unknown_versions"))
	c.readMessages(root.Section("messages"))
	c.readPads(root.Section("pads"))
	c.Commands = course.ReadCommands(root.Section("commands"))
	c.readDatabase(root.Section("database"))
	c.readBackup(root.Section("backup"))
	c.readDiscord(root.Section("discord"))
	c.readCourses(root)
	c.readEvents(root)
	c.Scene = readScene(root)
}

func byLine(problems []setting.Problem) []setting.Problem {
	slices.SortStableFunc(problems, func(a, b setting.Problem) int { return cmp.Compare(a.Line, b.Line) })
	return problems
}

// readText leaves the path out of its errors, since a secret may stand in its place.
func readText(path string, limit int) (string, error) {
	text, err := input.ReadFile(path, limit)
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	} else if errors.Is(err, input.ErrTooLarge) {
		err = i18n.Error("larger_than_kib", limit>>10)
	}
	return text, err
}
