//go:build linux

package main

import (
	"bytes"
	"errors"
	"fmt"
	"net"
	"strings"
	"sync"
	"time"

	"tasidecar/internal/minecraft/protocol"
	"tasidecar/internal/sim"
	"tasidecar/internal/sim/model"
)

const (
	hologramCount = 40
	// pacers set the times that fill the holograms. The ghost is the first's.
	pacers = 10
)

// holograms are all within sight of the first 10 s of the course.
func (s scenario) holograms() string {
	var toml strings.Builder
	for i := 0; s.scene && i < hologramCount; i++ {
		fmt.Fprintf(&toml, "[[hologram]]\ncourse = \"c0\"\nat = [%d, 68, %d]\n", 10+i%10*3, 4+i/10*3)
	}
	return toml.String()
}

func (t *traffic) setTimes(address string) error {
	var running sync.WaitGroup
	failures := make([]error, pacers)
	for i := range pacers {
		running.Go(func() { failures[i] = t.runPacer(address, fmt.Sprint("Pacer", i)) })
	}
	running.Wait()
	return errors.Join(failures...)
}

// runPacer sends a whole run at once, and waits until it is stored.
func (t *traffic) runPacer(address, name string) error {
	conn, err := net.Dial("tcp", address)
	if err != nil {
		return err
	}
	defer conn.Close()
	_ = conn.SetDeadline(time.Now().Add(time.Minute))
	w := t.newWire(conn, 64<<10)
	for err = t.logIn(w, name); err == nil; {
		var payload []byte
		payload, err = w.next()
		if id, _ := protocol.SplitPayload(payload); t.version.Clientbound(id) == protocol.Teleport {
			run := sim.TeleportAnswer(t.version, 1, protocol.Position(model.Spawn.Pos))
			for tick := 1; float64(tick)*blocksPerTick < finishX+10; tick++ {
				run = append(run, t.move(tick)...)
			}
			w.send(run...)
		}
		if bytes.Contains(payload, []byte("Finished")) {
			return nil
		}
	}
	return fmt.Errorf("%s did not finish: %w", name, err)
}
