package movement

import (
	"slices"
	"time"

	"tasidecar/internal/minecraft/protocol"
	"tasidecar/timing"
)

const (
	// maxProbes is how many may be unanswered. After a stall their answers come at once, with up to
	// 30 s of moves, and ViaVersion kicks for 800 packets in a second.
	maxProbes = 128
	// probeLife is when a probe counts as lost. A server has long since dropped
	// a client that is so far behind.
	probeLife = 2 * time.Minute

	// Our ids avoid those that anti-cheats (negative) and inventory clicks (small)
	// mostly use. They fit 16 bits, or ViaBackwards would pass none to an older client.
	firstProbeID, lastProbeID = 20000, 32767

	// strayFor is how long after a switch of server the answers to another sidecar's probes may come.
	strayFor = 10 * time.Second
)

// probes tells the answers to our probes from the answers to the server's. No
// range of ids is ours alone, but a client answers in order, so an answer
// belongs to the oldest open probe with its id.
type probes struct {
	open     []probe // oldest first: ours, and the server's that are in our range
	lastID   int32
	joinedAt time.Time

	roundTrips [9]time.Duration // a ring
	answered   int
}

type probe struct {
	id   int32
	ours bool
	sent time.Time
}

func (p *probes) find(id int32) int {
	return slices.IndexFunc(p.open, func(open probe) bool { return open.id == id })
}

// hasSpace forgets the lost probes first.
func (p *probes) hasSpace(now time.Time) bool {
	p.open = slices.DeleteFunc(p.open, func(open probe) bool { return now.Sub(open.sent) > probeLife })
	return len(p.open) < maxProbes
}

func mayBeOurs(id int32) bool { return id >= firstProbeID && id <= lastProbeID }

// AppendProbe appends the payload of a probe that is written to the client at
// the given time, or soon after. It appends nothing while the client is not in
// play, has left too many unanswered, or is behind a translator that answers for it.
func (r *Reader) AppendProbe(dst []byte, at time.Time) []byte {
	p := &r.probes
	if !r.inPlay || !p.hasSpace(at) || !r.probesReach() && !r.WantsProbe() {
		return dst
	}
	for {
		if p.lastID++; !mayBeOurs(p.lastID) {
			p.lastID = firstProbeID
		}
		if p.find(p.lastID) < 0 {
			break
		}
	}
	p.open = append(p.open, probe{id: p.lastID, ours: true, sent: at})
	r.translator.probeSent(p.lastID)
	return r.version.AppendProbe(dst, p.lastID)
}

func (r *Reader) serverProbe(at time.Time, body []byte) error {
	id, isProbe, err := r.version.ReadProbe(protocol.Probe, body)
	if err == nil && isProbe && mayBeOurs(id) && r.probes.hasSpace(at) {
		r.probes.open = append(r.probes.open, probe{id: id, sent: at})
	}
	return err
}

func (r *Reader) probeAnswer(at time.Time, body []byte) (ours bool, err error) {
	p := &r.probes
	id, isProbe, err := r.version.ReadProbe(protocol.ProbeAnswer, body)
	i := p.find(id)
	if err != nil || !isProbe {
		return false, err
	}
	if i < 0 {
		// A proxy sends the answers that were under way at a switch to the next server.
		return r.translator.proxied && mayBeOurs(id) && at.Sub(p.joinedAt) < strayFor, nil
	}
	answered := p.open[i]
	p.open = slices.Delete(p.open, i, i+1)
	if answered.ours && r.checkAnswered(id) && r.probesReach() {
		p.roundTrips[p.answered%len(p.roundTrips)] = at.Sub(answered.sent)
		p.answered++
		r.translator.idles.answered(answered.sent)
		r.emit(at, timing.Input{Kind: timing.ProbeAnswered, Sent: answered.sent})
	}
	return answered.ours, nil
}

// Ping is the median round trip of the last nine probes, or 0 before any answer.
func (r *Reader) Ping() time.Duration {
	ring := r.probes.roundTrips
	recent := ring[:min(r.probes.answered, len(ring))]
	if len(recent) == 0 {
		return 0
	}
	slices.Sort(recent)
	return recent[(len(recent)-1)/2]
}
