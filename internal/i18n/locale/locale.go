// Package locale translates what wrap, init and doctor say to a server's owner.
// The English text is the key. Players' messages are in package chat.
package locale

import (
	"cmp"
	"fmt"

	system "github.com/jeandeaual/go-locale"
)

// translations is nil for English.
var translations map[string]string

// Use sets the language of the whole process: "en", "ja", or "" for the system's.
// Call it before anything is translated.
func Use(language string) {
	if language == "" {
		language, _ = system.GetLanguage() // English, if the system does not say
	}
	translations = nil
	if language == "ja" {
		translations = japanese
	}
}

// T is fmt.Sprintf with the format translated. The format must be a string
// literal, so that the test of this package finds it.
func T(format string, args ...any) string {
	return fmt.Sprintf(cmp.Or(translations[format], format), args...)
}

// Errorf is to fmt.Errorf as T is to fmt.Sprintf.
func Errorf(format string, args ...any) error {
	return fmt.Errorf(cmp.Or(translations[format], format), args...)
}

// pairs lets a translation stand on the line below its English, which gofmt would indent in a map.
func pairs(texts ...string) map[string]string {
	m := map[string]string{}
	for i := 0; i < len(texts); i += 2 {
		m[texts[i]] = texts[i+1]
	}
	return m
}
