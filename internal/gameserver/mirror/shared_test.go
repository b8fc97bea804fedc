//go:build unix

package mirror_test

import (
	"fmt"
	"slices"
	"sync"
	"testing"

	"tasidecar/internal/records"
	"tasidecar/internal/records/recorder"
	sim "tasidecar/internal/sim/console"
	"tasidecar/internal/sim/recordstest"
)

func TestTwoSidecarsShareADatabaseThatCrashes(t *testing.T) {
	t.Parallel()
	postgres := recordstest.StartPostgres(t)
	url := postgres.NewDatabase(t)
	rigs := []*rig{newRig(t, sim.Old, url), newRig(t, sim.Newest, url)}
	for _, r := range rigs {
		r.commands.OnFinish = []string{"pay {ms}"}
		r.start()
	}

	var mu sync.Mutex
	saved := map[int64]bool{}
	countSaved := func() int {
		mu.Lock()
		defer mu.Unlock()
		return len(saved)
	}
	var rewards [2][]string
	total := 0
	submit := func(count int) {
		for range count {
			total++
			ms, r := 50*(1000-total), rigs[total%2]
			rewards[total%2] = append(rewards[total%2], fmt.Sprint(ms))
			r.recorder.Submit(dashIn(fmt.Sprint("p", total%15), ms), func(receipt recorder.Receipt) {
				mu.Lock()
				defer mu.Unlock()
				if receipt.State == recorder.Saved {
					saved[receipt.Run] = true
				}
			})
		}
	}
	for range 3 {
		before := countSaved()
		submit(60)
		rigs[0].until("finishes are being stored", func() bool { return countSaved() > before })
		postgres.Kill()
		submit(10)
		rigs[0].check(postgres.Restart())
	}
	rigs[0].until("every finish is saved", func() bool { return countSaved() == total })

	for i, r := range rigs {
		r.settle()
		r.until("the last reward", func() bool { return len(r.sent("pay ")) >= len(rewards[i]) })
		r.equal(slices.Sorted(slices.Values(r.sent("pay "))), slices.Sorted(slices.Values(rewards[i])))
	}
	var stored []string
	rigs[0].check(rigs[0].store.Export(t.Context(), "", func(run records.Run) error {
		stored = append(stored, fmt.Sprint(run.Time.Milliseconds()))
		return nil
	}))
	rigs[0].equal(slices.Sorted(slices.Values(stored)), slices.Sorted(slices.Values(slices.Concat(rewards[0], rewards[1]))))
}
