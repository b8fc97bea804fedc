package i18n

import (
	"errors"
	"fmt"
	"go/ast"
	"go/constant"
	"go/types"
	"io/fs"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/pelletier/go-toml/v2"
	"golang.org/x/tools/go/packages"
)

// section reads one table of a file as it is written, with no English under it.
func section(t *testing.T, language Language, name string) map[string]any {
	content, _ := files.ReadFile(string(language) + ".toml")
	var tables map[string]any
	if err := toml.Unmarshal(content, &tables); err != nil {
		t.Fatal(err)
	}
	table, _ := tables[name].(map[string]any)
	return table
}

func TestTranslationsTakeThePlaceholdersOfTheEnglish(t *testing.T) {
	sorted := func(template any) []string { return slices.Sorted(slices.Values(placeholders(fmt.Sprint(template)))) }
	for _, name := range []string{"game", "web", "shell"} {
		english := section(t, English, name)
		for _, language := range Languages() {
			for key, template := range section(t, language, name) {
				if english[key] == nil || template == "" || !slices.Equal(sorted(template), sorted(english[key])) {
					t.Errorf("%s.%s is %q in English and %q in %s", name, key, english[key], template, language)
				}
			}
		}
		if japanese := section(t, "ja", name); len(english) == 0 || len(japanese) != len(english) {
			t.Errorf("[%s] has %d messages in English and %d in Japanese", name, len(english), len(japanese))
		}
	}
}

func TestTheSiteAvoidsTheWordForEitherClock(t *testing.T) {
	for key, template := range catalogs["ja"].Web {
		if strings.Contains(template, "時計") {
			t.Errorf("%s has 時計, which can mean either clock", key)
		}
	}
}

func TestALanguageIsOneFile(t *testing.T) {
	english, _ := files.ReadFile("en.toml")
	defer func(before map[Language]catalog) { catalogs = before; Use("en") }(catalogs)
	catalogs = load(fstest.MapFS{"en.toml": {Data: english}, "de.toml": {Data: []byte(`
		name = "Deutsch"
		game.start = "Los! {course}"
		web.page = "Von {pages} Seiten die {page}."
		shell.init_cannot_write = "Fehler: {error}"`)}})

	german := LanguageOf("de_at")
	Use("de")
	page, _ := german.Web("page", 2, "{page}")
	failure := Error("init_cannot_write", fs.ErrPermission)
	got := fmt.Sprintf("%v|%s|%s|%s|%s|%s", Languages(), german.Name(), Messages(nil).Render(german, "start", nil).Plain(),
		Messages(nil).Render(german, "personal_best", nil).Plain(), page, failure)
	if want := "[en de]|Deutsch|Los! |New personal best!|Von {page} Seiten die 2.|Fehler: permission denied"; got != want || !errors.Is(failure, fs.ErrPermission) {
		t.Errorf("got %s, want %s", got, want)
	}
}

// The compiler cannot tell whether a key is in the catalog, so this does.
func TestTheCodeAndTheCatalogHaveTheSameKeys(t *testing.T) {
	all, err := packages.Load(&packages.Config{Mode: packages.LoadSyntax}, "tasidecar/cmd/...", "tasidecar/internal/...")
	if err != nil || packages.PrintErrors(all) > 0 {
		t.Fatal("cannot read the source: ", err)
	}
	tables := map[string]map[string]any{"Key": section(t, English, "game"), "ShellKey": section(t, English, "shell")}
	used := map[string][]string{}
	for _, p := range all {
		for expression, known := range p.TypesInfo.Types {
			if call, ok := expression.(*ast.CallExpr); ok && len(call.Args) > 0 {
				if kind, key := keyOf(p.TypesInfo.Types[call.Args[0]]); kind == "ShellKey" && len(call.Args)-1 != len(placeholders(fmt.Sprint(tables[kind][key]))) {
					t.Errorf("%s: %s gets %d values", p.Fset.Position(call.Pos()), key, len(call.Args)-1)
				}
			}
			if kind, key := keyOf(known); key != "" {
				if used[kind] = append(used[kind], key); tables[kind][key] == nil {
					t.Errorf("%s: en.toml has no %s", p.Fset.Position(expression.Pos()), key)
				}
			}
		}
	}
	for kind, table := range tables {
		for key := range table {
			// These are put together from a name.
			family, _, _ := strings.Cut(key, "_")
			if !slices.Contains(used[kind], key) && !slices.Contains([]string{"reason", "method", "medal", "barred"}, family) {
				t.Errorf("nothing says %s any more", key)
			}
		}
	}
}

// keyOf gives a constant of one of this package's types of key.
func keyOf(known types.TypeAndValue) (kind, key string) {
	if known.Value == nil {
		return "", ""
	}
	if kind, ours := strings.CutPrefix(known.Type.String(), "tasidecar/internal/i18n."); ours && strings.HasSuffix(kind, "Key") {
		return kind, constant.StringVal(known.Value)
	}
	return "", ""
}
