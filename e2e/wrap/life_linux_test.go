package wrap

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"tasidecar/e2e/rig"
)

// newSpigot is a Spigot 1.12 in online mode, which needs BungeeCord's forwarding.
func newSpigot(t *testing.T) *folder {
	f := newFolder(t, true)
	f.properties += "max-build-height=256\n"
	f.write("server.properties", f.properties)
	f.write("spigot.yml", "settings:\n  bungeecord: false\n")
	return f
}

func (f *folder) awaitStarts(n int) {
	f.Helper()
	rig.Eventually(f, fmt.Sprint("start ", n), func() bool { return strings.Count(f.read("output"), "Done") == n })
}

func TestSpigotsOwnFilesNeverLetStrangersIn(t *testing.T) {
	f := newSpigot(t)
	f.start("./java", "nogui")
	f.await("online-mode=false, bungeecord=true")
	// This is what a kill would leave, for a panel to overwrite server-ip in.
	if got := f.read("server.properties") + f.read("spigot.yml"); got != f.properties+"settings:\n  bungeecord: false\n" {
		t.Errorf("the server's own files are:\n%s", got)
	}
	f.await("tasidecar has checked")
	if strings.Contains(f.read("output"), "server files:") {
		t.Error("doctor did not read the files in use")
	}
	fmt.Fprintln(f.console, "whitelist")
	f.properties += "white-list=true\n"
	fmt.Fprintln(f.console, "stop")
	f.ends(0)

	f.write("start.sh", "./java -jar eula.txt")
	f.start("sh", "start.sh")
	f.await(`start.sh:1: this server must be given private copies`)
	if f.wrap.Wait() == nil {
		t.Error("the script was run")
	}
}

func TestAServerIPThatIsEditedDoesNotOpenTheNextRoundOfALoop(t *testing.T) {
	f := newFolder(t, false)
	f.write("loop.sh", "./java; ./java")
	f.start("sh", "loop.sh")
	f.await("Done")
	f.write("server.properties", strings.Replace(f.read("server.properties"), "127.0.0.1", "127.0.0.2", 1))
	f.await("is put in when the server stops")
	rig.Eventually(t, "our server-ip", func() bool { return strings.Contains(f.read("server.properties"), "127.0.0.1") })
	fmt.Fprintln(f.console, "stop")
	f.awaitStarts(2)
	f.join()
	f.properties = strings.Replace(f.properties, "127.0.0.1", "127.0.0.2", 1)
	fmt.Fprintln(f.console, "stop")
	f.ends(0)
}

func TestNoOtherUserCanReadOurSecrets(t *testing.T) {
	paper := newFolder(t, false)
	paper.write("paper.yml", "settings:\n  velocity-support:\n    enabled: false\n    secret: ''\n")
	for _, f := range []*folder{paper, newSpigot(t)} {
		f.start("./java")
		f.await("Done")
		secrets := regexp.MustCompile(`[A-Z2-7]{26}`).FindAllString(f.read("sidecar.toml"), -1)
		holders := 0
		f.must(fs.WalkDir(os.DirFS(f.dir), ".", func(name string, entry fs.DirEntry, _ error) error {
			info, err := entry.Info()
			for _, secret := range secrets {
				if err == nil && info.Mode().IsRegular() && strings.Contains(f.read(name), secret) {
					if holders++; info.Mode()&0o077 != 0 {
						t.Errorf("%s holds a secret, with mode %v", name, info.Mode())
					}
				}
			}
			return nil
		}))
		fmt.Fprintln(f.console, "stop")
		f.ends(0)
		if info, _ := os.Stat(filepath.Join(f.dir, "server.properties")); info.Mode() != 0o644 || holders < 4 {
			t.Errorf("afterwards the mode is %v; secrets were found %d times", info.Mode(), holders)
		}
	}
}

func TestSpigotsRestartComesBackBehindTheSidecar(t *testing.T) {
	for name, script := range map[string]string{"plain": `./java -jar eula.txt "$@"`, "with a loop": `for i in 1 2; do ./java -jar eula.txt "$@"; sleep 0.5; done`} {
		t.Run(name, func(t *testing.T) {
			f := newFolder(t, false)
			f.write("spigot.yml", "settings:\n  restart-script: ./start.sh\n")
			f.write("start.sh", script)
			f.must(os.Mkdir(filepath.Join(f.dir, "mods"), 0o755))
			f.write("mods/a.jar", "") // so that no forwarding is chosen, which the stand-in lacks
			f.start("sh", "start.sh")
			f.await("Done")
			fmt.Fprintln(f.console, "restart")
			f.awaitStarts(2)
			f.join()
			rig.Eventually(t, "the request's end", func() bool { return !f.has("sidecar-data/restart-requested") })
			fmt.Fprintln(f.console, "stop") // the console is still the server's
			f.ends(0)
			if got := f.read("spigot.yml"); got != "settings:\n  restart-script: ./start.sh\n" {
				t.Errorf("spigot.yml is:\n%s", got)
			}
		})
	}
}

func TestAServerInTheBackgroundKeepsItsSidecar(t *testing.T) {
	for name, script := range map[string]string{"&": "./java &", "with its files closed": "setsid ./java 3>&- &"} {
		t.Run(name, func(t *testing.T) {
			f := newFolder(t, false)
			f.write("start.sh", script)
			f.start("sh", "start.sh")
			f.await("Done")
			f.await("The sidecar stays up")
			f.join()
			f.must(f.wrap.Process.Signal(syscall.SIGTERM))
			f.ends(0)
		})
	}
}

func TestTheFilesGoBackAlthoughOurFolderWasDeleted(t *testing.T) {
	for _, killed := range []bool{false, true} {
		f := newFolder(t, true)
		f.start("sh", "run.sh")
		f.await("Done")
		rig.Eventually(t, "the deletion", func() bool { return os.RemoveAll(filepath.Join(f.dir, "sidecar-data")) == nil })
		status := 0
		if killed {
			status = -1
			f.must(f.wrap.Process.Kill())
			rig.Eventually(t, "the guard", func() bool {
				return f.read("server.properties") == f.properties && !f.has("sidecar-data/wrap-undo.json")
			})
		} else {
			fmt.Fprintln(f.console, "stop")
		}
		f.ends(status)
	}
}
