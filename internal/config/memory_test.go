//go:build !race

// The race detector allocates, so the Makefile runs this apart.

package config

import (
	"fmt"
	"runtime"
	"strings"
	"testing"
)

func TestAHugeConfigIsRefusedBeforeItFillsTheMemory(t *testing.T) {
	course := func(checkpoints int) string {
		return "[[course]]\nid = 'a'\ncheckpoints = [\n" + strings.Repeat("{from=[9,6,2],to=[9,6,2]},\n", checkpoints) + "]\n"
	}
	for want, text := range map[string]string{
		":1: the section that starts here": course(60_000),
		"the file has too many values":     strings.Repeat(course(200), 500),
		"nested over 20 deep":              strings.Repeat("x.", 20_000) + "x = 1",
		"there are 50001; keep to":         strings.Repeat("[[event]]\n", 50_001),
	} {
		path := write(t, t.TempDir(), "sidecar.toml", text)
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := Load(path)
		runtime.ReadMemStats(&after)
		if used := (after.TotalAlloc - before.TotalAlloc) >> 20; !strings.Contains(fmt.Sprint(err), want) || used > 150 {
			t.Errorf("want %q, and got %.200v after allocating %d MiB", want, err, used)
		}
	}
}
