package course

import (
	"crypto/sha256"
	"encoding/base32"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"tasidecar/internal/chat"
	"tasidecar/internal/config"
	"tasidecar/timing"
)

// Records are stored under the ids and revisions made here, so neither may
// ever change for the same input.

var asciiWord = regexp.MustCompile(`[a-z0-9]+`)

// nameKey is what two spellings of one name have in common.
func nameKey(name string) string {
	plain := norm.NFKC.String(chat.Parse(norm.NFKC.String(name)).Plain())
	return strings.Join(strings.Fields(strings.ToLower(plain)), "_")
}

// idFor makes the id of a course that has only a name. A name that can be an id
// is one; any other gives its ASCII words and a hash.
func idFor(name string) string {
	key := nameKey(name)
	if config.CheckID(key) == nil {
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

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return strings.ToLower(base32.StdEncoding.EncodeToString(sum[:]))
}

// revision hashes what can change a time. How the config words it does not
// count: the order of corners and boxes, or a rule that has nothing to act on.
func (c *Course) revision() string {
	var checkpoints []string
	for _, zone := range c.Checkpoints {
		checkpoints = append(checkpoints, zoneText(zone))
	}
	anyOrder := c.AnyOrder && len(checkpoints) > 1
	if anyOrder {
		slices.Sort(checkpoints)
	}
	targets := ""
	if c.Teleports == timing.TeleportsVisited {
		targets = zoneText(c.TeleportTo)
	}
	// A pad's World can change when the server is upgraded; scriptWorld does not.
	return digest(fmt.Sprintf("%q %q %q %q %t %d %d %q %d", c.scriptWorld, zoneText(c.Start), zoneText(c.Finish),
		checkpoints, anyOrder, uint8(c.StartOn), uint8(c.Teleports), targets, uint8(c.Forbid)))[:10]
}

func zoneText(zone timing.Zone) string {
	var boxes []string
	for _, box := range zone {
		var text string
		for axis := range 3 {
			text += fmt.Sprintf("%d..%d,", min(box.From[axis], box.To[axis]), max(box.From[axis], box.To[axis]))
		}
		boxes = append(boxes, text)
	}
	slices.Sort(boxes)
	return strings.Join(slices.Compact(boxes), ";")
}
