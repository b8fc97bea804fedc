//go:build minestom

package e2e

import (
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"tasidecar/e2e/rig"
	"tasidecar/internal/minecraft/protocol"
	"tasidecar/internal/sim"
)

var minestomFlags = []string{"-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"}

func TestMinestomInsideWrap(t *testing.T) {
	source, _ := filepath.Abs("minestom/Wrapped.java")
	timeARunOnMinestom(t, t.TempDir(), slices.Concat([]string{rig.Binary, "wrap", "--", minestomJava()}, minestomFlags,
		[]string{"-cp", filepath.Join(minestomLibraries(t), "*"), source}))
}

func TestMinestomInsideTheJar(t *testing.T) {
	dir, classes, libraries := t.TempDir(), t.TempDir(), minestomLibraries(t)
	jars, _ := filepath.Glob(filepath.Join(libraries, "*.jar"))
	manifest := filepath.Join(t.TempDir(), "manifest")
	if err := os.WriteFile(manifest, []byte("Main-Class: Wrapped\nClass-Path: "+strings.Join(jars, "\n  ")+"\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	t.Setenv("TARGETS", runtime.GOOS+"/"+runtime.GOARCH)
	for _, command := range [][]string{
		{minestomJava() + "c", "-cp", filepath.Join(libraries, "*"), "-d", classes, "minestom/Wrapped.java"},
		{"jar", "cfm", filepath.Join(dir, "minestom.jar"), manifest, "-C", classes, "."},
		{"../packaging/jar.sh", filepath.Join(dir, "server.jar")},
	} {
		if output, err := exec.Command(command[0], command[1:]...).CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, output)
		}
	}
	timeARunOnMinestom(t, dir, slices.Concat([]string{minestomJava()}, minestomFlags, []string{"-jar", "server.jar"}))
}

func timeARunOnMinestom(t *testing.T, dir string, start []string) {
	sessions := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `{"id":%q,"name":"Alex","properties":[]}`, loginUUID)
	}))
	defer sessions.Close()
	address := loginFreeAddress(t)
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	read := func(name string) string { text, _ := os.ReadFile(filepath.Join(dir, name)); return string(text) }
	write := func(name, text string) { must(os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600)) }
	tasidecar := func(args ...string) *exec.Cmd {
		command := exec.CommandContext(t.Context(), rig.Binary, args...)
		command.Dir = dir
		return command
	}
	_, port, _ := net.SplitHostPort(address)
	properties := "server-ip=127.0.0.1\nserver-port=" + port + "\nonline-mode=true\n"
	write("server.properties", properties)
	must(tasidecar("wrap", "--", "true").Run()) // only to get a config
	write("sidecar.toml", strings.Replace(read("sidecar.toml"), "[auth]\n",
		fmt.Sprintf("[auth]\nsession_server = %q\nproxy_protocol_from = ['127.0.0.1']\n", sessions.URL), 1)+
		"[[course]]\nid = 'dash'\nstart = {from = [0, 64, -2], to = [2, 67, 2]}\nfinish = {from = [20, 64, -2], to = [21, 67, 2]}\n")

	wrap := exec.CommandContext(t.Context(), start[0], start[1:]...)
	wrap.Dir = dir
	output, err := os.Create(filepath.Join(dir, "output"))
	must(err)
	defer output.Close()
	defer func() { t.Log(read("output")) }()
	wrap.Stdout, wrap.Stderr = output, output
	must(wrap.Start())
	for i := 0; i < 300 && !strings.Contains(read("output"), "Done"); i++ {
		time.Sleep(time.Second) // compiling and starting it can take minutes on a busy machine
	}

	client, err := minestomLogIn(t, address)
	must(err)
	client.spawn()
	// The footprint last touches the start at x = 3.25, and first touches the finish at 19.75: 66 ticks.
	due := time.Now()
	for x := 0.75; x <= 25; x += 0.25 {
		move := protocol.Move{Pos: protocol.Position{X: x, Y: 64, Z: 0.5}, Ground: true}
		client.send(sim.Move(client.v, protocol.MovePos, move), client.v.AppendID(nil, protocol.TickEnd))
		due = due.Add(50 * time.Millisecond)
		time.Sleep(time.Until(due)) // like the game, it catches up after a delay
	}
	if got := client.ask("hello"); got != "you are "+loginUUID {
		t.Errorf("Minestom said %q", got)
	}

	must(wrap.Process.Signal(syscall.SIGTERM))
	_ = wrap.Wait()
	if status := wrap.ProcessState.ExitCode(); status != 143 || !strings.Contains(read("output"), "Saved") || read("server.properties") != properties {
		t.Errorf("exit status %d, server.properties:\n%s", status, read("server.properties"))
	}
	top, err := tasidecar("top", "dash").CombinedOutput()
	if t.Logf("%s", top); err != nil || !strings.Contains(string(top), "Alex") || !strings.Contains(string(top), "3.30") {
		t.Errorf("want Alex with 3.30 s: %v", err)
	}
}
