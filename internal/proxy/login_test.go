package proxy

import (
	"cmp"
	"encoding/json"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/pires/go-proxyproto"

	"tasidecar/internal/i18n"
	"tasidecar/internal/minecraft/auth"
	"tasidecar/internal/minecraft/protocol"
	"tasidecar/internal/minecraft/text"
	"tasidecar/internal/sim"
)

const futureVersion = 9000

var (
	alex = auth.Profile{
		UUID: uuid.MustParse("11111111-2222-4333-8444-555555555555"), Name: "Alex",
		Properties: []auth.Property{{Name: "textures", Value: "skin", Signature: "signed"}},
	}
	loopback  = []netip.Prefix{netip.MustParsePrefix("127.0.0.1/32")}
	elsewhere = []netip.Prefix{netip.MustParsePrefix("192.0.2.0/24")}
)

// onlineRig adds a session server that knows Alex, or that answers with a failing status.
type onlineRig struct {
	*rig
	announced sync.Map
}

func newOnlineRig(t *testing.T, options Options, status int) *onlineRig {
	r := new(onlineRig)
	sessions := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if _, ok := r.announced.Load(request.FormValue("serverId")); !ok || status != 0 {
			w.WriteHeader(cmp.Or(status, http.StatusNoContent))
			return
		}
		_ = json.NewEncoder(w).Encode(alex)
	}))
	t.Cleanup(sessions.Close)
	options.Mode = Online
	options.Accounts = auth.Hosts{Session: sessions.URL, Services: sessions.URL, Account: sessions.URL, Discovery: sessions.URL}
	r.rig = newRig(t, options)
	return r
}

func (r *onlineRig) logIn(number int32, honest bool) *end {
	client := r.dial().hello(number, "example.org\x00FML\x00", "aLEX")
	request := must(protocol.ParseEncryptionRequest(client.body(protocol.EncryptionRequestID)))
	response, secret, _ := auth.Respond(request)
	if honest {
		r.announced.Store(auth.JoinHash(request, secret), true)
	}
	client.send(response.Append(nil, number))
	client.encrypt(secret)
	return client
}

func TestOnlineLoginOnEveryVersion(t *testing.T) {
	t.Parallel()
	r := newOnlineRig(t, Options{}, 0)
	for _, v := range protocol.Versions() {
		r.logIn(v.Protocol, false).expectRefusal("not_verified")
		r.expectServerUntouched()

		client, server := r.logIn(v.Protocol, true), r.accept()
		if h, start := server.greeted(); start.Name != "Alex" || h.Host != "example.org\x00FML\x00" {
			t.Fatalf("%s: the server got %q at %q", v.Name, start.Name, h.Host)
		}
		if player := r.finishLogin(v, 256, client, server, auth.OfflineProfile("Alex")); player.UUID != alex.UUID {
			t.Fatalf("%s: joined as %v", v.Name, player.UUID)
		}
		if v.Has(protocol.ChatSessionUpdate) {
			client.send(packet(v, protocol.ChatSessionUpdate, "a key that this server would refuse"))
		}
		pass(client, server, other(2000))
	}
	r.logIn(futureVersion, false).expectRefusal("not_verified")
	r.expectServerUntouched()
}

func TestAFailingSessionServerLetsNobodyIn(t *testing.T) {
	t.Parallel()
	for _, status := range []int{http.StatusOK, http.StatusTooManyRequests, http.StatusServiceUnavailable} {
		r := newOnlineRig(t, Options{}, status)
		r.logIn(protocol.V1_8, true).expectRefusal("session_server_down")
		r.expectServerUntouched()
	}
}

func TestBungeeCordForwarding(t *testing.T) {
	t.Parallel()
	v, r := version(protocol.V1_21_4), newOnlineRig(t, Options{Forwarding: BungeeCord, Secret: "hunter2"}, 0)
	client, server := r.logIn(v.Protocol, true), r.accept()
	want := "example.org\x00127.0.0.1\x0011111111222243338444555555555555\x00" +
		`[{"name":"textures","value":"skin","signature":"signed"},{"name":"bungeeguard-token","value":"hunter2"}]`
	if h, _ := server.greeted(); h.Host != want {
		t.Errorf("the host is %q", h.Host)
	}
	r.finishLogin(v, 256, client, server, alex)
	pass(client, server, packet(v, protocol.ChatSessionUpdate, "a key"))
}

func TestJoinGameSaysOnlineWhenTheServerKnowsTheRealUUID(t *testing.T) {
	t.Parallel()
	// Up to the flags for online mode and secure chat, without and with a place of death.
	const head = "\x00\x00\x01\x2c\x00\x01\x03a:b\x14\x0a\x0a\x00\x00\x00\x03\x03a:b12345678\x02\x01\x00\x00"
	const alive, died = head + "\x00\x00\x3f", head + "\x01\x03a:b12345678\x00\x3f"
	r := newOnlineRig(t, Options{Forwarding: BungeeCord}, 0)
	for _, c := range []struct {
		number     int32
		knownAs    auth.Profile
		sent, want string
	}{
		{protocol.V26_2, alex, alive + "\x00\x01", alive + "\x01\x01"},
		{protocol.V26_3, alex, died + "\x00\x00", died + "\x01\x00"},
		{protocol.V26_2, alex, alive + "\x00\x00\x00", alive + "\x00\x00\x00"},
		{protocol.V26_2, auth.OfflineProfile("Alex"), alive + "\x00\x00", alive + "\x00\x00"},
		{protocol.V26_2 - 1, alex, alive + "\x00\x00", alive + "\x00\x00"},
	} {
		v, client, server := version(c.number), r.logIn(c.number, true), r.accept()
		server.greeted()
		r.finishLogin(v, 16, client, server, c.knownAs)
		server.send(packet(v, protocol.JoinGame, c.sent))
		client.expect(packet(v, protocol.JoinGame, c.want))
	}
	v := version(protocol.V26_2)
	client, server, _ := newRig(t, Options{}).play(v, 16)
	pass(server, client, packet(v, protocol.JoinGame, alive+"\x00\x00"))
}

// exchangeKeys plays a server in online mode, up to where it would ask the session server.
func (e *end) exchangeKeys(number int32) (hash string) {
	e.greeted()
	key := must(auth.NewKey())
	request := key.Request()
	e.send(request.Append(nil, number))
	secret := key.Secret(must(protocol.ParseEncryptionResponse(number, e.body(protocol.EncryptionResponseID))))
	e.encrypt(secret)
	return auth.JoinHash(request, secret)
}

func TestSessionForwarding(t *testing.T) {
	t.Parallel()
	v, r := version(protocol.V1_21_4), newOnlineRig(t, Options{Forwarding: Session}, 0)
	client, server := r.logIn(v.Protocol, true), r.accept()
	profile, err := auth.HasJoined(t.Context(), "http://"+r.sessionListener.Addr().String(), "Alex", server.exchangeKeys(v.Protocol), netip.Addr{})
	if err != nil || profile.UUID != alex.UUID || len(profile.Properties) != 1 {
		t.Fatal(profile, err)
	}
	r.finishLogin(v, 256, client, server, alex)
	pass(server, client, other(100_000))
}

func TestSessionForwardingNoticesAServerThatAsksElsewhere(t *testing.T) {
	t.Parallel()
	for _, asks := range []bool{true, false} {
		r := newOnlineRig(t, Options{Forwarding: Session}, 0)
		client, server := r.logIn(protocol.V1_16, true), r.accept()
		hash := server.exchangeKeys(protocol.V1_16)
		if asks {
			must(auth.HasJoined(t.Context(), "http://"+r.sessionListener.Addr().String(), "Alex", hash, netip.Addr{}))
		}
		pass(server, client, protocol.AppendLoginDisconnect(nil, text.Literal("the server's own words")))
		if warned := strings.Contains(r.log.String(), "-Dminecraft.api"); warned == asks {
			t.Errorf("the server asked: %v; the log: %s", asks, r.log.String())
		}
	}
}

func TestAServerThatDoesNotMatchIsExplained(t *testing.T) {
	t.Parallel()
	success := sim.LoginSuccess(protocol.V1_16, uuid.Nil, "Alex")
	for hint, c := range map[string]struct {
		forwarding Forwarding
		answer     []byte
		shown      i18n.Key
	}{
		"set online-mode=false":    {None, protocol.EncryptionRequest{}.Append(nil, protocol.V1_16), "login_failed"},
		"set online-mode=true":     {Session, success, "login_failed"},
		"did not ask for Velocity": {Velocity, success, "login_failed"},
		"without a reason":         {BungeeCord, nil, "server_down"},
	} {
		r := newOnlineRig(t, Options{Forwarding: c.forwarding, Secret: "hunter2"}, 0)
		client, server := r.logIn(protocol.V1_16, true), r.accept()
		server.greeted()
		if c.answer != nil {
			server.send(c.answer)
		}
		server.Close()
		client.expectRefusal(c.shown)
		r.expectLog(hint)
		if strings.Contains(r.log.String(), "hunter2") || len(r.joined) > 0 {
			t.Errorf("%s: the secret was logged, or the player joined", hint)
		}
	}
}

// A modded client's list of mods and registries travels in one login packet, which the game allows 1 MiB of data.
func TestALargeModHandshakePasses(t *testing.T) {
	t.Parallel()
	v, r := version(protocol.V1_16), newRig(t, Options{})
	client, server := r.dial().hello(v.Protocol, "example.org\x00FML2\x00", "Alex"), r.accept()
	server.greeted()
	pass(server, client, protocol.AppendString([]byte{protocol.PluginRequestID, 1}, "fml:loginwrapper"))
	answer := protocol.PluginRequest{ID: 1}.AppendAnswer(nil, make([]byte, 1<<20))
	var sending sync.WaitGroup
	sending.Go(func() { _, _ = client.Write(protocol.AppendFrame(nil, answer, protocol.NoCompression)) })
	defer sending.Wait()
	server.expect(answer)
}

func TestAClientCannotForgeWhoItIs(t *testing.T) {
	t.Parallel()
	r := newRig(t, Options{})
	client := r.dial().hello(protocol.V1_8, "example.org\x00192.0.2.1\x0011111111222243338444555555555555", "Alex")
	server := r.accept()
	if h, _ := server.greeted(); h.Host != "example.org" {
		t.Errorf("the host is %q", h.Host)
	}
	client.send(protocol.LoginStart{Name: "Admin"}.Append(nil, protocol.V1_8))
	server.expectEnd()
}

func TestUpstreamMode(t *testing.T) {
	t.Parallel()
	v := version(protocol.V1_21_4)
	r := newRig(t, Options{Mode: Upstream, Upstreams: elsewhere})
	r.dial().hello(v.Protocol, "example.org", "Alex").expectRefusal("not_through_upstream")
	r.expectServerUntouched()

	r = newRig(t, Options{Mode: Upstream, Upstreams: loopback, Forwarding: Velocity, Limits: Limits{LoginsPerAddress: 1, LoginsPerMinute: 1}})
	host := "example.org\x00192.0.2.1\x00id\x00" + strings.Repeat("skin", 2000)
	for range 3 {
		client, server := r.dial().hello(v.Protocol, host, "Claimed"), r.accept()
		if h, _ := server.greeted(); h.Host != host {
			t.Error("the host was changed")
		}
		pass(server, client, protocol.AppendString([]byte{protocol.PluginRequestID, 1}, auth.VelocityChannel))
		pass(client, server, []byte{protocol.PluginResponseID, 1, 1, 42})
		if player := r.finishLogin(v, -1, client, server, alex); player.UUID != alex.UUID || player.Name != "Alex" {
			t.Errorf("joined as %v %s", player.UUID, player.Name)
		}
	}
}

func TestProxyProtocol(t *testing.T) {
	t.Parallel()
	source := &net.TCPAddr{IP: net.IPv4(192, 0, 2, 7), Port: 1234}
	for _, headerVersion := range []byte{1, 2} {
		header := must(proxyproto.HeaderProxyFromAddrs(headerVersion, source, source).Format())
		r := newRig(t, Options{ProxyProtocolFrom: loopback, Forwarding: BungeeCord})
		client := r.dial()
		client.raw(header)
		client.hello(protocol.V1_8, "example.org", "Alex")
		if h, _ := r.accept().greeted(); !strings.Contains(h.Host, "\x00192.0.2.7\x00") {
			t.Errorf("the host is %q", h.Host)
		}
		r.dial().hello(protocol.V1_8, "example.org", "Alex").expectEnd()
		r.expectLog("no valid PROXY protocol header")

		r = newRig(t, Options{ProxyProtocolFrom: elsewhere})
		client = r.dial()
		client.raw(append(header, make([]byte, 100)...))
		client.expectEnd()
		r.expectServerUntouched()
	}
}

func TestUnknownVersions(t *testing.T) {
	t.Parallel()
	r := newRig(t, Options{})
	client, server := r.dial().hello(futureVersion, "example.org", "Alex"), r.accept()
	server.greeted()
	pass(server, client, sim.LoginSuccess(futureVersion, uuid.Nil, "Alex"))
	unframed := []byte{0xFF, 0xFF, 0xFF, 0xFF}
	client.raw(unframed)
	server.expectRaw(unframed)
	server.raw(unframed)
	client.expectRaw(unframed)
	if strings.Count(r.log.String(), "not timed") != 1 || len(r.joined) > 0 {
		t.Errorf("%d joined; log: %s", len(r.joined), r.log.String())
	}
	newRig(t, Options{Rules: Rules{RefuseUnknownVersions: true}}).dial().hello(futureVersion, "", "Alex").expectRefusal("version_unsupported")
}

func TestServerDown(t *testing.T) {
	t.Parallel()
	r := newRig(t, Options{})
	r.backend.Close()
	r.dial().hello(protocol.V1_8, "example.org", "Alex").expectRefusal("server_down")
}

func TestStatusPings(t *testing.T) {
	t.Parallel()
	r := newRig(t, Options{})
	// The second host makes a handshake of 254 bytes, which begins like a legacy ping.
	for _, host := range []string{"example.org", strings.Repeat("h", 247)} {
		h := handshake(protocol.V1_8, host)
		h.Intent = protocol.IntentStatus
		client := r.dial()
		client.send(h.Append(nil), []byte{0})
		server := r.accept()
		server.expect(h.Append(nil))
		server.expect([]byte{0})
		pass(server, client, other(30_000))
		pass(client, server, other(8))
		pass(server, client, other(8))
		server.Close()
		client.expectEnd()
	}
	for _, ping := range []string{"\xFE", "\xFE\x01", "\xFE\x01\xFA\x00\x0B" + strings.Repeat("\x00M", 11) + "\x00\x03abc"} {
		client := r.dial()
		client.raw([]byte(ping))
		server := r.accept()
		server.expectRaw([]byte(ping))
		client.raw([]byte("\x00 the rest of a handshake"))
		server.raw([]byte("\xFFanswer"))
		_ = server.CloseWrite()
		client.expectRaw([]byte("\xFFanswer"))
		client.expectEnd()
		server.expectEnd()
	}
}

func TestLimits(t *testing.T) {
	t.Parallel()
	v := version(protocol.V1_8)
	t.Run("idle connections give way to a player", func(t *testing.T) {
		for _, limits := range []Limits{{Connections: 1}, {LoginsPerAddress: 1}} {
			r := newRig(t, Options{Limits: limits})
			stalled := r.dial().hello(v.Protocol, "", "Sam")
			r.accept().greeted()
			r.play(v, -1)
			stalled.expectRefusal("too_busy")
		}
	})
	t.Run("those who stay to read a refusal give way too", func(t *testing.T) {
		r := newRig(t, Options{Limits: Limits{Connections: 1, Spare: 1}})
		for range 5 {
			r.dial().hello(v.Protocol, "", "Sam")
			r.accept().greeted()
		}
		r.play(v, -1)
	})
	t.Run("players never give way", func(t *testing.T) {
		for setting, limits := range map[string]Limits{"limits.connections": {Connections: 1}, "limits.logins_per_minute": {LoginsPerMinute: 1}} {
			r := newRig(t, Options{Limits: limits})
			client, server, _ := r.play(v, -1)
			r.dial().hello(v.Protocol, "", "Sam").expectRefusal("too_busy")
			r.expectLog(setting)
			pass(client, server, other(1))
		}
	})
	t.Run("a login has a deadline and play has none", func(t *testing.T) {
		r := newRig(t, Options{Limits: Limits{loginTime: 2 * time.Second}})
		client, server, _ := r.play(v, -1)
		silent, unanswered := r.dial(), r.dial().hello(v.Protocol, "", "Sam")
		silent.expectEnd()
		unanswered.expectRefusal("server_down")
		pass(client, server, other(1))
	})
}

func TestAnAllowanceIsForOneHouseholdAndRefills(t *testing.T) {
	g, now := newGate(Limits{Connections: 10, LoginsPerAddress: 10, LoginsPerMinute: 1, loginTime: time.Minute}), time.Now()
	for _, c := range []struct {
		from    string
		after   time.Duration
		allowed bool
	}{{"2001:db8::1", 0, true}, {"2001:db8::2", 0, false}, {"2001:db8:1::1", 0, true}, {"2001:db8::1", 61 * time.Second, true}} {
		ticket := g.enter(t.Context(), func() {})
		g.charge(ticket, netip.MustParseAddr(c.from))
		if err := g.spend(ticket, now.Add(c.after)); (err == nil) != c.allowed {
			t.Errorf("%+v: %v", c, err)
		}
		g.leave(ticket)
	}
	if g.open != 0 || len(g.byAddress) != 0 || len(g.rates) != 1 {
		t.Errorf("left behind: %d open, %v, %v", g.open, g.byAddress, g.rates)
	}
}

func TestUnsafeOptionsAreRefused(t *testing.T) {
	for setting, options := range map[string]Options{
		"auth.mode is":           {},
		"auth.upstreams":         {Mode: Upstream, Forwarding: None},
		"backend.secret":         {Mode: Online, Forwarding: Velocity},
		`auth.mode = "online"`:   {Mode: Offline, Forwarding: Session},
		"backend.session_listen": {Mode: Online, Forwarding: Session, SessionListen: ":0"},
	} {
		options.Listen = "127.0.0.1:0"
		if _, err := Listen(options); err == nil || !strings.Contains(err.Error(), setting) {
			t.Errorf("got %v, want a mention of %s", err, setting)
		}
	}
}
