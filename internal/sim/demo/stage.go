// Package demo puts the real sidecar between a simulated server and simulated
// runners, over loopback sockets, and compares its times with the truth.
package demo

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"regexp"
	"time"

	"golang.org/x/sync/errgroup"

	"tasidecar/internal/minecraft/protocol"
	"tasidecar/internal/sidecar"
	"tasidecar/internal/sim"
	"tasidecar/internal/sim/model"
)

const (
	courseID = "dash"
	// stepTimeout is for what should take a moment, on a machine that may be busy.
	stepTimeout = 30 * time.Second

	configTemplate = `
listen = "127.0.0.1:0"
data_dir = "data"
backend = { address = %q, forwarding = "none" }
auth = { mode = "offline" }
rcon = { address = %q, password = %q }
chat = { announce = "none" }
limits = { logins_per_address = 1000, logins_per_minute = 10000 }
%s

[[course]]
id = %q
name = "&bDash"
start = { from = [0, 64, -2], to = [2, 67, 2] }
finish = { from = [%d, 64, -2], to = [%d, 67, 2] }
`
)

// stage is a simulated server with a sidecar in front, and one course of the
// shape that package model runs on.
type stage struct {
	server   *sim.Server
	sidecar  *sidecar.Running
	password string // RCON's
	length   int
	dir      string
}

// openStage adds the leaderboard and what it shows off, unless webAddress is empty.
func openStage(ctx context.Context, length int, webAddress string) (_ *stage, err error) {
	s := &stage{password: rand.Text(), length: length}
	defer func() {
		if err != nil {
			err = errors.Join(err, s.close())
		}
	}()
	if s.dir, err = os.MkdirTemp("", "tasidecar-demo"); err != nil {
		return nil, err
	}
	if s.server, err = sim.StartServer(sim.ServerOptions{Password: s.password}); err != nil {
		return nil, err
	}
	web := ""
	if webAddress != "" {
		web = showcaseConfig(webAddress)
	}
	path := filepath.Join(s.dir, "sidecar.toml")
	config := fmt.Sprintf(configTemplate, s.server.Addr(), s.server.Console.Addr(), s.password, web, courseID, length, length+1)
	if err = os.WriteFile(path, []byte(config), 0o600); err != nil {
		return nil, err
	}
	if s.sidecar, err = sidecar.Start(ctx, path); err != nil {
		return nil, err
	}
	return s, nil
}

func (s *stage) close() (err error) {
	if s.sidecar != nil {
		err = s.sidecar.Close()
	}
	if s.server != nil {
		s.server.Close()
	}
	if cleanUp := os.RemoveAll(s.dir); cleanUp != nil { // no fault of the runs
		slog.Error("cannot remove the temporary folder", "folder", s.dir, "error", cleanUp)
	}
	return err
}

// entry is a runner and the run that they will make.
type entry struct {
	name     string
	protocol int32
	link     model.Link
	stops    int
	seed     uint64
}

func (e entry) client() string {
	v, _ := protocol.Lookup(e.protocol)
	return v.Name
}

type result struct {
	sim.Result
	told time.Duration // by the sidecar, in chat
}

var clockInChat = regexp.MustCompile(`(\d\d):(\d\d\.\d{3})`)

// race has all the entries run at once.
func (s *stage) race(ctx context.Context, entries []entry) ([]result, error) {
	results := make([]result, len(entries))
	group, ctx := errgroup.WithContext(ctx)
	for i, e := range entries {
		group.Go(func() (err error) {
			results[i], err = s.run(ctx, e)
			return err
		})
	}
	return results, group.Wait()
}

func (s *stage) run(ctx context.Context, e entry) (result, error) {
	joining, cancel := context.WithTimeout(ctx, stepTimeout)
	defer cancel()
	client, err := sim.Dial(joining, s.sidecar.Addr().String(), e.name, e.protocol)
	if err != nil {
		return result{}, err
	}
	defer client.Close()
	truth, err := client.Run(ctx, e.seed, model.Plan{Length: s.length, Stops: e.stops}, e.link)
	if err != nil {
		return result{}, fmt.Errorf("%s could not run: %w", e.name, err)
	}
	waiting, cancel := context.WithTimeout(ctx, stepTimeout)
	defer cancel()
	message, err := client.Await(waiting, "Finished")
	if err != nil {
		return result{}, err
	}
	told, err := time.ParseDuration(clockInChat.ReplaceAllString(clockInChat.FindString(message), "${1}m${2}s"))
	if err != nil {
		return result{}, fmt.Errorf("%s got no time in %q", e.name, message)
	}
	return result{truth, told}, nil
}
