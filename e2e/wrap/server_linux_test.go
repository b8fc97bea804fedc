package wrap

import (
	"bufio"
	"fmt"
	"io"
	"log"
	"net"
	"os"
	"os/signal"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/Tnze/go-mc/offline"
	"github.com/magiconair/properties"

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
	save := func(status int) {
		time.Sleep(200 * time.Millisecond)
		_ = os.WriteFile("world", nil, 0o644)
		os.Exit(status)
	}
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	go func() { save(128 + int((<-signals).(syscall.Signal))) }()

	settings := properties.MustLoadFile("server.properties", properties.UTF8)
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

func forward(from, to string) {
	listener, err := net.Listen("tcp", from)
	if err != nil {
		log.Fatal(err)
	}
	go func() {
		for {
			a, errA := listener.Accept()
			b, errB := net.Dial("tcp", to)
			if errA != nil || errB != nil {
				log.Fatal(errA, errB)
			}
			go func() { _, _ = io.Copy(a, b); a.Close() }()
			go func() { _, _ = io.Copy(b, a); b.Close() }()
		}
	}()
}
