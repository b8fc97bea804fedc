package sidecar

import (
	"strings"
	"testing"

	"tasidecar/internal/minecraft/protocol"
)

func TestAWrongCommandSaysWhatWasWrong(t *testing.T) {
	w := newWorld(t, admins+dash)
	alice, bob := w.join("Alice", v1_8), w.join("Bob", v1_21)
	alice.ask("/ta tpo", `/ta has no "tpo"`)
	alice.ask("/ta course begin tower", `/ta course has no "begin"`)
	alice.ask("/ta timer maybe", `/ta timer does not take "maybe"`)
	alice.ask("/ta ＴＩＭＥＲ ｏｆｆ", "The live timer is off")
	alice.ask("/ta allow-teleport", `/ta has no "allow-teleport"`)
	alice.strides(3, 12, 20)
	alice.ask("/ta cancel it now", `/ta cancel does not take "it now"`)
	alice.strides(29, 38, 40.5)
	alice.hears("Finished Dash")

	bob.ask("/ta course", "Only the timer's admins")
	must(t, bob.SetLocale("ja_jp"))
	bob.ask("/ta とっぷ", "「とっぷ」というコマンドはありません")
}

func TestHelpListsWhatThePlayerMayType(t *testing.T) {
	w := newWorld(t, "[messages.en]\nhelp_cancel = \"\"\n[messages.ja]\nhelp = \"/{command} top だけ\"\n"+admins+dash)
	alice, bob := w.join("Alice", v1_8), w.join("Bob", v1_21)
	alice.ask("/ta", "/ta reload - read the config again")
	must(t, bob.Type("/ta"))
	if help := bob.hears("/ta top [course]"); strings.Contains(help, "cancel") || strings.Contains(help, "allow-teleport") {
		t.Errorf("Bob's help is %q", help)
	}
	bob.neverHeard("reload")
	must(t, bob.SetLocale("ja_jp"))
	must(t, bob.Type("/ta help"))
	if help := bob.hears("だけ"); help != "/ta top だけ" {
		t.Errorf("an owner's own help became %q", help)
	}
}

func TestALineLongerThanTheChatBoxIsLeftToTheServer(t *testing.T) {
	w := newWorld(t, dash)
	alice := w.join("Alice", v1_8)
	must(t, alice.Type("/ta "+strings.Repeat("É", 5000)))
	w.eventually("the server to get it", func() bool { return len(w.server.Player("Alice").Commands()) == 1 })
	alice.neverHeard("has no")
}

func TestAScriptCanSendEveryRunnersCommand(t *testing.T) {
	w := newWorld(t, admins+dash+"spawn = [0.5, 64, 0.5]\njoinable = true\n")
	alice := w.join("Alice", v1_21)
	must(t, alice.SetLocale("ja_jp"))
	alice.ask("/ta course list", "Dash")
	alice.ask("/ta course start 天空の塔", "ゴール")
	must(t, alice.SetLocale("en_us"))
	alice.ask("/ta timer on", "The live timer is on")
	for _, c := range [][2]string{
		{"back", "only while you are on a course"}, {"restart", "only while you are on a course"}, {"set", "not practising"},
		{"practice", "no practice mode"}, {"list", "no time yet"}, {"top dash", "Best times on Dash"}, {"best", "No times yet"},
		{"overall", "Overall ranking"}, {"seasons", "No season"}, {"event", "no events"}, {"ghost off", "host"},
		{"timer off", "The live timer is off"}, {"help", "Time attack"}, {"join da", "Dash"},
	} {
		must(t, w.server.Player("Alice").Tell(token+" "+c[0]))
		alice.hears(c[1])
	}
}

func TestCompletionFollowsTheTable(t *testing.T) {
	w := newWorld(t, admins+dash+"spawn = [0.5, 64, 0.5]\njoinable = true\n")
	alice, bob := w.join("Alice", v1_8), w.join("Bob", v1_8)
	offers := func(r runner, typed, want string) {
		t.Helper()
		must(t, r.Send(protocol.AppendString(r.Version.AppendID(nil, protocol.TabRequest), typed)))
		if got := r.hears("["); got != want {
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
