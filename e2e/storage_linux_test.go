package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	"tasidecar/e2e/rig"
	"tasidecar/internal/sim"
	"tasidecar/internal/sim/recordstest"
)

func storageCheck(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func storageAwaitScore(t *testing.T, server *sim.Server, objective string, want int32) {
	t.Helper()
	rig.Eventually(t, fmt.Sprint(objective, " = ", want), func() bool { return server.Console.Scores(objective)["Alice"] == want })
}

// storageWithDatabase gives the text of a config file, with PostgreSQL added.
func storageWithDatabase(t *testing.T, config, url string) string {
	text, err := os.ReadFile(config)
	storageCheck(t, err)
	return fmt.Sprintf("%s[database]\nurl = %q\n", text, url)
}

func TestAFinishWaitsForAFailingDisk(t *testing.T) {
	ctx, server, config := processWorld(t)
	sidecar := rig.StartSidecar(t, config)
	limitFiles := func(size uint64) {
		storageCheck(t, unix.Prlimit(sidecar.Pid(), unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: size, Max: unix.RLIM_INFINITY}, nil))
	}
	limitFiles(0)
	alice := processRun(ctx, t, sidecar, "00:00.150 on dash is not saved yet", 1, 5, 14, 23, 30.5)
	if scores := server.Console.Scores("ta.last.dash"); len(scores) > 0 {
		t.Errorf("the scores did not wait: %v", scores)
	}
	limitFiles(unix.RLIM_INFINITY)
	_, err := alice.Await(ctx, "Finished dash in 00:00.150 (rank 1)")
	storageCheck(t, err)
	storageAwaitScore(t, server, "ta.last.dash", 150)
}

func TestAFullDiskAtTheStartKeepsNobodyOut(t *testing.T) {
	ctx, server, config := processWorld(t)
	binary := rig.Binary
	rig.Binary = filepath.Join(t.TempDir(), "without-space")
	defer func() { rig.Binary = binary }()
	storageCheck(t, os.WriteFile(rig.Binary, fmt.Appendf(nil, "#!/bin/sh\nulimit -S -f 0\nexec '%s' \"$@\"\n", binary), 0o700))

	sidecar := rig.StartSidecar(t, config)
	alice := processRun(ctx, t, sidecar, "00:00.150 on dash is not saved yet", 1, 5, 14, 23, 30.5)
	rig.Eventually(t, "the cause in the log", func() bool { return strings.Contains(sidecar.Log(), "because the disk is full") })

	storageCheck(t, unix.Prlimit(sidecar.Pid(), unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: unix.RLIM_INFINITY, Max: unix.RLIM_INFINITY}, nil))
	_, err := alice.Await(ctx, "Finished dash in 00:00.150 (rank 1)")
	storageCheck(t, err)
	storageAwaitScore(t, server, "ta.last.dash", 150)
}

func TestSwitchingToPostgresWithoutMigratingIsPointedOut(t *testing.T) {
	ctx, server, config := processWorld(t)
	sidecar := rig.StartSidecar(t, config)
	processRun(ctx, t, sidecar, "New course record", 1, 5, 14, 23, 30.5)
	sidecar.Stop(syscall.SIGTERM)
	storageCheck(t, os.WriteFile(config, []byte(storageWithDatabase(t, config, recordstest.StartPostgres(t).NewDatabase(t))), 0o600))

	const warning = "records.db has runs that PostgreSQL lacks"
	doctor := func() string {
		said, _ := exec.CommandContext(t.Context(), rig.Binary, "doctor", "--config", config).CombinedOutput()
		return string(said)
	}
	sidecar = rig.StartSidecar(t, config)
	rig.Eventually(t, "the warning", func() bool { return strings.Contains(sidecar.Log(), warning) })
	if said := doctor(); !strings.Contains(said, "WARN  database: "+warning) || !strings.Contains(said, "tasidecar migrate") {
		t.Errorf("doctor said:\n%s", said)
	}
	sidecar.Stop(syscall.SIGTERM)

	storageCheck(t, exec.CommandContext(t.Context(), rig.Binary, "migrate", "--config", config).Run())
	if said := doctor(); !strings.Contains(said, "ok    database: ") {
		t.Errorf("after migrating, doctor said:\n%s", said)
	}
	server.Console.Wipe()
	rig.StartSidecar(t, config)
	storageAwaitScore(t, server, "ta.runs.dash", 1)
}

func TestTwoSidecarsShareRecordsOverACrashOfPostgres(t *testing.T) {
	postgres := recordstest.StartPostgres(t)
	url := postgres.NewDatabase(t)
	start := func(config string) *rig.Sidecar {
		return rig.StartSidecar(t, rig.WriteConfig(t, storageWithDatabase(t, config, url)))
	}
	ctx, here, hereConfig := processWorld(t)
	_, there, thereConfig := processWorld(t)
	first, second := start(hereConfig), start(thereConfig)

	processRun(ctx, t, first, "New course record", 1, 5, 14, 23, 30.5)
	storageAwaitScore(t, there, "ta.best.dash", 150)
	postgres.Kill()
	alice := processRun(ctx, t, second, "follow when the database is back", 1, 5, 10, 14, 23, 30.5)
	storageCheck(t, postgres.Restart())
	_, err := alice.Await(ctx, "00:00.200 +0.050 (your best is rank 1)")
	storageCheck(t, err)
	for _, server := range []*sim.Server{here, there} {
		storageAwaitScore(t, server, "ta.runs.dash", 2)
		storageAwaitScore(t, server, "ta.last.dash", 200)
	}
}
