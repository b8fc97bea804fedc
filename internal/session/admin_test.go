package session_test

import (
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/width"

	"tasidecar/internal/minecraft/auth"
	"tasidecar/internal/sim/playtest"
)

const (
	twoAdmins = "[chat]\nadmins = ['Alice', 'Bob']\nscript_token = '" + playtest.Token + "'\n" + playtest.Dash
	signIn    = "sign in first"
	notAdmin  = "Only the timer's admins"
	reloaded  = "is reloaded"
)

func TestAnAdminSignsInWithACodeFromTheConsole(t *testing.T) {
	w := playtest.NewWorld(t, twoAdmins)
	w.Connect("aLICE", playtest.V1_8).Ask("/ta reload", notAdmin)

	slog.SetDefault(slog.New(slog.NewTextHandler(w, &slog.HandlerOptions{Level: slog.LevelError})))
	alice, bob := w.Connect("Alice", playtest.V1_8), w.Connect("Bob", playtest.V1_21)
	alice.Ask("/ta reload", signIn)
	bob.Ask("/ta course list", signIn)
	command := alice.LoginCommand()
	code := strings.TrimPrefix(command, "/ta login ")
	alice.NeverHeard(code)
	bob.Ask(command, "not the code")
	playtest.Must(t, w.Server.Player("Alice").Tell(playtest.Token+" login "+code))
	playtest.Must(t, w.Server.Player("Alice").Tell("done"))
	alice.Hears("done")
	alice.Ask("/ta reload", signIn)
	alice.Ask("/ta login "+width.Widen.String(strings.ToUpper(code)), "You are signed in as")
	alice.Ask("/ta reload", reloaded)

	alice.Quit()
	alice = w.Connect("Alice", playtest.V1_8)
	alice.Ask(command, signIn)
	alice.Ask(command, "not the code")
	alice.Ask("/ta reload", signIn)
}

func TestGuessesAreLimitedAndNeverLogged(t *testing.T) {
	w := playtest.NewWorld(t, twoAdmins)
	alice, bob := w.Connect("Alice", playtest.V1_8), w.Connect("Bob", playtest.V1_8)
	bob.SignIn()
	for range 5 {
		alice.Ask("/ta reload", signIn)
	}
	for range 4 {
		alice.Ask("/ta login hunter2", "not the code")
	}
	alice.Ask("/ta login hunter2", "Too many")
	alice.Ask(alice.LoginCommand(), "Too many")
	alice.Ask("/ta reload", "Too many")
	bob.Ask("/ta login hunter2", "no admin of that name")
	bob.Ask("/ta login Alice", "no admin of that name")
	if log := w.Logged(); strings.Contains(log, "hunter2") || strings.Count(log, alice.LoginCommand()) != 1 {
		t.Error("the log has a guess, or a line for each try")
	}
}

func TestAnAdminWhoIsSignedInLetsAnotherIn(t *testing.T) {
	w := playtest.NewWorld(t, twoAdmins)
	alice, bob, carol := w.Connect("Alice", playtest.V1_8), w.Connect("Bob", playtest.V1_21), w.Connect("Carol", playtest.V1_8)
	alice.Ask("/ta login Bob", signIn)
	alice.SignIn()
	alice.Ask("/ta login Bob", "no admin of that name") // he has not asked
	carol.Ask("/ta login", notAdmin)
	alice.Ask("/ta login Carol", "no admin of that name")

	bob.Ask("/ta reload", signIn)
	alice.Hears("type /ta login Bob")
	bob.Quit()
	bob = w.Connect("Bob", playtest.V1_21)
	alice.Ask("/ta login Bob", "no admin of that name") // this may be somebody else

	bob.Ask("/ta reload", signIn)
	alice.Ask("/ta login bob", "You have let Bob in")
	bob.Ask("/ta reload", reloaded)
	carol.NeverHeard("Bob")
}

func writeBeside(w *playtest.World, name, content string) {
	playtest.Must(w.T, os.WriteFile(filepath.Join(filepath.Dir(w.Path), name), []byte(content), 0o600))
}

func operator(name string, level int) string {
	return fmt.Sprintf(`{"uuid":"%s","name":%q,"level":%d}`, auth.OfflineProfile(name).UUID, name, level)
}

// awaitAnswer asks until the sidecar has read the server's files again.
func awaitAnswer(r playtest.Runner, command, want string) {
	r.World.T.Helper()
	r.World.Eventually(want, func() bool {
		time.Sleep(time.Second / 4) // the limit on commands
		playtest.Must(r.World.T, r.Type(command))
		return strings.Contains(r.Hears("admin"), want)
	})
}

// The last release wrote the operators of the day on the auto line, and detected.json may be gone.
func TestOperatorsAreFollowedWhateverTheConfigSays(t *testing.T) {
	w := playtest.NewWorld(t, "")
	w.Stop()
	writeBeside(w, "server.properties", "")
	writeBeside(w, "ops.json", "["+operator("Alice", 4)+","+operator("Helper", 2)+`,{"uuid":"00000000-0000-4000-8000-000000000001","name":"Bob","level":4}]`)
	w.Configure("[chat]\nadmins = ['Stale'] # auto\n")
	w.Start()
	for _, name := range []string{"Stale", "Helper", "Bob", "aLICE"} {
		w.Connect(name, playtest.V1_8).Ask("/ta reload", notAdmin)
	}
	alice := w.Connect("Alice", playtest.V1_8)
	alice.SignIn()
	alice.Ask("/ta reload", reloaded)

	w.Configure("[chat\n")
	for _, c := range [][2]string{{"[]", notAdmin}, {"[" + operator("Alice", 3) + "]", "signed in"}, {"[{", notAdmin}} {
		writeBeside(w, "ops.json", c[0])
		awaitAnswer(alice, "/ta login", c[1])
	}
	w.AwaitLog("ops.json is damaged")

	w.Stop()
	writeBeside(w, "ops.json", "["+operator("Alice", 4)+"]")
	w.Configure("[chat]\nadmins = []\n")
	w.Start()
	w.Connect("Alice", playtest.V1_8).Ask("/ta reload", notAdmin)
}

func TestAProxyInOfflineModeVouchesForNobody(t *testing.T) {
	w := playtest.NewWorld(t, twoAdmins)
	w.Stop()
	config, err := os.ReadFile(w.Path)
	playtest.Must(t, err)
	writeBeside(w, "sidecar.toml", strings.Replace(string(config), `mode = "offline"`, "mode = 'upstream'\nupstreams = '127.0.0.1'", 1))
	w.Start()
	w.Connect("Alice", playtest.V1_8).Ask("/ta reload", signIn)
}
