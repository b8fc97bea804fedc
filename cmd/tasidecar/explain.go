package main

import (
	"context"
	"fmt"
	"io"
	"strings"
	"time"

	"tasidecar/internal/i18n"
	"tasidecar/internal/minecraft/protocol"
	"tasidecar/internal/records"
	"tasidecar/internal/records/importers/sheet"
	"tasidecar/timing"
)

type explainCmd struct {
	configFlag
	ID int64 `arg:"" name:"run" help:"The run's number, from \"top\" or \"history\"."`
}

func (c *explainCmd) Help() string {
	return "Fails if the trace does not give the stored time. docs/reference/timing.md says how."
}

func (c *explainCmd) Run(ctx context.Context) error {
	records, err := c.openRecords(ctx)
	if err != nil {
		return err
	}
	defer records.Close()
	run, err := records.run(ctx, c.ID)
	if err != nil {
		return err
	}
	fmt.Printf("Run %d: %s on %s, %s (%s)\n\n", run.ID, printable(run.Name), printable(run.Course), localMinute(run.At), sheet.Status(run))
	out := newTable()
	defer out.Flush()
	explainStored(out, run)
	switch {
	case run.Imported:
		fmt.Fprintln(out, "\nThis time was imported, so there is no trace to check it against.")
		return nil
	case !run.HasTrace:
		fmt.Fprintln(out, "\nThere is no trace to check this against: only a personal best keeps its trace for over a week.")
		return nil
	}

	report, err := timing.Replay(run.Trace)
	if err != nil {
		return fmt.Errorf("the trace of run %d cannot be read: %w", run.ID, err)
	}
	explainTrace(out, report)
	if report.Time != run.Time {
		return fmt.Errorf("the trace gives %s, not the stored %s (timed under rules version %d; the newest that this release knows is %d)",
			i18n.Clock(report.Time), i18n.Clock(run.Time), report.Rules, timing.RulesVersion)
	}
	if run.AtMost > 0 && report.AtMost != run.AtMost {
		return fmt.Errorf("the trace gives at most %s, not the stored %s", i18n.Clock(report.AtMost), i18n.Clock(run.AtMost))
	}
	fmt.Fprintln(out, "\nThe trace gives the stored time.")
	return nil
}

var methodMeanings = map[string]string{
	timing.Counted.String():   "the client's packets prove every tick",
	timing.Estimated.String(): "this client, or a translator in front of it, may hide ticks, so those are worked out from probes",
	timing.ByClock.String():   "the client ran slow, left ticks out or was offline, so the sidecar's clock decided",
}

func explainStored(out io.Writer, run records.Run) {
	fmt.Fprintf(out, "Stored time\t%s\n", i18n.Clock(run.Time))
	if run.Imported {
		return
	}
	if run.AtMost > 0 {
		meaning := "the most ticks that the client can have run"
		if run.Method == timing.ByClock.String() {
			meaning = "the longest that it can truly have taken"
		}
		fmt.Fprintf(out, "At most\t%s (%s), %s\n", i18n.Clock(run.AtMost), i18n.Gap(run.AtMost-run.Time), meaning)
	} else {
		fmt.Fprintln(out, "At most\tnot proven for this run")
	}
	fmt.Fprintf(out, "Ticks\t%d of 50 ms, %d of them counted\n", run.Ticks, run.Counted)
	fmt.Fprintf(out, "Method\t%s: %s\n", run.Method, methodMeanings[run.Method])
	fmt.Fprintf(out, "Wall clock\t%s (%s), between the arrivals of the start and the finish\n", i18n.Clock(run.WallClock), i18n.Gap(run.WallClock-run.Time))
	if len(run.Splits) > 0 {
		splits := make([]string, len(run.Splits))
		for i, split := range run.Splits {
			splits[i] = i18n.Clock(split)
		}
		fmt.Fprintf(out, "Splits\t%s\n", strings.Join(splits, ", "))
	}
	client := versionName(run.Protocol)
	if run.Translator != "" {
		client = fmt.Sprintf("%s, translated to %s by %s", versionName(run.ClientProtocol), client, translatorName(run.Translator))
	}
	if run.Ping > 0 {
		client += fmt.Sprintf(", ping %d ms", run.Ping.Milliseconds())
	}
	fmt.Fprintf(out, "Client\t%s\n", client)
	fmt.Fprintf(out, "Course revision\t%s\n", run.Revision)
}

func versionName(number int32) string {
	if version, known := protocol.Lookup(number); known {
		return version.Name
	}
	if number == 0 {
		return "an unknown version"
	}
	return fmt.Sprint("protocol ", number)
}

func translatorName(stored string) string {
	if stored == "unknown" {
		return "a translator that gave no name"
	}
	return printable(stored)
}

var stallMeanings = map[timing.StallCause]string{
	timing.StallPassing: "packets held up for %v",
	timing.StallLasting: "%v behind for good: a lasting delay, a freeze or a death",
	timing.StallOffline: "offline for %v",
}

func explainTrace(out io.Writer, report *timing.Report) {
	fmt.Fprintf(out, "\nFrom the trace\t%s\n", i18n.Clock(report.Time))
	fmt.Fprintf(out, "Ticks counted\t%d\n", report.Counted)
	if report.Strict && report.Method == timing.Estimated {
		fmt.Fprintf(out, "Ticks that may be hidden\t%d\n", report.Estimated)
	} else {
		fmt.Fprintf(out, "Ticks estimated\t%d\n", report.Estimated)
	}
	fmt.Fprintf(out, "Ticks by the clock\t%d\n", report.Clocked)
	if report.AtMost > 0 {
		fmt.Fprintf(out, "At most\t%s\n", i18n.Clock(report.AtMost))
	}
	if report.Offline > 0 {
		fmt.Fprintf(out, "Offline\t%s, which counts\n", i18n.Clock(report.Offline))
	}
	if report.Summarised > 0 {
		fmt.Fprintf(out, "Not computed again\tthe first %s, of which a trace this long keeps only the totals\n", i18n.Clock(report.Summarised))
	}
	fmt.Fprintf(out, "Stalls\t%d\n", len(report.Stalls))
	for _, stall := range report.Stalls {
		fmt.Fprintf(out, "  at %s\t"+stallMeanings[stall.Cause]+"\n", i18n.Clock(stall.Time), stall.Length.Round(time.Millisecond))
	}
	fmt.Fprintf(out, "Teleports\t%d\n", len(report.Teleports))
	for _, t := range report.Teleports {
		fmt.Fprintf(out, "  at %s\tfrom %.1f %.1f %.1f to %.1f %.1f %.1f\n", i18n.Clock(t.Time), t.From.X, t.From.Y, t.From.Z, t.To.X, t.To.Y, t.To.Z)
	}
	fmt.Fprintf(out, "Falls\t%d\n", report.Falls)
	for _, fall := range report.FellAt {
		fmt.Fprintf(out, "  at %s\t%.1f %.1f %.1f\n", i18n.Clock(fall.Time), fall.Pos.X, fall.Pos.Y, fall.Pos.Z)
	}
}
