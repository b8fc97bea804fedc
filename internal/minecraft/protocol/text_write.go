package protocol

import (
	"encoding/binary"
	"encoding/json"
	"strings"
	"unicode"
	"unicode/utf16"

	"tasidecar/internal/minecraft/nbt"
	"tasidecar/internal/minecraft/text"
)

const (
	// maxTextSize is the most that the oldest clients accept. They disconnect
	// on more, so a longer text loses its hovers, and then its styles and its end.
	maxTextSize = 32767
	// maxCutRunes fits maxTextSize even if every rune takes a six-byte escape.
	maxCutRunes = 5000

	positionSystem    = 1
	positionActionBar = 2
)

// AppendChat appends a system message for the chat window.
func (v *Version) AppendChat(dst []byte, text text.Text) []byte {
	return v.appendSystemChat(dst, text, positionSystem)
}

// AppendActionBar appends a line for the action bar, above the hotbar.
func (v *Version) AppendActionBar(dst []byte, message text.Text) []byte {
	if v.Has(ActionBar) {
		return v.appendText(v.AppendID(dst, ActionBar), message)
	}
	// Old clients drop a component's styles here, but obey § codes.
	return v.appendSystemChat(dst, text.Text{{Text: message.Legacy()}}, positionActionBar)
}

func (v *Version) appendSystemChat(dst []byte, text text.Text, position byte) []byte {
	dst = v.appendText(v.AppendID(dst, SystemChat), text)
	if v.Protocol >= V1_19_1 {
		return AppendBool(dst, position == positionActionBar)
	}
	dst = append(dst, position)
	if v.Protocol >= V1_16 && v.Protocol < V1_19 {
		dst = append(dst, make([]byte, 16)...) // no sender
	}
	return dst
}

// AppendDisconnect appends a kick for a client in play.
func (v *Version) AppendDisconnect(dst []byte, reason text.Text) []byte {
	return v.appendText(v.AppendID(dst, Disconnect), reason)
}

// AppendConfigurationDisconnect appends a kick for a client in configuration.
func (v *Version) AppendConfigurationDisconnect(dst []byte, reason text.Text) []byte {
	return v.appendText(v.AppendID(dst, ConfigurationDisconnect), reason)
}

// AppendLoginDisconnect appends a refusal for a client that is logging in. It
// is the same on every version, in the table or not.
func AppendLoginDisconnect(dst []byte, reason text.Text) []byte {
	return appendFitted(append(dst, LoginDisconnectID), reason.WithHover(nil), V1_8)
}

func (v *Version) appendText(dst []byte, text text.Text) []byte {
	return appendFitted(dst, text, v.Protocol)
}

func appendFitted(dst []byte, message text.Text, protocol int32) []byte {
	if whole := appendComponent(dst, message, protocol); len(whole)-len(dst) <= maxTextSize {
		return whole
	}
	if bare := appendComponent(dst, message.WithHover(nil), protocol); len(bare)-len(dst) <= maxTextSize {
		return bare
	}
	runes := []rune(message.Plain())
	return appendComponent(dst, text.Text{{Text: string(runes[:min(len(runes), maxCutRunes)])}}, protocol)
}

func appendComponent(dst []byte, text text.Text, protocol int32) []byte {
	if protocol >= V1_20_3 {
		return appendNBTText(append(dst, nbt.Compound), text, protocol)
	}
	encoded, _ := json.Marshal(newJSONText(text, protocol)) // strings and bools cannot fail
	return AppendBytes(dst, encoded)
}

type jsonText struct {
	Text          string     `json:"text"`
	Color         string     `json:"color,omitempty"`
	Bold          bool       `json:"bold,omitempty"`
	Italic        bool       `json:"italic,omitempty"`
	Underlined    bool       `json:"underlined,omitempty"`
	Strikethrough bool       `json:"strikethrough,omitempty"`
	Obfuscated    bool       `json:"obfuscated,omitempty"`
	Hover         *jsonHover `json:"hoverEvent,omitempty"`
	Click         *jsonClick `json:"clickEvent,omitempty"`
	Extra         []jsonText `json:"extra,omitempty"` // clients refuse an empty list
}

type jsonClick struct {
	Action string `json:"action"`
	Value  string `json:"value"`
}

// clickAction is empty for a click that is left out. field is the one that holds it from 1.21.5.
func clickAction(click string, protocol int32) (action, field string) {
	switch {
	case canRun(click, protocol):
		return "run_command", "command"
	case click != "" && text.IsLink(click):
		return "open_url", "url"
	}
	return "", ""
}

// canRun reports whether a click may carry the command. Old clients would say
// a line with no slash in chat, and cut a long one. New ones disconnect on a
// long one, and on any character that cannot be typed.
func canRun(command string, protocol int32) bool {
	limit := 256
	if protocol < V1_11 {
		limit = 100
	}
	return strings.HasPrefix(command, "/") && len(utf16.Encode([]rune(command))) <= limit &&
		!strings.ContainsFunc(command, func(r rune) bool { return r == '§' || unicode.IsControl(r) })
}

type jsonHover struct {
	Action   string    `json:"action"`
	Value    *jsonText `json:"value,omitempty"`
	Contents *jsonText `json:"contents,omitempty"`
}

// newJSONText puts the spans under an empty root, so that none inherits a style.
func newJSONText(text text.Text, protocol int32) *jsonText {
	root := &jsonText{Extra: make([]jsonText, len(text))}
	for i, span := range text {
		root.Extra[i] = jsonText{
			Text: span.Text, Color: span.Color, Bold: span.Bold, Italic: span.Italic,
			Underlined: span.Underlined, Strikethrough: span.Strikethrough, Obfuscated: span.Obfuscated,
		}
		if action, _ := clickAction(span.Click, protocol); action != "" {
			root.Extra[i].Click = &jsonClick{Action: action, Value: span.Click}
		}
		switch {
		case len(span.Hover) == 0:
		case protocol >= V1_16:
			root.Extra[i].Hover = &jsonHover{Action: "show_text", Contents: newJSONText(span.Hover, protocol)}
		default:
			root.Extra[i].Hover = &jsonHover{Action: "show_text", Value: newJSONText(span.Hover, protocol)}
		}
	}
	return root
}

// appendNBTText writes the fields of a compound shaped like newJSONText's.
func appendNBTText(dst []byte, text text.Text, protocol int32) []byte {
	dst = appendStringTag(dst, "text", "")
	if len(text) > 0 {
		dst = append(appendTagName(dst, nbt.List, "extra"), nbt.Compound)
		dst = AppendInt32(dst, int32(len(text)))
		for _, span := range text {
			dst = appendNBTSpan(dst, span, protocol)
		}
	}
	return append(dst, nbt.End)
}

func appendNBTSpan(dst []byte, span text.Span, protocol int32) []byte {
	dst = appendStringTag(dst, "text", span.Text)
	if span.Color != "" {
		dst = appendStringTag(dst, "color", span.Color)
	}
	dst = appendFlagTag(dst, "bold", span.Bold)
	dst = appendFlagTag(dst, "italic", span.Italic)
	dst = appendFlagTag(dst, "underlined", span.Underlined)
	dst = appendFlagTag(dst, "strikethrough", span.Strikethrough)
	dst = appendFlagTag(dst, "obfuscated", span.Obfuscated)
	if action, newField := clickAction(span.Click, protocol); action != "" {
		event, field := "clickEvent", "value"
		if protocol >= V1_21_5 {
			event, field = "click_event", newField
		}
		dst = appendStringTag(appendTagName(dst, nbt.Compound, event), "action", action)
		dst = append(appendStringTag(dst, field, span.Click), nbt.End)
	}
	if len(span.Hover) > 0 {
		event, field := "hoverEvent", "contents"
		if protocol >= V1_21_5 {
			event, field = "hover_event", "value"
		}
		dst = appendStringTag(appendTagName(dst, nbt.Compound, event), "action", "show_text")
		dst = appendNBTText(appendTagName(dst, nbt.Compound, field), span.Hover, protocol)
		dst = append(dst, nbt.End)
	}
	return append(dst, nbt.End)
}

func appendFlagTag(dst []byte, name string, on bool) []byte {
	if !on {
		return dst
	}
	return append(appendTagName(dst, nbt.Byte, name), 1)
}

func appendStringTag(dst []byte, name, value string) []byte {
	return appendJavaString(appendTagName(dst, nbt.String, name), value)
}

func appendTagName(dst []byte, tag byte, name string) []byte {
	return appendJavaString(append(dst, tag), name)
}

// appendJavaString writes Java's modified UTF-8, in which an emoji is two
// surrogates of three bytes each. A client disconnects on the four-byte form.
func appendJavaString(dst []byte, s string) []byte {
	start := len(dst)
	dst = append(dst, 0, 0)
	var units [2]uint16
	for _, r := range s {
		for _, u := range utf16.AppendRune(units[:0], r) {
			switch {
			case u != 0 && u < 0x80:
				dst = append(dst, byte(u))
			case u < 0x800:
				dst = append(dst, 0xC0|byte(u>>6), 0x80|byte(u)&0x3F)
			default:
				dst = append(dst, 0xE0|byte(u>>12), 0x80|byte(u>>6)&0x3F, 0x80|byte(u)&0x3F)
			}
		}
	}
	binary.BigEndian.PutUint16(dst[start:], uint16(len(dst)-start-2))
	return dst
}
