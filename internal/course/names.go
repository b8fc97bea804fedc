package course

import (
	"crypto/sha256"
	"encoding/base32"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"tasidecar/internal/i18n"
	"tasidecar/internal/i18n/input"
	"tasidecar/internal/minecraft/text"
)

// Limits on a course, from any source.
const (
	maxID          = 32
	MaxName        = 200
	MaxCheckpoints = 200
)

var (
	validID   = regexp.MustCompile(`^[a-z0-9][a-z0-9_-]*$`)
	asciiWord = regexp.MustCompile(`[a-z0-9]+`)
)

// CheckID says why id cannot be an id. Ids go into console commands and URLs as they are.
func CheckID(id string) error {
	if len(id) > maxID || !validID.MatchString(id) {
		return i18n.Error("bad_id", maxID)
	}
	return nil
}

// CheckName says why name cannot be shown as a name.
func CheckName(name string) error {
	switch {
	case strings.TrimSpace(text.Parse(name).Plain()) == "":
		return i18n.Error("name_blank")
	case utf8.RuneCountInString(name) > MaxName:
		return i18n.Error("name_long", MaxName)
	case strings.ContainsFunc(name, unicode.IsControl):
		return i18n.Error("name_control")
	}
	return nil
}

// NameKey is what two spellings of one name have in common. Case, colour codes
// and the width of characters do not count.
func NameKey(name string) string {
	plain := input.Fold(text.Parse(input.Fold(name)).Plain())
	return strings.Join(strings.Fields(strings.ToLower(plain)), "_")
}

// IDFor makes an id from a name. A name that can be an id is one; any other
// gives its ASCII words and a hash. Records are stored under these ids, so the
// result may never change for the same name.
func IDFor(name string) string {
	key := NameKey(name)
	if CheckID(key) == nil {
		return key
	}
	const hashLength, maxWords = 7, 20
	hash := digest(key)[:hashLength]
	words := strings.Join(asciiWord.FindAllString(key, -1), "_")
	if words == "" {
		return "p" + hash // Eight characters, so it is its own short form.
	}
	return strings.TrimSuffix(words[:min(len(words), maxWords)], "_") + "-" + hash
}

// digest hashes text into lower-case letters and digits, for ids and revisions.
func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return strings.ToLower(base32.StdEncoding.EncodeToString(sum[:]))
}
