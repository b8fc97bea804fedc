package task

import (
	"context"
	"fmt"

	"tasidecar/internal/i18n"
	"tasidecar/internal/records"
)

// rivalsShown is how many other players' bests stand beside a run that is explained.
const rivalsShown = 3

// explainEvidence sets a run's speed and aids beside those of the best others.
func (e *Env) explainEvidence(ctx context.Context, run records.Run) error {
	e.Say(i18n.T("evidence_title"))
	e.Say(evidence(run, i18n.T("evidence_this")))
	page, err := e.Board(ctx, records.BoardQuery{Board: records.CourseBoard(run.Course, records.InSeason(run.Season)), Limit: 10 * rivalsShown})
	shown := 0
	for _, row := range page.Rows {
		if row.Player == run.Player || row.Best.Imported || shown == rivalsShown {
			continue
		}
		rival, err := e.Run(ctx, row.Best.ID)
		if err != nil {
			return err
		}
		e.Say(evidence(rival, i18n.T("evidence_rival", row.Rank, Printable(row.Name))))
		shown++
	}
	e.Say(i18n.T("evidence_note"))
	return err
}

func evidence(run records.Run, who i18n.Phrase) i18n.Phrase {
	speed, aids := i18n.T("evidence_no_speed"), i18n.Plain(Printable(run.Aids))
	if report := run.Replay(); report != nil {
		speed = i18n.T("evidence_speed", fmt.Sprintf("%.1f", report.TopSpeed()))
	}
	switch run.Aids {
	case "":
		aids = i18n.T("evidence_aids_unknown")
	case records.NoAids:
		aids = i18n.T("evidence_no_aids")
	}
	return i18n.T("evidence_row", who, i18n.Clock(run.Time), speed, aids)
}
