package locale

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"testing"
)

// formats finds the first argument of every call of T and Errorf.
func formats(t *testing.T) (found []string) {
	internal, _ := filepath.Glob("../../install/*/*.go")
	commands, _ := filepath.Glob("../../../cmd/*/*.go")
	for _, path := range append(internal, commands...) {
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		for node := range ast.Preorder(file) {
			call, ok := node.(*ast.CallExpr)
			if !ok {
				continue
			}
			if f, ok := call.Fun.(*ast.SelectorExpr); !ok || fmt.Sprint(f.X) != "locale" || f.Sel.Name == "Use" {
				continue
			}
			literal, ok := call.Args[0].(*ast.BasicLit)
			if !ok {
				t.Fatalf("%s: a format is not a literal", path)
			}
			format, _ := strconv.Unquote(literal.Value)
			found = append(found, format)
			if verbs := len(verb.FindAllString(format, -1)); verbs != len(call.Args)-1 {
				t.Errorf("%s: %q has %d arguments", path, format, len(call.Args)-1)
			}
		}
	}
	return found
}

var verb = regexp.MustCompile(`%[.\d]*[a-z]`)

func TestEveryTextHasItsJapanese(t *testing.T) {
	used := formats(t)
	for _, format := range used {
		if translation, ok := japanese[format]; !ok {
			t.Errorf("no Japanese for %q", format)
		} else if !slices.Equal(verb.FindAllString(format, -1), verb.FindAllString(translation, -1)) {
			t.Errorf("%q and %q differ in their verbs", format, translation)
		}
	}
	for format := range japanese {
		if !slices.Contains(used, format) {
			t.Errorf("nothing says %q any more", format)
		}
	}
}
