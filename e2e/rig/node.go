package rig

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
	"testing"
)

// Event is one JSON object from a Node program. Its "event" field names it.
type Event map[string]any

// Node is a running script that talks to the test through rig.js.
type Node struct {
	*process
	t      testing.TB
	orders *json.Encoder

	eventsMu sync.Mutex // guards events
	events   []Event
}

// StartNode runs a script with options as its JSON argument. It is killed when the test ends.
func StartNode(t testing.TB, script string, options map[string]any) *Node {
	t.Helper()
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	argument, err := json.Marshal(options)
	check(err)
	path, err := filepath.Abs(script)
	check(err)
	// Pipes of our own, because flying-squid takes standard input and output.
	theirOrders, orders, err := os.Pipe()
	check(err)
	events, theirEvents, err := os.Pipe()
	check(err)

	command := exec.Command("node", path, string(argument))
	command.Dir = t.TempDir()
	command.ExtraFiles = []*os.File{theirOrders, theirEvents}
	n := &Node{process: start(t, script, command), t: t, orders: json.NewEncoder(orders)}
	theirOrders.Close()
	theirEvents.Close()
	t.Cleanup(func() {
		orders.Close()
		if t.Failed() {
			n.eventsMu.Lock()
			defer n.eventsMu.Unlock()
			t.Logf("the last unclaimed events of %s: %v", script, n.events[max(0, len(n.events)-30):])
		}
	})
	go n.collect(events)
	return n
}

func (n *Node) collect(events *os.File) {
	defer events.Close()
	for decoder := json.NewDecoder(events); ; {
		var event Event
		if decoder.Decode(&event) != nil {
			return
		}
		n.eventsMu.Lock()
		n.events = append(n.events, event)
		n.eventsMu.Unlock()
	}
}

// Order calls one of the script's handlers.
func (n *Node) Order(name string, arguments map[string]any) {
	if err := n.orders.Encode(map[string]any{"name": name, "arguments": arguments}); err != nil {
		n.t.Errorf("ordering %s: %v", name, err)
	}
}

// Take removes and returns the first event of that name that matches, if there is one.
// A nil match takes any.
func (n *Node) Take(name string, match func(Event) bool) Event {
	n.eventsMu.Lock()
	defer n.eventsMu.Unlock()
	for i, event := range n.events {
		if event["event"] == name && (match == nil || match(event)) {
			n.events = slices.Delete(n.events, i, i+1)
			return event
		}
	}
	return nil
}

// Await is Take, waiting for the event.
func (n *Node) Await(name string, match func(Event) bool) Event {
	n.t.Helper()
	var event Event
	Eventually(n.t, "the event "+name, func() bool {
		event = n.Take(name, match)
		return event != nil
	})
	return event
}
