package timing_test

import (
	"bytes"
	"cmp"
	"flag"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"tasidecar/timing"
)

var writeFixtures = flag.Bool("write-fixtures", false, "write the fixtures of a new format; never replace those of an old one")

type fataler interface{ Fatalf(string, ...any) }

func checkReplay(t fataler, result *timing.Result) *timing.Report {
	report, err := timing.Replay(result.Trace)
	if err != nil {
		t.Fatalf("Replay: %v", err)
	}
	want := *result
	want.Trace = nil
	if !reflect.DeepEqual(report.Result, want) {
		t.Fatalf("Replay gave %+v, want %+v", report.Result, want)
	}
	if report.Counted+report.Estimated+report.Clocked != report.Ticks {
		t.Fatalf("%d counted, %d estimated and %d clocked ticks do not make %d", report.Counted, report.Estimated, report.Clocked, report.Ticks)
	}
	if result.AtMost != 0 && result.AtMost < result.Time || result.Method == timing.Counted && result.AtMost != result.Time {
		t.Fatalf("a time of %v, %v, is at most %v", result.Time, result.Method, result.AtMost)
	}
	if !slices.IsSortedFunc(report.Path, func(a, b timing.Point) int { return cmp.Compare(a.Time, b.Time) }) {
		t.Fatalf("the path goes back in time")
	}
	if end := report.Path[len(report.Path)-1]; end.Time != result.Time {
		t.Fatalf("the path ends at %v, want %v", end.Time, result.Time)
	}
	return report
}

func fixture(t *testing.T, name string, make func() []byte) []byte {
	path := "testdata/" + name
	if _, err := os.Stat(path); *writeFixtures && err != nil {
		if err := os.WriteFile(path, make(), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func checkpointed() timing.Course {
	course := dash()
	course.Checkpoints = []timing.Zone{strip(8, 8)}
	return course
}

// eventfulRun has a checkpoint, a stop of 13 ticks, a stall and a rubber band of 4.
func eventfulRun() *timing.Result {
	c := ready(timing.SilentCoarse, checkpointed())
	c.walk(10, 0.25)
	c.stand(13)
	c.walk(12, 0.25)
	c.stalled = c.made + 655*time.Millisecond
	c.walk(17, 0.25)
	c.teleport(at(16))
	c.walk(21, 0.25)
	c.stand(20)
	return c.results()[0]
}

func TestReplayExplainsARun(t *testing.T) {
	for name, trace := range map[string][]byte{
		"format 1": fixture(t, "trace-1.bin", nil),
		"format 2": fixture(t, "trace-2.bin", nil),
		"format 3": fixture(t, "trace-3.bin", func() []byte { return eventfulRun().Trace }),
		"fresh":    eventfulRun().Trace,
	} {
		r, err := timing.Replay(trace)
		if err != nil {
			t.Fatal(name, err)
		}
		want := timing.Result{
			Time: 83 * timing.Tick, AtMost: 86 * timing.Tick, Ticks: 83, Counted: 70, Method: timing.Estimated,
			WallClock: 83 * timing.Tick, Splits: []time.Duration{18 * timing.Tick}, Revision: "r1",
		}
		if r.Rules >= 3 {
			want.AtMost = want.Time
		}
		course, facings := timing.Stored(trace)
		if !reflect.DeepEqual(r.Result, want) || course != "dash" || r.Rules != int(trace[4]) || r.Estimated != 13 || r.Summarised != 0 {
			t.Errorf("%s: got %+v", name, r.Result)
		}
		if want := []timing.Stall{{Time: 49 * timing.Tick, Length: 600 * time.Millisecond}}; !reflect.DeepEqual(r.Stalls, want) {
			t.Errorf("%s: stalls = %v, want %v", name, r.Stalls, want)
		}
		if want := []timing.Teleport{{Time: 68 * timing.Tick, From: at(17), To: at(16)}}; !reflect.DeepEqual(r.Teleports, want) {
			t.Errorf("%s: teleports = %v, want %v", name, r.Teleports, want)
		}
		for index, want := range map[int]timing.Point{
			0:  {Pos: at(3.25)},
			28: {Time: 41 * timing.Tick, Pos: at(10.25)},
			56: {Time: 69 * timing.Tick, Pos: at(16.25), Teleported: true},
			70: {Time: 83 * timing.Tick, Pos: at(19.75)},
		} {
			if r.Path[index] != want || trace[3] >= 2 && facings[index] != [2]float32{-90, 0} { // Format 1 has no facing.
				t.Errorf("%s: point %d = %v, want %v", name, index, r.Path[index], want)
			}
		}
	}
}

// longRun paces up and down for about the given time, with a stop at each turn.
func longRun(cadence timing.Cadence, length time.Duration) (result *timing.Result, ticks int) {
	course := checkpointed()
	course.Strictness = timing.StrictNever
	c := ready(cadence, course)
	c.period += 4 * time.Microsecond // 80 ppm
	c.walk(3.25, 0.25)
	zero := c.ticks
	for turn := 0; c.made < length; turn++ {
		c.walk(18, 0.25)
		c.stand(turn % 30)
		c.walk(17.75, 0.125)
		c.walk(5, 0.25)
	}
	c.walk(19.75, 0.25)
	ticks = c.ticks - zero
	c.stand(20)
	return c.results()[0], ticks
}

func TestALongRunIsExactAndItsTraceIsBounded(t *testing.T) {
	t.Parallel()
	for name, cadence := range cadences {
		result, ticks := longRun(cadence, time.Hour)
		report := checkReplay(t, result)
		if result.Ticks != ticks || result.Splits[0] != 18*timing.Tick {
			t.Errorf("%s: %d ticks and splits %v, want %d and 900ms", name, result.Ticks, result.Splits, ticks)
		}
		// The bound allows for 200 ppm, on top of this client's 80, and for two rounds of probes.
		if over := result.AtMost - result.Time; over > time.Hour*280/1e6+4*timing.Tick {
			t.Errorf("%s: the bound is %v over", name, over)
		}
		if len(result.Trace) > 160<<10 || report.Summarised < 35*time.Minute || report.Summarised > result.Time {
			t.Errorf("%s: a trace of %d bytes with %v summarised", name, len(result.Trace), report.Summarised)
		}
		if first := report.Path[0]; first.Time != 0 || first.Pos != at(3.25) {
			t.Errorf("%s: the path begins with %v", name, first)
		}
	}
}

// cutRun ends soon after its trace is first cut, which keeps the fixture small.
func cutRun() (*timing.Result, int) {
	for length := 14 * time.Minute; ; length += 20 * time.Second {
		if result, ticks := longRun(timing.SilentCoarse, length); len(result.Trace) < 64<<10 {
			return result, ticks
		}
	}
}

func TestAStoredTraceThatWasCutReplays(t *testing.T) {
	for name, want := range map[string]struct{ ticks, atMost int }{
		"trace-1-cut.bin": {22902, 0}, // Its summary has nothing to prove a bound with.
		"trace-2-cut.bin": {22902, 22912},
		"trace-3-cut.bin": {22902, 22912},
	} {
		report, err := timing.Replay(fixture(t, name, func() []byte {
			result, ticks := cutRun()
			t.Log("the true time is", ticks)
			return result.Trace
		}))
		if err != nil {
			t.Fatal(name, err)
		}
		if report.Ticks != want.ticks || int(report.AtMost/timing.Tick) != want.atMost || report.Summarised == 0 {
			t.Errorf("%s: %d ticks, at most %d, %v summarised", name, report.Ticks, report.AtMost/timing.Tick, report.Summarised)
		}
	}
}

// The round trip falls by 200 ms during a stop, which rules 1 took as half each way.
func TestAnOldTraceKeepsItsRules(t *testing.T) {
	trace := fixture(t, "trace-1-reroute.bin", nil)
	old, err := timing.Replay(trace)
	if err != nil {
		t.Fatal(err)
	}
	trace[4] = 2
	if now, err := timing.Replay(trace); err != nil || old.Ticks != 200 || now.Ticks != 202 {
		t.Errorf("%d ticks under rules 1 and %d under rules 2: %v", old.Ticks, now.Ticks, err)
	}
}

func savedRun() []byte {
	c := ready(timing.SilentCoarse, checkpointed())
	c.walk(10, 0.25)
	c.send(timing.Input{Kind: timing.Left})
	return c.player.Save(c.time())
}

func TestAStoredStateResumes(t *testing.T) {
	c := newClient(timing.SilentCoarse, checkpointed())
	c.made = 83*timing.Tick + 15*time.Millisecond + time.Minute // It was saved after 83 ticks, 20 ms away.
	c.passTime()
	if outcomes, err := c.player.Restore(c.time(), fixture(t, "saved-1.bin", savedRun)); err != nil || len(outcomes) > 0 {
		t.Fatal(outcomes, err)
	}
	c.join("")
	c.teleport(at(10))
	c.walk(21, 0.25)
	c.stand(60)
	if got := c.results(); len(got) != 1 || got[0].Ticks != 1270 || got[0].Splits[0] != 18*timing.Tick {
		t.Fatalf("got %+v, want one finish of 1270 ticks, the most for a true 1266", got[0].Ticks)
	}
	if report := checkReplay(t, c.results()[0]); report.Offline != time.Minute {
		t.Errorf("offline for %v, want 1m", report.Offline)
	}
}

func TestDamagedBytesAreRefused(t *testing.T) {
	restore := func(data []byte) error {
		_, err := newClient(timing.EveryTick, checkpointed()).player.Restore(epoch.Add(time.Minute), data)
		return err
	}
	saved := savedRun()
	for size := range saved {
		if restore(saved[:size]) == nil {
			t.Errorf("the first %d of %d bytes were restored", size, len(saved))
		}
	}
	trace := eventfulRun().Trace
	if _, err := timing.Replay(trace[:len(trace)/2]); err == nil {
		t.Error("half a trace was replayed")
	}

	newer := func(data []byte) []byte { return append(append(bytes.Clone(data[:3]), 99), data[4:]...) }
	_, err := timing.Replay(newer(trace))
	for _, err := range []error{err, restore(newer(saved))} {
		if err == nil || !strings.Contains(err.Error(), "format 99") {
			t.Errorf("a newer format gave %v", err)
		}
	}
}

func FuzzReplay(f *testing.F) {
	f.Add(eventfulRun().Trace)
	for _, name := range []string{"trace-1-cut.bin", "trace-2-cut.bin", "trace-3-cut.bin"} {
		cut, err := os.ReadFile("testdata/" + name)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(cut)
	}
	f.Fuzz(func(t *testing.T, trace []byte) {
		if report, err := timing.Replay(trace); err == nil && len(report.Path) > len(trace) {
			t.Errorf("%d points from %d bytes", len(report.Path), len(trace))
		}
	})
}

func FuzzRestore(f *testing.F) {
	f.Add(savedRun())
	f.Fuzz(func(t *testing.T, saved []byte) {
		c := newClient(timing.SilentCoarse, checkpointed())
		c.made = time.Minute
		c.passTime()
		if _, err := c.player.Restore(c.time(), saved); err != nil {
			if runs := c.player.AppendRuns(nil, c.time()); len(runs) > 0 {
				t.Errorf("a refused state left %v", runs)
			}
			return
		}
		c.join("")
		c.teleport(at(10))
		c.walk(21, 0.25)
		c.stand(60)
	})
}
