package accuracy

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"tasidecar/internal/sim/model"
)

// Report writes the rows as four tables: the timer against its targets, the
// timer and the strict time on each link, and the wall clocks on the same runs.
func Report(w io.Writer, rows []Row) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	line := func(cells ...string) { _, _ = fmt.Fprintln(table, strings.Join(cells, "\t")) }
	share := func(percent float64) string { return fmt.Sprintf("%.2f%%", percent) }

	line("Errors are in ticks; below 0 is faster than the truth. EXACT leaves out the link that changes its route.")
	line("AT MOST is the bound on an ordinary course, and STRICT the time on a strict one: the median error, and the worst.")
	line("CASE", "RUNS", "EXACT", "FASTER", "WORST", "AT MOST", "STRICT", "TARGET")
	for _, row := range rows {
		s, target := row.All.Ours, "none"
		if row.Missed() {
			target = "MISSED: " + row.Target.Text
		} else if row.Target.met != nil {
			target = "met: " + row.Target.Text
		}
		line(row.Name, fmt.Sprint(s.runs()), share(row.OneRoute.Ours.exact()), share(s.faster()), s.worst(), row.All.AtMost.typical(), row.All.Strict.typical(), target)
	}

	byLink := func(title string, cell func(*Scores) string) {
		line("\n" + title)
		header := []string{"CASE"}
		for _, link := range model.Links {
			header = append(header, strings.ToUpper(link.Name))
		}
		line(header...)
		for _, row := range rows {
			cells := []string{row.Name}
			for _, link := range model.Links {
				cells = append(cells, cell(row.Links[link.Name]))
			}
			line(cells...)
		}
	}
	byLink("On each link: exact / faster, in percent, and the worst errors.", func(s *Scores) string {
		return fmt.Sprintf("%.1f / %.1f (%s)", s.Ours.exact(), s.Ours.faster(), s.Ours.worst())
	})
	byLink("On a strict course, on each link: the median error, and the worst.", func(s *Scores) string { return s.Strict.typical() })

	line("\nWall clocks on the same runs: exact / faster / slower, in percent, and the worst errors.")
	line("CASE", "HEALTHY SERVER", "SERVER AT 13 TPS", "LESS HALF THE PING")
	for _, row := range rows {
		line(row.Name, row.All.Healthy.brief(), row.All.Lagging.brief(), row.All.LessPing.brief())
	}
	return table.Flush()
}

func (s histogram) worst() string   { return fmt.Sprintf("%d to %+d", s.least(), s.most()) }
func (s histogram) typical() string { return fmt.Sprintf("%+d (%s)", s.median(), s.worst()) }

func (s histogram) brief() string {
	return fmt.Sprintf("%.0f / %.0f / %.0f (%s)", s.exact(), s.faster(), s.slower(), s.worst())
}
