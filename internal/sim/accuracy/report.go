package accuracy

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"tasidecar/internal/sim/model"
)

// Report writes the rows as four tables: the timer against its targets, the
// time and the estimate on each link, and the wall clocks on the same runs.
func Report(w io.Writer, rows []Row) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	line := func(cells ...string) { _, _ = fmt.Fprintln(table, strings.Join(cells, "\t")) }
	share := func(percent float64) string { return fmt.Sprintf("%.2f%%", percent) }

	line("Errors are in ticks; below 0 is faster than the truth. The first three figures are for a course with no settings.")
	line("ESTIMATE is for strict = false: exact (without the link that changes its route) / faster, and the worst errors.")
	line("CASE", "RUNS", "EXACT", "FASTER", "MEDIAN (WORST)", "ESTIMATE", "TARGET")
	for _, row := range rows {
		s, target := row.All.Ours, "none"
		if row.Missed() {
			target = "MISSED: " + row.Target.Text
		} else if row.Target.met != nil {
			target = "met: " + row.Target.Text
		}
		estimate := fmt.Sprintf("%s / %s (%s)", share(row.OneRoute.Estimate.exact()), share(row.All.Estimate.faster()), row.All.Estimate.worst())
		line(row.Name, fmt.Sprint(s.runs()), share(s.exact()), share(s.faster()), s.typical(), estimate, target)
	}
	rows = slices.DeleteFunc(slices.Clone(rows), func(row Row) bool { return row.ping > 0 })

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
	byLink("On each link: the median error, and the worst.", func(s *Scores) string { return s.Ours.typical() })
	byLink("The estimate on each link: exact / faster, in percent, and the worst errors.", func(s *Scores) string {
		return fmt.Sprintf("%.1f / %.1f (%s)", s.Estimate.exact(), s.Estimate.faster(), s.Estimate.worst())
	})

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
