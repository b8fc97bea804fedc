package demo

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"text/tabwriter"
	"time"

	"tasidecar/internal/minecraft/protocol"
	"tasidecar/internal/sim/model"
	"tasidecar/timing"
)

const (
	sampleLength = 40
	// atOnce keeps the load light. A process that waits for the CPU adds delay
	// of its own, and the figures are then not those of the stated links.
	atOnce = 50
)

// sampleClients has each way of reporting ticks, and the newest version.
var sampleClients = []int32{protocol.V1_8, v1_12_2, protocol.V1_20_3, protocol.V1_21_4, protocol.V26_3}

// MeasureSockets prints how often the sidecar's time is the true one, when the
// given number of runs is made on each link, by each client, with and without stops.
// The seed fixes the runs, but not the delays that this machine adds.
func MeasureSockets(ctx context.Context, out io.Writer, runs int, seed uint64) (err error) {
	s, err := openStage(ctx, sampleLength, "")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, s.close()) }()

	entries := sample(runs, seed)
	fmt.Fprintf(out, "%d simulated runs through the real sidecar, over loopback sockets in real time: about %d s.\n",
		len(entries), (len(entries)+atOnce-1)/atOnce*18)
	results, err := s.raceInBatches(ctx, entries)
	if err != nil {
		return err
	}

	fmt.Fprint(out, "Each row covers the five links. Errors are in ticks; a negative one is faster than the truth.\n\n")
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "CLIENT\tSTOPS\tRUNS\tEXACT\tFASTER\tSLOWER\tWORST\tWALL CLOCK EXACT\tFASTER\tSLOWER\tWORST")
	rowSize := runs * len(model.Links)
	for first := 0; first < len(entries); first += rowSize {
		var ours, wallClock tally
		for _, r := range results[first : first+rowSize] {
			ours.add(r.told - r.True)
			wallClock.add(r.WallClock - r.True)
		}
		fmt.Fprintf(table, "%s\t%d\t%d\t%s\t%s\n", entries[first].client(), entries[first].stops, rowSize, ours.cells(), wallClock.cells())
	}
	return table.Flush()
}

// MeasureShaper prints the errors of 1.12.2 clients who move a delay from their
// upload to their download in mid-run, on a course with no settings and on one that asks for the estimate.
func MeasureShaper(ctx context.Context, out io.Writer, runs int, seed uint64) (err error) {
	s, err := openStage(ctx, sampleLength, "")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, s.close()) }()

	fmt.Fprintf(out, "%d simulated runs through the real sidecar, over loopback sockets in real time: about %d s.\n",
		2*runs, (runs+atOnce-1)/atOnce*36)
	fmt.Fprint(out, "Errors are in ticks; a negative one is faster than the truth.\n\n")
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "COURSE\tRUNS\tEXACT\tFASTER\tSLOWER\tWORST")
	for _, course := range []string{"default", "estimate"} {
		if course == "estimate" {
			if err := s.askForEstimate(); err != nil {
				return err
			}
		}
		seeds, entries := model.NewRand(seed), make([]entry, runs)
		for i := range entries {
			entries[i] = entry{fmt.Sprint(course, i), v1_12_2, model.Shaper, 3, seeds.Uint64()}
		}
		results, err := s.raceInBatches(ctx, entries)
		if err != nil {
			return err
		}
		var ours tally
		for _, r := range results {
			ours.add(r.told - r.True)
		}
		fmt.Fprintf(table, "%s\t%d\t%s\n", course, runs, ours.cells())
	}
	return table.Flush()
}

// askForEstimate adds the rule to the course, which is the config's last table.
func (s *stage) askForEstimate() error {
	path := filepath.Join(s.dir, "sidecar.toml")
	config, err := os.ReadFile(path)
	if err == nil {
		err = os.WriteFile(path, append(config, "strict = false\n"...), 0o600)
	}
	if err != nil {
		return err
	}
	return s.sidecar.Reload()
}

func (s *stage) raceInBatches(ctx context.Context, entries []entry) (results []result, err error) {
	for batch := range slices.Chunk(entries, atOnce) {
		finished, err := s.race(ctx, batch)
		if err != nil {
			return nil, err
		}
		results = append(results, finished...)
	}
	return results, nil
}

// sample lists the runs, those of one row together.
func sample(runs int, seed uint64) []entry {
	seeds := model.NewRand(seed)
	var entries []entry
	for _, client := range sampleClients {
		for _, stops := range []int{0, 3} {
			for i := range runs * len(model.Links) {
				link := model.Links[i%len(model.Links)]
				entries = append(entries, entry{fmt.Sprint("Runner", len(entries)), client, link, stops, seeds.Uint64()})
			}
		}
	}
	return entries
}

// tally sums up errors, each rounded to whole ticks.
type tally struct{ exact, faster, slower, least, most int }

func (t *tally) add(miss time.Duration) {
	ticks := int(miss.Round(timing.Tick) / timing.Tick)
	if t.exact+t.faster+t.slower == 0 {
		t.least, t.most = ticks, ticks
	}
	switch {
	case ticks < 0:
		t.faster++
	case ticks > 0:
		t.slower++
	default:
		t.exact++
	}
	t.least, t.most = min(t.least, ticks), max(t.most, ticks)
}

func (t tally) cells() string {
	return fmt.Sprintf("%d\t%d\t%d\t%d to %+d", t.exact, t.faster, t.slower, t.least, t.most)
}
