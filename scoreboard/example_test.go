package scoreboard_test

import (
	"context"
	"fmt"
	"log"

	"tasidecar/internal/sim/console"
	"tasidecar/rcon"
	"tasidecar/scoreboard"
)

func Example() {
	// This stands in for a Minecraft server.
	server, err := console.Start(console.Options{Password: "secret"})
	if err != nil {
		log.Fatal(err)
	}
	defer server.Close()

	client := rcon.New(server.Addr(), "secret")
	defer client.Close()
	board := scoreboard.New(client)

	ctx := context.Background()
	best := scoreboard.For(scoreboard.Short("dash")).Best
	if err := board.Set(ctx, "Alice", best, 62350); err != nil {
		log.Fatal(err)
	}
	milliseconds, ok, err := board.Get(ctx, "Alice", best)
	fmt.Println(best, milliseconds, ok, err)
	// Output: ta.best.dash 62350 true <nil>
}
