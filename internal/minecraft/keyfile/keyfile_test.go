package keyfile

import (
	"errors"
	"testing"
)

const props, yml = "server.properties", "spigot.yml"

var edits = []struct{ name, text, key, value, want string }{
	{props, "#a=1\na = 2\nab=3\n", "a", "x", "#a=1\na=x\nab=3\n"},
	{props, "a=1\r\nb=2\r\na:3\r\n", "a", "x", "a=1\r\nb=2\r\na=x\r\n"},
	{props, "a=1\\\r\n  2\r\nb=2", "a", "x", "a=x\r\nb=2"},
	{props, "b=1\\\na=2\n", "a", "x", "b=1\\\na=2\na=x\n"},
	{props, "# ends in \\\na=2\n", "a", "x", "# ends in \\\na=x\n"},
	{props, "motd=\x83\x70\x83\x8b\r\n", "a.b", "x", "motd=\x83\x70\x83\x8b\r\na.b=x\r\n"}, // Shift JIS
	{props, "a\rb=2\r", "a", ` \パ`, `a=\ \\\u30d1` + "\rb=2\r"},
	{props, "\ufeffa=1\n", "a", "x", "\ufeffa=1\na=x\n"}, // to Java, the mark is part of the key
	{yml, "# 設定\ns:\n    b:   false # なぜ\n    c: 1\nb: false\n", "s.b", "true", "# 設定\ns:\n    b: true # なぜ\n    c: 1\nb: false\n"},
	{yml, "\ufeffb: 'it''s'\r\nc: 1\r\n", "b", "a: b", "\ufeffb: \"a: b\"\r\nc: 1\r\n"},
	{yml, "s: {あ: 1, b: \"\", c: 2}", "s.b", "x", "s: {あ: 1, b: x, c: 2}"},
	{yml, "s:\n  b:\n  c: 1\n", "s.b", "x", "s:\n  b: x\n  c: 1\n"},
	{yml, "s:\r\n   c: 1\r\nt: 2\r\n", "s.v.b", "x", "s:\r\n   v:\r\n     b: x\r\n   c: 1\r\nt: 2\r\n"},
	{yml, "s:\nt: 2\n", "s.b", "x", "s:\n  b: x\nt: 2\n"},
	{yml, "# only a comment\n", "s.b", "x", "# only a comment\ns:\n  b: x\n"},
}

func TestSetChangesOneKeyAndRevertUndoesIt(t *testing.T) {
	for _, c := range edits {
		got, err := Set(c.name, c.text, c.key, c.value)
		if got != c.want {
			t.Errorf("Set in %q = %q, %v; want %q", c.text, got, err, c.want)
		}
		if got, err := Revert(c.name, c.want, c.text, c.key, c.value); got != c.text {
			t.Errorf("Revert in %q = %q, %v; want %q", c.want, got, err, c.text)
		}
	}
}

func TestRevertKeepsWhatOthersWrote(t *testing.T) {
	for _, c := range []struct{ name, key, original, text, want string }{
		{props, "a", "a = 1\n", "#today\nb=2\na=x\n", "#today\nb=2\na = 1\n"},
		{props, "a", "a=1\n", "a=theirs\n", "a=theirs\n"},
		{props, "a", "a=1\n", "b=2\n", "b=2\n"},
		{yml, "s.b", "s: {b: no}", "s:\n  a: 1\n  b: 'x'\n", "s:\n  a: 1\n  b: no\n"},
		{yml, "s.b", "", "s:\n  a: 1\n  b: x\n", "s:\n  a: 1\n"},
		{yml, "s.b", "", "s: {a: 1, b: x}\nt: 1\n", "s: {a: 1, b: x}\nt: 1\n"},
	} {
		if got, _ := Revert(c.name, c.text, c.original, c.key, "x"); got != c.want {
			t.Errorf("Revert in %q = %q, want %q", c.text, got, c.want)
		}
	}
}

func TestSetRefusesWhatItCannotChangeAlone(t *testing.T) {
	for _, text := range []string{"s: {}", "s: 1", "s:\n\tb: 1", "s:\n  b: [1]", "s:\n  b: &a 1\nt: *a", "s:\n  b: one\n    two", "s:\n  b: |\n    one", "t: &a\n  b: 1\ns: *a", "\xff\xfes\x00:\x00"} {
		if got, err := Set(yml, text, "s.b", "x"); !errors.Is(err, ErrLayout) {
			t.Errorf("Set in %q = %q", text, got)
		}
	}
}

func TestSnippetWritesEachHeadingOnce(t *testing.T) {
	got := Snippet(yml, []Setting{{"p.v.a", "1", "one"}, {"p.b", "2", "two"}, {"p.v.c", "3", "three"}})
	if want := "p:\n  # two\n  b: 2\n  v:\n    # one\n    a: 1\n    # three\n    c: 3\n"; got != want {
		t.Errorf("got:\n%s", got)
	}
}

func FuzzSet(f *testing.F) {
	for _, c := range edits {
		f.Add(c.name == yml, c.text)
	}
	f.Fuzz(func(t *testing.T, isYAML bool, text string) {
		name := map[bool]string{false: props, true: yml}[isYAML]
		edited, err := Set(name, text, "s.b", "x")
		if err != nil {
			return
		}
		reverted, err := Revert(name, edited, text, "s.b", "x")
		want, had := Get(name, text, "s.b")
		if got, has := Get(name, reverted, "s.b"); err == nil && (got != want || has != had) {
			t.Errorf("%q became %q and then %q", text, edited, reverted)
		}
	})
}
