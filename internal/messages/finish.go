package messages

import (
	"fmt"
	"time"

	"tasidecar/internal/chat"
	"tasidecar/internal/config"
	"tasidecar/internal/players"
	"tasidecar/internal/store"
)

func (m messages) tellFinish(s *players.Session, finish store.Finish, receipt store.Receipt) {
	own := players.State[bests](s)
	args := chat.Args{"course": s.Settings().CourseName(finish.Course), "time": chat.Time(finish.Time)}
	hover := s.Render(chat.Hover, chat.Args{
		"method": s.Render(chat.Key("method_"+finish.Method), nil),
		"ticks":  chat.Number(finish.Ticks), "counted": chat.Number(finish.Counted),
		"ping": chat.Number(int(finish.Ping.Milliseconds())), "wall": chat.Time(finish.WallClock),
	})
	if finish.AtMost > 0 && len(hover) > 0 {
		hover = chat.Lines(hover, s.Render(chat.HoverAtMost, chat.Args{"time": chat.Time(finish.AtMost)}))
	}
	switch receipt.State {
	case store.NotSaved:
		s.Tell(chat.FinishNotSaved, args)
	case store.Waiting:
		args["gap"] = chat.Compared(finish.Time, own.byCourse[finish.Course].time)
		s.Send(s.Render(chat.FinishUnranked, args).WithHover(hover))
		tellFalls(s, finish)
		s.Tell(chat.FinishWaiting, nil)
	case store.Saved:
		args["gap"], args["rank"] = chat.Compared(finish.Time, receipt.PreviousBest), chat.Number(receipt.Rank)
		s.Send(s.Render(finishMessage(s, receipt.Placing), args).WithHover(hover))
		tellFalls(s, finish)
		if receipt.Rank > 0 {
			tellMedal(s, finish)
		}
		if receipt.Record {
			s.Tell(chat.Record, nil)
		} else if receipt.PersonalBest {
			s.Tell(chat.PersonalBest, nil)
		}
		if receipt.PersonalBest {
			own.byCourse[finish.Course] = best{finish.Time, finish.Splits, finish.Revision}
			m.readBests(s, time.Now()) // in place of any reading from before this finish
		}
	}
}

func finishMessage(s *players.Session, placing store.Placing) chat.Key {
	overrides := s.Settings().Messages[s.Language()]
	_, ownFinish := overrides[chat.Finish]
	_, ownSlower := overrides[chat.FinishSlower]
	switch {
	case placing.Rank == 0:
		return chat.FinishUnranked
	case placing.PersonalBest || ownFinish && !ownSlower: // an owner's one wording serves for both
		return chat.Finish
	}
	return chat.FinishSlower
}

func tellFalls(s *players.Session, finish store.Finish) {
	if finish.Falls > 0 {
		s.Tell(chat.Falls, chat.Args{"falls": chat.Number(finish.Falls)})
	}
}

// tellMedal says which medal the time earned, and how far away the next is.
func tellMedal(s *players.Session, finish store.Finish) {
	c := s.Settings().Catalog.ByID(finish.Course)
	if c == nil {
		return
	}
	var text chat.Text
	earned, next := c.Medals.For(finish.Time)
	if earned != config.NoMedal {
		text = s.Render(chat.MedalEarned, chat.Args{"medal": s.MedalName(earned)})
	}
	if next != config.NoMedal {
		target := c.Medals.Time(next)
		gap := chat.Literal(fmt.Sprintf("%.3f", (finish.Time - target).Seconds()))
		text = append(text, s.Render(chat.MedalNext, chat.Args{"medal": s.MedalName(next), "time": chat.Time(target), "gap": gap})...)
	}
	s.Send(text)
}
