package holograms

import (
	"reflect"
	"slices"

	"tasidecar/internal/chat"
	"tasidecar/internal/players"
	"tasidecar/internal/scene"
	"tasidecar/internal/store"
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
	rows map[chat.Language][]chat.Text
	own  chat.Key
}

func newTop(id store.Board, page store.Page, messages chat.Messages) *top {
	t := &top{rows: map[chat.Language][]chat.Text{}}
	var row chat.Key
	switch {
	case id.Course != "":
		row, t.own = chat.HologramRow, chat.HologramOwn
	case page.Scoring == store.ByPoints:
		row, t.own = chat.HologramRowPoints, chat.HologramOwnPoints
	default:
		row, t.own = chat.HologramRowSum, chat.HologramOwnSum
	}
	for _, r := range page.Rows {
		args := placeArgs(store.Place{Rank: r.Rank, Time: r.Time, Courses: r.Courses, Points: r.Points})
		args["player"] = chat.OneLine(r.Name)
		for _, language := range []chat.Language{chat.English, chat.Japanese} {
			t.rows[language] = append(t.rows[language], messages.Render(language, row, args))
		}
	}
	return t
}

func (t *top) equal(other *top) bool { return reflect.DeepEqual(t, other) }

func placeArgs(p store.Place) chat.Args {
	return chat.Args{"rank": chat.Number(p.Rank), "time": chat.Time(p.Time), "courses": chat.Number(p.Courses), "points": chat.Number(p.Points)}
}

// stands gives the hologram as one viewer sees it.
func (h *hologram) stands(s *players.Session, t *top, own store.Place) []scene.Stand {
	rows := t.rows[s.Language()]
	texts := slices.Concat([]chat.Text{h.title(s)}, rows[:min(len(rows), h.Rows)])
	switch {
	case len(rows) == 0:
		texts = append(texts, s.Render(chat.HologramEmpty, nil))
	case own.Rank == 0:
		texts = append(texts, s.Render(chat.HologramOwnNone, nil))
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

func (h *hologram) title(s *players.Session) chat.Text {
	switch {
	case h.Course != "":
		return s.Render(chat.HologramCourse, chat.Args{"course": chat.Parse(h.name)})
	case h.Event != "":
		return s.Render(chat.HologramEvent, chat.Args{"event": chat.Parse(h.name)})
	}
	return s.Render(chat.HologramOverall, nil)
}
