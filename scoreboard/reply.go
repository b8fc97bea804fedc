package scoreboard

import (
	"regexp"
	"strconv"
	"strings"
)

// reply is the server's answer to a command. Its wording drifts between
// versions, so only short fragments are matched.
type reply string

var (
	colourCode = regexp.MustCompile(`§.`)
	// From 1.13: "Alice has 62350 [ta.best.dash]". A team's suffix may follow the name.
	hasScore = regexp.MustCompile(` has (-?\d+) \[`)
	// The same, where the bracket closes at the end: a team's prefix can say anything.
	hasScoreToEnd = regexp.MustCompile(` has (-?\d+) \[(?:[^\[\]]|\[[^\[\]]*\])*\]$`)
	// Up to 1.12, for each score: "- Display name: 62350 (ta.best.dash)".
	listItem = regexp.MustCompile(`: (-?\d+) \((\S+?)\)`)
)

func cleanReply(text string) reply {
	return reply(strings.TrimSpace(colourCode.ReplaceAllString(text, "")))
}

func (r reply) has(fragment string) bool    { return strings.Contains(string(r), fragment) }
func (r reply) starts(fragment string) bool { return strings.HasPrefix(string(r), fragment) }

func (r reply) lacksCommand() bool {
	return r.starts("Unknown command") || r.starts("Unknown or incomplete command")
}

func (r reply) lacksObjective() bool {
	return r.starts("No objective was found") || r.starts("Unknown scoreboard objective")
}

// confirmsSet ignores the holder, which 26.3 gives as "0 entities" when the value is 0.
func (r reply) confirmsSet(value string) bool {
	return r.starts("Set ") && strings.HasSuffix(string(r), " to "+value)
}

func (r reply) confirmsReset() bool   { return r.starts("Reset ") }
func (r reply) confirmsRemoval() bool { return r.starts("Removed objective") }

// score reads the answer to "players get" (from 1.13).
func (r reply) score(holder, _ string) (value int32, ok, understood bool) {
	if r.lacksObjective() || r.has("none is set") {
		return 0, false, true
	}
	_, afterHolder, _ := strings.Cut(string(r), holder)
	for _, pattern := range []*regexp.Regexp{hasScoreToEnd, hasScore} {
		if match := pattern.FindStringSubmatch(afterHolder); match != nil {
			return parseScore(match[1])
		}
	}
	return 0, false, false
}

// listedScore reads the answer to "players list" (up to 1.12).
func (r reply) listedScore(_, objective string) (value int32, ok, understood bool) {
	if !r.has("tracked objective") {
		return 0, false, r.has("no scores recorded")
	}
	for _, item := range listItem.FindAllStringSubmatch(string(r), -1) {
		if item[2] == objective {
			return parseScore(item[1])
		}
	}
	return 0, false, true
}

func parseScore(digits string) (value int32, ok, understood bool) {
	n, err := strconv.ParseInt(digits, 10, 32)
	if err != nil {
		return 0, false, false
	}
	return int32(n), true, true
}
