package messages

import (
	"time"

	"tasidecar/internal/chat"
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
	switch receipt.State {
	case store.NotSaved:
		s.Tell(chat.FinishNotSaved, args)
	case store.Waiting:
		args["gap"] = chat.Compared(finish.Time, own.byCourse[finish.Course].time)
		s.Send(s.Render(chat.FinishUnranked, args).WithHover(hover))
		s.Tell(chat.FinishWaiting, nil)
	case store.Saved:
		args["gap"], args["rank"] = chat.Compared(finish.Time, receipt.PreviousBest), chat.Number(receipt.Rank)
		s.Send(s.Render(finishMessage(s, receipt.Placing), args).WithHover(hover))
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
