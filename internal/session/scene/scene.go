// Package scene keeps what one client should be seeing of our own entities,
// which the server knows nothing of. Features say what is wanted. The scene
// sends the difference, and sends it again once the client may have lost it.
package scene

import (
	"math"
	"slices"

	"tasidecar/internal/minecraft/protocol"
	"tasidecar/internal/minecraft/text"
	"tasidecar/timing"
)

const (
	// Servers count their entities up from 0, and plugins count theirs down from
	// -1 or from either end of the range. Ours are far from all of those.
	firstID = -0x5A00_0000
	idCount = 1 << 24

	// writeBudget is about how many bytes one write may carry, so that a lobby
	// full of holograms does not hold up the server's packets on a slow link.
	writeBudget = 8 << 10
)

// Stand is a marker armour stand: it shows a name, and nothing can touch it.
type Stand struct {
	Pos  timing.Vec
	Yaw  float32
	Name text.Text
	// Body shows a small stand under the name.
	Body bool
	// A stand glides to a new Pos, unless Jumps has changed too.
	Jumps int
}

func (a Stand) looksLike(b Stand) bool {
	return a.Body == b.Body && slices.EqualFunc(a.Name, b.Name, func(a, b text.Span) bool { return a.Text == b.Text && a.Style == b.Style })
}

func (a Stand) equal(b Stand) bool {
	return a.Pos == b.Pos && a.Yaw == b.Yaw && a.Jumps == b.Jumps && a.looksLike(b)
}

// Scene is one client's. It needs the player's lock.
type Scene struct {
	version *protocol.Version
	// queue reports whether it took the payload.
	queue func(payload []byte) bool

	groups map[any]*group
	// unsent holds the groups that differ from what the client has, oldest first.
	unsent []*group
	// unwanted holds the entities that the client is yet to be told to remove.
	unwanted []int32
	spawned  int32
	// failed is set once nothing would send a change, or keep a hit from the server.
	failed bool
	// While withheld, the client is sent only removals.
	withheld bool

	budget  int
	payload []byte // reused
}

// group is a column of stands that one feature shows together.
type group struct {
	wanted []Stand
	shown  []entity
	// lost is set while the client may have dropped what is shown.
	lost   bool
	unsent bool
}

// entity is a stand as the client has been told of it. Its id is 0 until then.
type entity struct {
	Stand
	id    int32
	named bool
}

// Show asks for stands, one above another, in place of those that the key had.
// The key is of a type that only the caller uses.
func (sc *Scene) Show(key any, stands ...Stand) {
	g := sc.groups[key]
	switch {
	case len(stands) == 0 || sc.failed:
		sc.Hide(key)
		return
	case g == nil:
		g = new(group)
		sc.groups[key] = g
	case slices.EqualFunc(g.wanted, stands, Stand.equal):
		return
	}
	g.wanted = append(g.wanted[:0], stands...)
	sc.markUnsent(g)
}

// ShowNow is Show for a feature's Update: the change rides on that write, ahead of any others.
func (sc *Scene) ShowNow(key any, stand Stand) {
	sc.Show(key, stand)
	if g := sc.groups[key]; g != nil && g.unsent && !sc.withheld {
		sc.budget = writeBudget
		if sc.sendGroup(g) {
			sc.unsent = slices.DeleteFunc(sc.unsent, func(other *group) bool { return other == g })
		}
	}
}

// Hide takes away the key's stands, if it has any.
func (sc *Scene) Hide(key any) {
	if g := sc.groups[key]; g != nil {
		sc.discard(g, 0)
		g.wanted = nil
		delete(sc.groups, key)
		sc.unsent = slices.DeleteFunc(sc.unsent, func(other *group) bool { return other == g })
	}
}

func (sc *Scene) hideAll() {
	for key := range sc.groups {
		sc.Hide(key)
	}
}

func (sc *Scene) markUnsent(g *group) {
	if !g.unsent {
		g.unsent, sc.unsent = true, append(sc.unsent, g)
	}
}

// discard gives up the group's entities from an index on.
func (sc *Scene) discard(g *group, from int) {
	for _, e := range g.shown[from:] {
		if e.id != 0 {
			sc.unwanted = append(sc.unwanted, e.id)
		}
	}
	g.shown = g.shown[:from]
}

// resend has the groups in the chunks that match removed and spawned again,
// which is right whether or not the client still has them.
func (sc *Scene) resend(inChunk func(x, z int32) bool) {
	for _, g := range sc.groups {
		if len(g.shown) == 0 {
			continue
		}
		if pos := g.shown[0].Pos; inChunk(int32(math.Floor(pos.X/16)), int32(math.Floor(pos.Z/16))) {
			g.lost = true
			sc.markUnsent(g)
		}
	}
}

// withhold takes all from the client, or lets it have what is wanted again.
func (sc *Scene) withhold(withheld bool) {
	if withheld && !sc.withheld {
		for _, g := range sc.groups {
			sc.discard(g, 0)
			sc.markUnsent(g)
		}
	}
	sc.withheld = withheld
}

func (sc *Scene) upToDate() bool {
	return (len(sc.unsent) == 0 || sc.withheld) && len(sc.unwanted) == 0
}

// sendChanges sends what one write may carry. The rest waits for the next call.
func (sc *Scene) sendChanges() {
	sc.budget = writeBudget
	done := 0
	for sc.sendRemovals() && !sc.withheld && done < len(sc.unsent) && sc.sendGroup(sc.unsent[done]) {
		done++
	}
	sc.unsent = slices.Delete(sc.unsent, 0, done)
}

func (sc *Scene) sendRemovals() bool {
	for ; len(sc.unwanted) > 0; sc.unwanted = sc.unwanted[1:] {
		if !sc.send(sc.version.AppendRemoveEntity(sc.payload[:0], sc.unwanted[0])) {
			return false
		}
	}
	return true
}

// sendGroup reports whether the client now has all that is wanted.
func (sc *Scene) sendGroup(g *group) bool {
	keep := 0
	for !g.lost && keep < min(len(g.shown), len(g.wanted)) && g.shown[keep].Jumps == g.wanted[keep].Jumps {
		keep++
	}
	sc.discard(g, keep)
	g.lost = false
	if !sc.sendRemovals() {
		return false
	}
	for i, want := range g.wanted {
		if i == len(g.shown) {
			g.shown = append(g.shown, entity{})
		}
		// Checked between stands only: until it is named, a new one is solid and in plain view.
		if sc.budget <= 0 || !sc.sendStand(&g.shown[i], want) {
			return false
		}
	}
	g.unsent = false
	return true
}

func (sc *Scene) sendStand(e *entity, want Stand) bool {
	v, pos := sc.version, protocol.Position(want.Pos)
	if e.id == 0 {
		// Never an id that was just removed: old clients finish a removal a tick later.
		id := firstID + 1 + sc.spawned%idCount
		if !sc.send(v.AppendSpawnStand(sc.payload[:0], id, pos, want.Yaw)) {
			return false
		}
		sc.spawned++
		*e = entity{Stand: want, id: id}
	}
	if !e.named || !e.looksLike(want) {
		if !sc.send(v.AppendStandData(sc.payload[:0], e.id, want.Name, want.Body)) {
			return false
		}
		e.named, e.Name, e.Body = true, want.Name, want.Body
	}
	if e.Pos != want.Pos || e.Yaw != want.Yaw {
		if !sc.send(v.AppendMoveEntity(sc.payload[:0], e.id, pos, want.Yaw)) {
			return false
		}
		e.Pos, e.Yaw = want.Pos, want.Yaw
	}
	return true
}

func (sc *Scene) send(payload []byte) bool {
	sc.payload = payload
	sc.budget -= len(payload)
	return sc.queue(payload)
}

// owns reports whether the client may have had the id from us. The margin is
// for packets that add 1 to an id.
func (sc *Scene) owns(id int32) bool {
	return sc.spawned > 0 && id > firstID && id <= firstID+min(sc.spawned, idCount)+1
}
