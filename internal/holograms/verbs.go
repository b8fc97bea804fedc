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

	"tasidecar/internal/chat"
	"tasidecar/internal/config"
	"tasidecar/internal/players"
	"tasidecar/timing"
)

const (
	// footRoom is how far above the admin's feet a full hologram ends, in blocks.
	footRoom = 0.5
	// besideWithin is how near a hologram must be for a command with no number to mean it.
	besideWithin = 10
)

func (h *Holograms) verbs() []players.Verb {
	offerBoards := func(s *players.Session) []string {
		offers := append(players.OfferCourses(s), "overall")
		for _, event := range s.Settings().Catalog.Events() {
			offers = append(offers, "event "+event.ID)
		}
		return offers
	}
	return []players.Verb{
		{Name: "hologram", Help: chat.HelpHologram, Admin: true, MaxWords: players.AnyWords, Complete: offerBoards, Run: h.add},
		// For a course whose name is one of the verbs.
		{Name: "hologram add", Admin: true, MaxWords: players.AnyWords, Run: h.add},
		{Name: "hologram list", Help: chat.HelpHologramList, Admin: true, MaxWords: 1, Run: h.list},
		{Name: "hologram move", Help: chat.HelpHologramMove, Admin: true, MaxWords: 1, Run: h.move},
		{Name: "hologram remove", Help: chat.HelpHologramRemove, Admin: true, MaxWords: 1, Run: h.remove},
	}
}

// placeAtPlayer puts a hologram where the player is. It reports false while that is unknown.
func placeAtPlayer(s *players.Session, h *config.Hologram) bool {
	world, pos, known := s.Timer().Position()
	h.World, h.At = world, [3]float64{pos.X, pos.Y + footRoom + lineHeight*float64(h.Rows+1), pos.Z}
	if !known || !h.Valid() {
		s.Tell(chat.CommandFailed, nil)
		return false
	}
	return true
}

func (h *Holograms) add(s *players.Session, _ time.Time, words []string) {
	entry := placed{Hologram: config.Hologram{Rows: config.DefaultRows}}
	switch {
	case players.Fold(words) == "overall":
	case len(words) > 1 && players.Fold(words[:1]) == "event":
		name := strings.Join(words[1:], " ")
		event := s.Settings().Catalog.Event(name)
		if event == nil {
			s.Tell(chat.HologramNoEvent, chat.Args{"event": chat.Literal(name)})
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
	s.Background(players.QueryTimeout, func(context.Context) {
		added, err := h.edit(func(entries []placed) ([]placed, bool) {
			for _, other := range entries {
				entry.Number = max(entry.Number, other.Number)
			}
			entry.Number++
			return append(entries, entry), len(entries) < config.MaxHolograms
		})
		if err == nil && !added {
			s.Reply(chat.HologramTooMany, chat.Args{"most": chat.Number(config.MaxHolograms)})
			return
		}
		report(s, chat.HologramPlaced, entry.Number, err)
	})
}

func (h *Holograms) move(s *players.Session, _ time.Time, words []string) {
	here := config.Hologram{Rows: config.DefaultRows}
	if placeAtPlayer(s, &here) {
		h.change(s, words, chat.HologramMoved, func(entries []placed, i int) []placed {
			entries[i].World, entries[i].At = here.World, here.At
			return entries
		})
	}
}

func (h *Holograms) remove(s *players.Session, _ time.Time, words []string) {
	h.change(s, words, chat.HologramRemoved, func(entries []placed, i int) []placed { return slices.Delete(entries, i, i+1) })
}

// change edits the hologram with the number that was typed, or else the nearest.
func (h *Holograms) change(s *players.Session, words []string, done chat.Key, change func(entries []placed, i int) []placed) {
	world, pos, _ := s.Timer().Position()
	s.Background(players.QueryTimeout, func(context.Context) {
		number, _ := strconv.Atoi(players.Fold(words))
		if all := h.nearestFirst(world, pos); len(words) == 0 && len(all) > 0 && all[0].distance(world, pos) <= besideWithin {
			if number = all[0].Number; number == 0 {
				s.Reply(chat.HologramInConfig, chat.Args{"line": chat.Number(all[0].Line)})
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
			s.Reply(chat.HologramWhich, chat.Args{"command": chat.Literal(list).WithClick(list)})
			return
		}
		report(s, done, number, err)
	})
}

func report(s *players.Session, done chat.Key, number int, err error) {
	if err != nil {
		slog.Error("cannot save the holograms", "error", err)
		s.Reply(chat.HologramNotSaved, chat.Args{"problem": chat.Literal(err.Error())})
		return
	}
	s.Reply(done, chat.Args{"number": chat.Number(number)})
}

func (h *Holograms) nearestFirst(world string, from timing.Vec) []*hologram {
	all, _ := h.all()
	all = slices.Clone(all)
	sortByDistance(all, world, from)
	return all
}

func (h *Holograms) list(s *players.Session, _ time.Time, words []string) {
	page, err := strconv.Atoi(players.Fold(words))
	if len(words) > 0 && err != nil {
		s.RefuseWords("hologram list", words)
		return
	}
	world, pos, _ := s.Timer().Position()
	s.Background(players.QueryTimeout, func(context.Context) {
		pages := slices.Collect(slices.Chunk(h.nearestFirst(world, pos), players.ListLength))
		if len(pages) == 0 {
			s.Reply(chat.HologramListNone, nil)
			return
		}
		page = min(max(page, 1), len(pages))
		s.Locked(func() {
			s.Tell(chat.HologramList, chat.Args{"page": chat.Number(page), "pages": chat.Number(len(pages))})
			for _, one := range pages[page-1] {
				one.tellRow(s)
			}
		})
	})
}

func (h *hologram) tellRow(s *players.Session) {
	board := chat.Parse(h.name)
	if h.gone {
		board = s.Render(chat.HologramListGone, chat.Args{"board": chat.Literal(h.name)})
	} else if h.name == "" {
		board = chat.Literal("overall")
	}
	row := chat.HologramListPlaced
	if h.Number == 0 {
		row = chat.HologramListConfig
	}
	s.Tell(row, chat.Args{
		"number": chat.Number(h.Number), "line": chat.Number(h.Line), "board": board,
		"place": chat.Literal(h.place()), "world": chat.Literal(strings.TrimPrefix(h.World, "minecraft:")),
	})
}

// place is the block of the title.
func (h *hologram) place() string {
	return fmt.Sprint(int(math.Floor(h.At[0])), int(math.Floor(h.At[1])), int(math.Floor(h.At[2])))
}
