package wrap

import (
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"tasidecar/e2e/rig"
	"tasidecar/internal/minecraft/protocol"
	"tasidecar/internal/sim"
	"tasidecar/timing"
)

func TestMain(m *testing.M) {
	if filepath.Base(os.Args[0]) == "java" {
		standInServer()
		return
	}
	// Under nohup, wrap would inherit an ignored SIGHUP and rightly outlive a closed window.
	if signal.Ignored(syscall.SIGHUP) {
		signal.Notify(make(chan os.Signal, 1), syscall.SIGHUP)
	}
	os.Exit(rig.Main(m))
}

// folder is a server's folder, and the last wrap that was started in it.
type folder struct {
	*testing.T
	dir, address, properties string

	wrap    *exec.Cmd
	console io.Writer
}

// freePort stays below the ports that the system hands out, as do those that wrap derives from it.
func freePort(t *testing.T) int {
	for port := 12000 + os.Getpid()%1000; port < 14000; port++ {
		if listener, err := net.Listen("tcp", "127.0.0.1:"+strconv.Itoa(port)); err == nil {
			listener.Close()
			return port
		}
	}
	t.Fatal("no free port")
	return 0
}

func newFolder(t *testing.T, online bool) *folder {
	port := freePort(t)
	dir, _ := filepath.EvalSymlinks(t.TempDir())
	f := &folder{T: t, dir: dir, address: "127.0.0.1:" + strconv.Itoa(port)}
	f.properties = fmt.Sprintf("# mine\nserver-ip=127.0.0.1\nserver-port=%d\nonline-mode=%t\n", port, online)
	f.write("server.properties", f.properties)
	f.write("eula.txt", "eula=true")
	f.write("run.sh", "./java\necho the script has ended")
	self, _ := os.Executable()
	f.must(os.Symlink(self, filepath.Join(f.dir, "java")))
	return f
}

func (f *folder) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatalf("%v\n%s", err, f.read("output"))
	}
}

func (f *folder) write(name, text string) {
	f.must(os.WriteFile(filepath.Join(f.dir, name), []byte(text), 0o644))
}

func (f *folder) read(name string) string {
	text, _ := os.ReadFile(filepath.Join(f.dir, name))
	return string(text)
}

func (f *folder) has(name string) bool {
	_, err := os.Stat(filepath.Join(f.dir, name))
	return err == nil
}

// start gives wrap a process group of its own, as a terminal does.
func (f *folder) start(command ...string) {
	output, err := os.Create(filepath.Join(f.dir, "output"))
	f.must(err)
	defer output.Close()
	wrap := exec.Command(rig.Binary, append([]string{"wrap", "--lang=en", "--"}, command...)...)
	wrap.Dir, wrap.Stdout, wrap.Stderr, wrap.SysProcAttr = f.dir, output, output, &syscall.SysProcAttr{Setpgid: true}
	f.console, err = wrap.StdinPipe()
	f.must(err)
	f.must(wrap.Start())
	f.wrap = wrap
	f.Cleanup(func() {
		if f.Failed() {
			f.Log(f.read("output"))
			_ = syscall.Kill(-wrap.Process.Pid, syscall.SIGKILL)
			for _, pid := range f.runningServers() { // one may have left the group
				_ = syscall.Kill(pid, syscall.SIGKILL)
			}
		}
	})
}

func (f *folder) await(text string) {
	f.Helper()
	rig.Eventually(f, text, func() bool { return strings.Contains(f.read("output"), text) })
}

// runningServers gives those that have printed their process id here, and still work in this folder.
func (f *folder) runningServers() (pids []int) {
	for _, match := range regexp.MustCompile(`pid (\d+)`).FindAllStringSubmatch(f.read("output"), -1) {
		if dir, _ := os.Readlink("/proc/" + match[1] + "/cwd"); dir == f.dir {
			pid, _ := strconv.Atoi(match[1])
			pids = append(pids, pid)
		}
	}
	return pids
}

func (f *folder) serverRuns() bool { return f.runningServers() != nil }

// ends waits for wrap, and checks that it has left nothing behind.
func (f *folder) ends(wantStatus int) {
	f.Helper()
	_ = f.wrap.Wait()
	if got := f.wrap.ProcessState.ExitCode(); got != wantStatus {
		f.Errorf("exit status %d, want %d", got, wantStatus)
	}
	if got := f.read("server.properties"); got != f.properties || f.serverRuns() || !f.has("world") {
		f.Errorf("the server runs: %t, its world is saved: %t, server.properties:\n%s", f.serverRuns(), f.has("world"), got)
	}
}

func (f *folder) join() *sim.Client {
	client, err := sim.Dial(f.Context(), f.address, "Alice", protocol.V1_21_2)
	f.must(err)
	f.Cleanup(func() {
		client.Close()
		if f.Failed() {
			f.Logf("Alice was told %q", client.Messages())
		}
	})
	return client
}

func (f *folder) walk(client *sim.Client, x float64) {
	_, err := client.Walk(timing.Vec{X: x, Y: 64, Z: 0.5})
	f.must(err)
}

func (f *folder) says(client *sim.Client, text string) {
	f.Helper()
	rig.Eventually(f, text, func() bool { return strings.Contains(strings.Join(client.Messages(), "\n"), text) })
}

// marksAndRunsDash is an operator's first visit, from signing in.
func (f *folder) marksAndRunsDash(alice *sim.Client) {
	login := regexp.MustCompile(`/ta login \w+`)
	rig.Eventually(f, "the console to show a code", func() bool {
		f.must(alice.Type("/ta course start dash"))
		time.Sleep(300 * time.Millisecond) // within the limit on commands
		return login.MatchString(f.read("output"))
	})
	f.must(alice.Type(login.FindString(f.read("output"))))
	f.must(alice.Type("/ta course start dash"))
	f.says(alice, "still needs a finish")
	f.walk(alice, 12.5)
	f.must(alice.Type("/ta course finish dash"))
	f.says(alice, "is ready")
	f.walk(alice, 0.5)
	f.walk(alice, 14.5)
}

func TestANewOwnerMarksACourseAndSeesAScore(t *testing.T) {
	f := newFolder(t, false)
	f.start("./java", "nogui")
	f.await("Done")
	alice := f.join()
	fmt.Fprintln(f.console, "op Alice")
	f.marksAndRunsDash(alice)
	rig.Eventually(t, "a score", func() bool {
		f.walk(alice, 15)
		f.walk(alice, 15.5)
		fmt.Fprintln(f.console, "score ta.best.dash")
		return regexp.MustCompile(`score [1-9]`).MatchString(f.read("output"))
	})
	fmt.Fprintln(f.console, "stop 7")
	f.ends(7)
}

func TestEachWayOfStoppingSavesTheWorldAndTheRuns(t *testing.T) {
	for name, c := range map[string]struct {
		command []string
		signal  syscall.Signal
		group   bool
		status  int
	}{
		"SIGTERM":               {[]string{"./java"}, syscall.SIGTERM, false, 0},
		"SIGTERM, with no RCON": {[]string{"./java", "--no-rcon"}, syscall.SIGTERM, false, 143},
		"SIGTERM to a script":   {[]string{"sh", "run.sh"}, syscall.SIGTERM, false, 0},
		"Ctrl+C":                {[]string{"./java", "--no-rcon"}, syscall.SIGINT, true, 130},
		"a closed window":       {[]string{"sh", "run.sh"}, syscall.SIGHUP, true, 129},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFolder(t, false)
			f.start("true") // only to get a config
			f.must(f.wrap.Wait())
			f.write("sidecar.toml", f.read("sidecar.toml")+"[[course]]\nid = 'dash'\nstart = {from = [4, 64, -2], to = [5, 67, 2]}\nfinish = {from = [20, 64, -2], to = [21, 67, 2]}\n")
			f.start(c.command...)
			f.await("Done")
			alice := f.join()
			f.walk(alice, 10)
			rig.Eventually(t, "the run", func() bool { f.walk(alice, 10.5); f.walk(alice, 10); return len(alice.ActionBars()) > 0 })
			target := f.wrap.Process.Pid
			if c.group {
				target = -target
			}
			f.must(syscall.Kill(target, c.signal))
			_ = syscall.Kill(f.wrap.Process.Pid, c.signal) // an impatient second one
			f.ends(c.status)

			f.start("./java")
			f.await("Done")
			alice = f.join()
			f.says(alice, "is waiting")
			fmt.Fprintln(f.console, "stop")
			f.ends(0)
		})
	}
}

func TestAKilledWrapLeavesNoServerAndNoChange(t *testing.T) {
	for _, command := range [][]string{{"./java"}, {"sh", "run.sh"}} {
		f := newFolder(t, false)
		f.start(command...)
		f.await("Done")
		f.must(f.wrap.Process.Kill())
		rig.Eventually(t, "the guard", func() bool { return !f.has("sidecar-data/wrap-undo.json") })
		f.ends(-1)
	}
}

func TestAfterAPowerCutTheNextStartOrUnwrapRecovers(t *testing.T) {
	f := newFolder(t, false)
	f.start("./java")
	f.await("Done")
	copies := []*folder{newFolder(t, false), newFolder(t, false)}
	for _, c := range copies {
		c.must(os.Mkdir(filepath.Join(c.dir, "sidecar-data"), 0o750))
		for _, name := range []string{"server.properties", "sidecar.toml", "sidecar-data/detected.json", "sidecar-data/wrap-undo.json", "sidecar-data/server.lock"} {
			c.write(name, f.read(name))
		}
		c.properties = f.properties
	}
	if output, err := exec.Command(rig.Binary, "unwrap", "--lang=en", "--server-dir", f.dir).CombinedOutput(); err == nil || !strings.Contains(string(output), "is running this server") {
		t.Errorf("unwrap under a running server: %v, %s", err, output)
	}
	fmt.Fprintln(f.console, "stop")
	f.ends(0)

	f = copies[0]
	f.must(exec.Command(rig.Binary, "unwrap", "--server-dir", f.dir).Run())
	if got := f.read("server.properties"); got != f.properties {
		t.Errorf("after unwrap:\n%s", got)
	}
	f = copies[1]
	f.start("./java")
	f.await("were put back first")
	f.await("Done")
	fmt.Fprintln(f.console, "stop")
	f.ends(0)
}

func TestJavaGetsItsFlagsAndOnlyProblemsArePrinted(t *testing.T) {
	const flag = "-Dminecraft.api.auth.host=http://127.0.0.1:"
	for want, command := range map[string][]string{`with ["` + flag: {"./java", "nogui"}, `[] and "` + flag: {"sh", "run.sh"}} {
		f := newFolder(t, true)
		f.start(command...)
		f.await(want)
		f.await("FAIL  forwarding") // the stand-in does not check accounts, although its file says so
		if strings.Contains(f.read("output"), "\nok ") {
			t.Error("a check that passed was printed")
		}
		fmt.Fprintln(f.console, "stop")
		f.ends(0)
	}
}

func TestTheEULAIsLeftToTheOwner(t *testing.T) {
	f := newFolder(t, true)
	f.write("eula.txt", "eula=false")
	f.start("./java")
	f.must(f.wrap.Wait())
	f.await("You need to agree")
	if f.read("eula.txt") != "eula=false" || f.read("server.properties") != f.properties {
		t.Error("a file has changed")
	}
}

func TestABusyPortChangesNothing(t *testing.T) {
	f := newFolder(t, true)
	listener, err := net.Listen("tcp", f.address)
	f.must(err)
	defer listener.Close()
	f.start("./java")
	if f.wrap.Wait() == nil || strings.Contains(f.read("output"), "pid ") || f.read("server.properties") != f.properties {
		t.Error("the server was started or changed")
	}
	f.await(f.address + ": bind: address already in use; stop the program")
}
