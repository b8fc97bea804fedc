package wrap

import (
	"archive/zip"
	"flag"
	"fmt"
	"maps"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"

	"tasidecar/e2e/rig"
	"tasidecar/internal/sim"
)

var java = flag.String("java", "java", "the Java that runs the jar")

// built gives a folder with tasidecar.jar, as `make jar` builds it, and StandIn.class.
var built = sync.OnceValues(func() (string, error) {
	dir := filepath.Dir(rig.Binary)
	jar := exec.Command("../../packaging/jar.sh", filepath.Join(dir, "tasidecar.jar"))
	jar.Env = append(os.Environ(), "TARGETS=linux/"+runtime.GOARCH, "VERSION=1.2.3")
	for _, command := range []*exec.Cmd{jar, exec.Command("javac", "--release", "8", "-d", dir, "testdata/StandIn.java")} {
		if output, err := command.CombinedOutput(); err != nil {
			return "", fmt.Errorf("%w: %s", err, output)
		}
	}
	return dir, nil
})

// hosted is a folder on a host that starts "server.jar", which is now ours. The real server is "paper.jar".
type hosted struct {
	*folder
	server      *sim.Server
	javaOptions []string
}

func newHosted(t *testing.T, online bool) *hosted {
	h := &hosted{folder: newFolder(t, online)}
	dir, err := built()
	h.must(err)
	h.must(os.Symlink(filepath.Join(dir, "tasidecar.jar"), filepath.Join(h.dir, "server.jar")))
	class, err := os.ReadFile(filepath.Join(dir, "StandIn.class"))
	h.must(err)
	h.writeJar("paper.jar", "Main-Class: StandIn\nLauncher-Agent-Class: StandIn\nAdd-Opens: java.base/java.util no/such java.base/none\nClass-Path: library.jar",
		map[string]string{"StandIn.class": string(class)})
	h.writeJar("library.jar", "", map[string]string{"in-a-library": ""})

	h.server, err = sim.StartServer(sim.ServerOptions{Password: "secret"})
	h.must(err)
	t.Cleanup(h.server.Close)
	h.write("sim.properties", "game="+portOf(h.server.Addr())+"\nrcon="+portOf(h.server.Console.Addr()))
	h.properties += "rcon.password=secret\n"
	h.write("server.properties", h.properties)
	t.Cleanup(func() {
		if h.wrap != nil && t.Failed() {
			t.Log(h.read("output"))
			_ = syscall.Kill(-h.wrap.Process.Pid, syscall.SIGKILL)
		}
	})
	return h
}

func portOf(address string) string {
	_, port, _ := net.SplitHostPort(address)
	return port
}

func (h *hosted) writeJar(name, manifest string, files map[string]string) {
	var text strings.Builder
	archive := zip.NewWriter(&text)
	all := map[string]string{"META-INF/MANIFEST.MF": "Manifest-Version: 1.0\n" + manifest + "\n"}
	maps.Copy(all, files)
	for _, name := range slices.Sorted(maps.Keys(all)) {
		entry, err := archive.Create(name)
		h.must(err)
		fmt.Fprint(entry, all[name])
	}
	h.must(archive.Close())
	h.must(os.MkdirAll(filepath.Dir(filepath.Join(h.dir, name)), 0o755))
	h.write(name, text.String())
}

func (h *hosted) remove(name string) { h.must(os.RemoveAll(filepath.Join(h.dir, name))) }

// startJar gives Java a console that outlives it, and the locale of a panel's container.
func (h *hosted) startJar(args ...string) {
	h.remove("output")
	output, err := os.OpenFile(filepath.Join(h.dir, "output"), os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o644)
	h.must(err)
	defer output.Close()
	input, console, err := os.Pipe()
	h.must(err)
	defer input.Close()
	h.Cleanup(func() { console.Close() })
	h.wrap = exec.Command(*java, slices.Concat(h.javaOptions, []string{"-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-jar", "server.jar"}, args)...)
	h.wrap.Dir, h.wrap.Stdin, h.wrap.Stdout, h.wrap.Stderr, h.console = h.dir, input, output, output, console
	h.wrap.Env, h.wrap.SysProcAttr = append(os.Environ(), "LC_ALL=C", "TASIDECAR_LANG=en"), &syscall.SysProcAttr{Setpgid: true}
	h.must(h.wrap.Start())
}

// processes lists those with a name that work in the folder.
func (h *hosted) processes(name string) (pids []int) {
	all, _ := filepath.Glob("/proc/[0-9]*")
	for _, process := range all {
		dir, _ := os.Readlink(process + "/cwd")
		if command, _ := os.ReadFile(process + "/comm"); dir == h.dir && string(command) == name+"\n" {
			pid, _ := strconv.Atoi(filepath.Base(process))
			pids = append(pids, pid)
		}
	}
	return pids
}

func (h *hosted) killSidecar() {
	h.Helper()
	rig.Eventually(h, "a sidecar", func() bool {
		pids := h.processes("tasidecar")
		return pids != nil && syscall.Kill(pids[0], syscall.SIGKILL) == nil
	})
}

func (h *hosted) awaitNoProcess() {
	h.Helper()
	rig.Eventually(h, "the processes to end", func() bool { return h.processes("tasidecar") == nil && h.processes("java") == nil })
}

// stops checks that all is back at the moment that Java exits, since a container would end then.
func (h *hosted) stops(command string, status int) {
	h.Helper()
	fmt.Fprintln(h.console, command)
	h.ends(status)
	if h.processes("tasidecar") != nil || h.has("sidecar-data/wrap-undo.json") {
		h.Error("the sidecar or its journal is left")
	}
}

// refuses checks that no server was started.
func (h *hosted) refuses(reasons ...string) {
	h.Helper()
	_ = h.wrap.Wait()
	output := h.read("output")
	for _, reason := range reasons {
		if h.wrap.ProcessState.ExitCode() != 1 || !strings.Contains(output, reason) || strings.Contains(output, "started with [") {
			h.Errorf("want a refusal with %q, got %v:\n%s", reason, h.wrap.ProcessState, output)
		}
	}
}
