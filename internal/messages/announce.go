package messages

import (
	"tasidecar/internal/chat"
	"tasidecar/internal/config"
	"tasidecar/internal/players"
	"tasidecar/internal/store"
)

// Announce tells everyone else of a stored finish, unless it does not rank.
func Announce(roster *players.Roster, settings *players.Settings, finish store.Finish, placing store.Placing) {
	key, wanted := announcement(settings.Chat.Announce, placing)
	if !wanted || placing.Rank == 0 {
		return
	}
	args := chat.Args{
		"player": chat.Literal(finish.Name), "course": settings.CourseName(finish.Course),
		"time": chat.Time(finish.Time), "rank": chat.Number(placing.Rank),
	}
	roster.Each(func(s *players.Session) {
		if s.Conn.UUID != finish.Player {
			s.Tell(key, args)
		}
	})
}

func announcement(level config.Announce, placing store.Placing) (key chat.Key, wanted bool) {
	switch {
	case placing.Record:
		return chat.AnnounceRecord, level != config.AnnounceNone
	case placing.PersonalBest:
		return chat.AnnounceBest, level == config.AnnounceAll || level == config.AnnounceBests
	}
	return chat.AnnounceFinish, level == config.AnnounceAll
}
