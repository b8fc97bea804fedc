package holograms

import (
	"context"
	"fmt"
	"log/slog"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"tasidecar/internal/config"
	"tasidecar/internal/feature"
	"tasidecar/internal/i18n"
	"tasidecar/internal/minecraft/text"
	"tasidecar/internal/session"
	"tasidecar/internal/session/scene"
)

const (
	// footRoom is how far above the admin's feet a full hologram ends, in blocks.
	footRoom = 0.5
	// besideWithin is how near a hologram must be for a command with no number to mean it.
	besideWithin = 10
)

func (h *holograms) verbs() []session.Verb {
	offerBoards := func(s *session.Session) []string {
		offers := append(session.OfferCourses(s), "overall")
		for _, event := range s.Settings().Catalog.Events() {
			offers = append(offers, "event "+event.ID)
		}
		return offers
	}
	return []session.Verb{
		{Name: "hologram", Help: "help_hologram", Admin: true, MaxWords: session.AnyWords, Complete: offerBoards, Run: h.add},
		// For a course whose name is one of the verbs.
		{Name: "hologram add", Admin: true, MaxWords: session.AnyWords, Run: h.add},
		{Name: "hologram list", Help: "help_hologram_list", Admin: true, MaxWords: 1, Run: h.list},
		{Name: "hologram move", Help: "help_hologram_move", Admin: true, MaxWords: 1, Run: h.move},
		{Name: "hologram remove", Help: "help_hologram_remove", Admin: true, MaxWords: 1, Run: h.remove},
	}
}

// placeAtPlayer puts a hologram where the player is. It reports false while that is unknown.
func placeAtPlayer(s *session.Session, h *config.Hologram) bool {
	world, pos, known := s.Timer().Position()
	h.World, h.At = world, [3]float64{pos.X, pos.Y + footRoom + lineHeight*float64(h.Rows+1), pos.Z}
	if !known || !h.Valid() {
		s.Tell("command_failed", nil)
		return false
	}
	return true
}

func (h *holograms) add(s *session.Session, _ time.Time, words []string) {
	entry := placed{Hologram: config.Hologram{Rows: config.DefaultRows}}
	switch {
	case session.Fold(words) == "overall":
	case len(words) > 1 && session.Fold(words[:1]) == "event":
		name := strings.Join(words[1:], " ")
		event := s.Settings().Catalog.Event(name)
		if event == nil {
			s.Tell("hologram_no_event", i18n.Args{"event": text.Literal(name)})
			return
		}
		entry.Event = event.ID
	default:
		c := s.FindCourse(words)
		if c == nil {
			s.Help("hologram")
			return
		}
		entry.Course = c.ID
	}
	if !placeAtPlayer(s, &entry.Hologram) {
		return
	}
	if scene.Modded(s) {
		s.Tell("scene_modded", nil)
	}
	s.Background(session.QueryTimeout, func(context.Context) {
		added, err := h.edit(func(entries []placed) ([]placed, bool) {
			for _, other := range entries {
				entry.Number = max(entry.Number, other.Number)
			}
			entry.Number++
			return append(entries, entry), len(entries) < config.MaxHolograms
		})
		if err == nil && !added {
			s.Tell("hologram_too_many", i18n.Args{"most": text.Number(config.MaxHolograms)})
			return
		}
		report(s, "hologram_placed", entry.Number, err)
	})
}

func (h *holograms) move(s *session.Session, _ time.Time, words []string) {
	here := config.Hologram{Rows: config.DefaultRows}
	if placeAtPlayer(s, &here) {
		h.change(s, words, "hologram_moved", func(entries []placed, i int) []placed {
			entries[i].World, entries[i].At = here.World, here.At
			return entries
		})
	}
}

func (h *holograms) remove(s *session.Session, _ time.Time, words []string) {
	h.change(s, words, "hologram_removed", func(entries []placed, i int) []placed { return slices.Delete(entries, i, i+1) })
}

// change edits the hologram with the number that was typed, or else the nearest.
func (h *holograms) change(s *session.Session, words []string, done i18n.Key, change func(entries []placed, i int) []placed) {
	from, _ := standpointOf(s)
	s.Background(session.QueryTimeout, func(context.Context) {
		number, _ := strconv.Atoi(session.Fold(words))
		if all := h.nearestFirst(from); len(words) == 0 && len(all) > 0 && all[0].distance(from) <= besideWithin {
			if number = all[0].Number; number == 0 {
				s.Tell("hologram_in_config", i18n.Args{"line": text.Number(all[0].Line)})
				return
			}
		}
		found, err := h.edit(func(entries []placed) ([]placed, bool) {
			i := slices.IndexFunc(entries, func(entry placed) bool { return entry.Number == number })
			if i < 0 {
				return nil, false
			}
			return change(entries, i), true
		})
		if err == nil && !found {
			list := s.Command("hologram list")
			s.Tell("hologram_which", i18n.Args{"command": text.Literal(list).WithClick(list)})
			return
		}
		report(s, done, number, err)
	})
}

func report(s *session.Session, done i18n.Key, number int, err error) {
	if err != nil {
		slog.Error("cannot save the holograms", "error", err)
		s.Tell("hologram_not_saved", i18n.Args{"problem": text.Literal(err.Error())})
		return
	}
	s.Tell(done, i18n.Args{"number": text.Number(number)})
}

func (h *holograms) nearestFirst(from standpoint) []*hologram {
	all, _ := h.all()
	all = slices.Clone(all)
	sortByDistance(all, from)
	return all
}

func (h *holograms) list(s *session.Session, _ time.Time, words []string) {
	page, ok := feature.OnlyPage(s, "hologram list", words)
	if !ok {
		return
	}
	from, _ := standpointOf(s)
	s.Background(session.QueryTimeout, func(context.Context) {
		all := h.nearestFirst(from)
		if len(all) == 0 {
			s.Tell("hologram_list_none", nil)
			return
		}
		pager := feature.Pager{Page: page, Total: len(all)}
		s.Tell("hologram_list", pager.Args())
		for _, one := range feature.OnPage(pager, all) {
			one.tellRow(s)
		}
	})
}

func (h *hologram) tellRow(s *session.Session) {
	board := text.Parse(h.name)
	if h.gone {
		board = s.Render("hologram_list_gone", i18n.Args{"board": text.Literal(h.name)})
	} else if h.name == "" {
		board = text.Literal("overall")
	}
	row := i18n.Key("hologram_list_placed")
	if h.Number == 0 {
		row = "hologram_list_config"
	}
	s.Tell(row, i18n.Args{
		"number": text.Number(h.Number), "line": text.Number(h.Line), "board": board,
		"place": text.Literal(h.place()), "world": text.Literal(strings.TrimPrefix(h.World, "minecraft:")),
	})
}

// place is the block of the title.
func (h *hologram) place() string {
	return fmt.Sprint(int(math.Floor(h.At[0])), int(math.Floor(h.At[1])), int(math.Floor(h.At[2])))
}
