package e2e

import (
	"bytes"
	"os"
	"os/exec"
	"testing"
)

func TestTheTableOfMountsIsUpToDate(t *testing.T) {
	generated, err := exec.Command("node", "../internal/session/movement/mounts_generate.js", "--print").Output()
	if err != nil {
		t.Fatal(err)
	}
	if committed, err := os.ReadFile("../internal/session/movement/mounts_table.go"); err != nil || !bytes.Equal(committed, generated) {
		t.Errorf("run go generate ./internal/session/movement (%v)", err)
	}
}
