package text

import (
	"reflect"
	"testing"
)

func TestParse(t *testing.T) {
	got := Parse("a&B&l塔 & co&&a§cx&r!&")
	want := Text{
		{Text: "a"},
		{Text: "塔 & co&a", Style: Style{Color: "aqua", Bold: true}},
		{Text: "x", Style: Style{Color: "red"}},
		{Text: "!&"},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
	if legacy := got.Legacy(); legacy != "§ra§b§l塔 & co&a§cx§r!&" {
		t.Errorf("legacy is %q", legacy)
	}
}
