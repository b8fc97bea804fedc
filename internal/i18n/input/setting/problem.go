package setting

import (
	"fmt"
	"strings"

	"tasidecar/internal/i18n"
)

// Problem is one thing that is wrong in the file.
type Problem struct {
	File string
	// Line counts from 1. For a missing key it is the line of its section.
	Line int
	// Message names the setting and says how to fix it.
	Message i18n.Phrase
}

// In words the problem in a language.
func (p Problem) In(l i18n.Language) string {
	return fmt.Sprintf("%s:%d: %s", p.File, p.Line, p.Message.In(l))
}

func (p Problem) String() string { return i18n.Plain(p).String() }

// Problems is the error for a file that cannot be used, in the order of its lines.
type Problems []Problem

// These keep the output readable, and the memory small, when the file is not a config at all.
const maxShown, maxProblems = 100, 10_000

func (ps Problems) Error() string { return i18n.Plain(ps).String() }

// In words the problems in a language.
func (ps Problems) In(l i18n.Language) string {
	if len(ps) == 1 {
		return ps[0].In(l)
	}
	lines := []string{i18n.T("config_problems", len(ps)).In(l)}
	for _, p := range ps[:min(len(ps), maxShown)] {
		lines = append(lines, p.In(l))
	}
	if len(ps) > maxShown {
		lines = append(lines, i18n.T("and_more", len(ps)-maxShown).In(l))
	}
	return strings.Join(lines, "\n")
}
