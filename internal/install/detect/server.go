// Package detect fits the sidecar to an owner's server. Init writes a config for
// it, and Prepare works out what package wrap has to change. Neither edits a
// server's settings.
package detect

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"tasidecar/internal/config"
	"tasidecar/internal/i18n"
	"tasidecar/internal/i18n/input"
	"tasidecar/internal/minecraft/keyfile"
)

const (
	propertiesFile = "server.properties"
	spigotFile     = "spigot.yml"
	proxyModFile   = "config/FabricProxy-Lite.toml"
	maxFileSize    = 1 << 20
)

// Server is what a server's own files say. A missing key has the game's default.
type Server struct {
	dir string
	// overrides count in place of those keys of server.properties.
	overrides map[string]string

	IP            string // empty for every interface
	Port          int
	online        bool
	secureProfile bool
	query         bool
	resourcePack  string
	// blank says that the server has yet to fill in server.properties.
	blank bool

	rconEnabled   bool
	rconExposed   bool // by Paper's rcon.ip, which overrides server-ip
	rconPort      int
	rconPassword  string
	rconBroadcast bool

	// A server adds its version's keys to server.properties at each start, so they tell its age.
	Before116 bool
	before193 bool // before 1.19.3

	Spigot     bool
	bungeecord bool
	paper      *paper // nil on other servers
	modded     bool   // mods/ holds a jar
	jars       []jar
	// restartScript is what Spigot runs for /restart.
	restartScript string
}

// paper is Paper's proxy settings, which moved to another file in 1.19.
type paper struct {
	file, velocityKey, bungeeOnlineKey, proxyProtocolKey string

	velocity      *velocity // nil before 1.13
	bungeeOnline  *bool     // nil for the default, true
	proxyProtocol bool
}

type velocity struct {
	Enabled bool   `yaml:"enabled"`
	Online  bool   `yaml:"online-mode"`
	Secret  string `yaml:"secret"`
}

func (s *Server) usesVelocity() bool {
	return s.paper != nil && s.paper.velocity != nil && s.paper.velocity.Enabled
}

// behindProxy says whether the server expects Velocity or BungeeCord to check accounts.
func (s *Server) behindProxy() bool {
	return !s.online && (s.bungeecord || s.usesVelocity()) || s.hasProxyMod()
}

// hasProxyMod looks for FabricProxy-Lite, with which online-mode may stay true behind Velocity.
func (s *Server) hasProxyMod() bool {
	return s.HasPlugin("fabricproxy") || (s.modded || !s.Spigot) && s.has(proxyModFile)
}

func (s *Server) has(file string) bool { return exists(filepath.Join(s.dir, file)) }

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// admitsOldClients says whether a plugin lets in clients older than the server.
func (s *Server) admitsOldClients() bool {
	return s.HasPlugin("viabackwards") || s.HasPlugin("protocolsupport")
}

// ReadServer reads the files of a server that has run before.
func ReadServer(dir string) (*Server, error) {
	return notBlank(readAnyServer(dir, ownFile, nil))
}

// ReadRunningServer is ReadServer, but takes any copies that wrap is running the server on.
func ReadRunningServer(dir string) (*Server, error) {
	return notBlank(readAnyServer(dir, (*Server).inUse, nil))
}

func ownFile(_ *Server, file string) string { return file }

func notBlank(s *Server, err error) (*Server, error) {
	if err == nil && s.blank {
		return nil, i18n.Error("properties_empty", filepath.Join(s.dir, propertiesFile))
	}
	return s, err
}

func readAnyServer(dir string, nameOf func(*Server, string) string, overrides map[string]string) (*Server, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	s := &Server{dir: dir, overrides: overrides}
	if err := errors.Join(s.readProperties(nameOf(s, propertiesFile)), s.readSpigot(nameOf(s, spigotFile)), s.readPaper(), s.readJars()); err != nil {
		return nil, err
	}
	return s, nil
}

func (s *Server) readProperties(name string) error {
	path := filepath.Join(s.dir, name)
	text, err := readText(path)
	if errors.Is(err, fs.ErrNotExist) {
		return i18n.Error("properties_missing", path)
	}
	if err != nil {
		return err
	}
	values, err := keyfile.Properties(string(text))
	if err != nil {
		return unreadable(path, err, i18n.T("properties_backslash"))
	}
	maps.Copy(values, s.overrides)

	var problems []error
	has := func(key string) bool { _, ok := values[key]; return ok }
	flag := func(key string, standard bool) bool {
		value := strings.ToLower(strings.TrimSpace(values[key]))
		if has(key) && value != "true" && value != "false" {
			problems = append(problems, i18n.Error("not_a_boolean", path, key, fmt.Sprintf("%.20q", values[key])))
		}
		return value == "true" || !has(key) && standard
	}
	port := func(key string, standard int) int {
		value := strings.TrimSpace(values[key])
		if value == "" {
			return standard
		}
		number, err := strconv.Atoi(value)
		if err != nil || number < 1 || number > 65535 {
			problems = append(problems, i18n.Error("not_a_port", path, key, fmt.Sprintf("%.20q", value)))
		}
		return number
	}
	s.blank = !has("server-port") && !has("online-mode")
	s.IP = strings.Trim(values["server-ip"], " \t[]")
	s.Port = port("server-port", 25565)
	s.online = flag("online-mode", true)
	s.secureProfile = flag("enforce-secure-profile", false)
	s.query = flag("enable-query", false)
	s.resourcePack = strings.TrimSpace(values["resource-pack"])
	s.rconExposed = has("rcon.ip") && !config.IsLoopback(strings.TrimSpace(values["rcon.ip"]))
	s.rconEnabled = flag("enable-rcon", false)
	s.rconPort = port("rcon.port", 25575)
	s.rconPassword = values["rcon.password"]
	s.rconBroadcast = flag("broadcast-rcon-to-ops", true)
	s.Before116 = has("max-build-height") && !has("sync-chunk-writes")
	s.before193 = !has("initial-enabled-packs")
	return errors.Join(problems...)
}

func (s *Server) readSpigot(name string) (err error) {
	var file struct {
		Settings struct {
			Bungeecord    bool   `yaml:"bungeecord"`
			RestartScript string `yaml:"restart-script"`
		} `yaml:"settings"`
	}
	file.Settings.RestartScript = "./start.sh"
	if s.Spigot, err = s.readYAML(name, &file); err != nil {
		return err
	}
	if s.Spigot {
		s.bungeecord, s.restartScript = file.Settings.Bungeecord, file.Settings.RestartScript
	}
	return nil
}

func (s *Server) readPaper() error {
	var global struct {
		Proxies struct {
			Velocity      velocity `yaml:"velocity"`
			ProxyProtocol bool     `yaml:"proxy-protocol"`
			BungeeCord    struct {
				Online *bool `yaml:"online-mode"`
			} `yaml:"bungee-cord"`
		} `yaml:"proxies"`
	}
	const globalFile = "config/paper-global.yml"
	if found, err := s.readYAML(globalFile, &global); found || err != nil {
		s.paper = &paper{
			file:     globalFile,
			velocity: &global.Proxies.Velocity, velocityKey: "proxies.velocity",
			bungeeOnline: global.Proxies.BungeeCord.Online, bungeeOnlineKey: "proxies.bungee-cord.online-mode",
			proxyProtocol: global.Proxies.ProxyProtocol, proxyProtocolKey: "proxies.proxy-protocol",
		}
		return err
	}

	var old struct {
		Settings struct {
			Velocity      *velocity `yaml:"velocity-support"`
			BungeeOnline  *bool     `yaml:"bungee-online-mode"`
			ProxyProtocol bool      `yaml:"proxy-protocol"`
		} `yaml:"settings"`
	}
	const oldFile = "paper.yml"
	found, err := s.readYAML(oldFile, &old)
	if found {
		s.paper = &paper{
			file:     oldFile,
			velocity: old.Settings.Velocity, velocityKey: "settings.velocity-support",
			bungeeOnline: old.Settings.BungeeOnline, bungeeOnlineKey: "settings.bungee-online-mode",
			proxyProtocol: old.Settings.ProxyProtocol, proxyProtocolKey: "settings.proxy-protocol",
		}
	}
	return err
}

func (s *Server) readYAML(name string, into any) (found bool, err error) {
	path := filepath.Join(s.dir, name)
	text, err := readText(path)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	if err != nil {
		return false, err
	}
	if err := yaml.Unmarshal(text, into); err != nil {
		return false, unreadable(path, err, i18n.T("yaml_advice"))
	}
	return true, nil
}

var lineNumber = regexp.MustCompile(`(?i)line (\d+)`)

// unreadable keeps only the line number of a parser's error, which may quote a secret.
func unreadable(path string, cause error, advice i18n.Phrase) error {
	if match := lineNumber.FindStringSubmatch(cause.Error()); match != nil {
		path += ":" + match[1]
	}
	return i18n.Error("file_unreadable", path, advice)
}

func readText(path string) ([]byte, error) {
	text, err := input.ReadFile(path, maxFileSize)
	switch {
	case errors.Is(err, fs.ErrPermission):
		err = i18n.Error("file_no_permission", err)
	case errors.Is(err, input.ErrTooLarge):
		err = i18n.Error("file_too_large", path)
	}
	// Parsers would refuse a whole file for a comment in Shift_JIS.
	return []byte(strings.ToValidUTF8(text, "\uFFFD")), err
}
