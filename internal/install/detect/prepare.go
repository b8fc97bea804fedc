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
	"tasidecar/internal/minecraft/keyfile"
)

// WrapDir is the folder, in the server's, where wrap keeps its files. A config
// that wrap writes has it as data_dir.
const WrapDir = "sidecar-data"

// newProperties has the game's defaults for the keys that wrap may change, so
// that a new server's file still lists them once they are put back.
const newProperties = "server-ip=\nserver-port=25565\nonline-mode=true\nenable-rcon=false\nrcon.port=25575\nrcon.password=\nbroadcast-rcon-to-ops=true\n"

// Prepared is what wrap has to do for one start.
type Prepared struct {
	Config    *config.Config
	Changes   []Change
	JavaFlags []string
	Admins    *Admins
}

// Prepare writes the config for the server in dir, or brings its auto lines up to
// date. It refuses a config under which players' UUIDs would change, unless newUUIDs is set.
func Prepare(out io.Writer, dir, configPath string, newUUIDs bool) (*Prepared, error) {
	if path := filepath.Join(dir, propertiesFile); !exists(path) {
		if err := os.WriteFile(path, []byte(newProperties), 0o644); err != nil {
			return nil, err
		}
	}
	s, err := readAnyServer(dir)
	if err != nil {
		return nil, err
	}
	first := !exists(configPath)
	if first {
		if err := writeWrapConfig(s, configPath); err != nil {
			return nil, err
		}
	}
	before, _ := readText(configPath) // config.Load reports a failure
	if !newUUIDs && stopsCheckingAccounts(s, string(before)) {
		return nil, i18n.Error("wrap_online_mode_lost")
	}
	admins := &Admins{server: s, configPath: configPath}
	if err := followServer(s, configPath); err != nil {
		return nil, err
	}
	if _, err := admins.Update(); err != nil {
		return nil, err
	}
	cfg, err := config.Load(configPath)
	if err != nil {
		return nil, err
	}
	cfg.Backend.ServerDir = s.dir
	changes := ChangesFor(cfg, s)
	if first {
		printWelcome(out, cfg, s)
	} else {
		printUpdates(out, configPath, string(before))
	}
	if err := checkHarmless(cfg, s, changes, newUUIDs); err != nil {
		return nil, err
	}
	prepared := &Prepared{Config: cfg, Changes: changes, Admins: admins}
	if cfg.Backend.Forwarding == config.ForwardSession {
		prepared.JavaFlags = SessionFlags(cfg.Backend.SessionListen)
	}
	return prepared, nil
}

// writeWrapConfig writes a config whose auto lines are still empty.
func writeWrapConfig(s *Server, configPath string) error {
	serverDir := s.dir
	if configDir, _ := filepath.Abs(filepath.Dir(configPath)); configDir == s.dir {
		serverDir = "." // so that the folder can be moved
	}
	text, err := newConfig{Wrapped: true, ServerDir: serverDir, DataDir: filepath.Join(serverDir, WrapDir)}.text()
	if err == nil {
		_, err = writeConfig(configPath, text, 0o600, false)
	}
	return err
}

// followServer plans again at each start, since panels change ports and passwords, and owners add plugins.
func followServer(s *Server, configPath string) error {
	_, err := editConfig(configPath, func(text string) tomlValues {
		owners, all := ownersKeys(text), parseKeys(text)
		values := valuesOf(plan(s, choices{
			wrapped:    true,
			mode:       config.AuthMode(strings.ToLower(owners.text("auth.mode"))),
			forwarding: config.Forwarding(strings.ToLower(owners.text("backend.forwarding"))),
			password:   cmp.Or(all.text("rcon.password"), rand.Text()),
			secret:     cmp.Or(all.text("backend.secret"), rand.Text()),
		}))
		delete(values, adminsKey)
		return values
	})
	return err
}

// stopsCheckingAccounts says whether following the server would turn the config's mode to offline.
func stopsCheckingAccounts(s *Server, text string) bool {
	last := config.AuthMode(parseKeys(text).text("auth.mode"))
	return (last == config.AuthOnline || last == config.AuthUpstream) && ownersKeys(text).get("auth.mode") == nil && chooseMode(s) == config.AuthOffline
}

// editConfig writes the config only if an auto line has to change.
func editConfig(path string, values func(text string) tomlValues) (changed bool, err error) {
	text, err := readText(path)
	if err != nil {
		return false, nil //nolint:nilerr // config.Load says what is wrong, or reads what is too large to edit.
	}
	if updated := updateAutoLines(string(text), values(string(text))); updated != string(text) {
		return true, keyfile.Replace(path, updated)
	}
	return false, nil
}

// checkHarmless refuses what would cost players their data, or lock them all out.
func checkHarmless(cfg *config.Config, s *Server, changes ChangeList, newUUIDs bool) error {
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
	if s.online == accountUUIDs || newUUIDs {
		return nil
	}
	advice := i18n.T("wrap_new_uuids_fix", cfg.Path)
	if s.online && s.Before116 && !s.Spigot {
		advice = i18n.T("wrap_new_uuids_vanilla")
	}
	return i18n.Error("wrap_new_uuids", advice)
}

// printUpdates keeps an owner who has edited an auto line from wondering why it has no effect.
func printUpdates(out io.Writer, configPath, before string) {
	after, _ := readText(configPath)
	was, is := parseKeys(before), parseKeys(string(after))
	updated := slices.DeleteFunc([]string{"listen", "backend.forwarding", "auth.mode", "auth.upstreams", adminsKey}, func(path string) bool {
		return reflect.DeepEqual(was.get(path), is.get(path))
	})
	if was != nil && len(updated) > 0 {
		fmt.Fprintln(out, i18n.T("wrap_followed", configPath, strings.Join(updated, ", ")))
	}
}

// printWelcome is for the first start. What is wrong is left to Problems, which runs at every start.
func printWelcome(out io.Writer, cfg *config.Config, s *Server) {
	printParagraph(out, i18n.T("init_wrote", cfg.Path))
	printPlan(out, cfg)
	for _, n := range NoticesFor(cfg, s) {
		if n.Verdict == Passed {
			printNotice(out, n)
		}
	}
	if cfg.Auth.Mode == config.AuthOffline && len(s.jars) > 0 {
		printParagraph(out, i18n.T("wrap_no_admins"),
			i18n.T("wrap_no_admins_fix", cfg.Path))
	} else {
		printParagraph(out, i18n.T("wrap_admins"),
			i18n.T("wrap_admins_other", cfg.Path))
	}
	printParagraph(out, i18n.T("wrap_unwrap_hint")+"\n")
}
