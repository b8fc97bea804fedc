package holograms

import (
	"reflect"
	"slices"

	"tasidecar/internal/i18n"
	"tasidecar/internal/minecraft/text"
	"tasidecar/internal/records"
	"tasidecar/internal/session"
	"tasidecar/internal/session/scene"
	"tasidecar/timing"
)

const (
	// In blocks: how far apart the lines are, and how far above its stand a name is drawn.
	lineHeight = 0.28
	nameHeight = 0.5
	// maxLines leaves room for wording with line breaks.
	maxLines = 50
)

// top is the head of a board, worded once for all its viewers. It never changes.
type top struct {
	rows map[i18n.Language][]text.Text
	own  i18n.Key
}

func newTop(id records.Board, page records.Page, messages i18n.Messages) *top {
	t := &top{rows: map[i18n.Language][]text.Text{}}
	var row i18n.Key
	switch {
	case id.Course != "":
		row, t.own = "hologram_row", "hologram_own"
	case page.Scoring == records.ByPoints:
		row, t.own = "hologram_row_points", "hologram_own_points"
	default:
		row, t.own = "hologram_row_sum", "hologram_own_sum"
	}
	for _, r := range page.Rows {
		args := placeArgs(records.Place{Rank: r.Rank, Time: r.Time, Courses: r.Courses, Points: r.Points})
		args["player"] = text.OneLine(r.Name)
		for _, language := range i18n.Languages() {
			t.rows[language] = append(t.rows[language], messages.Render(language, row, args))
		}
	}
	return t
}

func (t *top) equal(other *top) bool { return reflect.DeepEqual(t, other) }

func placeArgs(p records.Place) i18n.Args {
	return i18n.Args{"rank": text.Number(p.Rank), "time": i18n.Time(p.Time), "courses": text.Number(p.Courses), "points": text.Number(p.Points)}
}

// stands gives the hologram as one viewer sees it.
func (h *hologram) stands(s *session.Session, t *top, own records.Place) []scene.Stand {
	rows := t.rows[s.Language()]
	texts := slices.Concat([]text.Text{h.title(s)}, rows[:min(len(rows), h.Rows)])
	switch {
	case len(rows) == 0:
		texts = append(texts, s.Render("hologram_empty", nil))
	case own.Rank == 0:
		texts = append(texts, s.Render("hologram_own_none", nil))
	default:
		texts = append(texts, s.Render(t.own, placeArgs(own)))
	}
	var stands []scene.Stand
	for _, text := range texts {
		for _, line := range text.Split() {
			y := h.At[1] - nameHeight - lineHeight*float64(len(stands))
			stands = append(stands, scene.Stand{Pos: timing.Vec{X: h.At[0], Y: y, Z: h.At[2]}, Name: line})
		}
	}
	return stands[:min(len(stands), maxLines)]
}

func (h *hologram) title(s *session.Session) text.Text {
	switch {
	case h.Course != "":
		return s.Render("hologram_course", i18n.Args{"course": text.Parse(h.name)})
	case h.Event != "":
		return s.Render("hologram_event", i18n.Args{"event": text.Parse(h.name)})
	}
	return s.Render("hologram_overall", nil)
}
