package holograms

import (
	"reflect"
	"slices"

	"tasidecar/internal/feature"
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
}

func newTop(rows []records.Row, messages i18n.Messages) *top {
	t := &top{rows: map[i18n.Language][]text.Text{}}
	for _, row := range rows {
		args := feature.PlaceArgs(row.Name, row.Place)
		for _, language := range i18n.Languages() {
			t.rows[language] = append(t.rows[language], messages.Render(language, feature.Wordings[row.Measure].HologramRow, args))
		}
	}
	return t
}

func (t *top) equal(other *top) bool { return reflect.DeepEqual(t, other) }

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
		texts = append(texts, s.Render(feature.Wordings[own.Measure].HologramOwn, feature.PlaceArgs(s.Conn.Name, own)))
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
