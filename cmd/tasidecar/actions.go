package main

import (
	"context"
	"fmt"
	"time"

	"github.com/google/uuid"

	"tasidecar/internal/i18n"
	"tasidecar/internal/records"
	"tasidecar/internal/task"
)

type actionsCmd struct {
	configFlag
	Player string `arg:"" optional:"" help:"Only what was done to this player (their name or UUID)."`
	Limit  uint16 `short:"n" default:"20" help:"How many to list; 0 for all."`
	JSON   bool   `help:"Print JSON instead of a table."`
}

func (*actionsCmd) Help() string {
	return "Lists strikes, hidings, resets, season ends, their undoing, and answers to changes, from the game and the shell, the newest first."
}

type actionJSON struct {
	Date    time.Time          `json:"date"`
	By      string             `json:"by"`
	Action  records.ActionKind `json:"action"`
	Undo    bool               `json:"undo"`
	Subject string             `json:"subject,omitempty"`
	Run     int64              `json:"run,omitempty"`
	Player  string             `json:"player,omitempty"`
	UUID    uuid.UUID          `json:"uuid,omitzero"`
	Reason  string             `json:"reason,omitempty"`
}

func (c *actionsCmd) Run(ctx context.Context) error {
	db, err := c.openRecords(ctx)
	if err != nil {
		return err
	}
	defer db.Close()
	var player records.Player
	if c.Player != "" {
		if player, err = db.NamedPlayer(ctx, c.Player); err != nil {
			return err
		}
	}
	actions, total, err := db.Actions(ctx, player.ID, int(c.Limit))
	if err != nil {
		return err
	}
	defer noteMore(len(actions), total)

	if c.JSON {
		return printJSONList(actions, func(a records.Action) actionJSON {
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
		fmt.Fprintf(table, "%s\t%s\t%s\n", task.LocalMinute(a.At), task.Printable(a.By.Name), describeAction(a))
	}
	return table.Flush()
}

func describeAction(a records.Action) string {
	text := string(a.Kind) + " "
	if a.Undo {
		text = "undo " + text
	}
	switch a.Kind {
	case records.Struck:
		text += fmt.Sprintf("run %d (%s, %s on %s)", a.Run, task.Printable(a.PlayerName), i18n.Clock(a.Time), task.Printable(a.Subject))
	case records.Hid:
		text += task.Printable(a.PlayerName)
	default:
		text += task.Printable(a.Subject)
	}
	if a.By.Reason != "" {
		text += ": " + task.Printable(a.By.Reason)
	}
	return text
}
