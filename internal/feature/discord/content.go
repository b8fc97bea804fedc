package discord

import (
	"fmt"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"tasidecar/internal/course"
	"tasidecar/internal/feature"
	"tasidecar/internal/i18n"
	"tasidecar/internal/minecraft/text"
	"tasidecar/internal/records"
)

// The posts have no words of ours, so that they suit a channel in any language.

const (
	maxContent = 2000
	// maxName keeps a record, with its escapes, under maxContent.
	maxName = 200
)

// recordMessage takes zero for previous if no record was beaten.
func recordMessage(courseName, player string, record, previous time.Duration) message {
	content := fmt.Sprintf("🏆 **%s** · %s · `%s`", escape(courseName), escape(player), i18n.Clock(record))
	if previous > 0 {
		content += " (" + i18n.Gap(record-previous) + ")"
	}
	return message{content: content, about: "the record of " + player + " on " + courseName}
}

func resultMessage(event course.Event, rows []records.Row) message {
	name := text.Parse(event.Name).Plain()
	content := "🏁 **" + escape(name) + "**"
	for _, row := range rows {
		// A plain "1." would begin a list, which Discord numbers by itself and so hides ties.
		line := fmt.Sprintf("\n`%d.` %s · `%s`", row.Rank, escape(row.Name), feature.PlainScore(event, row.Score))
		if len(content)+len(line) > maxContent {
			break
		}
		content += line
	}
	return message{content: content, about: "the result of " + name}
}

// linkedTo adds a line for a page, unless its address is empty or does not fit. The brackets keep Discord from fetching it.
func (m message) linkedTo(address string) message {
	if linked := m.content + "\n<" + address + ">"; address != "" && utf8.RuneCountInString(linked) <= maxContent {
		m.content = linked
	}
	return m
}

// escape keeps a name on one line, and from being read as Markdown, a link or a mention.
func escape(name string) string {
	runes := []rune(strings.Join(strings.Fields(name), " "))
	var b strings.Builder
	for _, r := range runes[:min(len(runes), maxName)] {
		if r <= unicode.MaxASCII && (unicode.IsPunct(r) || unicode.IsSymbol(r)) {
			b.WriteByte('\\')
		}
		b.WriteRune(r)
	}
	return b.String()
}
