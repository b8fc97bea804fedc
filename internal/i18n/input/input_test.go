package input

import "testing"

func TestANameKeepsItsSigns(t *testing.T) {
	const typed = "Ａｌｉｃｅ　①ｶﾞ"
	if word, name := Fold(typed), FoldName(typed); word != "Alice 1ガ" || name != "Alice ①ガ" {
		t.Errorf("got %q and %q", word, name)
	}
}
