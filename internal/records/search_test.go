package records_test

import (
	"testing"

	"tasidecar/internal/records"
)

func TestPublicPlayersAndTheRecordsHistory(t *testing.T) {
	onBoth(t, func(t *testing.T, s *records.Store) {
		ctx := t.Context()
		for i, f := range []struct {
			name string
			ms   int
		}{{"Clean", 9000}, {"Cleo", 9500}, {"Cheat", 1000}, {"Cleo", 8000}, {"Bob", 8000}, {"Clean", 7000}} {
			record(t, s, finish(f.name, f.ms, i))
		}
		check(t, s.Seen(ctx, id("clean"), "clean"))
		must(s.SetHidden(ctx, id("Cheat"), true))(t)

		names := func(text string, whole bool) (names []string) {
			for _, p := range must(s.PublicPlayers(ctx, text, whole, 10))(t) {
				names = append(names, p.Name)
			}
			return names
		}
		equal(t, names("clean", true), []string{"Clean"})
		equal(t, names("c", false), []string{"Clean", "Cleo"})
		equal(t, len(names("c", true))+len(names("%", false)), 0)

		var runs []int64
		for _, r := range must(s.RecordHistory(ctx, "dash", "", 10))(t) {
			runs = append(runs, r.ID)
		}
		equal(t, runs, []int64{1, 4, 6})
		equal(t, must(s.RecordHistory(ctx, "dash", "", 1))(t)[0].ID, int64(6))
	})
}
