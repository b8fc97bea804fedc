package players

import (
	"log/slog"
	"time"

	"github.com/google/uuid"

	"tasidecar/internal/chat"
	"tasidecar/internal/config"
	"tasidecar/internal/discord"
	"tasidecar/internal/store"
	"tasidecar/timing"
)

// record hands a finish to the store. Nobody hears of it until the store answers. It needs p.mu.
func (p *player) record(outcome timing.Outcome) {
	result := outcome.Result
	finish := store.Finish{
		Key: uuid.New(), Player: p.id, Name: p.name, Course: outcome.Course, Revision: result.Revision,
		Time: result.Time, WallClock: result.WallClock, Ticks: result.Ticks, Counted: result.Counted,
		Method: result.Method.String(), Rules: timing.RulesVersion, Splits: result.Splits,
		At: time.Now(), Trace: result.Trace,
	}
	if p.session != nil {
		finish.Ping, finish.Protocol = p.session.reader.Ping(), p.session.conn.Version.Protocol
	}
	slog.Info("finish", "player", p.name, "course", finish.Course, "time", chat.Clock(finish.Time), "method", finish.Method)
	p.roster.options.Metrics.Finished(finish.Method)
	p.roster.options.Recorder.Submit(finish, func(receipt store.Receipt) {
		defer p.survive()
		p.locked(func() {
			if p.session != nil {
				p.session.tellFinish(finish, receipt)
			}
		})
		if receipt.State == store.Saved {
			p.roster.options.Mirror.Nudge()
			p.roster.announce(finish, receipt.Placing)
		}
	})
}

func (s *session) tellFinish(finish store.Finish, receipt store.Receipt) {
	args := chat.Args{"course": s.settings().courseName(finish.Course), "time": clock(finish.Time)}
	hover := s.render(chat.Hover, chat.Args{
		"method": s.render(chat.Key("method_"+finish.Method), nil),
		"ticks":  number(finish.Ticks), "counted": number(finish.Counted),
		"ping": number(int(finish.Ping.Milliseconds())), "wall": clock(finish.WallClock),
	})
	switch receipt.State {
	case store.NotSaved:
		s.tell(chat.FinishNotSaved, args)
	case store.Waiting:
		args["gap"] = gap(finish.Time, s.bests[finish.Course].time)
		s.send(s.render(chat.FinishUnranked, args).WithHover(hover))
		s.tell(chat.FinishWaiting, nil)
	case store.Saved:
		args["gap"], args["rank"] = gap(finish.Time, receipt.PreviousBest), number(receipt.Rank)
		key := chat.Finish
		if receipt.Rank == 0 {
			key = chat.FinishUnranked
		}
		s.send(s.render(key, args).WithHover(hover))
		if receipt.Record {
			s.tell(chat.Record, nil)
		} else if receipt.PersonalBest {
			s.tell(chat.PersonalBest, nil)
		}
		if receipt.PersonalBest {
			s.bests[finish.Course] = best{finish.Time, finish.Splits, finish.Revision}
			s.readBests(time.Now()) // in place of any reading from before this finish
		}
	}
}

// announce tells everyone else of a stored finish, unless it does not rank.
func (r *Roster) announce(finish store.Finish, placing store.Placing) {
	if placing.Rank == 0 {
		return
	}
	settings := r.settings.Load()
	name := settings.courseName(finish.Course)
	if placing.Record && r.options.Discord != nil {
		r.options.Discord.Announce(discord.Record{Course: name.Plain(), Player: finish.Name, Time: finish.Time, Previous: placing.PreviousRecord})
	}
	key, wanted := announcement(settings.Chat.Announce, placing)
	if !wanted {
		return
	}
	args := chat.Args{"player": chat.Literal(finish.Name), "course": name, "time": clock(finish.Time), "rank": number(placing.Rank)}
	r.each(func(p *player) {
		if p.session != nil && p.id != finish.Player {
			p.session.tell(key, args)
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
