package main

import (
	"os"
	"time"

	"tasidecar/internal/i18n"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// newProgress shows a bar on a terminal, and nothing elsewhere. A total of -1 is unknown.
// Callers ignore its errors: a bar that cannot be drawn is no reason to stop.
func newProgress(what string, total int) *progressbar.ProgressBar {
	return progressbar.NewOptions(total, progressbar.OptionSetWriter(os.Stderr), progressbar.OptionSetDescription(what),
		progressbar.OptionSetVisibility(term.IsTerminal(int(os.Stderr.Fd()))), progressbar.OptionSetSpinnerChangeInterval(0),
		progressbar.OptionShowCount(), progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionClearOnFinish())
}

// progress has a bar for each step of a task.
type progress struct {
	bar         *progressbar.ProgressBar
	done, total int
}

func (p *progress) show(step i18n.Phrase, done, total int) {
	if p.bar == nil || done <= p.done || total != p.total {
		p.clear()
		p.bar = newProgress(step.String(), total)
	}
	p.done, p.total = done, total
	_ = p.bar.Set(done)
}

func (p *progress) clear() {
	if p.bar != nil {
		_ = p.bar.Clear()
		p.bar = nil
	}
}
