package i18n

import (
	"fmt"
	"slices"
	"strings"

	system "github.com/jeandeaual/go-locale"
)

// ShellKey names something that is said to the server's owner, in a shell or through /ta admin.
type ShellKey string

var shellLanguage = English

// Use sets the language in which phrases and errors are printed, for the whole process. The empty one is the system's.
// Call it before any is printed.
func Use(language string) {
	if language == "" {
		language, _ = system.GetLanguage() // English, if the system does not say
	}
	shellLanguage = LanguageOf(language)
}

// Phrase is a message for the owner. It is worded only when it is shown, since
// the shell and an admin in the game may differ in language. Nil says nothing.
type Phrase func(Language) string

// T gives a message of the catalog. Values that are phrases or errors follow its language.
func T(key ShellKey, values ...any) Phrase {
	return func(l Language) string {
		return fill(catalogs[l].Shell[key], catalogs[English].Shell[key], l.wordAll(values))
	}
}

// Count gives a number of things. Its message may have two forms, like "{n} run|{n} runs".
func Count(key ShellKey, n int) Phrase {
	return func(l Language) string {
		one, other, hasPlural := strings.Cut(T(key, n).In(l), "|")
		if hasPlural && n != 1 {
			return other
		}
		return one
	}
}

// Plain makes a phrase of an error, or of something that is the same in every language.
func Plain(value any) Phrase { return func(l Language) string { return l.Word(value) } }

// Quote shows a value as a string in quotes, with control codes escaped.
func Quote(value any) string { return fmt.Sprintf("%q", value) }

// Excerpt is Quote for text of any length.
func Excerpt(value any) string { return fmt.Sprintf("%.40q", value) }

// Join puts a separator, which may be a phrase, between items.
func Join[Item any](items []Item, separator any) Phrase {
	return func(l Language) string {
		words := make([]string, len(items))
		for i, item := range items {
			words[i] = l.Word(item)
		}
		return strings.Join(words, l.Word(separator))
	}
}

// List writes "a, b, c".
func List[Item any](items []Item) Phrase { return Join(items, T("list_comma")) }

// OrList writes "a, b or c".
func OrList[Item any](items []Item) Phrase {
	if last := len(items) - 1; last > 0 {
		return T("list_or", List(items[:last]), items[last])
	}
	return List(items)
}

// In words p in a language.
func (p Phrase) In(l Language) string {
	if p == nil {
		return ""
	}
	return p(l)
}

// String words p in the shell's language.
func (p Phrase) String() string { return p.In(shellLanguage) }

// MarshalText is for logs in JSON.
func (p Phrase) MarshalText() ([]byte, error) { return []byte(p.String()), nil }

// Word gives a value as text. Of an error, it translates the parts that Error made, however they are wrapped.
func (l Language) Word(value any) string {
	if worded, ok := value.(interface{ In(Language) string }); ok {
		return worded.In(l)
	}
	var causes []error
	switch wrapper := value.(type) {
	case interface{ Unwrap() error }:
		causes = []error{wrapper.Unwrap()}
	case interface{ Unwrap() []error }:
		causes = wrapper.Unwrap()
	}
	text := fmt.Sprint(value)
	for _, cause := range causes {
		if cause != nil {
			text = strings.Replace(text, cause.Error(), l.Word(cause), 1)
		}
	}
	return text
}

func (l Language) wordAll(values []any) []any {
	words := make([]any, len(values))
	for i, value := range values {
		words[i] = l.Word(value)
	}
	return words
}

// WordInEveryLanguage is for a reader whose language is unknown.
func WordInEveryLanguage(value any) string {
	var texts []string
	for _, language := range Languages() {
		texts = append(texts, language.Word(value))
	}
	return strings.Join(slices.Compact(texts), "\n")
}

// Error is T as an error, which wraps any errors among the values.
func Error(key ShellKey, values ...any) error {
	e := &wordedError{Phrase: T(key, values...)}
	for _, value := range values {
		if cause, ok := value.(error); ok {
			e.causes = append(e.causes, cause)
		}
	}
	return e
}

// Err gives p as an error.
func (p Phrase) Err() error { return &wordedError{Phrase: p} }

type wordedError struct {
	Phrase
	causes []error
}

func (e *wordedError) Error() string   { return e.String() }
func (e *wordedError) Unwrap() []error { return e.causes }
