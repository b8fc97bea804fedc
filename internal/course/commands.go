package course

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"tasidecar/internal/i18n"
	"tasidecar/internal/i18n/input/setting"
)

// maxCommand leaves space, in RCON's 1000 bytes, for placeholders to grow.
const maxCommand = 800

var (
	placeholder = regexp.MustCompile(`\{[A-Za-z_]+\}`)

	startPlaceholders      = []string{"{player}", "{uuid}", "{course}", "{name}"}
	checkpointPlaceholders = slices.Concat(startPlaceholders, []string{"{checkpoint}", "{ms}", "{time}"})
	finishPlaceholders     = slices.Concat(startPlaceholders, []string{"{ms}", "{time}", "{rank}", "{runs}", "{medal}"})
)

// Commands holds console commands, with no leading slash. Each has only the
// placeholders that its list offers; other braces are plain text.
type Commands struct {
	OnStart, OnCheckpoint, OnBack, OnLeave                []string
	OnFinish, OnFirst, OnDaily, OnMedal, OnBest, OnRecord []string
}

// ReadCommands reads a table that has lists of commands and no other rule.
func ReadCommands(t *setting.Table) Commands {
	var c Course
	for _, rule := range table {
		if rule.IsCommands() {
			rule.apply(&c, rule.read(t.Get(rule.Key)))
		}
	}
	return c.Commands
}

// runFirst puts the commands that every course has before the course's own.
func (c *Course) runFirst(common Commands) {
	for _, rule := range table {
		if rule.IsCommands() {
			own := rule.commands(&c.Commands)
			*own = slices.Concat(*rule.commands(&common), *own)
		}
	}
}

// ReadCommandList reads commands that may have the given placeholders.
func ReadCommandList(v setting.Value, placeholders []string) []string {
	commands := []string{}
	for _, item := range v.Items() {
		text, ok := item.Word("say well done, {player}")
		text = strings.TrimPrefix(text, "/")
		switch {
		case !ok:
		case text == "":
			item.Problem("command_empty")
		case strings.ContainsFunc(text, unicode.IsControl):
			item.Problem("command_control")
		case len(text) > maxCommand:
			item.Problem("command_long", len(text), maxCommand)
		}
		for _, used := range placeholder.FindAllString(text, -1) {
			if !slices.Contains(placeholders, used) {
				item.Problem("command_placeholder", used, i18n.OrList(placeholders))
			}
		}
		commands = append(commands, text)
	}
	return commands
}
