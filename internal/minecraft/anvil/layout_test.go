package anvil

import (
	"path/filepath"
	"testing"

	"go.uber.org/goleak"

	wt "tasidecar/internal/sim/worldtest"
)

func TestLevelNameAsEditorsSaveIt(t *testing.T) {
	defer goleak.VerifyNone(t, goleak.IgnoreCurrent())
	for _, text := range []string{"=======\nlevel-name=hub\n: a note\n", "\uFEFFlevel-name=hub\r\n", "motd=\x83\x70\rlevel-name = hub "} {
		server := t.TempDir()
		wt.WriteFile(filepath.Join(server, "server.properties"), []byte(text))
		if name, err := LevelName(server); name != "hub" {
			t.Errorf("%q: got %q, %v", text, name, err)
		}
	}
}
