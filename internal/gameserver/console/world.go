package console

import (
	"context"
	"encoding/binary"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/google/uuid"
)

// Worlds is how a server tells clients of its worlds.
type Worlds int32

const (
	// WorldsUnknown is a server that has not shown which it is.
	WorldsUnknown Worlds = iota
	// WorldsPlain has no plugins, and so one world for each dimension.
	WorldsPlain
	// WorldsHidden has plugins and is from before 1.16: it tells only the dimension.
	WorldsHidden
	// WorldsNamed tells each world's name, which a translator hides from clients before 1.16.
	WorldsNamed
)

// Whereabouts is the server's word on a player's world.
type Whereabouts struct {
	Worlds Worlds
	// Name is set for WorldsNamed.
	Name string
	// For WorldsHidden, ID is the one among those asked about. If it is zero, Main says whether it is the main world.
	ID   uuid.UUID
	Main bool
}

// KnownWorlds gives what the server's dialect has shown. It sends nothing.
func (c *Console) KnownWorlds() Worlds {
	switch d := c.dialect.Load(); {
	case d != nil && d.prefix == "":
		return WorldsPlain
	case d != nil && d.old:
		return WorldsHidden
	}
	return WorldsUnknown
}

// WorldOf asks which world a player is in. ids are those of the worlds that it may be, the likeliest first.
func (c *Console) WorldOf(ctx context.Context, player string, ids []uuid.UUID) (Whereabouts, error) {
	d, err := c.currentDialect(ctx, urgent)
	if err != nil {
		return Whereabouts{}, err
	}
	if c.KnownWorlds() == WorldsPlain {
		return Whereabouts{Worlds: WorldsPlain}, nil
	}
	if !SafeName(player) {
		return Whereabouts{}, fmt.Errorf("the name %.40q is not safe in a console command", player)
	}
	q := &worldQuestion{player: player, send: func(command string) (string, error) { return c.send(ctx, urgent, replyTimeout, d.prefix+command) }}
	answer := q.byData
	if d.old {
		answer = q.byTestfor
	}
	if found := answer(ids); q.err == nil {
		return found, nil
	}
	return Whereabouts{}, q.err
}

// worldQuestion sends nothing more after its first error.
type worldQuestion struct {
	player string
	send   func(command string) (string, error)
	err    error
}

func (q *worldQuestion) ask(format string, args ...any) (reply string) {
	if q.err == nil {
		reply, q.err = q.send(fmt.Sprintf(format, args...))
	}
	return reply
}

func (q *worldQuestion) require(understood bool, reply string) {
	if q.err == nil && !understood {
		q.err = refusal(reply)
	}
}

// halves are the tags WorldUUIDMost and WorldUUIDLeast, which Bukkit saves with every entity.
func halves(id uuid.UUID) (most, least int64) {
	return int64(binary.BigEndian.Uint64(id[:8])), int64(binary.BigEndian.Uint64(id[8:]))
}

// byTestfor is for 1.8 to 1.12, where a player's tags can be matched but not read.
func (q *worldQuestion) byTestfor(ids []uuid.UUID) Whereabouts {
	// With sendCommandFeedback off only failures are answered, so a test that must fail is the sure way to find someone.
	const mismatch, neverMatches = "did not match the required data", "{tasidecar:1b}"
	requirePresent := func(selector string) {
		reply := q.ask("testfor %s %s", selector, neverMatches)
		q.require(strings.Contains(reply, mismatch), reply)
	}
	for _, id := range ids {
		most, least := halves(id)
		reply := q.ask("testfor %s {WorldUUIDMost:%dL,WorldUUIDLeast:%dL}", q.player, most, least)
		if strings.Contains(reply, mismatch) {
			continue
		}
		if reply == "" {
			requirePresent(q.player)
		} else {
			q.require(strings.HasPrefix(reply, "Found "), reply)
		}
		return Whereabouts{Worlds: WorldsHidden, ID: id}
	}
	// A selector with a distance looks only in the console's world, which is the main one.
	main := strings.Contains(q.ask("testfor @a[name=%s,rm=0] %s", q.player, neverMatches), mismatch)
	if !main {
		requirePresent("@a[name=" + q.player + "]")
	}
	return Whereabouts{Worlds: WorldsHidden, Main: main}
}

var (
	dimensionData = regexp.MustCompile(`entity data: (?:-?\d+|"([a-z0-9_.-]+:[a-z0-9_./-]+)")$`)
	longData      = regexp.MustCompile(`entity data: (-?\d+)L$`)
)

// byData is for 1.13 and later. The tag Dimension is a number until 1.16, and then the world's name.
func (q *worldQuestion) byData(ids []uuid.UUID) Whereabouts {
	reply := q.ask("data get entity %s Dimension", q.player)
	dimension := dimensionData.FindStringSubmatch(reply)
	if q.require(dimension != nil, reply); dimension != nil && dimension[1] != "" {
		return Whereabouts{Worlds: WorldsNamed, Name: dimension[1]}
	}
	if len(ids) > 0 {
		if tag := longData.FindStringSubmatch(q.ask("data get entity %s WorldUUIDLeast", q.player)); tag != nil {
			i := slices.IndexFunc(ids, func(id uuid.UUID) bool {
				_, least := halves(id)
				return strconv.FormatInt(least, 10) == tag[1]
			})
			if i >= 0 {
				return Whereabouts{Worlds: WorldsHidden, ID: ids[i]}
			}
		}
	}
	// As before 1.13, a distance keeps a selector to the main world.
	reply = q.ask(`execute if entity @a[name="%s",distance=0..]`, q.player)
	main := strings.HasPrefix(reply, "Test passed")
	if !main {
		q.require(strings.HasPrefix(reply, "Test failed"), reply)
		reply = q.ask(`execute if entity @a[name="%s"]`, q.player)
		q.require(strings.HasPrefix(reply, "Test passed"), reply)
	}
	return Whereabouts{Worlds: WorldsHidden, Main: main}
}
