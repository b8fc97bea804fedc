package console

import (
	"context"
	"strings"
)

// gamePrefix reaches the game's own command on a server with plugins, which can take its plain name.
// Other servers do not know it.
const gamePrefix = "minecraft:"

// dialect is how a server wants the game's commands. A client's version does not tell: a translator may be between.
type dialect struct {
	prefix string // gamePrefix, or empty
	old    bool   // 1.8 to 1.12
}

// currentDialect asks the server, unless it has already said.
func (c *Console) currentDialect(ctx context.Context, p priority) (dialect, error) {
	if known := c.dialect.Load(); known != nil {
		return *known, nil
	}
	// Only servers from 1.13 have "players get". They answer that there is no such objective.
	const objective = "ta.dialect"
	for _, prefix := range []string{gamePrefix, ""} {
		reply, err := c.send(ctx, p, replyTimeout, prefix+"scoreboard players get #a "+objective)
		old := strings.Contains(reply, "Usage: ")
		if err == nil && reply == "" {
			// Glowstone says nothing to a word that it does not know, but lists those that it does.
			reply, err = c.send(ctx, p, replyTimeout, prefix+"scoreboard players")
			old = strings.Contains(reply, "players <set|")
		}
		if err != nil {
			return dialect{}, err
		}
		d := dialect{prefix: prefix, old: old}
		if d.old || strings.Contains(reply, objective) && !isSyntaxError(reply) {
			c.dialect.Store(&d)
			return d, nil
		}
	}
	return dialect{}, nil // as on Folia, which has no scoreboard
}

// isSyntaxError recognises how servers from 1.13 quote a command that they could not read.
func isSyntaxError(reply string) bool { return strings.Contains(reply, "<--[HERE]") }

// gameCommands sends the game's own commands in the server's dialect, and leaves the replies to the caller.
type gameCommands struct{ *Console }

func (g gameCommands) Execute(ctx context.Context, command string) (string, error) {
	d, err := g.currentDialect(ctx, ordinary)
	if err != nil {
		return "", err
	}
	reply, err := g.send(ctx, ordinary, replyTimeout, d.prefix+command)
	if isSyntaxError(reply) || strings.HasPrefix(reply, "Unknown command") {
		g.dialect.Store(nil)
	}
	return reply, err
}
