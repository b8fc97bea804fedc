package rcon_test

import (
	"context"
	"errors"
	"fmt"
	"log"

	"tasidecar/internal/sim/console"
	"tasidecar/rcon"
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

	reply, err := client.Execute(context.Background(), "save-all")
	switch {
	case errors.Is(err, rcon.ErrNotSent):
		fmt.Println("it did not run:", err)
	case err != nil:
		fmt.Println("it may have run:", err)
	default:
		fmt.Println(reply)
	}
	// Output: Saved the game
}
