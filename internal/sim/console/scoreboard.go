package console

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"
)

type objective struct {
	display  string
	readOnly bool
	scores   map[string]int32
}

// scoreboard runs the scoreboard command.
type scoreboard struct {
	dialect        Dialect
	silent         bool
	prefix, suffix string
	objectives     map[string]objective
}

var unquotedWord = regexp.MustCompile(`^[A-Za-z0-9_.+-]+$`)

func cloneObjectives(objectives map[string]objective) map[string]objective {
	clone := map[string]objective{}
	for name, o := range objectives {
		o.scores = maps.Clone(o.scores)
		clone[name] = o
	}
	return clone
}

func (b *scoreboard) names() []string {
	return slices.Sorted(maps.Keys(b.objectives))
}

func (b *scoreboard) run(words []string) string {
	switch {
	case words[0] == "save-all":
		return b.done("Saved the world", "Saved the game")
	case words[0] != "scoreboard" || len(words) < 3:
		return b.unknown(words)
	}
	args := words[3:]
	switch action := words[1] + " " + words[2]; {
	case action == "objectives add" && len(args) >= 2:
		return b.add(words, args[0], args[1], strings.Join(args[2:], " "))
	case action == "objectives remove" && len(args) == 1:
		return b.remove(args[0])
	case action == "objectives list" && len(args) == 0:
		return b.listObjectives()
	case action == "players set" && len(args) == 3:
		return b.set(words, args[0], args[1], args[2])
	case action == "players reset" && len(args) == 1:
		return b.resetAll(args[0])
	case action == "players reset" && len(args) == 2:
		return b.reset(args[0], args[1])
	case action == "players list" && len(args) == 1:
		return b.listScores(args[0])
	case action == "players get" && len(args) == 2 && b.dialect != Old:
		return b.get(args[0], args[1])
	case b.dialect != Old:
		return "Incorrect argument for command" + faultAt(words, 2)
	case words[1] == "objectives":
		return "Usage: /scoreboard objectives <list|add|remove|setdisplay> ..."
	}
	return "Usage: /scoreboard players <set|add|remove|reset|list|enable|test|operation|tag> ..."
}

func (b *scoreboard) add(words []string, name, criterion, display string) string {
	if _, exists := b.objectives[name]; exists {
		return b.say("An objective with the name '"+name+"' already exists", "An objective already exists by that name")
	}
	if b.dialect != Old && !unquotedWord.MatchString(name) {
		return "Expected whitespace to end one argument, but found trailing data" + faultAt(words, 3)
	}
	if b.tooLong(name, 16) {
		return b.say("The name '"+name+"' is too long for an objective, it can be at most 16 characters long",
			"Objective names cannot be longer than 16 characters")
	}
	switch {
	case display == "":
		display = name
	case b.dialect == Old && b.tooLong(display, 32):
		return "The display name '" + display + "' is too long for an objective, it can be at most 32 characters long"
	case b.dialect != Old && json.Unmarshal([]byte(display), &display) != nil:
		return "Invalid chat component" + faultAt(words, 5)
	}
	b.objectives[name] = objective{display: display, readOnly: criterion == "health", scores: map[string]int32{}}
	return b.done("Added new objective '"+name+"' successfully", "Created new objective ["+display+"]")
}

func (b *scoreboard) remove(name string) string {
	o, exists := b.objectives[name]
	if !exists {
		return b.missing(name)
	}
	delete(b.objectives, name)
	return b.done("Removed objective '"+name+"' successfully", "Removed objective ["+o.display+"]")
}

func (b *scoreboard) listObjectives() string {
	if len(b.objectives) == 0 {
		return b.say("There are no objectives on the scoreboard", "There are no objectives")
	}
	var lines, displays []string
	for _, name := range b.names() {
		display := b.objectives[name].display
		lines = append(lines, "- "+name+": displays as '"+display+"' and is type 'dummy'")
		displays = append(displays, "["+display+"]")
	}
	return b.say(
		fmt.Sprintf("Showing %d objective(s) on scoreboard:%s", len(lines), strings.Join(lines, "")),
		fmt.Sprintf("There are %d %s: %s", len(lines), b.plural("objective"), strings.Join(displays, ", ")))
}

func (b *scoreboard) set(words []string, holder, name, number string) string {
	value, err := strconv.ParseInt(number, 10, 32)
	o, exists := b.objectives[name]
	switch {
	case err != nil:
		return b.say("'"+number+"' is not a valid number", "Invalid integer '"+number+"'"+faultAt(words, 5))
	case !exists:
		return b.missing(name)
	case o.readOnly:
		return b.say("The objective '"+name+"' is read-only and cannot be set", "Scoreboard objective '"+name+"' is read-only")
	case b.tooLong(holder, 40):
		return "The name '" + holder + "' is too long for a player, it can be at most 40 characters long"
	}
	for _, h := range b.holders(holder) {
		o.scores[h] = int32(value)
	}
	shown := b.shown(holder)
	if b.dialect == Newest && value == 0 {
		shown = "0 entities"
	}
	return b.done(
		fmt.Sprintf("Set score of %s for player %s to %d", name, holder, value),
		fmt.Sprintf("Set [%s] for %s to %d", o.display, shown, value))
}

func (b *scoreboard) reset(holder, name string) string {
	o, exists := b.objectives[name]
	if !exists {
		return b.missing(name)
	}
	for _, h := range b.holders(holder) {
		delete(o.scores, h)
	}
	return b.done("Reset score "+name+" of player "+holder, "Reset ["+o.display+"] for "+b.shown(holder))
}

func (b *scoreboard) resetAll(holder string) string {
	for _, h := range b.holders(holder) {
		for _, o := range b.objectives {
			delete(o.scores, h)
		}
	}
	return b.done("Reset scores of player "+holder, "Reset all scores for "+b.shown(holder))
}

func (b *scoreboard) get(holder, name string) string {
	o, exists := b.objectives[name]
	if !exists {
		return b.missing(name)
	}
	value, set := o.scores[holder]
	if !set {
		return "Can't get value of " + name + " for " + b.shown(holder) + "; none is set"
	}
	return fmt.Sprintf("%s has %d [%s]", b.shown(holder), value, o.display)
}

func (b *scoreboard) listScores(holder string) string {
	var lines []string
	for _, name := range b.names() {
		o := b.objectives[name]
		if value, set := o.scores[holder]; set {
			lines = append(lines, b.say(fmt.Sprintf("- %s: %d (%s)", o.display, value, name), fmt.Sprintf("[%s]: %d", o.display, value)))
		}
	}
	if len(lines) == 0 {
		return b.say("Player "+holder+" has no scores recorded", b.shown(holder)+" has no scores to show")
	}
	return b.say(
		fmt.Sprintf("Showing %d tracked objective(s) for %s:", len(lines), holder),
		fmt.Sprintf("%s has %d %s:", b.shown(holder), len(lines), b.plural("score")),
	) + strings.Join(lines, "")
}

// holders expands a name. The wildcard and every selector reach all who have a
// score, so a test sees the damage that one would do.
func (b *scoreboard) holders(name string) []string {
	if name != "*" && !strings.HasPrefix(name, "@") {
		return []string{name}
	}
	var all []string
	for _, o := range b.objectives {
		all = slices.AppendSeq(all, maps.Keys(o.scores))
	}
	return all
}

func (b *scoreboard) tooLong(name string, limit int) bool {
	return b.dialect != Newest && len(utf16.Encode([]rune(name))) > limit
}

func (b *scoreboard) shown(holder string) string {
	if b.dialect == Newest {
		return b.prefix + holder + b.suffix
	}
	return holder
}

func (b *scoreboard) plural(noun string) string {
	if b.dialect == Newest {
		return noun + "(s)"
	}
	return noun + "s"
}

func (b *scoreboard) missing(name string) string {
	return b.say("No objective was found by the name '"+name+"'", "Unknown scoreboard objective '"+name+"'")
}

func (b *scoreboard) unknown(words []string) string {
	if b.dialect == Newest {
		return "Unknown or incomplete command. See below for error\n" + faultAt(words, 0)
	}
	return b.say("Unknown command. Try /help for a list of commands",
		"Unknown or incomplete command, see below for error"+faultAt(words, 0))
}

// say picks the dialect's wording of an error or a list, which always arrives.
func (b *scoreboard) say(before113, from113 string) string {
	if b.dialect == Old {
		return before113
	}
	return from113
}

// done picks the wording of a success, which an old server may keep to itself.
func (b *scoreboard) done(before113, from113 string) string {
	if b.silent {
		before113 = ""
	}
	return b.say(before113, from113)
}

// faultAt quotes a command from a little before its bad word.
func faultAt(words []string, bad int) string {
	rest := strings.Join(words[bad:], " ")
	before := strings.TrimSuffix(strings.Join(words, " "), rest)
	if len(before) > 10 {
		before = "..." + before[len(before)-10:]
	}
	return before + rest + "<--[HERE]"
}
