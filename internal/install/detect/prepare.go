package detect

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"tasidecar/internal/config"
	"tasidecar/internal/i18n"
)

// WrapDir is the folder, in the server's, where wrap keeps its files. A config
// that wrap writes has it as data_dir.
const WrapDir = "sidecar-data"

// newProperties has the game's defaults for the keys that wrap may change, so
// that a new server's file still lists them once they are put back.
const newProperties = "server-ip=\nserver-port=25565\nonline-mode=true\nenable-rcon=false\nrcon.port=25575\nrcon.password=\nbroadcast-rcon-to-ops=true\n"

// NewUUIDsFile, in the server's folder, is --new-uuids for an owner who starts the jar.
const NewUUIDsFile = "tasidecar-new-uuids.txt"

// Start is what is known of a start before the server's files are read.
type Start struct {
	Dir, ConfigPath string
	// NewUUIDs allows a set-up under which players' UUIDs change.
	NewUUIDs bool
	// ByJar says that the owner may have no shell.
	ByJar bool
	// Overrides are the keys of server.properties that the host has set on the command line.
	Overrides map[string]string
}

// howToAllowNewUUIDs is advice for whoever made this start.
func (start Start) howToAllowNewUUIDs() i18n.Phrase {
	if start.ByJar {
		return i18n.T("jar_allow_new_uuids", NewUUIDsFile)
	}
	return i18n.Plain("tasidecar wrap --new-uuids -- ...")
}

// ConfigSource is a config file, with what was detected for its auto lines.
type ConfigSource struct {
	Path, ServerDir string
	Detected        config.Detected
}

// Load reads the config.
func (c ConfigSource) Load() (*config.Config, error) {
	cfg, err := config.LoadDetected(c.Path, c.Detected)
	if err == nil {
		cfg.Backend.ServerDir = c.ServerDir
	}
	return cfg, err
}

// Prepared is what wrap has to do for one start.
type Prepared struct {
	ConfigSource
	Config  *config.Config
	Changes ChangeList
	// Copied are the files whose changes go into a copy, which ServerArgs then name.
	Copied []string
	// JavaFlags go before the server's jar, and ServerArgs after it.
	JavaFlags, ServerArgs []string

	server *Server
}

// Prepare detects what suits a server, and writes a config if there is none.
func Prepare(out io.Writer, start Start) (*Prepared, error) {
	dir, configPath := start.Dir, start.ConfigPath
	if path := filepath.Join(dir, propertiesFile); !exists(path) {
		if err := os.WriteFile(path, []byte(newProperties), 0o644); err != nil {
			return nil, err
		}
	}
	s, err := readAnyServer(dir, ownFile, start.Overrides)
	if err != nil {
		return nil, err
	}
	if !exists(configPath) {
		if configPath, err = s.findConfig(configPath); err != nil {
			return nil, err
		}
		if exists(configPath) {
			fmt.Fprintln(out, i18n.T("wrap_config_found", configPath))
		}
	}
	first := !exists(configPath)
	if first {
		if err := writeWrapConfig(s, configPath); err != nil {
			return nil, err
		}
	}
	auto, err := config.ReadAutoLines(configPath)
	if err != nil {
		return nil, err
	}
	if last := config.AuthMode(auto.Last.Text("auth.mode")); !start.NewUUIDs && !first && chooseMode(s) == config.AuthOffline &&
		(last == config.AuthOnline || last == config.AuthUpstream) {
		return nil, i18n.Error("wrap_online_mode_lost", start.howToAllowNewUUIDs())
	}
	detected := s.detect(auto.Own, auto.Last)
	p := &Prepared{ConfigSource: ConfigSource{configPath, s.dir, detected}, server: s}
	if p.Config, err = p.Load(); err != nil {
		return nil, err
	}
	if err := auto.Save(detected); err != nil {
		return nil, err
	}
	cfg := p.Config
	p.Changes = ChangesFor(cfg, s)
	if first {
		printWelcome(out, cfg, s, start.ByJar)
	} else {
		printUpdates(out, configPath, auto, detected)
	}
	if err := cmp.Or(refusal(cfg, s), checkHarmless(cfg, s, p.Changes, start)); err != nil {
		return nil, err
	}
	p.Changes.keepAddress(s)
	p.Changes.keepOnlineMode(s)
	if needsCopies(cfg, s, p.Changes) {
		p.useCopies()
	}
	if cfg.Backend.Forwarding == config.ForwardSession {
		p.JavaFlags = SessionFlags(cfg.Backend.SessionListen)
	}
	return p, nil
}

// RestartScript is the command that Spigot runs for /restart, or "" on other servers.
func (p *Prepared) RestartScript() string { return p.server.restartScript }

// SetRestartScript adds the change by which Spigot runs another.
func (p *Prepared) SetRestartScript(script string) {
	p.Changes.add(true, Change{File: spigotFile, Key: "settings.restart-script", Value: script})
}

// detect plans again at each start, since panels change ports and passwords, and owners add plugins.
func (s *Server) detect(own, last config.Detected) config.Detected {
	return detectedIn(plan(s, choices{
		wrapped:    true,
		mode:       config.AuthMode(strings.ToLower(own.Text("auth.mode"))),
		forwarding: config.Forwarding(strings.ToLower(own.Text("backend.forwarding"))),
		password:   cmp.Or(last.Text("rcon.password"), rand.Text()),
		secret:     cmp.Or(last.Text("backend.secret"), rand.Text()),
	}))
}

func writeWrapConfig(s *Server, configPath string) error {
	serverDir := s.dir
	if configDir, _ := filepath.Abs(filepath.Dir(configPath)); configDir == s.dir {
		serverDir = "." // so that the folder can be moved
	}
	detected := s.detect(nil, nil)
	written := newConfig{Wrapped: true, serverDir: serverDir, dataDir: filepath.Join(serverDir, WrapDir), detected: detected}
	written.keepData(configPath)
	text, err := written.text()
	if err == nil {
		_, err = writeConfig(configPath, text, 0o600, false)
	}
	return err
}

// checkHarmless refuses what would cost players their data, or lock them all out.
func checkHarmless(cfg *config.Config, s *Server, changes ChangeList, start Start) error {
	if s.paper != nil && s.paper.proxyProtocol && len(cfg.Auth.ProxyProtocolFrom) == 0 {
		return i18n.Error("wrap_proxy_header", cfg.Path)
	}
	if s.behindProxy() {
		if cfg.Auth.Mode != config.AuthUpstream && (!usesProxySettings(cfg) || changes.About(AboutForwarding).AnyRequired()) {
			return i18n.Error("wrap_behind_proxy", cfg.Path)
		}
		return nil
	}
	accountUUIDs := cfg.Auth.Mode == config.AuthOnline && cfg.Backend.Forwarding != config.ForwardNone
	if s.online == accountUUIDs || start.NewUUIDs {
		return nil
	}
	advice := i18n.T("wrap_new_uuids_fix", cfg.Path)
	if s.online && s.Before116 && !s.Spigot {
		advice = i18n.T("wrap_new_uuids_vanilla")
	}
	return i18n.Error("wrap_new_uuids", advice, start.howToAllowNewUUIDs())
}

// printUpdates keeps an owner who has edited an auto line from wondering why it has no effect.
func printUpdates(out io.Writer, configPath string, auto *config.AutoLines, detected config.Detected) {
	updated := slices.DeleteFunc([]string{"listen", "backend.forwarding", "auth.mode", "auth.upstreams"}, func(key string) bool {
		return !auto.Follows(key) || reflect.DeepEqual(auto.Last[key], detected[key])
	})
	if len(updated) > 0 {
		fmt.Fprintln(out, i18n.T("wrap_followed", strings.Join(updated, ", "), configPath))
	}
}

// printWelcome is for the first start. What is wrong is left to doctor, which runs at every start.
func printWelcome(out io.Writer, cfg *config.Config, s *Server, byJar bool) {
	printParagraph(out, i18n.T("init_wrote", cfg.Path))
	printPlan(out, cfg)
	for _, n := range NoticesFor(cfg, s) {
		if n.Verdict == Passed {
			printNotice(out, n)
		}
	}
	printParagraph(out, i18n.T("wrap_admins"), i18n.T("wrap_admins_other", cfg.Path))
	if byJar {
		// A panel's system speaks English, whatever its owner does.
		fmt.Fprintf(out, "\n%s\n\n", i18n.WordInEveryLanguage(i18n.T("jar_welcome")))
	} else {
		fmt.Fprintf(out, "\n%s\n\n", i18n.T("wrap_unwrap_hint"))
	}
}
