//go:build linux

package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"
)

// warmUp lets every player get past the start, and the proxy's memory settle.
const warmUp = 2 * time.Second

type result struct {
	// cores is the proxy's CPU time over the time that passed.
	cores float64
	// median and slow are percentiles 50 and 99 of a move's time from the client's write to the server's read.
	median, slow time.Duration
	// kibPerPlayer is the growth in resident memory since the proxy was idle.
	kibPerPlayer float64
	// allocationsPerPacket counts all of the process's allocations, the live timer's too.
	allocationsPerPacket float64
}

func (r result) String() string {
	return fmt.Sprintf("%.1f%% CPU, delay %v and %v, %.0f KiB a player, %.4f allocations a packet",
		100*r.cores, r.median.Round(time.Microsecond), r.slow.Round(time.Microsecond), r.kibPerPlayer, r.allocationsPerPacket)
}

func (b *bench) measure(s scenario, start func(s scenario, backend string) (*process, error)) (result, error) {
	t, err := newTraffic(s)
	if err != nil {
		return result{}, err
	}
	defer t.stop()
	proxy, err := start(s, t.listener.Addr().String())
	if err != nil {
		return result{}, err
	}
	defer proxy.stop() // before the traffic, so that a heap profile shows the players
	if s.scene {
		if err := t.setTimes(proxy.address); err != nil {
			return result{}, fmt.Errorf("%w\n%s", err, proxy.log())
		}
	}
	idle, idleErr := proxy.usage()

	if s.joinChunks == 0 {
		t.join(proxy.address, time.Second) // before the ticks, which could starve the logins
	}
	t.running.Go(t.runTicks)
	time.Sleep(warmUp)
	before, beforeErr := proxy.usage()
	t.takeSamples()
	if s.joinChunks == 0 {
		time.Sleep(b.window)
	} else {
		t.join(proxy.address, b.window)
		time.Sleep(warmUp) // for the last to join
	}
	delays, packets := t.takeSamples()
	after, afterErr := proxy.usage()
	if err := cmp.Or(t.failure(), idleErr, beforeErr, afterErr); err != nil {
		return result{}, fmt.Errorf("%w\n%s", err, proxy.log())
	}
	if len(delays) == 0 {
		return result{}, errors.New("no move reached the server")
	}
	slices.Sort(delays)
	r := result{
		cores:                float64(after.cpu-before.cpu) / float64(after.at.Sub(before.at)),
		median:               delays[len(delays)/2],
		slow:                 delays[len(delays)*99/100],
		kibPerPlayer:         float64(after.residentKiB-idle.residentKiB) / float64(s.players),
		allocationsPerPacket: (after.allocations - before.allocations) / float64(packets),
	}
	if err := t.checkPlayers(); proxy.metrics != "" && err != nil {
		return result{}, fmt.Errorf("%w (%v)\n%s", err, r, proxy.log())
	}
	return r, nil
}
