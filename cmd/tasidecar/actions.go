package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/user"
	"time"

	"github.com/google/uuid"

	"tasidecar/internal/chat"
	"tasidecar/internal/store"
)

type actionsCmd struct {
	configFlag
	Player string `arg:"" optional:"" help:"Only what was done to this player (their name or UUID)."`
	Limit  uint16 `short:"n" default:"20" help:"How many to list; 0 for all."`
	JSON   bool   `help:"Print JSON instead of a table."`
}

func (*actionsCmd) Help() string {
	return "Lists strikes, hidings, resets, season ends and their undoing, from the game and the shell, the newest first."
}

type actionJSON struct {
	Date    time.Time        `json:"date"`
	By      string           `json:"by"`
	Action  store.ActionKind `json:"action"`
	Undo    bool             `json:"undo"`
	Subject string           `json:"subject,omitempty"`
	Run     int64            `json:"run,omitempty"`
	Player  string           `json:"player,omitempty"`
	UUID    uuid.UUID        `json:"uuid,omitzero"`
	Reason  string           `json:"reason,omitempty"`
}

func (c *actionsCmd) Run(ctx context.Context) error {
	records, err := c.openRecords(ctx)
	if err != nil {
		return err
	}
	defer records.Close()
	var player store.Player
	if c.Player != "" {
		if player, err = records.player(ctx, c.Player); err != nil {
			return err
		}
	}
	actions, total, err := records.Actions(ctx, player.ID, int(c.Limit))
	if err != nil {
		return err
	}
	defer noteMore(len(actions), total)

	if c.JSON {
		return printJSONList(actions, func(a store.Action) actionJSON {
			return actionJSON{a.At, a.By.Name, a.Kind, a.Undo, a.Subject, a.Run, a.PlayerName, a.Player, a.By.Reason}
		})
	}
	if total == 0 {
		fmt.Println("Nothing has been struck, hidden or reset.")
		return nil
	}
	table := newTable()
	fmt.Fprintln(table, "DATE\tBY\tACTION")
	for _, a := range actions {
		fmt.Fprintf(table, "%s\t%s\t%s\n", localMinute(a.At), printable(a.By.Name), describeAction(a))
	}
	return table.Flush()
}

func describeAction(a store.Action) string {
	text := string(a.Kind) + " "
	if a.Undo {
		text = "undo " + text
	}
	switch a.Kind {
	case store.Struck:
		text += fmt.Sprintf("run %d (%s, %s on %s)", a.Run, printable(a.PlayerName), chat.Clock(a.Time), printable(a.Subject))
	case store.Hid:
		text += printable(a.PlayerName)
	default:
		text += printable(a.Subject)
	}
	if a.By.Reason != "" {
		text += ": " + printable(a.By.Reason)
	}
	return text
}

// asShellUser has the store note who ran this command.
func asShellUser(ctx context.Context, reason string) context.Context {
	var name string
	if current, err := user.Current(); err == nil {
		name = current.Username
	}
	return store.WithActor(ctx, store.Actor{Name: cmp.Or(os.Getenv("SUDO_USER"), name, "somebody") + " (shell)", Reason: reason})
}
