package messages

import (
	"fmt"

	"tasidecar/internal/course"
	"tasidecar/internal/feature"
	"tasidecar/internal/i18n"
	"tasidecar/internal/minecraft/text"
	"tasidecar/internal/records"
	"tasidecar/internal/records/recorder"
	"tasidecar/internal/session"
)

func tellFinish(s *session.Session, finish records.Finish, receipt recorder.Receipt) {
	args := i18n.Args{"course": s.Settings().CourseName(finish.Course), "time": i18n.Time(finish.Time)}
	method := i18n.Key("method_" + finish.Method)
	if method == "method_estimated" && finish.AtMost == finish.Time {
		method = "method_proven"
	}
	hover := s.Render("hover", i18n.Args{
		"method": s.Render(method, nil),
		"ticks":  text.Number(finish.Ticks), "counted": text.Number(finish.Counted),
		"ping": text.Number(int(finish.Ping.Milliseconds())), "wall": i18n.Time(finish.WallClock),
	})
	if finish.AtMost > 0 && len(hover) > 0 {
		hover = text.Lines(hover, s.Render("hover_at_most", i18n.Args{"time": i18n.Time(finish.AtMost)}))
	}
	switch receipt.State {
	case recorder.NotSaved:
		s.Tell("finish_not_saved", args)
	case recorder.Waiting:
		args["gap"] = i18n.Compared(finish.Time, feature.PaceOf(s).Best[finish.Course].Time)
		s.Send(s.Render("finish_unranked", args).WithHover(hover))
		tellFalls(s, finish)
		s.Tell("finish_waiting", nil)
	case recorder.Saved:
		args["gap"], args["rank"] = i18n.Compared(finish.Time, receipt.PreviousBest), text.Number(receipt.Rank)
		line := s.Render(finishMessage(s, receipt.Placing), args).WithHover(hover)
		if receipt.Rank > 0 { // A hidden player's run has no page.
			line = s.Link(line, fmt.Sprint("runs/", receipt.Run), "")
		}
		s.Send(line)
		tellFalls(s, finish)
		if receipt.Rank > 0 {
			tellMedal(s, finish)
		}
		if receipt.Record {
			s.Tell("record", nil)
		} else if receipt.PersonalBest {
			s.Tell("personal_best", nil)
		}
	}
}

func finishMessage(s *session.Session, placing records.Placing) i18n.Key {
	overrides := s.Settings().Messages[s.Language()]
	_, ownFinish := overrides["finish"]
	_, ownSlower := overrides["finish_slower"]
	switch {
	case placing.Rank == 0:
		return "finish_unranked"
	case placing.PersonalBest || ownFinish && !ownSlower: // an owner's one wording serves for both
		return "finish"
	}
	return "finish_slower"
}

func tellFalls(s *session.Session, finish records.Finish) {
	if finish.Falls > 0 {
		s.Tell("finish_falls", i18n.Args{"falls": text.Number(finish.Falls)})
	}
}

// tellMedal says which medal the time earned, and how far away the next is.
func tellMedal(s *session.Session, finish records.Finish) {
	c := s.Settings().Catalog.ByID(finish.Course)
	if c == nil {
		return
	}
	var message text.Text
	earned, next := c.Medals.For(finish.Time)
	if earned != course.NoMedal {
		message = s.Render("medal_earned", i18n.Args{"medal": s.MedalName(earned)})
	}
	if next != course.NoMedal {
		target := c.Medals.Time(next)
		gap := text.Literal(fmt.Sprintf("%.3f", (finish.Time - target).Seconds()))
		message = append(message, s.Render("medal_next", i18n.Args{"medal": s.MedalName(next), "time": i18n.Time(target), "gap": gap})...)
	}
	s.Send(message)
}
