package console

import (
	"context"
	"errors"
	"log/slog"
	"strings"
	"unicode"

	"tasidecar/internal/minecraft/text"
	"tasidecar/rcon"
	"tasidecar/scoreboard"
)

// SafeName reports whether a player's name may go into a command. It is stricter than a holder
// need be, because a template may put the name inside JSON or a selector, and plugins read signs alone,
// such as "**", as everybody.
func SafeName(name string) bool {
	return scoreboard.ValidHolder(name) && strings.Trim(name, ".-+*") != "" && !strings.ContainsFunc(name, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_.-+*", r)
	})
}

// Text makes the name of a course or an event fit for a command. Anybody who can write on a sign may have
// chosen it, so it loses its colours, and signs that the game or a plugin would act on become lookalikes.
func Text(name string) string {
	return lookalikes.Replace(strings.Join(strings.FieldsFunc(text.Parse(name).Plain(), func(r rune) bool {
		return unicode.IsSpace(r) || unicode.IsControl(r) || r == '§'
	}), " "))
}

var lookalikes = strings.NewReplacer(`"`, "”", "'", "’", `\`, "＼", "@", "＠", "*", "＊", "%", "％", "$", "＄", "&", "＆", ";", "；",
	"{", "｛", "}", "｝", "[", "［", "]", "］", "<", "＜", ">", "＞")

// Fill fills in the placeholders of an owner's commands. Placeholders and their values alternate.
func Fill(templates []string, values ...string) []string {
	replacer := strings.NewReplacer(values...)
	commands := make([]string, len(templates))
	for i, template := range templates {
		commands[i] = replacer.Replace(template)
	}
	return commands
}

// RunOnce sends an owner's commands in order, and logs how each went. If the server stops answering it
// returns those that certainly have not run, for another try. One whose reply was lost is not among them.
func (c *Console) RunOnce(ctx context.Context, log *slog.Logger, commands []string) (unsent []string, err error) {
	for i, command := range commands {
		reply, err := c.Execute(ctx, command)
		switch {
		case err == nil:
			log.Info("ran a command", "command", command, "reply", reply)
		case errors.Is(err, ErrRefused), errors.Is(err, rcon.ErrCommand):
			log.Warn("a command of the config did not work", "command", command, "error", err)
		case errors.Is(err, rcon.ErrNotSent):
			return commands[i:], err
		default:
			log.Error("a command may not have run, and will not be repeated", "command", command, "error", err)
			return commands[i+1:], err
		}
	}
	return nil, nil
}
