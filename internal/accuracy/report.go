package accuracy

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"tasidecar/internal/sim/model"
)

// Report writes the rows as three tables: the timer against its targets, the
// timer on each link, and the wall clocks on the same runs.
func Report(w io.Writer, rows []Row) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	line := func(cells ...string) { _, _ = fmt.Fprintln(table, strings.Join(cells, "\t")) }

	line("Over all links. Errors are in ticks; below 0 is faster than the truth.")
	line("CASE", "RUNS", "EXACT", "FASTER", "SLOWER", "WORST", "TARGET")
	for _, row := range rows {
		s, target := row.All.Ours, "none"
		if row.Missed() {
			target = "MISSED: " + row.Target.Text
		} else if row.Target.met != nil {
			target = "met: " + row.Target.Text
		}
		line(row.Name, fmt.Sprint(s.Runs), s.share(s.Exact), s.share(s.Faster), s.share(s.Runs-s.Exact-s.Faster), s.worst(), target)
	}

	line("\nOn each link: exact / faster, in percent.")
	header := []string{"CASE"}
	for _, link := range model.Links {
		header = append(header, strings.ToUpper(link.Name))
	}
	line(header...)
	for _, row := range rows {
		cells := []string{row.Name}
		for _, link := range row.Links {
			s := link.Ours
			cells = append(cells, fmt.Sprintf("%.1f / %.1f", s.percent(s.Exact), s.percent(s.Faster)))
		}
		line(cells...)
	}

	line("\nWall clocks on the same runs: exact / faster / slower, in percent, and the worst errors.")
	line("CASE", "HEALTHY SERVER", "SERVER AT 13 TPS", "LESS HALF THE PING")
	for _, row := range rows {
		line(row.Name, row.All.Healthy.brief(), row.All.Lagging.brief(), row.All.LessPing.brief())
	}
	return table.Flush()
}

func (s Score) share(runs int) string { return fmt.Sprintf("%.2f%%", s.percent(runs)) }
func (s Score) worst() string         { return fmt.Sprintf("%d to %+d", s.Least, s.Most) }

func (s Score) brief() string {
	return fmt.Sprintf("%.0f / %.0f / %.0f (%s)", s.percent(s.Exact), s.percent(s.Faster), s.percent(s.Runs-s.Exact-s.Faster), s.worst())
}
