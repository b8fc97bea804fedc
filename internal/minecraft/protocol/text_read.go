package protocol

import (
	"encoding/json"
	"regexp"
	"strings"

	"github.com/google/uuid"

	"tasidecar/internal/minecraft/nbt"
)

const (
	// maxMessageSize bounds the work on one message. Longer ones are not read.
	maxMessageSize = 64 << 10
	// maxTextDepth is how far components may nest. Real ones reach four or five.
	maxTextDepth = 64

	// notText stands in plain text for a part that the client fills in, such as
	// a translation. Vanilla wraps what players type in one.
	notText = "\uFFFC"
)

var legacyCode = regexp.MustCompile(`(?s)§.?`)

// Message is a SystemChat packet.
type Message struct {
	// Text has no styles, § codes or hovers.
	Text      string
	ActionBar bool
	// FromPlayer is set where the packet says so, on 1.16 to 1.19. Before that
	// servers send plugins' messages and players' chat alike; later, chat has
	// a packet of its own.
	FromPlayer bool
}

// ReadMessage decodes a SystemChat body.
func (v *Version) ReadMessage(body []byte) (Message, error) {
	r := NewReader(body)
	m := Message{Text: v.readText(&r)}
	switch {
	case v.Protocol >= V1_19_1:
		m.ActionBar = r.Bool()
	case v.Protocol == V1_19:
		chatType := r.VarInt()
		m.ActionBar, m.FromPlayer = chatType == positionActionBar, chatType == 0
	default:
		m.ActionBar = r.Byte() == positionActionBar
		m.FromPlayer = v.Protocol >= V1_16 && r.UUID() != uuid.Nil
	}
	return m, r.Err()
}

// ReadSystemText gives the plain text of a SystemChat body that the server
// itself put in the chat window. It reports false for any other, and for one
// that cannot be read.
func (v *Version) ReadSystemText(body []byte) (string, bool) {
	m, err := v.ReadMessage(body)
	if err != nil || m.ActionBar || m.FromPlayer {
		return "", false
	}
	return m.Text, true
}

// ReadText gives the plain text of an ActionBar, Disconnect or
// ConfigurationDisconnect body.
func (v *Version) ReadText(body []byte) (string, error) {
	r := NewReader(body)
	text := v.readText(&r)
	return text, r.Err()
}

func (v *Version) readText(r *Reader) string {
	var component any
	switch {
	case r.Len() > maxMessageSize:
		r.Fail()
	case v.Protocol >= V1_20_3:
		component = readNBT(r, false)
	case json.Unmarshal(r.Bytes(), &component) != nil:
		r.Fail()
	}
	var plain strings.Builder
	if !flatten(&plain, component, 0) {
		r.Fail()
	}
	return legacyCode.ReplaceAllLiteralString(plain.String(), "")
}

// flatten reports false if the component nests too deeply.
func flatten(plain *strings.Builder, component any, depth int) bool {
	if depth > maxTextDepth {
		return false
	}
	var children []any
	switch c := component.(type) {
	case string:
		plain.WriteString(c)
	case []any:
		children = c
	case map[string]any:
		extra, _ := c["extra"].([]any)
		children = append([]any{c["text"]}, extra...)
	case nbt.Tag:
		return flatten(plain, asJSON(c), depth)
	default:
		plain.WriteString(notText)
	}
	for _, child := range children {
		if !flatten(plain, child, depth+1) {
			return false
		}
	}
	return true
}

// asJSON gives the top level of a component as encoding/json would.
func asJSON(tag nbt.Tag) any {
	items := func(list nbt.Tag) (all []any) {
		for item := range list.Items() {
			all = append(all, item)
		}
		return all
	}
	switch tag.Kind() {
	case nbt.String:
		return tag.Text()
	case nbt.List:
		return items(tag)
	case nbt.Compound: // the empty name is how NBT wraps a string in a list of compounds
		return map[string]any{"text": tag.Get("text", ""), "extra": items(tag.Get("extra"))}
	}
	return nil
}
