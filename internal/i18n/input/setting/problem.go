package setting

import (
	"fmt"
	"strings"
)

// Problem is one thing that is wrong in the file.
type Problem struct {
	File string
	// Line counts from 1. For a missing key it is the line of its section.
	Line int
	// Message names the setting and says how to fix it.
	Message string
}

func (p Problem) String() string {
	return fmt.Sprintf("%s:%d: %s", p.File, p.Line, p.Message)
}

// Problems is the error for a file that cannot be used, in the order of its lines.
type Problems []Problem

// These keep the output readable, and the memory small, when the file is not a config at all.
const maxShown, maxProblems = 100, 10_000

func (ps Problems) Error() string {
	if len(ps) == 1 {
		return ps[0].String()
	}
	lines := []string{fmt.Sprintf("the config has %d problems:", len(ps))}
	for _, p := range ps[:min(len(ps), maxShown)] {
		lines = append(lines, p.String())
	}
	if len(ps) > maxShown {
		lines = append(lines, fmt.Sprintf("and %d more", len(ps)-maxShown))
	}
	return strings.Join(lines, "\n")
}
