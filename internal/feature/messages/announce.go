package messages

import (
	"maps"
	"sync"
	"time"

	"github.com/google/uuid"
	"golang.org/x/time/rate"

	"tasidecar/internal/config"
	"tasidecar/internal/feature"
	"tasidecar/internal/i18n"
	"tasidecar/internal/minecraft/text"
	"tasidecar/internal/records"
)

// One player is announced this often. Finishes, bests and records are counted
// apart, so that slow runs never use up the turn of a record.
const (
	announceBurst = 3
	announceEvery = 30 * time.Second
)

// announcer tells everyone else of a player's finishes. It is safe for many goroutines.
type announcer struct {
	feature.Parts

	mu     sync.Mutex // guards limits
	limits map[announced]*rate.Limiter
}

type announced struct {
	player  uuid.UUID
	message i18n.Key
}

// announce takes a stored finish. One that does not rank is not announced.
func (a *announcer) announce(finish records.Finish, placing records.Placing) {
	settings := a.Settings()
	key, wanted := announcement(settings.Chat.Announce, placing)
	if !wanted || placing.Rank == 0 || !a.allow(announced{finish.Player, key}) {
		return
	}
	args := i18n.Args{
		"player": text.Literal(finish.Name), "course": settings.CourseName(finish.Course),
		"time": i18n.Time(finish.Time), "rank": text.Number(placing.Rank),
	}
	for _, s := range a.Online() {
		if s.Conn.UUID != finish.Player {
			s.Tell(key, args)
		}
	}
}

func (a *announcer) allow(what announced) bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	maps.DeleteFunc(a.limits, func(_ announced, limit *rate.Limiter) bool { return limit.Tokens() >= announceBurst })
	if a.limits[what] == nil {
		a.limits[what] = rate.NewLimiter(rate.Every(announceEvery), announceBurst)
	}
	return a.limits[what].Allow()
}

func announcement(level config.Announce, placing records.Placing) (key i18n.Key, wanted bool) {
	switch {
	case placing.Record:
		return "announce_record", level != config.AnnounceNone
	case placing.PersonalBest:
		return "announce_best", level == config.AnnounceAll || level == config.AnnounceBests
	}
	return "announce_finish", level == config.AnnounceAll
}
