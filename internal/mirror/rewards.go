package mirror

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/google/uuid"

	"tasidecar/internal/chat"
	"tasidecar/internal/config"
	"tasidecar/internal/console"
	"tasidecar/internal/store"
	"tasidecar/rcon"
)

const rewardsPerRound = 64

// Commands are the reward commands.
type Commands = config.Commands

// payout is the commands that one finish has earned and that have not been sent.
type payout struct {
	reward   store.Reward
	commands []string
	key      key
	change   int64 // the scores must be written up to here first
}

func earnedBy(c Commands, r store.Reward) []string {
	earned := c.OnFinish
	if r.Then.PersonalBest {
		earned = slices.Concat(earned, c.OnBest)
	}
	if r.Then.Record {
		earned = slices.Concat(earned, c.OnRecord)
	}
	fill := strings.NewReplacer("{player}", r.Holder, "{course}", r.Course, "{rank}", strconv.Itoa(r.Then.Rank),
		"{ms}", strconv.FormatInt(r.Time.Milliseconds(), 10), "{time}", chat.Clock(r.Time))
	commands := make([]string, len(earned))
	for i, template := range earned {
		commands[i] = fill.Replace(template)
	}
	return commands
}

// SafeInCommand is console.SafeName.
func SafeInCommand(name string) bool { return console.SafeName(name) }

// planPayouts works out each reward's commands, and closes the rewards that have none to run.
func (m *Mirror) planPayouts(ctx context.Context, rewards []store.Reward, commands Commands) ([]*payout, error) {
	var payouts []*payout
	var skipped []uuid.UUID
	withheld := map[int]string{}
	for i, r := range rewards {
		p := &payout{reward: r, commands: earnedBy(commands, r), key: key{r.Course, r.Holder}}
		switch {
		case len(p.commands) == 0:
		case r.ID == 0 || r.Struck:
			withheld[i] = "the run has been struck or is no longer in the records"
		case !console.SafeName(r.Holder):
			withheld[i] = "the player's name is not safe in a command, or is now somebody else's"
		default:
			scores, err := m.store.Scores(ctx, r.Course, r.Holder)
			if err != nil {
				return nil, err
			}
			p.change, payouts = scores.Change, append(payouts, p)
			continue
		}
		skipped = append(skipped, r.Key)
	}
	if len(skipped) > 0 {
		err := m.store.SkipRewards(ctx, skipped...)
		if m.noteDisk(err); err == nil {
			for i, reason := range withheld {
				m.log.Warn("reward commands were not run", append(describe(rewards[i].Finish), "reason", reason)...)
			}
		}
	}
	return payouts, nil
}

// pay runs, oldest first, the payouts whose scores are on the server, and reports whether it ran any.
func (m *Mirror) pay(ctx context.Context, payouts []*payout) (paid bool, err error) {
	end := time.Now().Add(roundLength)
	if err := m.finishPayout(ctx); err != nil {
		return false, err
	}
	for _, p := range payouts {
		if m.owes(p.key, p.change) || paid && (time.Now().After(end) || len(m.nudged) > 0) {
			break
		}
		// Start nothing unless the server is there and still has the scores.
		if !paid {
			if intact, err := m.checkSerial(ctx); !intact {
				return true, err
			}
		}
		started, err := m.store.StartReward(ctx, p.reward.Key)
		if m.noteDisk(err); !started {
			break
		}
		m.payout, paid = p, true
		if err := m.finishPayout(ctx); err != nil {
			return false, err
		}
	}
	return paid, nil
}

// finishPayout sends what is left of the payout in progress. A command is kept for another try only
// if it certainly did not run.
func (m *Mirror) finishPayout(ctx context.Context) error {
	p := m.payout
	if p == nil {
		return nil
	}
	for len(p.commands) > 0 {
		command := p.commands[0]
		reply, err := m.console.Execute(ctx, command)
		if errors.Is(err, rcon.ErrNotSent) && !errors.Is(err, rcon.ErrCommand) {
			return err
		}
		p.commands = p.commands[1:]
		details := append(describe(p.reward.Finish), "command", command)
		if errors.Is(err, console.ErrRefused) {
			m.log.Warn("the server refused a reward command", append(details, "reply", reply)...)
			continue
		} else if err != nil {
			m.log.Error("a reward command may not have run, and will not be repeated", append(details, "error", err)...)
			return err
		}
		m.log.Info("ran a reward command", append(details, "reply", reply)...)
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

func describe(f store.Finish) []any {
	return []any{"player", f.Name, "course", f.Course, "ms", f.Time.Milliseconds(), "at", f.At}
}
