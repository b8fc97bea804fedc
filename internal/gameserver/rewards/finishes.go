package rewards

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"slices"
	"strconv"

	"github.com/google/uuid"

	"tasidecar/internal/course"
	"tasidecar/internal/gameserver/console"
	"tasidecar/internal/i18n"
	"tasidecar/internal/records"
	"tasidecar/internal/records/local"
)

// maxDue is how many finishes are looked at in one go.
const maxDue = 64

// dueRewards works out what each finish in the journal pays, and closes those that pay nothing.
func (q *Queue) dueRewards(ctx context.Context, terms Terms) (due []*Payment, err error) {
	finishes, err := q.Journal.DueRewards(ctx, maxDue)
	if q.noteDisk(err); len(finishes) == 0 {
		return nil, nil
	}
	var keys, unpaid []uuid.UUID
	for _, f := range finishes {
		keys = append(keys, f.Key)
	}
	runs, err := q.Store.RunsByKey(ctx, keys...)
	if err != nil {
		return nil, err
	}
	withheld := map[*slog.Logger]string{}
	for _, f := range finishes {
		run, stored := runs[f.Key]
		if !stored {
			run.Finish = f
		}
		p := &Payment{Player: run.Player, Finish: &run, Commands: terms.earnedBy(run), log: q.logFor(run.Finish)}
		p.begin = func(ctx context.Context) bool { return q.advance(ctx, local.Recorded, local.Rewarding, f.Key) }
		switch {
		case len(p.Commands) == 0:
		case !stored || run.Struck:
			withheld[p.log] = "the run has been struck or is no longer in the records"
		case !console.SafeName(run.Holder):
			withheld[p.log] = "the player's name is not safe in a command, or is now somebody else's"
		default:
			due = append(due, p)
			continue
		}
		unpaid = append(unpaid, f.Key)
	}
	if len(unpaid) > 0 && q.advance(ctx, local.Recorded, local.Done, unpaid...) {
		for log, reason := range withheld {
			log.Warn("reward commands were not run", "reason", reason)
		}
	}
	return due, nil
}

// earnedBy gives a run's commands. A first gold also pays the medals below it that the player never had.
func (terms Terms) earnedBy(r records.Run) (commands []string) {
	c := &course.Course{Commands: terms.Commands}
	if i := slices.IndexFunc(terms.Courses, func(c *course.Course) bool { return c.ID == r.Course }); i >= 0 {
		c = terms.Courses[i]
	}
	add := func(earned bool, templates []string, medal course.Medal) {
		if !earned {
			return
		}
		commands = append(commands, console.Fill(templates,
			"{player}", r.Holder, "{uuid}", r.Player.String(), "{course}", r.Course, "{name}", console.Text(cmp.Or(c.Name, r.Course)),
			"{ms}", strconv.FormatInt(r.Time.Milliseconds(), 10), "{time}", i18n.Clock(r.Time),
			"{rank}", strconv.Itoa(r.Then.Rank), "{runs}", strconv.Itoa(r.Then.Finishes), "{medal}", medal.String())...)
	}
	earned := r.Then.Medal
	add(true, c.Commands.OnFinish, earned)
	add(r.Then.First && r.Then.Rank > 0, c.Commands.OnFirst, earned)
	for medal := r.Then.PreviousMedal + 1; medal <= earned; medal++ {
		add(medal == earned || c.Medals.Time(medal) > 0, c.Commands.OnMedal, medal)
	}
	add(r.Then.PersonalBest, c.Commands.OnBest, earned)
	add(r.Then.Record, c.Commands.OnRecord, earned)
	return commands
}

// advance reports whether any finish moved on in the journal.
func (q *Queue) advance(ctx context.Context, from, to local.Stage, keys ...uuid.UUID) bool {
	moved, err := q.Journal.Advance(ctx, from, to, keys...)
	q.noteDisk(err)
	q.diskFailed = err != nil
	return err == nil && moved > 0
}

// noteDisk logs the first failure of the journal after a good write.
func (q *Queue) noteDisk(err error) {
	if err != nil && !q.diskFailed && !errors.Is(err, context.Canceled) {
		q.diskFailed = true
		q.Logger.Warn("cannot keep track of rewards; rewards wait", "error", err)
	}
}

func (q *Queue) logFor(f records.Finish) *slog.Logger {
	return q.Logger.With("player", f.Name, "course", f.Course, "ms", f.Time.Milliseconds(), "at", f.At)
}
