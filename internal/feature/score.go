package feature

import (
	"fmt"

	"tasidecar/internal/course"
	"tasidecar/internal/i18n"
	"tasidecar/internal/minecraft/text"
	"tasidecar/internal/records"
	"tasidecar/internal/session"
)

// Wording has the messages that show the scores of one measure.
type Wording struct {
	Row                      i18n.Key // in chat
	HologramRow, HologramOwn i18n.Key
}

// Wordings has a row for each measure. All its messages take PlaceArgs.
var Wordings = map[records.Measure]Wording{
	records.BestTime:    {"top_row", "hologram_row", "hologram_own"},
	records.TotalPoints: {"points_row", "hologram_row_points", "hologram_own_points"},
	records.TotalTime:   {"sum_row", "hologram_row_sum", "hologram_own_sum"},
}

// PlaceArgs fills the placeholders of a player's place on a board.
func PlaceArgs(name string, p records.Place) i18n.Args {
	return i18n.Args{
		"player": text.OneLine(name), "rank": text.Number(p.Rank),
		"time": i18n.Time(p.Time), "points": text.Number(p.Points), "courses": text.Number(p.Courses),
	}
}

// EventScore words a score in an event, for a player.
func EventScore(s *session.Session, event course.Event, score records.Score) text.Text {
	switch {
	case score.Measure == records.TotalPoints:
		return s.Render("event_points", i18n.Args{"points": text.Number(score.Points)})
	case len(event.Courses) == 1:
		return i18n.Time(score.Time)
	}
	return s.Render("event_time", i18n.Args{"time": i18n.Time(score.Time), "finished": text.Number(score.Courses), "courses": text.Number(len(event.Courses))})
}

// PlainScore is EventScore for readers of any language.
func PlainScore(event course.Event, score records.Score) string {
	if score.Measure == records.TotalPoints {
		return fmt.Sprint(score.Points, " pt")
	}
	return fmt.Sprintf("%s (%d/%d)", i18n.Clock(score.Time), score.Courses, len(event.Courses))
}
