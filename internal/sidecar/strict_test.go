package sidecar_test

import (
	"path/filepath"
	"testing"
	"time"

	"github.com/google/uuid"

	"tasidecar/internal/records"
	"tasidecar/internal/sim/playtest"
)

func TestNeitherTheUpgradeNorSwitchingStrictEmptiesARanking(t *testing.T) {
	const whileStrictCounted = "q2254xbyyv" // the course's revision in records of format 2
	w := playtest.NewWorld(t, "")
	w.Stop()
	store, err := records.Open(w.Ctx, records.Options{DataDir: filepath.Join(filepath.Dir(w.Path), "data")})
	playtest.Must(t, err)
	playtest.Must(t, store.SetCourses(w.Ctx, []records.Course{{ID: "dash", Name: "Dash", Revision: whileStrictCounted}}))
	_, err = store.Record(w.Ctx, records.Finish{
		Key: uuid.New(), Player: uuid.New(), Name: "Bob", Course: "dash", Revision: whileStrictCounted, At: time.Now(), Time: 2 * time.Second,
	})
	playtest.Must(t, err)
	playtest.Must(t, store.Close())

	w.Configure(playtest.Dash + "strict = true\n")
	w.Start()
	alice := w.Join("Alice", playtest.V1_8)
	for i, rule := range []string{"strict = true\n", "strict = false\n", ""} {
		w.Configure(playtest.Dash + rule)
		playtest.Must(t, w.Sidecar.Reload())
		alice.Hears(alice.Dash(60-i) + " (rank 2)")
		alice.Ask("/ta top", "1. Bob 00:02.000")
		alice.Teleport(0.5)
	}
}
