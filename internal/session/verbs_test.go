package session_test

import (
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"go.uber.org/goleak"

	"tasidecar/internal/minecraft/protocol"
	"tasidecar/internal/sim"
	"tasidecar/internal/sim/playtest"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func TestAFloodOfCompletionsIsLeftToTheServer(t *testing.T) {
	w := playtest.NewWorld(t, playtest.Dash)
	w.Stop()
	var relayed atomic.Int64
	server, err := sim.StartServer(sim.ServerOptions{OnPacket: func(p *sim.Player, payload []byte) {
		if id, _ := protocol.SplitPayload(payload); p.Version.Serverbound(id) == protocol.TabRequest {
			relayed.Add(1)
		}
	}})
	playtest.Must(t, err)
	defer server.Close()
	w.Server = server
	w.Configure(playtest.Dash)
	w.Start()

	// The limit would take minutes to let so many through.
	const requests = 1000
	alice := w.Join("Alice", playtest.V1_8)
	request := protocol.AppendString(alice.Version.AppendID(nil, protocol.TabRequest), "/ta bac")
	playtest.Must(t, alice.Send(slices.Repeat([][]byte{request}, requests)...))
	var answered int
	w.Eventually("each request to be answered or relayed", func() bool {
		answered = len(slices.DeleteFunc(alice.Messages(), func(m string) bool { return m != "[back]" }))
		return answered+int(relayed.Load()) == requests
	})
	if answered == 0 || answered == requests {
		t.Errorf("the sidecar answered %d of %d requests", answered, requests)
	}
}

func TestAWrongCommandSaysWhatWasWrong(t *testing.T) {
	w := playtest.NewWorld(t, playtest.Admins+playtest.Dash)
	alice, bob := w.Join("Alice", playtest.V1_8), w.Join("Bob", playtest.V1_21)
	before := len(alice.Messages())
	alice.Ask("/ta tpo", `/ta has no "tpo". Did you mean /ta top?`)
	alice.Ask("/ta course chekpoint", `Did you mean /ta course checkpoint?`)
	alice.Ask("/ta xyzzy", `See /ta help`)
	if said := alice.Messages()[before:]; len(said) != 3 || strings.Contains(strings.Join(said, ""), "\n") {
		t.Errorf("three slips gave %q", said)
	}
	alice.Ask("/ta course begin tower", `/ta course has no "begin"`)
	alice.Ask("/ta timer maybe", `/ta timer does not take "maybe"`)
	alice.Ask("/ta ＴＩＭＥＲ ｏｆｆ", "The live timer is off")
	alice.Ask("/ta allow-teleport", `/ta has no "allow-teleport"`)
	alice.Strides(3, 12, 20)
	alice.Ask("/ta cancel it now", `/ta cancel does not take "it now"`)
	alice.Strides(29, 38, 40.5)
	alice.Hears("Finished Dash")

	bob.Ask("/ta course", "Only the timer's admins")
	playtest.Must(t, bob.SetLocale("ja_jp"))
	bob.Ask("/ta とっぷ", "「とっぷ」というコマンドはありません")
}

func TestHelpListsWhatThePlayerMayType(t *testing.T) {
	w := playtest.NewWorld(t, "[messages.en]\nhelp_cancel = \"\"\n[messages.ja]\nhelp = \"/{command} top だけ\"\n"+playtest.Admins+playtest.Dash)
	alice, bob := w.Join("Alice", playtest.V1_8), w.Join("Bob", playtest.V1_21)
	alice.Ask("/ta", "/ta reload - read the config again")
	playtest.Must(t, bob.Type("/ta"))
	if help := bob.Hears("/ta top [course]"); strings.Contains(help, "cancel") || strings.Contains(help, "allow-teleport") {
		t.Errorf("Bob's help is %q", help)
	}
	bob.NeverHeard("reload")
	playtest.Must(t, bob.SetLocale("ja_jp"))
	playtest.Must(t, bob.Type("/ta help"))
	if help := bob.Hears("だけ"); help != "/ta top だけ" {
		t.Errorf("an owner's own help became %q", help)
	}
}

func TestALineLongerThanTheChatBoxIsLeftToTheServer(t *testing.T) {
	w := playtest.NewWorld(t, playtest.Dash)
	alice := w.Join("Alice", playtest.V1_8)
	playtest.Must(t, alice.Type("/ta "+strings.Repeat("É", 5000)))
	w.Eventually("the server to get it", func() bool { return len(w.Server.Player("Alice").Commands()) == 1 })
	alice.NeverHeard("has no")
}

func TestAScriptCanSendEveryRunnersCommand(t *testing.T) {
	w := playtest.NewWorld(t, playtest.Admins+playtest.Dash+"spawn = [0.5, 64, 0.5]\njoinable = true\n")
	alice := w.Join("Alice", playtest.V1_21)
	playtest.Must(t, alice.SetLocale("ja_jp"))
	alice.Ask("/ta course list", "Dash")
	alice.Ask("/ta course start 天空の塔", "ゴール")
	playtest.Must(t, alice.SetLocale("en_us"))
	alice.Ask("/ta timer on", "The live timer is on")
	for _, c := range [][2]string{
		{"back", "only while you are on a course"}, {"restart", "only while you are on a course"}, {"set", "not practising"},
		{"practice", "no practice mode"}, {"list", "no time yet"}, {"top dash", "Best times on Dash"}, {"best", "No times yet"},
		{"overall", "Overall ranking"}, {"seasons", "No season"}, {"event", "no events"}, {"ghost off", "host"},
		{"timer off", "The live timer is off"}, {"help", "Time attack"}, {"join da", "Dash"},
	} {
		playtest.Must(t, w.Server.Player("Alice").Tell(playtest.Token+" "+c[0]))
		alice.Hears(c[1])
	}
}

func TestCompletionFollowsTheTable(t *testing.T) {
	w := playtest.NewWorld(t, playtest.Admins+playtest.Dash+"spawn = [0.5, 64, 0.5]\njoinable = true\n")
	alice, bob := w.Join("Alice", playtest.V1_8), w.Join("Bob", playtest.V1_8)
	offers := func(r playtest.Runner, typed, want string) {
		t.Helper()
		playtest.Must(t, r.Send(protocol.AppendString(r.Version.AppendID(nil, protocol.TabRequest), typed)))
		if got := r.Hears("["); got != want {
			t.Errorf("%s is offered %s for %q, want %s", r.Name, got, typed, want)
		}
	}
	offers(bob, "/ta b", "[back, best]")
	offers(bob, "/ta join ", "[dash]")
	offers(bob, "/ta practice o", "[on, off]")
	offers(bob, "/ta ghost r", "[record]")
	offers(bob, "/ta co", "[]")
	offers(alice, "/ta co", "[course]")
	offers(alice, "/ta course u", "[undo]")
	offers(alice, "/ta course info D", "[dash]")
}
