package i18n

import system "github.com/jeandeaual/go-locale"

// ShellKey names something that a subcommand says to the server's owner.
type ShellKey string

var shellLanguage = English

// Use sets the language of T and Error for the whole process. The empty one is the system's.
// Call it before either.
func Use(language string) {
	if language == "" {
		language, _ = system.GetLanguage() // English, if the system does not say
	}
	shellLanguage = LanguageOf(language)
}

// T words a message for the owner.
func T(key ShellKey, values ...any) string {
	return fill(catalogs[shellLanguage].Shell[key], catalogs[English].Shell[key], values)
}

// Error is T as an error, which wraps any errors among the values.
func Error(key ShellKey, values ...any) error {
	e := &wordedError{text: T(key, values...)}
	for _, value := range values {
		if cause, ok := value.(error); ok {
			e.causes = append(e.causes, cause)
		}
	}
	return e
}

type wordedError struct {
	text   string
	causes []error
}

func (e *wordedError) Error() string   { return e.text }
func (e *wordedError) Unwrap() []error { return e.causes }
