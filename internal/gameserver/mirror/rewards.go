package mirror

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strconv"
	"time"

	"github.com/google/uuid"

	"tasidecar/internal/course"
	"tasidecar/internal/gameserver/console"
	"tasidecar/internal/i18n"
	"tasidecar/internal/records"
)

const rewardsPerRound = 64

// payout is what one finish has earned.
type payout struct {
	reward records.Reward
	key    key
	turn   int // how many of the player's payouts come before it
	unsent []string
}

// earnedBy gives a finish's commands. A first gold also pays the medals below it that the player never had.
func earnedBy(r records.Reward, c course.Commands, on Course) (commands []string) {
	add := func(earned bool, templates []string, medal course.Medal) {
		if !earned {
			return
		}
		commands = append(commands, console.Fill(templates,
			"{player}", r.Holder, "{uuid}", r.Player.String(), "{course}", r.Course, "{name}", console.Text(cmp.Or(on.Name, r.Course)),
			"{ms}", strconv.FormatInt(r.Time.Milliseconds(), 10), "{time}", i18n.Clock(r.Time),
			"{rank}", strconv.Itoa(r.Then.Rank), "{runs}", strconv.Itoa(r.Then.Finishes), "{medal}", medal.String())...)
	}
	earned := course.Medal(r.Then.Medal)
	add(true, c.OnFinish, earned)
	add(r.Then.First && r.Then.Rank > 0, c.OnFirst, earned)
	for medal := course.Medal(r.Then.PreviousMedal) + 1; medal <= earned; medal++ {
		add(medal == earned || on.Medals.Time(medal) > 0, c.OnMedal, medal)
	}
	add(r.Then.PersonalBest, c.OnBest, earned)
	add(r.Then.Record, c.OnRecord, earned)
	return commands
}

// planPayouts works out what each reward pays, and closes those that pay nothing. Players take turns,
// so that one who finishes again and again delays only their own rewards.
func (m *Mirror) planPayouts(ctx context.Context, due []records.Reward, courses []Course, general course.Commands) ([]*payout, error) {
	var payouts []*payout
	var skipped []uuid.UUID
	withheld, turns, scored := map[int]string{}, map[uuid.UUID]int{}, map[uuid.UUID]bool{}
	for i, r := range due {
		var course Course
		if at := slices.IndexFunc(courses, func(c Course) bool { return c.ID == r.Course }); at >= 0 {
			course = courses[at]
		}
		p := &payout{reward: r, key: key{r.Course, r.Holder}, turn: turns[r.Player], unsent: earnedBy(r, *cmp.Or(course.Commands, &general), course)}
		switch {
		case len(p.unsent) == 0:
		case r.ID == 0 || r.Struck:
			withheld[i] = "the run has been struck or is no longer in the records"
		case !console.SafeName(r.Holder):
			withheld[i] = "the player's name is not safe in a command, or is now somebody else's"
		default:
			if scored[r.Key] = m.work.scored[r.Key]; !scored[r.Key] {
				scores, err := m.store.Scores(ctx, r.Course, r.Holder)
				if err != nil {
					return nil, err
				}
				scored[r.Key] = !m.owes(p.key, scores.Change)
			}
			payouts = append(payouts, p)
			turns[r.Player]++
			continue
		}
		skipped = append(skipped, r.Key)
	}
	if len(skipped) > 0 {
		err := m.store.SkipRewards(ctx, skipped...)
		if m.noteDisk(err); err == nil {
			for i, reason := range withheld {
				m.log.Warn("reward commands were not run", append(describe(due[i].Finish), "reason", reason)...)
			}
		}
	}
	m.work.scored = scored
	maps.DeleteFunc(m.lastPaid, func(player uuid.UUID, _ time.Time) bool { return turns[player] == 0 })
	slices.SortStableFunc(payouts, func(a, b *payout) int {
		return cmp.Or(a.turn-b.turn, m.lastPaid[a.reward.Player].Compare(m.lastPaid[b.reward.Player]))
	})
	return payouts, nil
}

// pay writes a finish's scores if they are not on the server yet, and then runs its commands.
func (m *Mirror) pay(ctx context.Context, r *round, p *payout) (commands int, err error) {
	if !m.work.scored[p.reward.Key] {
		if commands, err = m.writeKey(ctx, r, p.key); err != nil {
			return 0, err
		}
	}
	// Start nothing unless the server is there and still has the scores.
	if !r.paid {
		if intact, err := m.checkSerial(ctx); !intact {
			return 0, err
		}
	}
	started, err := m.store.StartReward(ctx, p.reward.Key)
	if m.noteDisk(err); !started {
		r.plan[rewards] = nil
		return commands, nil
	}
	m.payout, m.lastPaid[p.reward.Player], r.paid = p, time.Now(), true
	commands += len(p.unsent)
	return commands, m.finishPayout(ctx)
}

// finishPayout sends what is left of the payout in progress.
func (m *Mirror) finishPayout(ctx context.Context) (err error) {
	p := m.payout
	if p == nil {
		return nil
	}
	if p.unsent, err = m.console.RunOnce(ctx, m.log.With(describe(p.reward.Finish)...), p.unsent); err != nil {
		return err
	}
	m.payout = nil
	m.noteDisk(m.store.EndReward(context.WithoutCancel(ctx), p.reward.Key))
	return nil
}

func (m *Mirror) logInterruptedRewards(ctx context.Context) {
	finishes, err := m.store.InterruptedRewards(ctx)
	m.noteDisk(err)
	for _, f := range finishes {
		m.log.Error("the reward commands of a finish may not have run before the sidecar stopped, and will not be repeated", describe(f)...)
		m.noteDisk(m.store.EndReward(ctx, f.Key))
	}
}

func describe(f records.Finish) []any {
	return []any{"player", f.Name, "course", f.Course, "ms", f.Time.Milliseconds(), "at", f.At}
}
