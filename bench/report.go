//go:build linux

package main

import (
	"fmt"
	"io"
	"slices"
	"time"
)

// report prints the tables of docs/internals/measurements.md.
func report(out io.Writer, cases []scenario, results map[string][]comparison) {
	cases = slices.DeleteFunc(slices.Clone(cases), func(s scenario) bool { return len(results[s.name]) == 0 })
	cpu := func(r result) float64 { return 100 * r.cores }
	middle := func(r result) float64 { return float64(r.median) / float64(time.Millisecond) }
	slow := func(r result) float64 { return float64(r.slow) / float64(time.Millisecond) }

	fmt.Fprint(out, "\n| Case | CPU | Median delay | 99th percentile | KiB a player |\n|---|---|---|---|---|\n")
	for _, s := range cases {
		rounds := results[s.name]
		ratio := func(of func(result) float64) string {
			v := sorted(rounds, func(c comparison) float64 { return of(c.ours) / of(c.haproxy) })
			return fmt.Sprintf("%.2f× (%.2f to %.2f)", median(v), v[0], v[len(v)-1])
		}
		kib := sorted(rounds, func(c comparison) float64 { return c.ours.kibPerPlayer })
		fmt.Fprintf(out, "| `%s` | %s | %s | %s | %.0f (%.0f to %.0f) |\n", s.name, ratio(cpu), ratio(middle), ratio(slow), median(kib), kib[0], kib[len(kib)-1])
	}

	fmt.Fprint(out, "\n| Case | CPU, % of a core | Median delay, ms | 99th percentile, ms |\n|---|---|---|---|\n")
	for _, s := range cases {
		both := func(format string, of func(result) float64) string {
			return fmt.Sprintf(format+" / "+format,
				median(sorted(results[s.name], func(c comparison) float64 { return of(c.ours) })),
				median(sorted(results[s.name], func(c comparison) float64 { return of(c.haproxy) })))
		}
		fmt.Fprintf(out, "| `%s` | %s | %s | %s |\n", s.name, both("%.1f", cpu), both("%.2f", middle), both("%.1f", slow))
	}

	var cost []float64
	for i, with := range results["scene"] {
		if without := results["100"]; len(without) == len(results["scene"]) {
			cost = append(cost, 100*(with.ours.cores/without[i].ours.cores-1))
		}
	}
	if slices.Sort(cost); len(cost) > 0 {
		fmt.Fprintf(out, "\nGhosts and holograms add %.0f%% to the CPU (%.0f to %.0f).\n", median(cost), cost[0], cost[len(cost)-1])
	}
}

func sorted(rounds []comparison, figure func(comparison) float64) (values []float64) {
	for _, round := range rounds {
		values = append(values, figure(round))
	}
	slices.Sort(values)
	return values
}

func median(sorted []float64) float64 { return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2 }
