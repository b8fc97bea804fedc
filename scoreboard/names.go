package scoreboard

import (
	"crypto/sha256"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// The limits of servers up to 1.17.1, which every later one accepts too.
const (
	maxObjectiveLength = 16
	maxHolderLength    = 40
	maxShortLength     = maxObjectiveLength - len("ta.best.")
)

var objectiveCharacters = regexp.MustCompile(`^[A-Za-z0-9_.+-]+$`)

// Objectives are the names of one course's objectives.
type Objectives struct {
	Last string // the latest time, in milliseconds
	Best string // the best time, in milliseconds
	Rank string // the rank of that best
	Runs string // the number of finishes
}

// For returns the objectives of the course with this short id (see [Short]).
func For(short string) Objectives {
	return Objectives{
		Last: "ta.last." + short,
		Best: "ta.best." + short,
		Rank: "ta.rank." + short,
		Runs: "ta.runs." + short,
	}
}

// Medal returns the objective for the medal that a best time earns on a course: 3 for gold, 2 for
// silver and 1 for bronze.
func Medal(short string) string { return "ta.med." + short }

// Top returns the objective that holds a course's ten best times as the lines of a sidebar.
func Top(short string) string { return "ta.top." + short }

// The objectives over all courses.
const (
	Clears = "ta.clears" // how many courses a player has ever finished
	Points = "ta.points" // their points in the overall ranking
)

// Event returns the objective for a player's place in the event with this short id.
func Event(short string) string { return "ta.evt." + short }

// Short returns a form of a course's id that fits in an objective's name. An
// id of up to 8 characters from A-Z a-z 0-9 _ . + - is its own short form. Any
// other gives its first three ASCII letters or digits, filled up to 8 with a
// hash. The result is the same in every release. Two ids rarely share one, but
// the caller should check.
func Short(id string) string {
	if len(id) <= maxShortLength && objectiveCharacters.MatchString(id) {
		return id
	}
	const alphabet = "0123456789abcdefghijklmnopqrstuvwxyz"
	var short []byte
	for _, b := range []byte(id) {
		if 'A' <= b && b <= 'Z' {
			b += 'a' - 'A'
		}
		if len(short) < 3 && strings.IndexByte(alphabet, b) >= 0 {
			short = append(short, b)
		}
	}
	hash := sha256.Sum256([]byte(id))
	for _, b := range hash[:maxShortLength-len(short)] {
		short = append(short, alphabet[int(b)%len(alphabet)])
	}
	return string(short)
}

// ValidHolder reports whether every server reads name as exactly one score
// holder. It refuses the wildcard "*", selectors such as "@a", spaces,
// unprintable characters, colour codes, and more than 40 UTF-16 units. It
// accepts names such as ".Bedrock_1", and "#name", which the sidebar hides.
func ValidHolder(name string) bool {
	if name == "" || name == "*" || name[0] == '@' || !utf8.ValidString(name) {
		return false
	}
	length := 0
	for _, r := range name {
		if r == ' ' || r == '§' || !unicode.IsPrint(r) {
			return false
		}
		length += utf16.RuneLen(r)
	}
	return length <= maxHolderLength
}
