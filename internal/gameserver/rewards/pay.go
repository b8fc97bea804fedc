package rewards

import (
	"cmp"
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"
	"time"

	"tasidecar/internal/gameserver/console"
	"tasidecar/internal/records/local"
	"tasidecar/rcon"
)

const (
	// maxFailures is how often a command may find no player who is here, before it is taken to be wrong.
	maxFailures = 10
	// stopGrace is how long a stop waits for a reply.
	stopGrace = time.Second
)

// announcement matches commands that are for everybody, whomever they name.
var announcement = regexp.MustCompile(`(?i)^([\w.-]+:)?((say|e?broadcast|e?bc|e?bcast) |(tellraw|title) @a[ \[])`)

// commands fills in all placeholders but {player}. Placeholders and their values alternate.
func commands(templates []string, values ...string) (all []local.Command) {
	for i, text := range console.Fill(templates, values...) {
		namesPlayer := strings.Contains(templates[i], "{player}") || strings.Contains(templates[i], "{uuid}")
		all = append(all, local.Command{Text: text, Waits: namesPlayer && !announcement.MatchString(text)})
	}
	return all
}

// Pay sends those of a payment's commands that need not wait, and returns how many. That cannot be
// taken back, so make sure first that the server answers.
func (q *Queue) Pay(ctx context.Context, due *Payment) (sent int, err error) {
	p := due.Payment
	q.lastPaid[p.Player] = time.Now()
	for i := 0; i < len(p.Commands) && q.unsaved == nil && err == nil && ctx.Err() == nil; {
		command, name := p.Commands[i], q.nameHere(p.Player)
		if command.Waits && name == "" {
			i++
			continue
		}
		rest := p
		rest.Commands, rest.Sending = slices.Delete(slices.Clone(p.Commands), i, i+1), strings.ReplaceAll(command.Text, "{player}", cmp.Or(name, p.Name))
		if !q.save(ctx, rest) {
			if q.unsaved != nil {
				q.unsaved = &p
			}
			return sent, nil
		}
		sent++
		var owed bool
		if owed, err = q.send(ctx, &rest, command); !owed {
			p.Commands = rest.Commands
		} else if p.Failures = rest.Failures; q.nameHere(p.Player) != "" {
			i++ // the command is at fault, so the others go on
		}
	}
	if sent > 0 {
		q.save(ctx, p)
	}
	return sent, err
}

// send reports whether the command is still owed, because it certainly has not run.
func (q *Queue) send(ctx context.Context, p *local.Payment, command local.Command) (owed bool, err error) {
	log := q.logFor(*p).With("command", p.Sending)
	// A stop disconnects the players, so this reply may well say that the command is still owed.
	patient, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(stopGrace, cancel) })()
	switch reply, err := q.Console.Execute(patient, p.Sending); {
	case err == nil:
		log.Info("ran a command", "reply", reply)
	case errors.Is(err, console.ErrNoPlayer) && command.Waits:
		if !q.visits[p.Player].miss(p.ID) {
			log.Info("the server did not find the player; the command waits")
			return true, nil
		}
		if p.Failures++; p.Failures < maxFailures {
			log.Warn("a command finds no player, though they are here; it is tried again at their next visit", "reply", reply)
			return true, nil
		}
		log.Error("a command never finds its player, and is given up; check it in the config, and pay by hand", "reply", reply)
	case errors.Is(err, console.ErrRefused), errors.Is(err, rcon.ErrCommand):
		log.Warn("a command of the config did not work", "error", err)
	case errors.Is(err, rcon.ErrNotSent):
		return true, err
	default:
		log.Error("a command may not have run, and will not be repeated", "error", err)
		return false, err
	}
	return false, nil
}
