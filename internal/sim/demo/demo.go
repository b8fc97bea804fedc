package demo

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"text/tabwriter"
	"time"

	"golang.org/x/sync/errgroup"

	"tasidecar/internal/i18n"
	"tasidecar/internal/minecraft/protocol"
	"tasidecar/internal/sim/model"
	"tasidecar/rcon"
	"tasidecar/scoreboard"
)

const (
	demoLength = 48
	v1_12_2    = 340
)

var cast = []entry{
	{"Aoi", protocol.V1_8, model.Broadband, 0, 1},
	{"Ben", protocol.V1_8, model.Mobile, 1, 2},
	{"Chika", v1_12_2, model.Wifi, 1, 3},
	{"Dana", v1_12_2, model.HeldStart, 0, 4},
	{"Emi", protocol.V1_20_3, model.Reroute, 0, 5},
	{"Finn", protocol.V1_21_4, model.Mobile, 0, 6},
	{"Goro", protocol.V26_3, model.HeldStart, 1, 7},
	{"Hiro", v1_12_2, model.Steady(10), 2, 8},
	{"Ines", v1_12_2, model.Shaper, 2, 9},
}

// Run times a few runners and prints the outcome, in about 15 s. With web, it
// then serves their leaderboard, with a second course and an event, on a
// loopback port until ctx ends.
func Run(ctx context.Context, out io.Writer, web bool) (err error) {
	webAddress := ""
	if web {
		webAddress = "127.0.0.1:0"
	}
	s, err := openStage(ctx, demoLength, webAddress)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, s.close()) }()

	fmt.Fprintf(out, "The server and the runners are simulated. The sidecar between them is the real one.\n"+
		"%d runners are racing on good and bad links, which takes about 15 s...\n\n", len(cast))
	var showcase errgroup.Group
	if web {
		showcase.Go(func() error { return s.runSpirals(ctx) })
	}
	results, err := s.race(ctx, cast)
	if err = errors.Join(err, showcase.Wait()); err != nil {
		return err
	}
	if err := printTimes(out, results); err != nil {
		return err
	}
	fmt.Fprint(out, "\nFrom 1.9 to 1.21.1, a client that stands still sends almost nothing. Such a run gets the longest time that it can\n"+
		"have been, which is over by about the ping. So Ines, who shapes her own lag to hide a stop, gains nothing.\n")
	fmt.Fprint(out, "\nThe server's scoreboard, read back over RCON:\n\n")
	if err := s.printScores(ctx, out); err != nil {
		return err
	}
	if web {
		fmt.Fprintf(out, "\nThe leaderboard is at http://%s/ until you press Ctrl-C.\n", s.sidecar.WebAddr())
		<-ctx.Done()
	}
	return nil
}

func printTimes(out io.Writer, results []result) error {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "RUNNER\tCLIENT\tLINK\tSTOPS\tTRUE TIME\tSIDECAR\tERROR\tWALL CLOCK\tERROR")
	for i, e := range cast {
		r := results[i]
		wallClock := r.WallClock.Round(time.Millisecond)
		fmt.Fprintf(table, "%s\t%s\t%s\t%d\t%s\t%s\t%s\t%s\t%s\n", e.name, e.client(), e.link.Name, e.stops, i18n.Clock(r.True),
			i18n.Clock(r.told), miss(r.told-r.True), i18n.Clock(wallClock), miss(wallClock-r.True))
	}
	return table.Flush()
}

func miss(by time.Duration) string {
	if by == 0 {
		return "none"
	}
	return i18n.Gap(by)
}

type scores struct {
	holder                 string
	rank, best, last, runs int32
}

func (s *stage) printScores(ctx context.Context, out io.Writer) error {
	console := rcon.New(s.server.Console.Addr(), s.password)
	defer console.Close()
	objectives := scoreboard.For(scoreboard.Short(courseID))
	rows, err := settledScores(ctx, scoreboard.New(console), objectives)
	if err != nil {
		return fmt.Errorf("reading the scoreboard: %w", err)
	}
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintf(table, "HOLDER\t%s\t%s\t%s\t%s\n", objectives.Rank, objectives.Best, objectives.Last, objectives.Runs)
	for _, row := range rows {
		fmt.Fprintf(table, "%s\t%d\t%d\t%d\t%d\n", row.holder, row.rank, row.best, row.last, row.runs)
	}
	return table.Flush()
}

// settledScores waits until the last finish is written, and the ranks that it changed.
func settledScores(ctx context.Context, board *scoreboard.Client, objectives scoreboard.Objectives) ([]scores, error) {
	ctx, cancel := context.WithTimeout(ctx, stepTimeout)
	defer cancel()
	for {
		rows := make([]scores, len(cast))
		for i, e := range cast {
			var err error
			if rows[i], err = readScores(ctx, board, objectives, e.name); err != nil {
				return nil, err
			}
		}
		slices.SortStableFunc(rows, func(a, b scores) int { return cmp.Compare(a.best, b.best) })
		if settled(rows) {
			return rows, nil
		}
		time.Sleep(50 * time.Millisecond)
	}
}

func readScores(ctx context.Context, board *scoreboard.Client, objectives scoreboard.Objectives, holder string) (_ scores, err error) {
	get := func(objective string) (value int32) {
		if err == nil {
			value, _, err = board.Get(ctx, holder, objective)
		}
		return value
	}
	// The number of runs is written last, so it is read first.
	row := scores{holder: holder, runs: get(objectives.Runs), rank: get(objectives.Rank), best: get(objectives.Best), last: get(objectives.Last)}
	return row, err
}

func settled(fastestFirst []scores) bool {
	for _, row := range fastestFirst {
		faster := slices.IndexFunc(fastestFirst, func(other scores) bool { return other.best == row.best })
		if row.runs == 0 || int(row.rank) != faster+1 {
			return false
		}
	}
	return true
}
