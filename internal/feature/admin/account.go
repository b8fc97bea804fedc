package admin

import (
	"fmt"
	"log/slog"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/moby/sys/atomicwriter"

	"tasidecar/internal/i18n"
	"tasidecar/internal/minecraft/text"
	"tasidecar/internal/session"
	"tasidecar/internal/task"
)

const (
	// The chat keeps 100 lines, and wraps long ones. What does not fit is in reportFile, in the data directory.
	maxChatLines, maxLineLength = 50, 500
	reportFile                  = "last-report.txt"
	// summaryLines are the last ones, which are shown in any case.
	summaryLines = 4

	progressInterval = 5 * time.Second
)

// account tells an admin how their task goes, in their language.
type account struct {
	s *session.Session

	mu    sync.Mutex // guards the rest
	lines []string
	// cut says that the chat lacks some of it.
	cut bool
	// step is nil until the task names one.
	step        i18n.Phrase
	done, total int
	reminder    *time.Timer // nil once the task has ended
}

func newAccount(s *session.Session) *account {
	a := &account{s: s}
	a.mu.Lock()
	defer a.mu.Unlock()
	a.reminder = time.AfterFunc(time.Second, a.remind)
	return a
}

func (a *account) audience() task.Audience {
	return task.Audience{
		Say:  func(line i18n.Phrase) { a.say("admin_line", line) },
		Warn: func(line i18n.Phrase) { a.say("admin_warning", line) },
		Progress: func(step i18n.Phrase, done, total int) {
			a.mu.Lock()
			defer a.mu.Unlock()
			a.step, a.done, a.total = step, done, total
		},
		InGame: true,
	}
}

// remind goes by the clock, since some steps are one long statement.
func (a *account) remind() {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.reminder == nil {
		return
	}
	progress := a.step.In(a.s.Language())
	if a.total > 0 {
		progress += fmt.Sprintf(" %d%%", 100*a.done/a.total)
	} else if a.done > 0 {
		progress += fmt.Sprintf(" %d", a.done)
	}
	a.s.Tell("admin_working", i18n.Args{"progress": text.Literal(progress)})
	a.reminder.Reset(progressInterval)
}

func (a *account) say(key i18n.Key, phrase i18n.Phrase) {
	a.mu.Lock()
	defer a.mu.Unlock()
	for line := range strings.Lines(strings.ReplaceAll(phrase.In(a.s.Language()), "\t", ": ")) {
		line = strings.TrimSuffix(line, "\n")
		if a.lines = append(a.lines, line); len(a.lines) <= maxChatLines {
			a.show(key, line)
		}
		key = "admin_line"
	}
}

func (a *account) show(key i18n.Key, line string) {
	shown := fmt.Sprintf("%.*s", maxLineLength, line)
	a.cut = a.cut || shown != line
	a.s.Tell(key, i18n.Args{"text": text.Literal(shown)})
}

// fail does nothing for nil.
func (a *account) fail(err error) {
	if err != nil {
		slog.Info("an admin's task failed", "player", a.s.Conn.Name, "error", err)
		a.say("admin_failed", i18n.Plain(err))
	}
}

// end keeps the account for an admin who has left, or whose chat lacks some of it.
func (a *account) end(dataDir string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.reminder.Stop()
	a.reminder = nil
	if err := atomicwriter.WriteFile(filepath.Join(dataDir, reportFile), []byte(strings.Join(a.lines, "\n")+"\n"), 0o600); err != nil {
		slog.Warn("cannot save the account of an admin's task", "error", err)
	}
	unshown := a.lines[min(len(a.lines), maxChatLines):]
	for _, line := range unshown[max(0, len(unshown)-summaryLines):] {
		a.show("admin_line", line)
	}
	if a.cut || len(unshown) > summaryLines {
		a.s.Tell("admin_report", i18n.Args{"file": text.Literal(filepath.Base(dataDir) + "/" + reportFile)})
	}
}
