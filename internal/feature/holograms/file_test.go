package holograms

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"tasidecar/internal/config"
)

func fixture(t testing.TB) string {
	data, err := os.ReadFile("testdata/format1.json")
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestFormat1Opens(t *testing.T) {
	want := []placed{
		{1, config.Hologram{Course: "dash", World: "minecraft:overworld", At: [3]float64{0.5, 67.58, 0.5}, Rows: 10}},
		{3, config.Hologram{Event: "cup", World: "minecraft:the_nether", At: [3]float64{-8, 40, 2}, Rows: 10}},
	}
	for _, text := range []string{fixture(t), "\uFEFF" + strings.ReplaceAll(fixture(t), "\n", "\r\n")} {
		path := filepath.Join(t.TempDir(), FileName)
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		if got, err := readFile(path); err != nil || !slices.Equal(got, want) {
			t.Errorf("got %+v, %v", got, err)
		}
	}
}

func TestABadFileSaysWhatToDo(t *testing.T) {
	for text, want := range map[string]string{
		"":                                   "restore it from a backup",
		fixture(t)[:100]:                     "restore it from a backup",
		`{"version": 2, "holograms": "new"}`: "upgrade",
		strings.Replace(fixture(t), "67.58", "1e99", 1):             "out of range",
		strings.Replace(fixture(t), `"rows": 10`, `"rows": 999`, 1): "out of range",
	} {
		if _, err := parseFile([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v", text, err)
		}
	}
}

func FuzzParseFile(f *testing.F) {
	f.Add([]byte(fixture(f)))
	f.Fuzz(func(t *testing.T, data []byte) {
		entries, _ := parseFile(data)
		for _, entry := range entries {
			if !entry.Valid() || entry.Number < 1 || entry.Line != 0 {
				t.Errorf("took %+v", entry)
			}
		}
	})
}
