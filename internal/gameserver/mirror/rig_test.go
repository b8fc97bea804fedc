//go:build unix

package mirror_test

import (
	"context"
	"fmt"
	"log/slog"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/uuid"

	"tasidecar/internal/course"
	"tasidecar/internal/gameserver/console"
	"tasidecar/internal/gameserver/mirror"
	"tasidecar/internal/gameserver/rewards"
	"tasidecar/internal/i18n"
	"tasidecar/internal/records"
	"tasidecar/internal/records/local"
	"tasidecar/internal/records/recorder"
	sim "tasidecar/internal/sim/console"
	"tasidecar/internal/sim/recordstest"
	"tasidecar/rcon"
	"tasidecar/scoreboard"
	"tasidecar/timing"
)

// rig is one sidecar's store, recorder and mirror, with a stand-in server on loopback.
type rig struct {
	*testing.T
	options  records.Options
	store    *records.Store
	journal  *local.File
	recorder *recorder.Recorder
	server   *sim.Server
	client   scoreboard.Console
	mirror   *mirror.Mirror
	stop     func()
	courses  []*course.Course
	events   []course.Event
	// commands are for the courses that have none.
	commands course.Commands

	// reply, if set before start, answers the commands that are not the scoreboard's.
	reply            func(command string) string
	killDuringReward atomic.Pointer[func()]

	mu     sync.Mutex
	log    strings.Builder
	online map[string]bool
	hook   func(command string)
}

func newRig(t *testing.T, dialect sim.Dialect, postgresURL string) *rig {
	r := &rig{
		T: t, options: records.Options{DataDir: t.TempDir(), PostgresURL: postgresURL},
		courses: []*course.Course{newCourse("dash", "dash")}, online: map[string]bool{}, stop: func() {},
	}
	var err error
	r.server, err = sim.Start(sim.Options{Password: "pw", Dialect: dialect, Other: r.otherCommand})
	r.check(err)
	r.store, err = records.Open(t.Context(), r.options)
	r.check(err)
	r.journal, err = local.Open(r.options.DataDir)
	r.check(err)
	client := rcon.New(r.server.Addr(), "pw")
	r.client = client
	t.Cleanup(func() {
		r.stop()
		client.Close()
		r.server.Close()
		r.store.Close()
		r.journal.Close()
		if t.Failed() {
			t.Log(r.log.String())
		}
	})
	return r
}

// start starts the recorder and the mirror, or restarts them.
func (r *rig) start() {
	r.stop()
	r.recorder = recorder.New(r.store, r.journal)
	r.mirror = mirror.New(mirror.Options{
		Store: r.store, Journal: r.journal, Recorder: r.recorder, Console: console.New(r), Logger: slog.New(slog.NewTextHandler(r, nil)),
		Online: r.onlineNames, OnPrize: func(uuid.UUID, course.Event, int) {},
	})
	r.configure()
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() { r.mirror.Run(ctx) })
	r.stop = sync.OnceFunc(func() {
		cancel()
		running.Wait()
		r.check(r.recorder.Close(ctx))
	})
}

func newCourse(id, short string) *course.Course {
	return &course.Course{Course: timing.Course{ID: id}, Short: short}
}

func (r *rig) configure() {
	terms := rewards.Terms{Events: r.events, Commands: r.commands}
	for _, c := range r.courses {
		own := *c
		if reflect.ValueOf(own.Commands).IsZero() {
			own.Commands = r.commands
		}
		terms.Courses = append(terms.Courses, &own)
	}
	r.mirror.Configure(terms)
}

func (r *rig) onlineNames() map[uuid.UUID]string {
	r.mu.Lock()
	defer r.mu.Unlock()
	names := map[uuid.UUID]string{}
	for name := range r.online {
		names[id(name)] = name
	}
	return names
}

// Execute lets a test act between any two of the mirror's commands.
func (r *rig) Execute(ctx context.Context, command string) (string, error) {
	r.mu.Lock()
	hook := r.hook
	r.mu.Unlock()
	if hook != nil {
		hook(command)
	}
	return r.client.Execute(ctx, command)
}

func (r *rig) otherCommand(command string) (reply string, known bool) {
	if kill := r.killDuringReward.Swap(nil); kill != nil {
		(*kill)()
	}
	if r.reply != nil {
		return r.reply(command), true
	}
	return "Done", true
}

func (r *rig) beforeEachCommand(hook func(command string)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.hook = hook
}

func (r *rig) Write(line []byte) (int, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.log.Write(line)
}

func (r *rig) logged(text string) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return strings.Contains(r.log.String(), text)
}

func id(name string) uuid.UUID { return uuid.NewMD5(uuid.Nil, []byte(name)) }

func dashIn(name string, ms int) records.Finish {
	return records.Finish{Player: id(name), Name: name, Course: "dash", Time: time.Duration(ms) * time.Millisecond}
}

// finish is a finish on this sidecar, and waits until it is stored.
func (r *rig) finish(name string, ms int) {
	saved := make(chan struct{})
	r.recorder.Submit(dashIn(name, ms), func(receipt recorder.Receipt) {
		if receipt.State == recorder.Saved {
			r.mirror.Nudge()
			close(saved)
		}
	})
	<-saved
}

// importPlayers gives a course the players p0, p1 and so on, each slower than the last.
func (r *rig) importPlayers(course string, count int) {
	var finishes []records.Finish
	for i := range count {
		f := dashIn(fmt.Sprint("p", i), 10_000+50*i)
		f.Course = course
		finishes = append(finishes, f)
	}
	_, err := r.store.Import(r.Context(), recordstest.Runs(finishes...), records.ImportOptions{})
	r.check(err)
}

func (r *rig) setOnline(name string, online bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.online[name] = true; !online {
		delete(r.online, name)
	}
}

func (r *rig) arrive(names ...string) {
	for _, name := range names {
		r.setOnline(name, true)
	}
}

// difference compares the server's scores with what the runs come to, without the change log or the standings.
func (r *rig) difference() string {
	for _, course := range r.courses {
		last, best, rank, runs := map[string]int32{}, map[string]int32{}, map[string]int32{}, map[string]int32{}
		lastAt := map[string]time.Time{}
		err := r.store.Export(r.Context(), course.ID, func(run records.Run) error {
			if ms := int32(run.Time.Milliseconds()); run.Ranks {
				if runs[run.Name]++; best[run.Name] == 0 || ms < best[run.Name] {
					best[run.Name] = ms
				}
				if !run.Imported || !run.At.Before(lastAt[run.Name]) {
					last[run.Name], lastAt[run.Name] = ms, run.At
				}
			}
			return nil
		})
		if err != nil {
			return err.Error()
		}
		times := slices.Sorted(maps.Values(best))
		for name, ms := range best {
			if place := slices.Index(times, ms) + 1; place <= 10 || r.onlineNames()[id(name)] != "" {
				rank[name] = int32(place)
			}
		}
		if complaint := r.sidebarDifference(course, best); complaint != "" {
			return complaint
		}
		names := scoreboard.For(course.Short)
		for objective, want := range map[string]map[string]int32{names.Last: last, names.Best: best, names.Rank: rank, names.Runs: runs} {
			maps.DeleteFunc(want, func(name string, _ int32) bool { return !scoreboard.ValidHolder(name) })
			if got := r.server.Scores(objective); !maps.Equal(got, want) {
				return fmt.Sprintf("%s is\n%v, want\n%v", objective, got, want)
			}
		}
	}
	return ""
}

// sidebarDifference leaves open who is shown of those who share the last place.
func (r *rig) sidebarDifference(c *course.Course, best map[string]int32) string {
	times, lines := slices.Sorted(maps.Values(best)), r.server.Scores(scoreboard.Top(c.Short))
	delete(lines, "#"+scoreboard.Top(c.Short))
	want := map[string]int32{}
	for name, ms := range best {
		if !console.SafeName(name) {
			name = "?"
		}
		if rank := slices.Index(times, ms) + 1; rank <= 10 {
			want[i18n.Clock(time.Duration(ms)*time.Millisecond)+"·"+name] = int32(-rank)
		}
	}
	all := len(want)
	maps.DeleteFunc(want, func(line string, _ int32) bool { return lines[line] == 0 })
	if !maps.Equal(lines, want) || len(lines) != min(all, 10) {
		return fmt.Sprintf("the sidebar of %s is %v, for %v", c.ID, lines, best)
	}
	return ""
}

// settle waits until the scoreboard equals the store.
func (r *rig) settle() {
	r.Helper()
	r.await(func() string {
		if status := r.mirror.Status(); !status.Connected || status.Err != nil || status.Backlog > 0 {
			return fmt.Sprintf("status is %+v", status)
		}
		return r.difference()
	})
}

// await polls, since the other side is a real socket or process, until complaint has none.
func (r *rig) await(complaint func() string) {
	r.Helper()
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(25 * time.Millisecond) {
		if text := complaint(); text == "" {
			return
		} else if time.Now().After(deadline) {
			r.Fatal(text)
		}
	}
}

func (r *rig) until(what string, happened func() bool) {
	r.Helper()
	r.await(func() string {
		if happened() {
			return ""
		}
		return "never happened: " + what
	})
}

var aboutSummary = regexp.MustCompile(` ta\.(clears|points|top\.\S+)( |$)`)

// sent lists the commands so far that start with a prefix, without it. It leaves out those for the marker and the summaries.
func (r *rig) sent(prefix string) (rest []string) {
	for _, command := range r.server.Commands() {
		if after, found := strings.CutPrefix(command, prefix); found && !strings.Contains(command, console.MarkerObjective) && !aboutSummary.MatchString(command) {
			rest = append(rest, after)
		}
	}
	return rest
}

const set = "scoreboard players set "

func (r *rig) check(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r *rig) must(_ any, err error) {
	r.Helper()
	r.check(err)
}

func (r *rig) equal(got, want any) {
	r.Helper()
	if !reflect.DeepEqual(got, want) {
		r.Fatalf("\n got %+v\nwant %+v", got, want)
	}
}
