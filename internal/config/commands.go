package config

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// maxCommand leaves space, in RCON's 1000 bytes, for placeholders to grow.
const maxCommand = 800

var (
	placeholder = regexp.MustCompile(`\{[A-Za-z_]+\}`)

	startPlaceholders      = []string{"{player}", "{uuid}", "{course}", "{name}"}
	checkpointPlaceholders = slices.Concat(startPlaceholders, []string{"{checkpoint}", "{ms}", "{time}"})
	finishPlaceholders     = slices.Concat(startPlaceholders, []string{"{ms}", "{time}", "{rank}", "{runs}", "{medal}"})
	placePlaceholders      = []string{"{player}", "{uuid}", "{event}", "{name}", "{rank}"}
)

// Commands holds console commands, with no leading slash. Each has only the
// placeholders that its list offers; other braces are plain text. A list that
// is not set is nil, and one that is set to [] is empty.
type Commands struct {
	OnStart, OnCheckpoint                        []string
	OnFinish, OnFirst, OnMedal, OnBest, OnRecord []string
}

// Lists gives each list by its key.
func (c Commands) Lists() map[string][]string {
	return map[string][]string{
		"on_start": c.OnStart, "on_checkpoint": c.OnCheckpoint, "on_finish": c.OnFinish, "on_first": c.OnFirst,
		"on_medal": c.OnMedal, "on_best": c.OnBest, "on_record": c.OnRecord,
	}
}

// Then gives each list of c followed by that of more.
func (c Commands) Then(more Commands) Commands {
	return c.combine(more, func(a, b []string) []string { return slices.Concat(a, b) })
}

// over gives c, with the lists that it leaves unset taken from base.
func (c Commands) over(base Commands) Commands {
	return c.combine(base, func(own, base []string) []string {
		if own == nil {
			return base
		}
		return own
	})
}

func (c Commands) combine(o Commands, both func(a, b []string) []string) Commands {
	return Commands{
		OnStart:      both(c.OnStart, o.OnStart),
		OnCheckpoint: both(c.OnCheckpoint, o.OnCheckpoint),
		OnFinish:     both(c.OnFinish, o.OnFinish),
		OnFirst:      both(c.OnFirst, o.OnFirst),
		OnMedal:      both(c.OnMedal, o.OnMedal),
		OnBest:       both(c.OnBest, o.OnBest),
		OnRecord:     both(c.OnRecord, o.OnRecord),
	}
}

func readCommands(t *table) Commands {
	return Commands{
		OnStart:      t.get("on_start").commands(startPlaceholders),
		OnCheckpoint: t.get("on_checkpoint").commands(checkpointPlaceholders),
		OnFinish:     t.get("on_finish").commands(finishPlaceholders),
		OnFirst:      t.get("on_first").commands(finishPlaceholders),
		OnMedal:      t.get("on_medal").commands(finishPlaceholders),
		OnBest:       t.get("on_best").commands(finishPlaceholders),
		OnRecord:     t.get("on_record").commands(finishPlaceholders),
	}
}

func (v value) commands(placeholders []string) []string {
	if !v.isSet() {
		return nil
	}
	commands := []string{}
	for _, item := range v.items() {
		text, ok := item.word("say well done, {player}")
		text = strings.TrimPrefix(text, "/")
		switch {
		case !ok:
		case text == "":
			item.problem("a command is empty; write it, or take it out of the list")
		case strings.ContainsFunc(text, unicode.IsControl):
			item.problem(`a command holds a line break or a tab; list each command apart, like ["first", "second"], ` +
				`and write one that has a backslash between 'single quotes'`)
		case len(text) > maxCommand:
			item.problem("a command has %d bytes; shorten it to %d, or move the work into a function or a script", len(text), maxCommand)
		}
		for _, used := range placeholder.FindAllString(text, -1) {
			if !slices.Contains(placeholders, used) {
				item.problem("unknown placeholder %s; use %s", used, orList(placeholders))
			}
		}
		commands = append(commands, text)
	}
	return commands
}
