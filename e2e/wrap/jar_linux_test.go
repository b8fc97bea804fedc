package wrap

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/Tnze/go-mc/offline"
	"github.com/gofrs/flock"

	"tasidecar/e2e/rig"
)

const dash = "[[course]]\nid = 'dash'\nstart = {from = [4, 64, -2], to = [5, 67, 2]}\nfinish = {from = [20, 64, -2], to = [21, 67, 2]}\n"

func TestTheJarGoesFromUploadToAScore(t *testing.T) {
	h := newHosted(t, false)
	h.write("ops.json", fmt.Sprintf(`[{"uuid":"%s","name":"Alice","level":4}]`, offline.NameToUUID("Alice")))
	h.startJar("nogui", "a b")
	h.await("version 1.2.3 starts paper.jar")
	h.await("started with [nogui, a b] from paper.jar")
	h.await("Done")
	alice := h.join()
	h.marksAndRunsDash(alice)
	rig.Eventually(t, "a score", func() bool {
		h.walk(alice, 15)
		h.walk(alice, 15.5)
		score, _ := h.server.Console.Score("Alice", "ta.best.dash")
		return score > 0
	})
	h.stops("exit 7", 7)
}

func TestTheJarTakesOverTheHostsOptions(t *testing.T) {
	h := newHosted(t, false)
	h.properties = "server-ip=127.0.0.2\nserver-port=1\nonline-mode=false\nrcon.password=secret\n"
	h.write("server.properties", h.properties)
	h.startJar("--port", portOf(h.address), "--host=127.0.0.1", "-o", "true", "nogui")
	h.await("started with [nogui] from paper.jar, sessions at http://127.0.0.1:")
	h.await("Done, with online-mode=true")
	h.await("The sidecar takes " + h.address)
	h.stops("stop", 0)

	h.startJar("--config", "other.properties")
	h.refuses("started with --config", "ホストに依頼")
}

func TestTheJarStartsBesideAHostsAgent(t *testing.T) {
	h := newHosted(t, false)
	h.writeJar("agent.jar", "Premain-Class: StandIn\nClass-Path: paper.jar", nil)
	h.javaOptions = []string{"-javaagent:agent.jar"} // Java 8 adds it to java.class.path
	h.startJar()
	h.await("The sidecar takes " + h.address)
	h.stops("stop", 0)
}

func TestASignalSavesTheRunsAndTheWorldBeforeTheFilesGoBack(t *testing.T) {
	for signal, group := range map[syscall.Signal]bool{syscall.SIGTERM: false, syscall.SIGINT: true, syscall.SIGHUP: true} {
		h := newHosted(t, false)
		h.startJar()
		h.await("Done")
		h.stops("stop", 0)
		h.write("sidecar.toml", h.read("sidecar.toml")+dash)
		h.startJar()
		h.await("Done")
		alice := h.join()
		h.walk(alice, 10)
		rig.Eventually(t, "the run", func() bool { h.walk(alice, 10.5); h.walk(alice, 10); return len(alice.ActionBars()) > 0 })
		target := h.wrap.Process.Pid
		if group {
			target = -target
		}
		h.must(syscall.Kill(target, signal))
		h.stops("", 128+int(signal))

		h.startJar()
		h.await("Done")
		h.says(h.join(), "is waiting")
		h.stops("stop", 0)
	}
}

func TestAKillOfEitherProcessAtEachStage(t *testing.T) {
	for _, stage := range []string{"lock", "start", "play", "save"} {
		for _, victim := range []string{"sidecar", "java", "both"} {
			t.Run(victim+" at the "+stage, func(t *testing.T) {
				h := newHosted(t, false)
				release := h.startUpTo(stage)
				switch victim {
				case "sidecar":
					h.killSidecar()
					release()
					h.carriesOn(stage)
					return
				case "java":
					h.must(h.wrap.Process.Kill())
				case "both":
					h.must(syscall.Kill(-h.wrap.Process.Pid, syscall.SIGKILL))
				}
				_ = h.wrap.Wait()
				h.awaitNoProcess()
				release()
				if isBack := h.read("server.properties") == h.properties; isBack != (victim == "java" || stage == "lock") {
					t.Errorf("server.properties is:\n%s", h.read("server.properties"))
				}
				h.startJar()
				h.await("Done")
				h.join()
				h.stops("stop", 0)
			})
		}
	}
}

// startUpTo holds a start at a stage, until release is called.
func (h *hosted) startUpTo(stage string) (release func()) {
	if stage == "lock" {
		h.must(os.Mkdir(filepath.Join(h.dir, "sidecar-data"), 0o750))
		lock := flock.New(filepath.Join(h.dir, "sidecar-data/wrap.lock"))
		h.must(lock.Lock())
		h.startJar()
		h.await("waiting for up to a minute")
		return func() { lock.Close() }
	}
	h.write("hold-"+stage, "")
	h.startJar()
	h.await("at the start")
	if stage != "start" {
		h.await("Done")
		h.join()
	}
	if stage == "save" {
		fmt.Fprintln(h.console, "stop")
		h.await("at the save")
	}
	return func() { h.remove("hold-" + stage) }
}

// carriesOn checks that the same server goes on from a stage to its end.
func (h *hosted) carriesOn(stage string) {
	if stage == "start" || stage == "play" {
		h.await("the sidecar is back")
	}
	if stage != "save" {
		h.await("Done")
		h.join()
	}
	h.stops("stop", 0)
	if starts := strings.Count(h.read("output"), "started with"); starts != 1 {
		h.Errorf("the server started %d times", starts)
	}
}

func TestADeadSidecarReturnsToABrokenConfigAndADeletedFolder(t *testing.T) {
	h := newHosted(t, false)
	h.startJar()
	h.await("Done")
	config := h.read("sidecar.toml")
	h.write("sidecar.toml", "lisen = 1\n"+config)
	h.killSidecar()
	h.await(`did you mean "listen"?`)
	rig.Eventually(t, "the deletion", func() bool { return os.RemoveAll(filepath.Join(h.dir, "sidecar-data")) == nil })
	if h.read("server.properties") == h.properties {
		t.Error("the files went back under a running server")
	}
	h.write("sidecar.toml", config)
	h.await("the sidecar is back")
	h.join()
	h.stops("stop", 0)

	h.write("sidecar.toml", "lisen = 1\n"+config)
	h.startJar()
	h.refuses(`sidecar.toml:1: unknown key "lisen"`)
}

func TestAHostThatForbidsTheProgramStillGetsItsServer(t *testing.T) {
	h := newHosted(t, false)
	h.write("sidecar-data", "") // so that nothing can be unpacked
	h.startJar("--port", portOf(h.address))
	h.await("NO RUNS ARE TIMED")
	h.await("タイムは計測されません")
	h.await("Done")
	h.join()
	h.stops("stop", 0)

	// This host ends the program whenever it starts.
	h.remove("sidecar-data")
	release := h.startUpTo("lock")
	defer release()
	rig.Eventually(t, "the launcher to give up", func() bool {
		for _, pid := range h.processes("tasidecar") {
			_ = syscall.Kill(pid, syscall.SIGKILL)
		}
		return strings.Contains(h.read("output"), "NO RUNS ARE TIMED")
	})
	h.await("Done")
	h.stops("stop", 0)
}

func TestSpigotsRestartComesBackInsideTheJar(t *testing.T) {
	for _, jar := range []string{"server.jar", "paper.jar"} {
		t.Run("a script that starts "+jar, func(t *testing.T) {
			h := newHosted(t, false)
			const spigot = "settings:\n  restart-script: ./start.sh\n"
			h.write("spigot.yml", spigot)
			h.write("start.sh", *java+" -jar "+jar+" nogui")
			h.writeJar("mods/a.jar", "", nil) // so that no forwarding is chosen, which the stand-in lacks
			h.startJar("nogui")
			h.await("Done")
			if replaced := h.read("spigot.yml") != spigot; replaced != (jar == "paper.jar") {
				t.Errorf("spigot.yml is:\n%s", h.read("spigot.yml"))
			}
			fmt.Fprintln(h.console, "restart")
			h.awaitStarts(2)
			alice := h.join()
			h.must(alice.Type("/ta list"))
			h.says(alice, "no courses")
			fmt.Fprintln(h.console, "stop")
			h.awaitNoProcess()
			if h.ends(0); h.read("spigot.yml") != spigot {
				t.Errorf("afterwards spigot.yml is:\n%s", h.read("spigot.yml"))
			}
		})
	}
}

func TestTheJarGivesSpigotItsPrivateCopies(t *testing.T) {
	h := newHosted(t, true)
	h.properties += "max-build-height=256\n"
	h.write("server.properties", h.properties)
	h.write("spigot.yml", "settings:\n  bungeecord: false\n")
	h.startJar("nogui")
	h.await("Done, with online-mode=false")
	if h.read("server.properties") != h.properties {
		t.Error("the server's own file lets strangers in")
	}
	h.killSidecar()
	h.await("the sidecar is back")
	if h.stops("stop", 0); h.has(".tasidecar-server.properties") {
		t.Error("a copy is left")
	}
}

func TestTheJarNeverGuessesAtTheServer(t *testing.T) {
	const vanilla, fabric = "Main-Class: net.minecraft.bundler.Main", "Main-Class: net.fabricmc.loader.impl.launch.server.FabricServerLauncher"
	h := newHosted(t, false)
	h.write("sidecar-data", "") // the choice is the launcher's alone
	starts := func(jar string) {
		t.Helper()
		h.startJar()
		fmt.Fprintln(h.console, "stop")
		_ = h.wrap.Wait()
		if !strings.Contains(h.read("output"), "starts "+jar+"\n") {
			t.Errorf("want %s:\n%s", jar, h.read("output"))
		}
	}
	h.writeJar("BuildTools.jar", "Main-Class: org.spigotmc.builder.Bootstrap", nil)
	h.writeJar("tasidecar-old.jar", "Main-Class: tasidecar.Launcher", nil)
	h.write("half uploaded.jar", "PK")
	starts("paper.jar")

	h.writeJar("Old.JAR", vanilla, nil)
	for _, choice := range []string{"", "gone.jar", "paper.jar\nOld.JAR"} {
		h.write("tasidecar-server.txt", choice)
		h.startJar()
		h.refuses("[Old.JAR, paper.jar]", "tasidecar-server.txt names none")
	}
	for _, choice := range []string{"paper.jar", "\ufeffPaper.jar \r\n\r\n", "\"paper\"\u3000"} {
		h.write("tasidecar-server.txt", choice)
		starts("paper.jar")
	}
	h.remove("tasidecar-server.txt")
	h.startJar()
	h.refuses("[Old.JAR, paper.jar]")

	h.remove("paper.jar")
	starts("Old.JAR")
	for _, sign := range []string{"bukkit.yml", "plugins/a.jar", "mods/a.jar"} {
		h.writeJar(sign, "", nil)
		h.startJar()
		h.refuses("cannot tell which")
		h.remove(sign)
	}
	h.writeJar("mods/a.jar", "", nil)

	h.writeJar("forge.jar", "Main-Class: net.minecraftforge.fml.relauncher.ServerLaunchWrapper\nClass-Path: library.jar Old.JAR", nil)
	starts("forge.jar")
	h.remove("forge.jar")
	h.writeJar("fabric.jar", fabric, nil)
	h.write("fabric-server-launcher.properties", "serverJar=Old.JAR")
	starts("fabric.jar")
	h.remove("Old.JAR")
	h.remove("fabric-server-launcher.properties")
	h.startJar()
	h.refuses("Fabric would take server.jar for the game")

	h.remove("fabric.jar")
	h.startJar()
	h.refuses("there is no server's jar beside server.jar", "ServerStarterJar")
}

func TestWrapRefusesToStartTheJar(t *testing.T) {
	h := newHosted(t, false)
	h.start("./java", "-jar", "server.jar")
	h.refuses("tasidecar's jar")
}
