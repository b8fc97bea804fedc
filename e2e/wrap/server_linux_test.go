package wrap

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"os"
	"os/exec"
	"os/signal"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/Tnze/go-mc/offline"
	"github.com/magiconair/properties"

	"tasidecar/internal/minecraft/keyfile"
	"tasidecar/internal/sim"
)

// standInServer is this test program when it is started as "java". Like a real
// server, it takes its ports from server.properties, needs the EULA, has a console,
// and takes a moment to save its world when it is told to stop.
func standInServer() {
	fmt.Printf("pid %d, started with %q and %q\n", os.Getpid(), os.Args[1:], os.Getenv("JAVA_TOOL_OPTIONS"))
	if eula, _ := os.ReadFile("eula.txt"); string(eula) != "eula=true" {
		fmt.Println("You need to agree to the EULA")
		return
	}
	// A terminal's signal and wrap's own request come together and in either order, so the terminal's decides the status.
	fromTerminal, terminated := make(chan os.Signal, 1), make(chan os.Signal, 1)
	var terminalsStatus atomic.Int32
	save := func(status int) {
		time.Sleep(200 * time.Millisecond)
		_ = os.WriteFile("world", nil, 0o644)
		os.Exit(cmp.Or(int(terminalsStatus.Load()), status))
	}
	signal.Notify(fromTerminal, os.Interrupt, syscall.SIGHUP)
	signal.Notify(terminated, syscall.SIGTERM)
	go func() {
		terminalsStatus.Store(128 + int32((<-fromTerminal).(syscall.Signal)))
		save(0)
	}()
	go func() { save(128 + int((<-terminated).(syscall.Signal))) }()

	propertiesFile, spigotFile := option("--config", "server.properties"), option("--spigot-settings", "spigot.yml")
	settings := properties.MustLoadFile(propertiesFile, properties.UTF8)
	spigotText, _ := os.ReadFile(spigotFile)
	bungeecord, _ := keyfile.Get(spigotFile, string(spigotText), "settings.bungeecord")
	fmt.Printf("online-mode=%s, bungeecord=%s\n", settings.MustGet("online-mode"), bungeecord)
	server, err := sim.StartServer(sim.ServerOptions{Password: settings.MustGet("rcon.password")})
	if err != nil {
		log.Fatal(err)
	}
	forward(settings.MustGet("server-ip")+":"+settings.MustGet("server-port"), server.Addr())
	if !slices.Contains(os.Args, "--no-rcon") {
		forward(settings.MustGet("server-ip")+":"+settings.MustGet("rcon.port"), server.Console.Addr())
	}
	go func() {
		for !slices.Contains(server.Console.Commands(), "stop") {
			time.Sleep(10 * time.Millisecond)
		}
		save(0)
	}()
	fmt.Println("Done")

	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		switch verb, rest, _ := strings.Cut(lines.Text(), " "); verb {
		case "op":
			_ = os.WriteFile("ops.json", fmt.Appendf(nil, `[{"uuid":"%s","name":%q,"level":4}]`, offline.NameToUUID(rest), rest), 0o644)
		case "whitelist":
			text, _ := os.ReadFile(propertiesFile)
			_ = os.WriteFile(propertiesFile, append(text, "white-list=true\n"...), 0o644)
		case "restart":
			// Spigot starts the script as it exits, and Java gives a child neither the console nor its open files.
			script, _ := keyfile.Get(spigotFile, string(spigotText), "settings.restart-script")
			syscall.CloseOnExec(3)
			closeListeners()
			_ = exec.Command("sh", script).Start()
			os.Exit(0)
		case "score":
			score, _ := server.Console.Score("Alice", rest)
			fmt.Println("score", score)
		case "stop":
			status, _ := strconv.Atoi(rest)
			save(status)
		}
	}
	select {}
}

// option gives the value of one of Spigot's options.
func option(name, standard string) string {
	if i := slices.Index(os.Args, name); i > 0 {
		return os.Args[i+1]
	}
	return standard
}

var listeners []net.Listener

func closeListeners() {
	for _, listener := range listeners {
		listener.Close()
	}
}

func forward(from, to string) {
	listener, err := net.Listen("tcp", from)
	if err != nil {
		log.Fatal(err)
	}
	listeners = append(listeners, listener)
	go func() {
		for {
			a, errA := listener.Accept()
			if errors.Is(errA, net.ErrClosed) {
				return
			}
			b, errB := net.Dial("tcp", to)
			if errA != nil || errB != nil {
				log.Fatal(errA, errB)
			}
			go func() { _, _ = io.Copy(a, b); a.Close() }()
			go func() { _, _ = io.Copy(b, a); b.Close() }()
		}
	}()
}
