package movement_test

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"tasidecar/internal/minecraft/protocol"
	"tasidecar/internal/sim"
	"tasidecar/internal/sim/model"
	"tasidecar/timing"
)

func (s *script) keys() { s.client(s.packet(protocol.PlayerInput, 1)) }
func (s *script) end()  { s.client(s.packet(protocol.TickEnd)) }

func TestKeysAfterAMoveShowMadeUpTickEnds(t *testing.T) {
	onVersions(t, protocol.V1_21_2, newest, func(s *script) {
		s.keys()
		s.move(protocol.MovePos, 1)
		s.end()
		s.want("move 1, end")
		for _, want := range []string{"move 2, translated, end", "move 2, end"} {
			s.move(protocol.MovePos, 2)
			s.keys()
			s.end()
			s.want(want)
		}
		s.wantClient(0, "unknown")
	})
}

func TestTwoMovesInATickShowMadeUpTickEnds(t *testing.T) {
	onVersions(t, protocol.V1_21_2, newest, func(s *script) {
		s.move(protocol.MovePos, 1)
		s.move(protocol.MovePos, 2)
		s.want("move 1, move 2") // as from a bot that ends no ticks
		s.end()
		s.want("translated, end")
	})
}

func TestAnswersInATickShowNoTranslator(t *testing.T) {
	onVersions(t, protocol.V1_21_2, newest, func(s *script) {
		s.teleport(2, 50)
		s.answer(2, 50)
		s.move(protocol.MovePosRot, 70) // answers to something that we do not read
		s.move(protocol.MoveRot, 0)
		s.keys()
		s.move(protocol.MovePos, 71)
		s.end()
		s.wantClient(s.v.Protocol, "")
	})
}

func TestAnAnnouncementCountsOnlyIfItExplainsMadeUpTicks(t *testing.T) {
	for announced, want := range map[int32]int32{340: 340, protocol.V1_21_2: 0, protocol.V1_21_4: 0} {
		for _, first := range []bool{true, false} {
			s, probe := behindProxy(t, protocol.V1_21_4, false)
			s.answer(1, 0)
			s.swallows(probe)
			if first {
				s.announce("vv:proxy_details", announced)
			}
			s.move(protocol.MovePos, 1)
			s.keys()
			s.end()
			if !first {
				s.announce("vv:proxy_details", announced)
			}
			if client, translator := s.Client(); client != want || translator == "" {
				t.Errorf("announced as %d, first %t: the client is %d behind %q, want %d", announced, first, client, translator, want)
			}
		}
	}
}

func (s *script) stand(ticks int, apart time.Duration) {
	for range ticks {
		s.now = s.now.Add(apart)
		s.move(protocol.MoveStatus, 0)
	}
}

func TestAnOverduePositionShowsMadeUpIdles(t *testing.T) {
	onVersions(t, protocol.V1_8, protocol.V1_8, func(s *script) {
		s.stand(20, time.Second)
		s.teleport(0, 0)
		s.move(protocol.MovePosRot, 0) // the reminder, which looks like the answer
		s.stand(20, timing.Tick)
		s.move(protocol.MovePos, 0)
		s.stand(30, time.Millisecond) // a bot that makes up for a stall
		s.move(protocol.MovePos, 0)
		s.stand(20, timing.Tick)
		s.wantClient(protocol.V1_8, "")
		s.inputs = nil
		s.stand(2, timing.Tick)
		s.want("translated")
	})
}

// login is the first seconds of a player on a 1.8 server, in steps of a millisecond.
type login struct {
	*script
	rng                 *rand.Rand
	up, down            model.Stream
	toClient, toSidecar []flight
	sender              *model.Sender
	state               model.State
}

type flight struct {
	due     time.Duration
	payload []byte
	isTick  bool
}

func newLogin(t *testing.T, rng *rand.Rand, cadence timing.Cadence, up, down model.Delay) *login {
	v, _ := protocol.Lookup(protocol.V1_8)
	l := &login{
		script: newScript(t, v), rng: rng, up: model.Stream{Delay: up}, down: model.Stream{Delay: down},
		sender: model.NewSender(cadence), state: model.Spawn,
	}
	l.server(sim.JoinGame(v, self, timing.Overworld, timing.Survival))
	return l
}

// play runs frames that take up to the given time to handle packets, and as long again to draw.
// The player stands, and from the given time on does what act says. It reports whether a translator was noticed.
func (l *login) play(slowest, still time.Duration, translated bool, act func(*model.State)) bool {
	var frameAt, handledAt, tickAt time.Duration
	dueTicks, nextIdle, timerAt := 0, -time.Second, model.Millis(l.rng, 0, 50)
	pause := func() time.Duration {
		return cmp.Or(time.Duration(l.rng.IntN(8)/7*l.rng.IntN(int(slowest)+1)), 8*time.Millisecond)
	}
	for now := time.Duration(0); now < still+3*time.Second; now += time.Millisecond {
		l.now = l.now.Add(time.Millisecond)
		if now >= frameAt {
			due := (now - tickAt) / timing.Tick
			dueTicks, tickAt, handledAt = min(10, int(due)), tickAt+due*timing.Tick, now+pause()
			frameAt = handledAt + pause()
		}
		if now >= handledAt {
			l.frame(now, dueTicks, func(state *model.State) {
				if now >= still {
					act(state)
				}
			})
			handledAt = frameAt
		}
		for ; len(l.toSidecar) > 0 && l.toSidecar[0].due <= now; l.toSidecar = l.toSidecar[1:] {
			if l.client(l.toSidecar[0].payload); l.toSidecar[0].isTick {
				nextIdle += timing.Tick
			}
		}
		if translated && now >= timerAt {
			if timerAt += timing.Tick; nextIdle <= now {
				nextIdle += timing.Tick
				l.move(protocol.MoveStatus, 0)
			}
		}
		if l.WantsProbe() {
			l.toClient = append(l.toClient, flight{due: l.down.Arrival(now), payload: sim.ProbeAnswer(l.v, l.probe())})
		}
	}
	return slices.Contains(l.inputs, "translated")
}

func (l *login) frame(now time.Duration, ticks int, act func(*model.State)) {
	for ; len(l.toClient) > 0 && l.toClient[0].due <= now; l.toClient = l.toClient[1:] {
		l.toSidecar = append(l.toSidecar, flight{due: l.up.Arrival(now), payload: l.toClient[0].payload})
	}
	for range ticks {
		act(&l.state)
		if kind := l.sender.Tick(l.state); kind != model.Nothing {
			l.toSidecar = append(l.toSidecar, flight{l.up.Arrival(now), sim.TickMove(l.v, kind, l.state), true})
		}
	}
}

func walk(state *model.State)  { state.Pos.X += 0.2 }
func creep(state *model.State) { state.Pos.X += 0.02 }
func turn(state *model.State)  { state.Yaw++ }

func steady(delay time.Duration) model.Delay {
	return func(time.Duration) time.Duration { return delay }
}

func TestMadeUpIdlesAreNoticedAtTheFirstSteps(t *testing.T) {
	for seed := range uint64(300) {
		rng := model.NewRand(seed)
		delay, still := model.Millis(rng, 0, 300), model.Millis(rng, 1000, 3000)
		l := newLogin(t, rng, timing.SilentCoarse, steady(delay), steady(delay))
		if !l.play(0, still, true, []func(*model.State){walk, turn}[seed%2]) {
			t.Errorf("seed %d: not noticed at a ping of %v", seed, 2*delay)
		}
	}
}

func TestNoLinkOrFrameMakesA1_8ClientLookTranslated(t *testing.T) {
	for seed := range uint64(1500) {
		rng := model.NewRand(seed)
		bad := func() model.Delay {
			from := model.Millis(rng, 0, 2000)
			delay := []model.Delay{steady(0), model.Mobile.Draw(rng, 0)}[rng.IntN(2)]
			return delay.Stalled(from, from+model.Millis(rng, 0, 1500)).Longer(model.Millis(rng, 0, 500)*time.Duration(rng.IntN(2)), 0, model.Millis(rng, 0, 3000))
		}
		l := newLogin(t, rng, timing.EveryTick, bad(), bad())
		if l.play(model.Millis(rng, 0, 900), model.Millis(rng, 0, 2000), false, []func(*model.State){walk, creep, turn}[seed%3]) {
			t.Errorf("seed %d: taken for a translator", seed)
		}
	}
}
