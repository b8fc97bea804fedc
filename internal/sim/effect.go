package sim

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"tasidecar/internal/minecraft/protocol"
	"tasidecar/internal/sim/console"
	"tasidecar/timing"
)

// Resistance is the one effect that the server knows. It runs out without a packet.
type Resistance struct {
	Amplifier int
	Until     time.Time
	Particles bool
}

// endless is how long an infinite effect lasts here.
const endless = 100 * 365 * 24 * time.Hour

// Resistance lists the player's effects of that name: the one in force, and any weaker ones that wait under it.
func (p *Player) Resistance() []Resistance {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clone(p.resistance())
}

// resistance needs p.mu.
func (p *Player) resistance() []Resistance {
	p.effects = slices.DeleteFunc(p.effects, func(e Resistance) bool { return !e.Until.After(time.Now()) })
	return p.effects
}

// giveResistance reports whether the effect is now in force. Old servers keep only one.
func (p *Player) giveResistance(e Resistance) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.effects = append(p.resistance(), e)
	slices.SortStableFunc(p.effects, func(a, b Resistance) int {
		if a.Amplifier != b.Amplifier {
			return b.Amplifier - a.Amplifier
		}
		return b.Until.Compare(a.Until)
	})
	p.effects = slices.CompactFunc(p.effects, func(a, b Resistance) bool { return a.Amplifier == b.Amplifier })
	if p.dialect == console.Old {
		p.effects = p.effects[:1]
	}
	return p.effects[0] == e
}

func (p *Player) clearResistance() (had bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	had, p.effects = len(p.resistance()) > 0, nil
	return had
}

// effectCommand runs what follows "effect", in the server's dialect and with all its arguments.
func (s *Server) effectCommand(words []string) (reply string, known bool) {
	old := s.options.Dialect == console.Old
	switch {
	case old && len(words) > 2 && (words[1] == "11" || words[1] == "resistance"):
	case !old && len(words) == 3 && words[0] == "clear" && words[2] == "resistance":
		words = append(words[1:], "0")
	case !old && len(words) == 6 && words[0] == "give" && words[2] == "resistance" && words[3] != "0":
		words = words[1:]
	default:
		return "", false
	}
	p := s.Player(words[0])
	switch {
	case p == nil:
		return "No entity was found", true
	case words[2] == "0" && !p.clearResistance():
		return "Target doesn't have the requested effect", true
	case words[2] == "0":
		_ = p.Send(effectPacket(p.Version, protocol.RemoveEffect))
		return "Removed effect Resistance from " + p.Name, true
	case len(words) != 5 || words[4] != "true" && words[4] != "false":
		return "", false
	}
	length := endless
	if words[2] != "infinite" || s.options.Dialect != console.Newest {
		seconds, err := strconv.Atoi(words[2])
		if err != nil || seconds < 1 || seconds > 1_000_000 {
			return fmt.Sprintf("Expected integer...%s<--[HERE]", strings.Join(words[2:], " ")), true
		}
		length = time.Duration(seconds) * time.Second
	}
	amplifier, err := strconv.ParseUint(words[3], 10, 8)
	if err != nil {
		return "", false
	}
	e := Resistance{int(amplifier), time.Now().Add(length), words[4] == "false"}
	if !p.giveResistance(e) {
		return "Unable to apply this effect (target is either immune to effects, or has something stronger)", true
	}
	_ = p.Send(addResistance(p.Version, e, length))
	return "Applied effect Resistance to " + p.Name, true
}

func effectPacket(v *protocol.Version, kind protocol.Kind) []byte {
	id := byte(protocol.Resistance)
	if v.Protocol >= protocol.V1_20_2 {
		id--
	}
	return append(v.AppendID(nil, kind), PlayerEntity, id)
}

func addResistance(v *protocol.Version, e Resistance, length time.Duration) []byte {
	p := effectPacket(v, protocol.AddEffect)
	if v.Protocol >= protocol.V1_20_5 {
		p = protocol.AppendVarInt(p, int32(e.Amplifier))
	} else {
		p = append(p, byte(e.Amplifier))
	}
	switch ticks := int64(length / timing.Tick); {
	case v.Protocol < protocol.V1_19_4:
		p = protocol.AppendVarInt(p, int32(min(ticks, 32767)))
	case length == endless:
		p = protocol.AppendVarInt(p, protocol.Endless)
	default:
		p = protocol.AppendVarInt(p, int32(ticks))
	}
	var flags byte
	if e.Particles && v.Protocol == protocol.V1_8 {
		flags = 1
	} else if e.Particles {
		flags = 2
	}
	if p = append(p, flags); v.Protocol >= protocol.V1_19 && v.Protocol < protocol.V1_20_5 {
		p = protocol.AppendBool(p, false) // no data for fading
	}
	return p
}
