package sidecar

import (
	"fmt"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/google/uuid"

	"tasidecar/internal/minecraft/protocol"
	"tasidecar/internal/sim"
)

// Each name is looked up in the background, and the answers come in any order.
func TestTheGhostChosenLastStands(t *testing.T) {
	w := newWorld(t, dash)
	rivals := []string{"Ann", "Bea", "Cat", "Dot", "Eve", "Fay"}
	for _, name := range rivals {
		must(t, w.sidecar.store.Seen(w.ctx, uuid.New(), name))
	}
	for i := range 10 {
		r := w.join(fmt.Sprint("Runner", i), v1_8)
		var commands [][]byte
		for _, name := range rivals {
			commands = append(commands, sim.Command(r.Version, "ta ghost "+name))
		}
		must(t, r.Send(commands...))
		r.hears("ghost of Fay")
		r.ask("/ta ghost", "ghost of Fay")
	}
}

func TestAFloodOfCompletionsIsLeftToTheServer(t *testing.T) {
	w := newWorld(t, dash)
	w.stop()
	var relayed atomic.Int64
	server, err := sim.StartServer(sim.ServerOptions{OnPacket: func(p *sim.Player, payload []byte) {
		if id, _ := protocol.SplitPayload(payload); p.Version.Serverbound(id) == protocol.TabRequest {
			relayed.Add(1)
		}
	}})
	must(t, err)
	defer server.Close()
	w.server = server
	w.configure(dash)
	w.start()

	// The limit would take minutes to let so many through.
	const requests = 1000
	alice := w.join("Alice", v1_8)
	request := protocol.AppendString(alice.Version.AppendID(nil, protocol.TabRequest), "/ta bac")
	must(t, alice.Send(slices.Repeat([][]byte{request}, requests)...))
	var answered int
	w.eventually("each request to be answered or relayed", func() bool {
		answered = len(slices.DeleteFunc(alice.Messages(), func(m string) bool { return m != "[back]" }))
		return answered+int(relayed.Load()) == requests
	})
	if answered == 0 || answered == requests {
		t.Errorf("the sidecar answered %d of %d requests", answered, requests)
	}
}
