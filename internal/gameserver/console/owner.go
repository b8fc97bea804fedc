package console

import (
	"strings"
	"unicode"

	"tasidecar/internal/minecraft/text"
	"tasidecar/scoreboard"
)

// SafeName reports whether a player's name may go into a command. It is stricter than a holder
// need be, because a template may put the name inside JSON or a selector, and plugins read signs alone,
// such as "**", as everybody.
func SafeName(name string) bool {
	return scoreboard.ValidHolder(name) && strings.Trim(name, ".-+*") != "" && !strings.ContainsFunc(name, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_.-+*", r)
	})
}

// Text makes the name of a course or an event fit for a command. Anybody who can write on a sign may have
// chosen it, so it loses its colours, and signs that the game or a plugin would act on become lookalikes.
func Text(name string) string { return inert(text.Parse(name).Plain()) }

func inert(plain string) string {
	return lookalikes.Replace(strings.Join(strings.FieldsFunc(plain, func(r rune) bool {
		return unicode.IsSpace(r) || unicode.IsControl(r) || r == '§'
	}), " "))
}

var lookalikes = strings.NewReplacer(`"`, "”", "'", "’", `\`, "＼", "@", "＠", "*", "＊", "%", "％", "$", "＄", "&", "＆", ";", "；",
	"{", "｛", "}", "｝", "[", "［", "]", "］", "<", "＜", ">", "＞")

// Fill fills in the placeholders of an owner's commands. Placeholders and their values alternate.
func Fill(templates []string, values ...string) []string {
	replacer := strings.NewReplacer(values...)
	commands := make([]string, len(templates))
	for i, template := range templates {
		commands[i] = replacer.Replace(template)
	}
	return commands
}
