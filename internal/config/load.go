package config

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"

	"tasidecar/internal/i18n/input"
)

// maxFile is enough for some 20,000 courses.
const maxFile = 4 << 20

// Load reads and checks a config. If the file can be read but not used, the
// error is of type Problems.
func Load(path string) (*Config, error) {
	return load(path, true)
}

// LoadForShell is Load for commands that only touch records and courses. Of the
// secret files it opens the database's alone, so it works for a user who may
// not read the others. Those secrets are left empty.
func LoadForShell(path string) (*Config, error) {
	return load(path, false)
}

func load(path string, allSecrets bool) (*Config, error) {
	text, err := readText(path, maxFile)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("there is no config at %s; name yours with --config, or let \"tasidecar wrap\" or \"tasidecar init\" write one", path)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read the config %s: %w", path, err)
	}
	dir, err := filepath.Abs(filepath.Dir(path))
	if err != nil {
		return nil, err
	}

	doc := &document{file: path, dir: dir, allSecrets: allSecrets}
	config := &Config{Path: path}
	if root, ok := doc.parse([]byte(text)); ok {
		config.read(root)
		doc.reportUnknownKeys()
	}
	if len(doc.problems) > 0 {
		return nil, Problems(byLine(doc.problems))
	}
	config.Warnings = byLine(doc.warnings)
	return config, nil
}

// read fills in the config from the whole file.
func (c *Config) read(root *table) {
	c.DataDir = cmp.Or(root.get("data_dir").path(), root.child("data_dir", "", "data").path())
	c.readNetwork(root)
	c.readLimits(root.section("limits"))
	c.readRuns(root.section("runs"))
	c.readChat(root.section("chat"))
	c.readMessages(root.section("messages"))
	c.readPads(root.section("pads"))
	c.Commands = readCommands(root.section("commands"))
	c.readDatabase(root.section("database"))
	c.readDiscord(root.section("discord"))
	c.readCourses(root)
	c.readEvents(root)
	c.Scene = readScene(root)
}

func byLine(problems []Problem) []Problem {
	slices.SortStableFunc(problems, func(a, b Problem) int { return cmp.Compare(a.Line, b.Line) })
	return problems
}

// readText leaves the path out of its errors, since a secret may stand in its place.
func readText(path string, limit int) (string, error) {
	text, err := input.ReadFile(path, limit)
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	} else if errors.Is(err, input.ErrTooLarge) {
		err = fmt.Errorf("it is larger than %d KiB", limit>>10)
	}
	return text, err
}
