package setup

import (
	"bytes"
	"cmp"
	"crypto/rand"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"net/netip"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"text/template"
	"unicode"

	"tasidecar/internal/config"
)

// Where the Debian package and the systemd unit keep things.
const (
	packagedConfigDir = "/etc/tasidecar"
	packagedDataDir   = "/var/lib/tasidecar"
)

//go:embed sidecar.toml.tmpl
var configText string

var configTemplate = template.Must(template.New("").Funcs(template.FuncMap{
	"quote":  quoteTOML,
	"reveal": func(secret config.Secret) string { return string(secret) },
}).Parse(configText))

// Init writes a config for the server in serverDir, and tells out what to
// change on that server. With force it replaces a config, and keeps a copy.
func Init(out io.Writer, serverDir, configPath string, force bool) error {
	s, err := readServer(serverDir)
	if err != nil {
		return err
	}
	configDir, err := filepath.Abs(filepath.Dir(configPath))
	if err != nil {
		return err
	}
	madeUp := []string{rand.Text(), rand.Text()}
	cfg := plan(s, madeUp[0], madeUp[1])
	mode := fs.FileMode(0o600)
	if configDir == packagedConfigDir {
		cfg.DataDir, mode = packagedDataDir, 0o640 // the service reads it through the folder's group
	}
	if previous, err := config.Load(configPath); err == nil && previous.Backend.ServerDir == s.dir {
		// A server that is set up for the sidecar looks like one behind a proxy, so do not choose again.
		cfg.Listen, cfg.DataDir, cfg.Backend, cfg.Auth, cfg.RCON = previous.Listen, previous.DataDir, previous.Backend, previous.Auth, previous.RCON
	}
	var text bytes.Buffer
	if err := configTemplate.Execute(&text, cfg); err != nil {
		return err
	}
	kept, err := writeConfig(configPath, text.Bytes(), mode, force)
	if err != nil {
		return err
	}
	if _, err := config.Load(configPath); err != nil {
		return fmt.Errorf("the server's settings gave a config that needs mending: %w", err)
	}
	fmt.Fprintf(out, "Wrote %s. It holds secrets, so do not share it.\n", configPath)
	if kept != "" {
		fmt.Fprintf(out, "The file that was there is now %s.\n", kept)
	}
	changes := changesFor(cfg, s)
	for i, c := range changes {
		if slices.Contains(madeUp, c.value) {
			changes[i].secretKey = "" // the owner has to copy it, and it guards nothing yet
		}
	}
	explain(out, cfg, s, changes)
	printNextSteps(out, configPath, configDir == packagedConfigDir)
	return nil
}

// plan puts the sidecar where the server listens now, so that players, DNS and
// any proxy in front need no change, and keeps the server's checks as they are.
func plan(s *server, newPassword, newSecret string) *config.Config {
	cfg := &config.Config{
		Listen:  net.JoinHostPort(cmp.Or(s.ip, "0.0.0.0"), strconv.Itoa(s.port)),
		DataDir: "data",
		Backend: config.Backend{ServerDir: s.dir, Forwarding: config.ForwardNone},
		Auth:    config.Auth{Mode: config.AuthOnline},
		RCON:    config.RCON{Password: config.Secret(s.rconPassword)},
	}
	taken := []int{s.port}
	rconPort := s.rconPort
	if !s.rconEnabled {
		rconPort = freePort(rconPort, taken)
	}
	taken = append(taken, rconPort)
	backendPort := freePort(s.port+1, taken)
	cfg.RCON.Address, cfg.Backend.Address = loopback(rconPort), loopback(backendPort)
	if s.rconPassword == "" || strings.ContainsFunc(s.rconPassword, unicode.IsControl) {
		cfg.RCON.Password = config.Secret(newPassword)
	}

	if !s.online {
		cfg.Auth.Mode = config.AuthOffline
	}
	switch {
	case !s.online && (s.bungeecord || s.usesVelocity()):
		cfg.Auth = config.Auth{Mode: config.AuthUpstream, Upstreams: []netip.Prefix{
			netip.MustParsePrefix("127.0.0.1/32"), netip.MustParsePrefix("::1/128"),
		}}
	case s.paper != nil && s.paper.velocity != nil && !s.admitsOldClients():
		cfg.Backend.Forwarding, cfg.Backend.Secret = config.ForwardVelocity, config.Secret(newSecret)
	case s.spigot:
		cfg.Backend.Forwarding = config.ForwardBungeeCord
	case s.online && !s.before116:
		cfg.Backend.Forwarding = config.ForwardSession
		cfg.Backend.SessionListen = loopback(freePort(backendPort+1, append(taken, backendPort)))
	}
	return cfg
}

func loopback(port int) string { return "127.0.0.1:" + strconv.Itoa(port) }

// freePort skips the ports of other servers, which in a network often lie side by side.
func freePort(from int, taken []int) int {
	const highest, tries = 65535, 100
	if from > highest-tries {
		from = 25566
	}
	for port := from; port < from+tries; port++ {
		if slices.Contains(taken, port) {
			continue
		}
		if listener, err := net.Listen("tcp", loopback(port)); err == nil {
			listener.Close()
			return port
		}
	}
	return from + tries
}

// quoteTOML writes a basic string. Go's own quoting has escapes that TOML lacks.
func quoteTOML(text string) string {
	var b strings.Builder
	for _, r := range text {
		switch {
		case r == '"' || r == '\\':
			b.WriteString(`\` + string(r))
		case unicode.IsControl(r):
			fmt.Fprintf(&b, `\u%04X`, r)
		default:
			b.WriteRune(r)
		}
	}
	return `"` + b.String() + `"`
}

// writeConfig returns the new name of the file that it replaced, if any.
func writeConfig(path string, text []byte, mode fs.FileMode, force bool) (kept string, err error) {
	if info, err := os.Stat(path); err == nil && force && info.Mode().IsRegular() {
		kept = path + ".old"
		for n := 2; exists(kept); n++ {
			kept = fmt.Sprintf("%s.old%d", path, n)
		}
		if err := os.Rename(path, kept); err != nil {
			return "", fmt.Errorf("cannot replace the config: %w", err)
		}
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if errors.Is(err, fs.ErrExist) {
		return "", fmt.Errorf("%s already exists; add --force to replace it (a copy is kept), or name another file with --config", path)
	}
	if err != nil {
		return "", fmt.Errorf("cannot write the config: %w", err)
	}
	_, err = file.Write(text)
	if mode&0o040 != 0 {
		err = errors.Join(err, file.Chmod(mode)) // a strict umask would lock the service out
	}
	return kept, errors.Join(err, file.Close())
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
