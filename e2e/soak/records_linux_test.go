package soak

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"tasidecar/e2e/rig"
	"tasidecar/internal/i18n"
	"tasidecar/internal/records"
	"tasidecar/internal/records/local"
	"tasidecar/internal/sim/recordstest"
	"tasidecar/timing"
)

func (s *soak) checkRecords() {
	dataDir := filepath.Join(filepath.Dir(s.configPath), "data")
	db, err := records.Open(s.Context(), records.Options{DataDir: dataDir})
	if err != nil {
		s.Fatal(err)
	}
	defer db.Close()
	journal, err := local.Open(dataDir)
	s.check(err)
	defer journal.Close()
	var runs []records.Run
	var commands []string
	// A reward waits for its player.
	s.while(append(s.bots, s.slow), (*bot).stand, func() { runs, commands = s.awaitRest(db, journal) })

	stored, told, begun := map[string]bool{}, 0, 0
	for _, run := range runs {
		stored[run.Name+" "+i18n.Clock(run.Time)] = true
	}
	for _, b := range append(s.bots, s.slow) {
		b.checkStored(db, runs)
		for clock := range b.told {
			if told++; !stored[b.name+" "+clock] {
				s.Errorf("%s was told of %s, which is not stored", b.name, clock)
			}
		}
		begun += len(b.attempts)
	}
	rewarded := s.checkRewards(runs, commands)
	s.Logf("%d runs begun, %d finishes stored, %d told, %d rewarded", begun, len(runs), told, rewarded)
	if told < *faults || rewarded < *faults || s.counts["return"] == 0 || s.counts["ghost"] == 0 {
		s.Error("too few finishes, returns or ghosts to prove anything")
	}
}

// awaitRest waits until the scoreboard equals the store and every reward has had its turn.
// It gives the runs and the server's commands of one moment, since a bot's last finish may come late.
func (s *soak) awaitRest(db *records.Store, journal *local.File) (runs []records.Run, commands []string) {
	export := func() (runs []records.Run) {
		s.check(db.Export(s.Context(), "", func(run records.Run) error {
			runs = append(runs, run)
			return nil
		}))
		return runs
	}
	var state string
	defer func() { s.Log(state) }()
	rig.Eventually(s.T, "the scoreboard to equal the store, and the last reward", func() bool {
		runs = export()
		for objective, want := range scoresOf(runs) {
			got := s.server.Console.Scores(objective)
			delete(got, "#serial") // how the sidecar notices that an event's objective was cleared
			if !maps.Equal(got, want) {
				state = fmt.Sprintf("%s is %v, want %v", objective, got, want)
				return false
			}
		}
		due, err := recordstest.Owed(s.Context(), journal)
		s.check(err)
		state = fmt.Sprint("the scoreboard equals the store; rewards that are due: ", due)
		commands = s.server.Console.Commands()
		return due == 0 && len(export()) == len(runs)
	})
	return runs, commands
}

// checkStored checks that each of the bot's stored runs is an attempt of its own, with the true time.
func (b *bot) checkStored(db *records.Store, runs []records.Run) {
	seen := map[int]bool{}
	for _, run := range runs {
		if run.Name != b.name {
			continue
		}
		run, err := db.Run(b.Context(), run.ID) // with its trace
		report, replayErr := timing.Replay(run.Trace)
		if err := errors.Join(err, replayErr); err != nil {
			b.Fatal(err)
		}
		number := numberAt(report.Path[len(report.Path)-1].Pos)
		if seen[number] || number >= len(b.attempts) || b.attempts[number].rejected {
			b.Errorf("%s's attempt %d is stored, but was stored already (%v), never run or rejected", b.name, number, seen[number])
			continue
		}
		seen[number] = true
		// Only a long stall may add to a time. So may a late return that resumes an earlier attempt.
		extra := run.Time - time.Duration(b.attempts[number].ticks)*timing.Tick
		stalled := run.WallClock > catchUpTicks*timing.Tick && extra <= run.WallClock
		if extra < 0 || extra > 0 && (report.Method == timing.Counted || !stalled && report.Offline == 0) {
			b.Errorf("%s's attempt %d is stored %v off the truth, as %s, after %v of real time", b.name, number, extra, run.Method, run.WallClock)
		}
	}
}

// checkRewards tells rewards apart by the player's count of finishes, and gives how many were paid.
func (s *soak) checkRewards(runs []records.Run, commands []string) int {
	unpaid, finishes := map[string]bool{}, map[string]int{}
	for _, run := range runs {
		finishes[run.Name]++
		unpaid[fmt.Sprint("reward ", run.Name, " ", finishes[run.Name], " ", i18n.Clock(run.Time))] = true
	}
	for _, command := range commands {
		if strings.HasPrefix(command, "reward ") && !unpaid[command] {
			s.Errorf("%q was run twice, or is for no stored finish", command)
		}
		delete(unpaid, command)
	}
	// A reward is paid at most once, so a stop of either side may cost the one that is under way.
	if stops := s.starts + s.counts["server crash"]; len(unpaid) > stops {
		s.Errorf("%d stops cost %d rewards: %v", stops, len(unpaid), slices.Sorted(maps.Keys(unpaid)))
	}
	return len(runs) - len(unpaid)
}

// scoresOf works the objectives out afresh from the runs, in the order stored.
func scoresOf(runs []records.Run) map[string]map[string]int32 {
	last, best, rank, count := map[string]int32{}, map[string]int32{}, map[string]int32{}, map[string]int32{}
	for _, run := range runs {
		millis := int32(run.Time.Milliseconds())
		if last[run.Name] = millis; count[run.Name] == 0 || millis < best[run.Name] {
			best[run.Name] = millis
		}
		count[run.Name]++
	}
	for name, own := range best {
		rank[name] = 1
		for _, other := range best {
			if other < own {
				rank[name]++
			}
		}
	}
	return map[string]map[string]int32{"ta.last.dash": last, "ta.best.dash": best, "ta.rank.dash": rank, "ta.runs.dash": count, "ta.evt.cup": rank}
}
