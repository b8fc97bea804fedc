// Package i18n holds what people read: the messages in each language, and how times are written.
// A language is one TOML file in this folder; en.toml says how to add one.
package i18n

import (
	"embed"
	"fmt"
	"io/fs"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"golang.org/x/text/collate"
	"golang.org/x/text/language"
)

// Language is the name of a catalog's file, such as "ja". The config calls it the same.
type Language string

// English stands in for a language, or a message, that is missing.
const English Language = "en"

// catalog is one language's file.
type catalog struct {
	Name  string
	Game  map[Key]string
	Web   map[string]string
	Shell map[ShellKey]string
}

//go:embed *.toml
var files embed.FS

var catalogs = load(files)

var placeholder = regexp.MustCompile(`\{([^{}]*)\}`)

func load(folder fs.FS) map[Language]catalog {
	all := map[Language]catalog{}
	names, _ := fs.Glob(folder, "*.toml") // fails only for a bad pattern
	for _, name := range names {
		var c catalog
		// The file is laid over the English one.
		for _, layer := range slices.Compact([]string{"en.toml", name}) {
			content, err := fs.ReadFile(folder, layer)
			if err == nil {
				err = toml.Unmarshal(content, &c)
			}
			if err != nil {
				panic(fmt.Sprint(layer, ": ", err))
			}
		}
		all[Language(strings.TrimSuffix(name, ".toml"))] = c
	}
	return all
}

// Languages lists them all, English first.
func Languages() []Language {
	others := slices.DeleteFunc(slices.Sorted(maps.Keys(catalogs)), func(l Language) bool { return l == English })
	return append([]Language{English}, others...)
}

// LanguageOf picks the language for a locale, such as "ja_jp".
func LanguageOf(locale string) Language {
	code, _, _ := strings.Cut(strings.ToLower(locale), "_")
	if _, known := catalogs[Language(code)]; known {
		return Language(code)
	}
	return English
}

// Name is what the language calls itself.
func (l Language) Name() string { return catalogs[l].Name }

// Web words a message of the site.
func (l Language) Web(key string, values ...any) (string, error) {
	english, known := catalogs[English].Web[key]
	if !known || len(values) != len(placeholders(english)) {
		return "", fmt.Errorf("no wording for %q with %d values", key, len(values))
	}
	return fill(catalogs[l].Web[key], english, values), nil
}

// placeholders lists those of a template, in the order that they first appear.
func placeholders(template string) (names []string) {
	for _, name := range placeholder.FindAllString(template, -1) {
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// fill takes the values in the order of the English placeholders, so that a translation can have its own.
func fill(template, english string, values []any) string {
	names := placeholders(english)
	return placeholder.ReplaceAllStringFunc(template, func(name string) string { return fmt.Sprint(values[slices.Index(names, name)]) })
}

// NameOrder compares names as people sort them, with lv2 before lv10. Each result is for one goroutine.
func NameOrder() func(a, b string) int {
	return collate.New(language.Und, collate.Numeric, collate.IgnoreCase).CompareString
}
