package session

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"tasidecar/internal/records"
)

// maxSpells bounds the log, however often a server changes an effect. Past it, the oldest runs' aids are not known.
const maxSpells = 1000

// aidLog is when a player had which effects and vehicles. It is evidence for an admin, and no rule.
type aidLog struct {
	since  time.Time // it knows nothing earlier
	spells []spell
}

type spell struct {
	aid      string
	from, to time.Time // to is zero while it lasts
}

// note takes all that the player has now.
func (l *aidLog) note(at time.Time, aids []string) {
	for i, s := range l.spells {
		if j := slices.Index(aids, s.aid); s.to.IsZero() && j >= 0 {
			aids = slices.Delete(aids, j, j+1)
		} else if s.to.IsZero() {
			l.spells[i].to = at
		}
	}
	for _, aid := range aids {
		l.spells = append(l.spells, spell{aid: aid, from: at})
	}
	if len(l.spells) > maxSpells {
		i := slices.IndexFunc(l.spells, func(s spell) bool { return !s.to.IsZero() })
		if l.spells[i].to.After(l.since) {
			l.since = l.spells[i].to
		}
		l.spells = slices.Delete(l.spells, i, i+1)
	}
}

// during gives a finish's Aids.
func (l *aidLog) during(from, to time.Time) string {
	var aids []string
	for _, s := range l.spells {
		if !s.from.After(to) && (s.to.IsZero() || s.to.After(from)) {
			aids = append(aids, s.aid)
		}
	}
	slices.Sort(aids)
	if from.Before(l.since) {
		return strings.Join(slices.Compact(aids), ", ")
	}
	return cmp.Or(strings.Join(slices.Compact(aids), ", "), records.NoAids)
}

func (s *Session) noteAids(at time.Time) {
	if s.Current() {
		s.player.aids.note(at, s.reader.Aids())
	}
}
