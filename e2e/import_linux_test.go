package e2e

import (
	"database/sql"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	_ "modernc.org/sqlite"

	"tasidecar/e2e/rig"
)

func TestADryRunOfManyRowsIsSmallAndOnlyReads(t *testing.T) {
	ctx, _, config := processWorld(t)
	dryRun := func(rows int) *exec.Cmd {
		var file strings.Builder
		file.WriteString("player,ms\n")
		for i := range rows {
			fmt.Fprintf(&file, "Player%d,%d\n", i%1000, 20_000+i)
		}
		command := exec.CommandContext(ctx, rig.Binary, "import", "--config", config, "--dry-run", "--course", "dash", "-")
		command.Stdin = strings.NewReader(file.String())
		if out, err := command.CombinedOutput(); err != nil || !strings.Contains(string(out), fmt.Sprintf("would add %d time", rows)) {
			t.Fatalf("%d rows: %v\n%s", rows, err, out)
		}
		return command
	}
	if kib := dryRun(200_000).ProcessState.SysUsage().(*syscall.Rusage).Maxrss; kib > 100<<10 {
		t.Errorf("200,000 rows took %d MiB", kib>>10)
	}

	// It gets through while somebody else writes, so it takes no lock that a finish would wait for.
	db, err := sql.Open("sqlite", filepath.Join(filepath.Dir(config), "data", "records.db")+"?_txlock=immediate")
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	writing, err := db.Begin()
	if err != nil {
		t.Fatal(err)
	}
	defer writing.Rollback() //nolint:errcheck // nothing was written
	dryRun(1)
}
