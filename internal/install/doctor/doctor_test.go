package doctor

import (
	"fmt"
	"io"
	"net"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"tasidecar/internal/i18n"
	"tasidecar/internal/install/detect"
	it "tasidecar/internal/install/installtest"

	"tasidecar/internal/config"
	"tasidecar/internal/minecraft/protocol"
	"tasidecar/internal/minecraft/text"
	"tasidecar/internal/sim/console"
)

const propertiesFile, spigotFile = "server.properties", "spigot.yml"

// The findings must not depend on whether the tests run in a container.
func TestMain(m *testing.M) {
	detect.InContainer = false
	m.Run()
}

// The first answers of servers to a login that carries no forwarding.
var (
	expectsNothing  = protocol.AppendVarInt([]byte{protocol.SetCompressionID}, 256)
	expectsSession  = protocol.EncryptionRequest{PublicKey: []byte{1}, Token: []byte{2}}.Append(nil, 340)
	expectsVelocity = protocol.AppendString(protocol.AppendVarInt([]byte{protocol.PluginRequestID}, -7), "velocity:player_info")
	expectsBungee   = protocol.AppendLoginDisconnect(nil, text.Literal("Enable IP forwarding in BungeeCord."))
)

// game answers a status request, and the first step of a login.
type game struct {
	net.Listener
	joined atomic.Bool // a player got as far as the world
}

func (g *game) port() int { return g.Addr().(*net.TCPAddr).Port }

func startGame(t *testing.T, version int32, answer []byte) *game {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { listener.Close() })
	g := &game{Listener: listener}
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			g.serve(conn, version, answer)
		}
	}()
	return g
}

func (g *game) serve(conn net.Conn, version int32, answer []byte) {
	defer conn.Close()
	next := func() []byte {
		payload, _ := protocol.ReadPayload(conn, protocol.NoCompression, 1024)
		return payload
	}
	handshake, err := protocol.ParseHandshake(next())
	switch {
	case err != nil:
		return
	case handshake.Intent == protocol.IntentStatus:
		next()
		answer = protocol.AppendString([]byte{0}, fmt.Sprintf(`{"version":{"name":"Test","protocol":%d}}`, version))
	case answer[0] != protocol.LoginDisconnectID: // Spigot refuses without waiting for a name
		_, body := protocol.SplitPayload(next())
		if _, err := protocol.ParseLoginStart(version, body); err != nil {
			return
		}
		g.joined.Store(answer[0] == protocol.SetCompressionID && version < protocol.V1_20_2)
	}
	_, _ = conn.Write(protocol.AppendFrame(nil, answer, protocol.NoCompression))
	_, _ = io.Copy(io.Discard, conn)
}

// site is a server with its files and a config.
type site struct {
	version    int32
	answer     []byte
	dialect    console.Dialect
	properties string
	files      it.Files
	config     string
	then       func(*config.Config, *game, *console.Server)
}

var (
	spigotSite = site{version: 340, answer: expectsBungee, dialect: console.Old, properties: it.Old + "online-mode=false\n",
		files: it.Files{spigotFile: "settings: {bungeecord: true}"}, config: "auth.mode = 'online'\nbackend.forwarding = 'bungeecord'\n"}
	paperSite = site{version: 769, answer: expectsVelocity, properties: it.Modern + "online-mode=false\n",
		files:  it.Files{spigotFile: it.SpigotYML, it.PaperGlobal: "proxies: {velocity: {enabled: true, online-mode: true, secret: s3cret2}}"},
		config: "auth.mode = 'online'\nbackend.forwarding = 'velocity'\nbackend.secret = 's3cret2'\n"}
	vanillaSite = site{version: 777, answer: expectsSession, dialect: console.Newest, properties: it.Modern,
		config: "auth.mode = 'online'\nbackend.forwarding = 'session'\n"}
	offlineSite = site{version: 47, answer: expectsNothing, dialect: console.Old, properties: it.Old + "online-mode=false\n",
		config: "auth.mode = 'offline'\n"}
)

func (s site) with(edit func(*site)) site {
	edit(&s)
	return s
}

func (s site) after(then func(*config.Config, *game, *console.Server)) site {
	return s.with(func(s *site) { s.then = then })
}

// edited is the site after more files are written; lines for server.properties are added to it.
func (s site) edited(t *testing.T, more it.Files) site {
	return s.after(func(cfg *config.Config, _ *game, _ *console.Server) {
		if lines, ok := more[propertiesFile]; ok {
			more[propertiesFile] = it.Read(t, filepath.Join(cfg.Backend.ServerDir, propertiesFile)) + lines
		}
		more.Write(t, cfg.Backend.ServerDir)
	})
}

func (s site) examine(t *testing.T) (string, error) {
	g := startGame(t, s.version, s.answer)
	rcon, err := console.Start(console.Options{Password: "s3cret", Dialect: s.dialect})
	if err != nil {
		t.Fatal(err)
	}
	defer rcon.Close()
	rconAddress, _ := net.ResolveTCPAddr("tcp", rcon.Addr())
	dir := s.files.Write(t, t.TempDir())
	it.Files{
		propertiesFile: s.properties + it.Settings(g.port(), rconAddress.Port),
		"sidecar.toml": s.config + fmt.Sprintf("backend.address = '%s'\nbackend.server_dir = '.'\nrcon = {address = '%s', password = 's3cret'}\n", g.Addr(), rcon.Addr()),
	}.Write(t, dir)
	cfg, err := config.Load(filepath.Join(dir, "sidecar.toml"))
	if err != nil {
		t.Fatal(err)
	}
	if s.then != nil {
		s.then(cfg, g, rcon)
	}
	var out strings.Builder
	err = Run(t.Context(), cfg, func(line i18n.Phrase) { fmt.Fprintln(&out, line) })
	if strings.Contains(out.String(), "s3cret") || len(rcon.Objectives()) > 0 {
		t.Errorf("doctor printed a secret, or left the objectives %v:\n%s", rcon.Objectives(), &out)
	}
	if g.joined.Load() && cfg.Backend.Forwarding == config.ForwardNone {
		t.Error("doctor put a player into the world of a healthy server")
	}
	return out.String(), err
}

func TestDoctorPassesAHealthyServer(t *testing.T) {
	upstream := spigotSite.with(func(s *site) { s.config = "auth = {mode = 'upstream', upstreams = ['127.0.0.1']}\n" })
	for name, s := range map[string]site{"Spigot": spigotSite, "Paper": paperSite, "vanilla": vanillaSite, "offline": offlineSite, "upstream": upstream} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			out, err := s.examine(t)
			if err != nil || !strings.Contains(out, " 0 failed, 0 warned") || !strings.Contains(out, "ok    scoreboard: wrote") {
				t.Errorf("%v\n%s", err, out)
			}
		})
	}
}

func TestDoctorFindsEachFault(t *testing.T) {
	withoutFiles := func(cfg *config.Config, _ *game, _ *console.Server) { cfg.Backend.ServerDir = "" }
	answering := func(s site, version int32, answer []byte) site {
		return s.with(func(s *site) { s.version, s.answer = version, answer })
	}

	// Each pattern starts at a verdict. Only a FAIL may make Run return an error.
	for want, s := range map[string]site{
		`FAIL  server: no answer.*\n.*Start the server`:               spigotSite.after(func(_ *config.Config, g *game, _ *console.Server) { g.Close() }),
		`FAIL  server: .*protocol 999.*are not timed`:                 answering(vanillaSite, 999, expectsSession),
		`FAIL  RCON: the server refused the password`:                 spigotSite.after(func(cfg *config.Config, _ *game, _ *console.Server) { cfg.RCON.Password = "s3cret3" }),
		`FAIL  RCON: .*\n.*enable-rcon=true`:                          spigotSite.after(func(_ *config.Config, _ *game, rcon *console.Server) { rcon.Stop() }),
		`FAIL  scoreboard: `:                                          paperSite.after(func(_ *config.Config, _ *game, rcon *console.Server) { rcon.BlankReplies(100) }),
		`FAIL  forwarding: .*checks accounts itself`:                  answering(paperSite, 769, expectsSession),
		`FAIL  forwarding: .*takes players on their`:                  answering(vanillaSite, 769, expectsNothing),
		`FAIL  forwarding: .*expects BungeeCord`:                      answering(offlineSite, 47, expectsBungee),
		`FAIL  forwarding: .*expects Velocity`:                        answering(spigotSite, 769, expectsVelocity),
		`FAIL  forwarding: .*needs Minecraft 1.13`:                    answering(paperSite, 340, expectsNothing),
		`FAIL  forwarding: .*needs Minecraft 1.16`:                    answering(vanillaSite, 578, expectsSession),
		`FAIL  forwarding: .*no spigot.yml`:                           answering(spigotSite, 340, expectsNothing).with(func(s *site) { s.files = nil }),
		`FAIL  forwarding: .*BungeeGuard`:                             spigotSite.edited(t, it.Files{"plugins/BungeeGuard.jar": ""}),
		`FAIL  forwarding: .*"none".*online mode`:                     answering(offlineSite, 47, expectsSession).after(withoutFiles),
		`WARN  forwarding: .*did not ask for it`:                      answering(spigotSite, 340, expectsNothing),
		`FAIL .*other machines\n.*\n.*\n  server-ip=127.0.0.1`:        spigotSite.edited(t, it.Files{propertiesFile: "server-ip="}),
		`FAIL .*other machines\n.*\n.*go around`:                      paperSite.edited(t, it.Files{propertiesFile: "server-ip=192.168.1.5"}),
		`FAIL .*port does not match.*\n.*\n.*\n  server-port=`:        spigotSite.edited(t, it.Files{propertiesFile: "server-port=1"}),
		`FAIL .*forwarding.*\n.*\n.*\n  online-mode=false`:            spigotSite.edited(t, it.Files{propertiesFile: "online-mode=true"}),
		`FAIL .*forwarding.*\n.*\nsettings:\n.*\n  bungeecord: true`:  spigotSite.edited(t, it.Files{spigotFile: it.SpigotYML}),
		`FAIL .*forwarding.*\n(.*\n){3}.*same as \[backend`:           paperSite.edited(t, it.Files{it.PaperGlobal: "proxies: {velocity: {enabled: true, online-mode: true, secret: s3cret4}}"}),
		`FAIL  server files: .*spigot.yml:1`:                          spigotSite.edited(t, it.Files{spigotFile: "settings: 1"}),
		`WARN .*RCON.*\n.*\n.*\n  broadcast-rcon-to-ops=false`:        spigotSite.edited(t, it.Files{propertiesFile: "broadcast-rcon-to-ops=true"}),
		`WARN  container: .*\n.*127.0.0.1 only`:                       paperSite.edited(t, it.Files{propertiesFile: "server-ip=\nserver-port=25565", ".rcon-cli.env": ""}),
		`FAIL  container: .*\n.*Leave server-ip empty`:                paperSite.edited(t, it.Files{".rcon-cli.env": ""}),
		`skip  ViaVersion: .*\n.*translator = true.*\n.*handle-pings`: paperSite.with(func(s *site) { s.config = "auth = {mode = 'upstream', upstreams = ['::1']}\n" }),
		`FAIL .*\n.*\n.*\n  server-ip=127.0.0.1`:                      spigotSite.edited(t, it.Files{propertiesFile: "server-ip=::1"}),
		`skip  server files: .*\n.*--server-dir`:                      spigotSite.after(withoutFiles),
	} {
		out, err := s.examine(t)
		if !regexp.MustCompile(want).MatchString(out) || (err != nil) != strings.HasPrefix(want, "FAIL") {
			t.Errorf("want %s, got %v and:\n%s", want, err, out)
		}
	}
}

func FuzzServerAnswer(f *testing.F) {
	for _, seed := range [][]byte{expectsNothing, expectsSession, expectsVelocity, expectsBungee,
		protocol.AppendString([]byte{0}, `{"version":{"name":"1.8.9","protocol":47}}`)} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, payload []byte) {
		if version, err := readStatus(payload); err != nil && version != (gameVersion{}) {
			t.Errorf("a refused status gave %+v", version)
		}
		got := readLoginAnswer(payload)
		if words, _ := expectation(got); got != "" && words == nil {
			t.Errorf("doctor has no words for %q", got)
		}
	})
}

func TestDoctorSeesBrokenNeighbours(t *testing.T) {
	for want, s := range map[string]site{
		`FAIL .*other machines\n(.*\n)*.*rcon.ip=127.0.0.1`: paperSite.edited(t, it.Files{propertiesFile: "rcon.ip="}),
		`WARN .*Geyser turns itself off.*\n.*"session"`:     paperSite.edited(t, it.Files{"plugins/Geyser-Spigot.jar": ""}),
		`WARN .*SkinsRestorer`:                              paperSite.edited(t, it.Files{"plugins/SkinsRestorer.jar": ""}),
		`WARN .*\n(.*\n)*webserver-bindaddress: 0.0.0.0`:    vanillaSite.edited(t, it.Files{"mods/Dynmap-3.jar": "", "dynmap/configuration.txt": "a: b"}),
		`FAIL .*FabricProxy-Lite.*\n.*"upstream"`:           vanillaSite.edited(t, it.Files{"mods/FabricProxy-Lite.jar": ""}),
	} {
		out, err := s.examine(t)
		if !regexp.MustCompile(want).MatchString(out) || (err != nil) != strings.HasPrefix(want, "FAIL") {
			t.Errorf("want %s, got %v and:\n%s", want, err, out)
		}
	}
}
