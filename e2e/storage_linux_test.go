package e2e

import (
	"fmt"
	"os"
	"testing"

	"golang.org/x/sys/unix"

	"tasidecar/e2e/rig"
	"tasidecar/internal/sim"
	"tasidecar/internal/store/storetest"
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

func TestTwoSidecarsShareRecordsOverACrashOfPostgres(t *testing.T) {
	postgres := storetest.StartPostgres(t)
	database := fmt.Sprintf("[database]\nurl = %q\n", postgres.NewDatabase(t))
	start := func(config string) *rig.Sidecar {
		text, err := os.ReadFile(config)
		storageCheck(t, err)
		return rig.StartSidecar(t, rig.WriteConfig(t, string(text)+database))
	}
	ctx, here, hereConfig := processWorld(t)
	_, there, thereConfig := processWorld(t)
	first, second := start(hereConfig), start(thereConfig)

	processRun(ctx, t, first, "New course record", 1, 5, 14, 23, 30.5)
	storageAwaitScore(t, there, "ta.best.dash", 150)
	postgres.Kill()
	alice := processRun(ctx, t, second, "follow when the database is back", 1, 5, 10, 14, 23, 30.5)
	storageCheck(t, postgres.Restart())
	_, err := alice.Await(ctx, "00:00.200 (rank 1) +0.050")
	storageCheck(t, err)
	for _, server := range []*sim.Server{here, there} {
		storageAwaitScore(t, server, "ta.runs.dash", 2)
		storageAwaitScore(t, server, "ta.last.dash", 200)
	}
}
