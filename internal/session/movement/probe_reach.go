package movement

import (
	"cmp"
	"log/slog"
	"sync"
	"time"

	"tasidecar/internal/minecraft/protocol"
)

// reach says who answers our probes. Clients before 1.17 have no ping packet, so
// unless it is set to pass them on, ViaBackwards answers for them.
type reach uint8

const (
	unchecked reach = iota
	reached
	intercepted
)

// checkLife is how long a check may wait for its answers before another begins.
const checkLife = 10 * time.Second

// reachCheck is a probe sent right behind a teleport. Only the real client can
// accept the teleport, and it answers in order. A translator answers the probe first.
type reachCheck struct {
	began               time.Time // zero if there is no check
	teleport, probe     int32     // their ids; probe is 0 until it is sent
	accepted, overtaken bool
}

// Once is enough: the advice is the same for every player.
var adviseOnce sync.Once

func advise() {
	slog.Warn("a translator answers probes in place of clients before 1.17, so their times err on the slow side",
		"fix", "set handle-pings-as-inv-acknowledgements: true in the ViaBackwards config.yml on the proxy")
}

// probesReach reports whether an answer to a probe can be taken for the real client's.
func (r *Reader) probesReach() bool {
	if t := &r.translator; t.reach == unchecked {
		return t.name == "" || t.client >= protocol.V1_17 || r.version.Protocol < protocol.V1_17
	}
	return r.translator.reach == reached
}

// WantsProbe reports whether a probe should go out at once, to learn whether a translator is in front.
func (r *Reader) WantsProbe() bool {
	return r.inPlay && (r.translator.check.wantsProbe() || r.watchesIdles() && r.translator.idles.wantsProbe())
}

func (c *reachCheck) wantsProbe() bool { return !c.began.IsZero() && c.probe == 0 && !c.accepted }

func (t *translator) probeSent(id int32) {
	if t.check.wantsProbe() {
		t.check.probe = id
	}
	t.idles.probeSent()
}

func (r *Reader) beginCheck(at time.Time, teleport []byte) {
	t := &r.translator
	if t.reach != unchecked || r.version.Protocol < protocol.V1_17 {
		return
	}
	if target, err := r.version.ReadTeleport(teleport); err == nil && (t.check.probe == 0 || at.Sub(t.check.began) > checkLife) {
		t.check = reachCheck{began: at, teleport: target.ID}
	}
}

// checkAnswered takes the answer to one of our probes, and reports whether it came in its turn.
func (r *Reader) checkAnswered(id int32) bool {
	t := &r.translator
	if id != t.check.probe {
		return true
	}
	if t.check.overtaken = !t.check.accepted; t.check.overtaken {
		return false
	}
	t.reach, t.check = cmp.Or(t.reach, reached), reachCheck{}
	return true
}

// checkAccepted waits for the accept before it judges, because a proxy may drop one.
func (r *Reader) checkAccepted(at time.Time, accept []byte) {
	t := &r.translator
	if id, _, err := r.version.ReadAcceptTeleport(accept); err != nil || t.check.began.IsZero() || id != t.check.teleport {
		return
	}
	if t.check.accepted = true; !t.check.overtaken || t.reach != unchecked {
		return
	}
	t.name, t.reach, t.check = cmp.Or(t.name, unnamed), intercepted, reachCheck{}
	r.probes.answered = 0
	if t.proxied { // Otherwise the translator is the player's own.
		adviseOnce.Do(advise)
	}
	r.reportTranslator(at)
}
