package task

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"

	"tasidecar/internal/i18n"
	"tasidecar/internal/i18n/input"
	"tasidecar/internal/minecraft/protocol"
	"tasidecar/internal/records"
	"tasidecar/internal/records/importers/sheet"
	"tasidecar/timing"
)

// Explain computes a time again from its trace.
type Explain struct {
	Which []string `arg:"" name:"run" help:"The run's number, from \"top\" or \"history\"; or a player and a course, for their best."`
}

// Do needs the store and the library.
func (t *Explain) Do(ctx context.Context, e *Env) error {
	run, err := t.find(ctx, e)
	if err != nil {
		return err
	}
	e.Say(i18n.T("explain_title", run.ID, Printable(run.Name), Printable(run.Course), LocalMinute(run.At), statuses[sheet.Status(run)]))
	e.Say(nil)
	if e.explainStored(run); !run.Imported {
		e.Say(nil)
		if err := e.explainEvidence(ctx, run); err != nil {
			return err
		}
	}
	switch e.Say(nil); {
	case run.Imported:
		e.Say(i18n.T("explain_imported"))
		return nil
	case !run.HasTrace:
		e.Say(i18n.T("explain_no_trace"))
		return nil
	}

	report, err := timing.Replay(run.Trace)
	if err != nil {
		return i18n.Error("trace_unreadable", run.ID, err)
	}
	e.explainTrace(report)
	if report.Time != run.Time {
		return i18n.Error("trace_differs", i18n.Clock(report.Time), i18n.Clock(run.Time), report.Rules, timing.RulesVersion)
	}
	if run.AtMost > 0 && report.AtMost != run.AtMost {
		return i18n.Error("trace_bound_differs", i18n.Clock(report.AtMost), i18n.Clock(run.AtMost))
	}
	e.Say(nil)
	e.Say(i18n.T("trace_agrees"))
	return nil
}

func (t *Explain) find(ctx context.Context, e *Env) (run records.Run, err error) {
	if len(t.Which) == 1 {
		id, err := strconv.ParseInt(strings.TrimPrefix(input.Fold(t.Which[0]), "#"), 10, 64)
		if err != nil {
			return run, i18n.Error("which_run")
		}
		return e.NumberedRun(ctx, id)
	}
	player, err := e.NamedPlayer(ctx, t.Which[0])
	if err != nil {
		return run, err
	}
	id, err := e.CourseID(ctx, strings.Join(t.Which[1:], " "))
	if err != nil {
		return run, err
	}
	own, err := e.Row(ctx, records.CourseBoard(id, records.CurrentSeason), player.ID)
	if err != nil || own == nil {
		return run, cmp.Or(err, i18n.Error("no_best", Printable(player.Name), id))
	}
	return e.NumberedRun(ctx, own.Best.ID)
}

// statuses word those of an export.
var statuses = map[string]i18n.Phrase{
	"struck":       i18n.T("status_struck"),
	"reset":        i18n.T("status_reset"),
	"hidden":       i18n.T("status_hidden"),
	"old revision": i18n.T("status_old_revision"),
	"ranks":        i18n.T("status_ranks"),
}

var methodMeanings = map[string]i18n.Phrase{
	timing.Counted.String():   i18n.T("explain_counted"),
	timing.Estimated.String(): i18n.T("explain_estimated"),
	timing.ByClock.String():   i18n.T("explain_by_clock"),
}

func (e *Env) explainStored(run records.Run) {
	e.Say(i18n.T("explain_time", i18n.Clock(run.Time)))
	if run.Imported {
		return
	}
	switch atMost, gap := i18n.Clock(run.AtMost), i18n.Gap(run.AtMost-run.Time); {
	case run.AtMost == 0:
		e.Say(i18n.T("explain_unproven"))
	case run.Method == timing.ByClock.String():
		e.Say(i18n.T("explain_at_most_clock", atMost, gap))
	default:
		e.Say(i18n.T("explain_at_most_ticks", atMost, gap))
	}
	e.Say(i18n.T("explain_ticks", run.Ticks, run.Counted))
	e.Say(i18n.T("explain_method", run.Method, methodMeanings[run.Method]))
	e.Say(i18n.T("explain_wall_clock", i18n.Clock(run.WallClock), i18n.Gap(run.WallClock-run.Time)))
	if len(run.Splits) > 0 {
		splits := make([]string, len(run.Splits))
		for i, split := range run.Splits {
			splits[i] = i18n.Clock(split)
		}
		e.Say(i18n.T("explain_splits", i18n.List(splits)))
	}
	client := versionName(run.Protocol)
	if run.Translator != "" {
		client = i18n.T("explain_translated", versionName(run.ClientProtocol), client, translatorName(run.Translator))
	}
	if run.Ping > 0 {
		client = i18n.T("explain_ping", client, run.Ping.Milliseconds())
	}
	e.Say(i18n.T("explain_client", client))
	e.Say(i18n.T("explain_revision", Printable(run.Revision)))
}

func versionName(number int32) i18n.Phrase {
	if version, known := protocol.Lookup(number); known {
		return i18n.Plain(version.Name)
	}
	if number == 0 {
		return i18n.T("unknown_version")
	}
	return i18n.Plain(fmt.Sprint("protocol ", number))
}

func translatorName(stored string) i18n.Phrase {
	if stored == "unknown" {
		return i18n.T("unnamed_translator")
	}
	return i18n.Plain(Printable(stored))
}

func (e *Env) explainTrace(report *timing.Report) {
	e.Say(i18n.T("trace_time", i18n.Clock(report.Time)))
	e.Say(i18n.T("trace_counted", report.Counted))
	if report.Strict && report.Method == timing.Estimated {
		e.Say(i18n.T("trace_hidden", report.Estimated))
	} else {
		e.Say(i18n.T("trace_estimated", report.Estimated))
	}
	e.Say(i18n.T("trace_clocked", report.Clocked))
	if report.AtMost > 0 {
		e.Say(i18n.T("trace_at_most", i18n.Clock(report.AtMost)))
	}
	if report.Offline > 0 {
		e.Say(i18n.T("trace_offline", i18n.Clock(report.Offline)))
	}
	if report.Summarised > 0 {
		e.Say(i18n.T("trace_summarised", i18n.Clock(report.Summarised)))
	}
	e.Say(i18n.T("trace_stalls", len(report.Stalls)))
	for _, stall := range report.Stalls {
		e.Say(i18n.T("trace_at", i18n.Clock(stall.Time), stallMeaning(stall.Cause, stall.Length.Round(time.Millisecond))))
	}
	e.Say(i18n.T("trace_teleports", len(report.Teleports)))
	for _, t := range report.Teleports {
		e.Say(i18n.T("trace_at", i18n.Clock(t.Time), i18n.T("trace_teleport", placeText(t.From), placeText(t.To))))
	}
	e.Say(i18n.T("trace_falls", report.Falls))
	for _, fall := range report.FellAt {
		e.Say(i18n.T("trace_at", i18n.Clock(fall.Time), placeText(fall.Pos)))
	}
}

func stallMeaning(cause timing.StallCause, length time.Duration) i18n.Phrase {
	switch cause {
	case timing.StallLasting:
		return i18n.T("stall_lasting", length)
	case timing.StallOffline:
		return i18n.T("stall_offline", length)
	}
	return i18n.T("stall_passing", length)
}

func placeText(at timing.Vec) string { return fmt.Sprintf("%.1f %.1f %.1f", at.X, at.Y, at.Z) }
