// Package task has what an owner does from the shell or, on a host that has none, with /ta admin.
// A task is a struct of its arguments, which both parse by the same tags, with a method Do.
package task

import (
	"fmt"
	"strconv"
	"strings"
	"time"
	"unicode"

	"tasidecar/internal/config"
	"tasidecar/internal/course"
	"tasidecar/internal/gameserver/console"
	"tasidecar/internal/i18n"
	"tasidecar/internal/records"
)

// Audience is whoever asked for a task.
type Audience struct {
	// Say and Warn take a line. A tab in it parts a label from its value.
	Say, Warn func(i18n.Phrase)
	// Progress is told often, while a step lasts. A total of -1 is unknown.
	Progress func(step i18n.Phrase, done, total int)
	// InGame says that commands are spelt as they are typed there.
	InGame bool
}

// Env is what tasks work on. Each says which parts it needs.
type Env struct {
	Audience
	*records.Store
	Config  *config.Config
	Library *course.Library
	Console *console.Console
	// MarkedFiles are those of the data directory that a backup holds.
	MarkedFiles []string
	// ApplyCourses puts the library's courses to use. It is nil in the shell, whose changes a running sidecar finds by itself.
	ApplyCourses func()
}

// command spells a task as the audience would type it.
func (e *Env) command(words ...any) string {
	prefix := "tasidecar"
	if e.InGame {
		prefix = e.verb("admin")
	}
	return strings.TrimSpace(fmt.Sprintln(append([]any{prefix}, words...)...))
}

// verb spells a command that is typed in the game.
func (e *Env) verb(words string) string { return "/" + e.Config.Chat.Command + " " + words }

// Printable keeps a name from acting on a terminal.
func Printable(text string) string {
	if strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsGraphic(r) }) {
		return strconv.Quote(text)
	}
	return text
}

// LocalMinute writes a date in this machine's time zone.
func LocalMinute(at time.Time) string {
	if at.IsZero() {
		return "-"
	}
	return at.Local().Format("2006-01-02 15:04")
}
