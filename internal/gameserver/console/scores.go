package console

import (
	"context"
	"regexp"
	"strings"
	"unicode/utf16"

	"tasidecar/scoreboard"
)

// Scores is the server's main scoreboard.
func (c *Console) Scores() *scoreboard.Client { return c.scores }

// CreateObjective creates an objective, and reports whether the server lacked it.
func (c *Console) CreateObjective(ctx context.Context, name string) (created bool, err error) {
	return c.CreateTitled(ctx, name, "")
}

// CreateTitled is CreateObjective, with a course's name as what a sidebar shows on top. One that exists keeps its title.
func (c *Console) CreateTitled(ctx context.Context, name, title string) (created bool, err error) {
	const longestTitle = 32 // in UTF-16 units, before 1.13
	d, err := c.currentDialect(ctx, ordinary)
	if err != nil {
		return false, err
	}
	letters := []rune(Text(title))
	for len(utf16.Encode(letters)) > longestTitle {
		letters = letters[:len(letters)-1]
	}
	if title = strings.TrimSpace(string(letters)); title != "" && !d.old {
		title = `"` + title + `"`
	}
	reply, err := c.checked(ctx, strings.TrimSpace("scoreboard objectives add "+name+" dummy "+title))
	return err == nil && !strings.Contains(reply, "already exists"), err
}

// ClearObjective takes away everybody's score. Unlike removing the objective, it keeps its place on the sidebar.
func (c *Console) ClearObjective(ctx context.Context, name string) error {
	_, err := c.checked(ctx, "scoreboard players reset * "+name)
	return err
}

var ourObjective = regexp.MustCompile(`(?:\[|- )(ta\.(?:last|best|rank|runs|med|evt|top)\.[\w.+-]{1,8})[\]:]`)

// OurObjectives lists the objectives on the server that are named like ours. From 1.13 the
// server gives only display names, so it misses those that an owner has renamed.
func (c *Console) OurObjectives(ctx context.Context) ([]string, error) {
	reply, err := c.checked(ctx, "scoreboard objectives list")
	var names []string
	for _, match := range ourObjective.FindAllStringSubmatch(reply, -1) {
		names = append(names, match[1])
	}
	return names, err
}

func (c *Console) checked(ctx context.Context, command string) (string, error) {
	reply, err := gameCommands{c}.Execute(ctx, command)
	if err == nil && gameError.MatchString(reply) {
		err = refusal(reply)
	}
	return reply, err
}
