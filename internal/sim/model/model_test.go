package model

import (
	"slices"
	"testing"
	"time"

	"tasidecar/timing"
)

func TestAStillClientSendsWhatItsVersionDoes(t *testing.T) {
	for cadence, want := range map[timing.Cadence]struct{ statuses, reminderAt int }{
		timing.EveryTick: {20, 21}, timing.SilentCoarse: {0, 20}, timing.SilentFine: {0, 20}, timing.TickEnds: {0, 20},
	} {
		sender, statuses, tick := NewSender(cadence), 0, 1
		for packet := sender.Tick(Spawn); packet != Pos; packet = sender.Tick(Spawn) {
			if tick++; packet == Status {
				statuses++
			}
		}
		if statuses != want.statuses || tick != want.reminderAt {
			t.Errorf("cadence %d: %d statuses and a reminder on tick %d, want %v", cadence, statuses, tick, want)
		}
	}
}

func TestTheTruthAgreesWithTheCourse(t *testing.T) {
	for habit := Slide; habit <= HaltBeforeFinish; habit++ {
		for seed := range uint64(50) {
			plan := Plan{Length: 40, Stops: 3, Habit: habit}
			run, course := Play(NewRand(seed), plan), plan.Course("c")
			other := run.Zero + 1
			if habit == StandOnPad {
				other = run.Zero - 1
			}
			finish := slices.IndexFunc(run.Ticks, func(s State) bool { return course.Finish.Touches(s.Pos) })
			if !course.Start.Touches(run.Ticks[run.Zero].Pos) || course.Start.Touches(run.Ticks[other].Pos) || finish != run.Finish {
				t.Fatalf("habit %d, seed %d: ticks %d to %d do not fit the zones", habit, seed, run.Zero, run.Finish)
			}
		}
	}
}

func TestALatePacketHoldsUpThoseBehindIt(t *testing.T) {
	steady := Delay(func(time.Duration) time.Duration { return 10 })
	stream := Stream{Delay: steady.Stalled(100, 101).Stalled(100, 200)}
	got := []time.Duration{stream.Arrival(50), stream.Arrival(100), stream.Arrival(200), stream.Arrival(300)}
	if want := []time.Duration{60, 111 + 100, 211, 310}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
