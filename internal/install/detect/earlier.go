package detect

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/pelletier/go-toml/v2"

	"tasidecar/internal/config"
	"tasidecar/internal/course"
	"tasidecar/internal/i18n"
	"tasidecar/internal/records/database"
)

const (
	configName  = "sidecar.toml"
	initDataDir = "data"
	// samplePassword marks the config that the Debian package installs.
	samplePassword = "change-me"
)

// madeUpSecret fits what rand.Text gives.
var madeUpSecret = regexp.MustCompile(`^[A-Z2-7]{26}$`)

// newSetUpForbids is the rule of a set-up that has no rankings yet. In any other it would empty them.
var newSetUpForbids = []any{"flight", "gliding", "riding", "effects"}

// findConfig gives the config for wrap when there is none at path: one that init wrote for this server
// in another folder, or else path, for a new one. A new one would take the server's port for the
// players', so it refuses a server that has been moved behind a sidecar.
func (s *Server) findConfig(path string) (string, error) {
	if abs, _ := filepath.Abs(path); abs == filepath.Join(s.dir, configName) {
		if found := s.configNearby(); found != "" {
			// Another user's file could send logins anywhere, and the package's belongs to its service.
			if !isOurs(found) || filepath.Dir(found) == packagedConfigDir {
				return "", i18n.Error("wrap_config_elsewhere", found)
			}
			return found, nil
		}
	}
	if config.IsLoopback(s.IP) && s.rconEnabled && (madeUpSecret.MatchString(s.rconPassword) || !s.rconBroadcast) {
		return "", i18n.Error("wrap_config_lost", path, s.Port)
	}
	return path, nil
}

// configNearby looks for a config for this server in the folders where init is likely to have run.
func (s *Server) configNearby() string {
	parent := filepath.Dir(s.dir)
	home, _ := os.UserHomeDir()
	self, _ := os.Executable()
	var paths []string
	for _, dir := range []string{s.dir, parent, home, filepath.Dir(self), packagedConfigDir} {
		inside, _ := fs.Glob(os.DirFS(dir), "*/"+configName)
		for _, name := range append(inside, configName) {
			paths = append(paths, filepath.Join(dir, name))
		}
	}
	server, _ := os.Stat(s.dir)
	for _, path := range paths {
		dir := readPrevious(path).Backend.ServerDir
		if dir == "" {
			continue
		}
		if !filepath.IsAbs(dir) {
			dir = filepath.Join(filepath.Dir(path), dir)
		}
		if named, err := os.Stat(dir); err == nil && os.SameFile(named, server) {
			return path
		}
	}
	return ""
}

// previousConfig is the little that is needed of a config which need not be valid.
type previousConfig struct {
	Backend struct {
		ServerDir string `toml:"server_dir"`
	}
	RCON     struct{ Password string }
	Defaults struct{ Forbid, Hotbar any } `toml:"course_defaults"`
}

func readPrevious(path string) (c previousConfig) {
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
		text, _ := readText(path)
		_ = toml.Unmarshal(text, &c) // what cannot be read stays empty
	}
	return c
}

// keepData points a new config at the records or courses that an earlier one has left, and keeps the rule that they were run under.
func (c *newConfig) keepData(configPath string) {
	configDir := filepath.Dir(configPath)
	dirs := []string{c.dataDir, initDataDir, filepath.Join(c.serverDir, WrapDir)}
	used := slices.IndexFunc(dirs, func(dir string) bool {
		if !filepath.IsAbs(dir) {
			dir = filepath.Join(configDir, dir)
		}
		return slices.ContainsFunc([]string{database.RecordsFile, course.MarksFile, course.PadsFile},
			func(name string) bool { return exists(filepath.Join(dir, name)) })
	})
	if used > 0 && (c.Wrapped || c.dataDir == initDataDir) {
		c.dataDir = dirs[used]
	}
	previous := readPrevious(configPath)
	c.defaults = config.Detected{"forbid": previous.Defaults.Forbid, "hotbar": previous.Defaults.Hotbar}
	if used < 0 && (!exists(configPath) || previous.RCON.Password == samplePassword) {
		c.defaults = config.Detected{"forbid": newSetUpForbids, "hotbar": true}
	}
}
