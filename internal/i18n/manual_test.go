package i18n

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "rewrite the table in docs/reference/messages.md")

func TestTheManualListsEveryMessage(t *testing.T) {
	const path, header = "../../docs/reference/messages.md", "| Key | English | Japanese |\n|---|---|---|\n"
	manual, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	want, _, _ := strings.Cut(string(manual), header)
	want += header
	cell := strings.NewReplacer("\n", `\n`, "|", `\|`).Replace
	for _, key := range Keys() {
		want += fmt.Sprintf("| `%s` | `%s` | `%s` |\n", key, cell(catalogs[English].Game[key]), cell(catalogs["ja"].Game[key]))
	}
	if *update {
		if err := os.WriteFile(path, []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if string(manual) != want {
		t.Error("docs/reference/messages.md is out of date; run go test ./internal/i18n -update")
	}
}
