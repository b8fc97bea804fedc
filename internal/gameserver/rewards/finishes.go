package rewards

import (
	"cmp"
	"context"
	"slices"
	"strconv"

	"github.com/google/uuid"

	"tasidecar/internal/course"
	"tasidecar/internal/gameserver/console"
	"tasidecar/internal/i18n"
	"tasidecar/internal/records"
	"tasidecar/internal/records/local"
)

// billFinishes queues what the newly recorded finishes have earned. One that the records have lost waits for its recovery.
func (q *Queue) billFinishes(ctx context.Context, terms Terms) error {
	finishes, err := q.Journal.Unbilled(ctx, 16*maxDue)
	if q.noteDisk(err); len(finishes) == 0 {
		return nil
	}
	var keys []uuid.UUID
	for _, f := range finishes {
		keys = append(keys, f.Key)
	}
	stored, err := q.Store.RunsByKey(ctx, keys...)
	if err != nil || len(stored) == 0 {
		return err
	}
	var runs []records.Run
	for _, f := range finishes {
		if run, found := stored[f.Key]; found {
			runs = append(runs, run)
		}
	}
	q.noteDisk(q.Journal.Bill(ctx, runs, func(r records.Run) local.Payment {
		p := local.Payment{Player: r.Player, Name: r.Name, At: r.At, Run: r.Key, Course: r.Course, Time: r.Time, Commands: terms.earnedBy(r)}
		if len(p.Commands) > 0 && !console.SafeName(r.Name) {
			q.logFor(p).Warn("reward commands were not run", "reason", "the player's name is not safe in a command")
			p.Commands = nil
		}
		return p
	}))
	return nil
}

// earnedBy gives a run's commands. A first gold also pays the medals below it that the player never had.
func (terms Terms) earnedBy(r records.Run) (all []local.Command) {
	c := &course.Course{Commands: terms.Commands}
	if i := slices.IndexFunc(terms.Courses, func(c *course.Course) bool { return c.ID == r.Course }); i >= 0 {
		c = terms.Courses[i]
	}
	add := func(earned bool, templates []string, medal course.Medal) {
		if !earned {
			return
		}
		all = append(all, commands(templates,
			"{uuid}", r.Player.String(), "{course}", r.Course, "{name}", console.Text(cmp.Or(c.Name, r.Course)),
			"{ms}", strconv.FormatInt(r.Time.Milliseconds(), 10), "{time}", i18n.ClockIf(!r.Untimed, r.Time),
			"{rank}", strconv.Itoa(r.Then.Rank), "{runs}", strconv.Itoa(r.Then.Finishes), "{medal}", medal.String())...)
	}
	earned := r.Then.Medal
	add(!r.Untimed, c.Commands.OnFinish, earned)
	add(r.Then.First, c.Commands.OnFirst, earned)
	add(r.Then.Daily, c.Commands.OnDaily, earned)
	for medal := r.Then.PreviousMedal + 1; medal <= earned; medal++ {
		add(medal == earned || c.Medals.Time(medal) > 0, c.Commands.OnMedal, medal)
	}
	add(r.Then.PersonalBest, c.Commands.OnBest, earned)
	add(r.Then.Record, c.Commands.OnRecord, earned)
	return all
}
