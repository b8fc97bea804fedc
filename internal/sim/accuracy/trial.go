// Package accuracy measures the timer on simulated runs whose true times are
// known, beside the wall clocks that other timers use.
package accuracy

import (
	"cmp"
	"errors"
	"math"
	"math/rand/v2"
	"time"

	"tasidecar/internal/minecraft/protocol"
	"tasidecar/internal/session/movement"
	"tasidecar/internal/sim"
	"tasidecar/internal/sim/model"
	"tasidecar/timing"
)

const never = time.Duration(math.MaxInt64)

var epoch = time.Unix(1_700_000_000, 0)

// trial is one run over one connection. Times count from the client's first frame.
type trial struct {
	rng      *rand.Rand
	via      translator
	plan     model.Plan
	run      model.Run
	frames   model.Frames
	up, down model.Delay

	reader *movement.Reader
	player *timing.Player
	result *timing.Result
	err    error

	upload, download model.Stream
	// toClient is due at the frame that handles it, and toSidecar when it arrives.
	toClient, toSidecar []packet
	pings               []ping
	probedAt, interval  time.Duration // of the latest probe
	began, ended        time.Duration // for wall clocks
}

// packet is on its way. A ping that only a wall clock uses has no payload.
type packet struct {
	due      time.Duration
	payloads [][]byte
	pingSent time.Duration // or never
}

func (t *trial) startTime() time.Duration { return t.frames.Tick(t.run.Zero + 1) }

// play gives the timer's result, and its error in ticks.
func (t *trial) play(strictness timing.Strictness) (result *timing.Result, miss int, err error) {
	course := t.plan.Course("trial")
	course.Strictness = strictness
	t.player = timing.NewPlayer(timing.NewCourses([]timing.Course{course}))
	t.reader = movement.NewReader(t.via.server, t.step)
	t.upload, t.download = model.Stream{Delay: t.up}, model.Stream{Delay: t.down}
	t.join()

	sender, tick := model.NewSender(movement.Cadence(t.via.client)), 0
	probeAt, timerAt := model.Millis(t.rng, 0, 100), model.Millis(t.rng, 0, 50)
	for tick < len(t.run.Ticks) || len(t.toSidecar) > 0 {
		tickAt := never
		if tick < len(t.run.Ticks) {
			tickAt = t.frames.Tick(tick)
		} else {
			probeAt, timerAt = never, never
		}
		switch now := min(firstDue(t.toClient), tickAt, firstDue(t.toSidecar), probeAt, timerAt); now {
		case firstDue(t.toClient): // A frame answers probes before it runs ticks.
			t.send(now, t.toClient[0])
			t.toClient = t.toClient[1:]
		case tickAt:
			t.tick(now, tick, sender.Tick(t.run.Ticks[tick]))
			tick++
		case firstDue(t.toSidecar):
			t.receive(t.toSidecar[0])
			t.toSidecar = t.toSidecar[1:]
			if interval := t.player.ProbeInterval(epoch.Add(now)); interval > 0 && (interval < t.interval || t.interval == 0) {
				t.interval, probeAt = interval, max(now, min(probeAt, t.probedAt+model.ProbeDelay(t.rng, interval)))
			}
		case probeAt:
			probeAt += t.probe(now)
		default:
			t.fromClient(now, t.via.madeUp(now)...)
			timerAt += timing.Tick
		}
	}
	t.step(epoch.Add(time.Hour), timing.Input{Kind: timing.Wake})
	if t.result == nil {
		return nil, 0, cmp.Or(t.err, errors.New("the run did not finish"))
	}
	return t.result, t.result.Ticks - (t.run.Finish - t.run.Zero), t.err
}

func firstDue(queue []packet) time.Duration {
	if len(queue) == 0 {
		return never
	}
	return queue[0].due
}

// join logs the player in some seconds before their first frame.
func (t *trial) join() {
	const at = -5 * time.Second
	v, spawn := t.via.server, protocol.Position(model.Spawn.Pos)
	if t.via.client != v {
		t.reader.BehindProxy(t.via.declared)
	}
	for _, payload := range [][]byte{sim.JoinGame(v, 1, timing.Overworld, timing.Survival), sim.Teleport(v, protocol.Target{ID: 1, Pos: spawn})} {
		id, body := protocol.SplitPayload(payload)
		t.err = cmp.Or(t.err, t.reader.FromServer(epoch.Add(at), cmp.Or(v.Clientbound(id), v.Peeked(id)), body))
	}
	answers := sim.TeleportAnswer(v, 1, spawn)
	if t.reader.WantsProbe() {
		answers = append(answers, t.via.probe(t, at)...)
	}
	t.fromClient(at, t.via.announcement()...)
	t.fromClient(at+t.down(0)+t.up(0), answers...)
}

// probe gives the time until the next one.
func (t *trial) probe(now time.Duration) time.Duration {
	p := packet{due: t.frames.Next(t.download.Arrival(now)), pingSent: now}
	if t.probedAt, t.interval = now, t.player.ProbeInterval(epoch.Add(now)); t.interval > 0 || t.reader.WantsProbe() {
		p.payloads = t.via.probe(t, now)
	}
	t.toClient = append(t.toClient, p)
	return model.ProbeDelay(t.rng, cmp.Or(t.interval, 2*timing.Tick))
}

func (t *trial) tick(now time.Duration, index int, kind model.Packet) {
	p := packet{payloads: t.via.tick(kind, t.run.Ticks[index]), pingSent: never}
	if p.payloads == nil {
		return
	}
	arrival := t.send(now, p)
	if index <= t.firstSeen() {
		t.began = arrival
	}
	if index <= t.run.Finish {
		t.ended = arrival
	}
}

func (t *trial) send(now time.Duration, p packet) (arrival time.Duration) {
	p.due = t.upload.Arrival(now)
	t.toSidecar = append(t.toSidecar, p)
	return p.due
}

func (t *trial) receive(p packet) {
	if p.pingSent != never {
		t.pings = append(t.pings, ping{p.pingSent, p.due})
	} else {
		t.via.moved(p.due)
	}
	t.fromClient(p.due, p.payloads...)
}

func (t *trial) fromClient(at time.Duration, payloads ...[]byte) {
	for _, payload := range payloads {
		id, body := protocol.SplitPayload(payload)
		_, err := t.reader.FromClient(epoch.Add(at), t.via.server.Serverbound(id), body)
		t.err = cmp.Or(t.err, err)
	}
}

func (t *trial) step(at time.Time, in timing.Input) {
	for _, o := range model.Step(t.player, at, in) {
		if o.Kind == timing.Finished {
			t.result = o.Result
		}
	}
}
