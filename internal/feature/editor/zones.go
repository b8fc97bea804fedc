package editor

import (
	"fmt"
	"regexp"
	"strconv"
	"time"

	"tasidecar/internal/course"
	"tasidecar/internal/i18n"
	"tasidecar/internal/minecraft/text"
	"tasidecar/internal/session"
	"tasidecar/timing"
)

const (
	defaultRadius = 1
	maxRadius     = 32

	cornersWord = "corners"
	spawnWord   = "spawn"
)

// corner is a block that "/ta course corner" has noted.
type corner struct {
	world string
	block [3]int
}

func blockText(block [3]int) string { return fmt.Sprint(block[0], block[1], block[2]) }

func markCorner(s *session.Session, _ time.Time, _ []string) {
	world, pos, known := s.Timer().Position()
	if !known {
		s.Tell("place_unknown", nil)
		return
	}
	a := session.State[admin](s)
	if len(a.corners) != 1 || a.corners[0].world != world {
		a.corners = nil
	}
	block := course.Spawn{X: pos.X, Y: pos.Y, Z: pos.Z}.Block()
	a.corners = append(a.corners, corner{world, block})
	args := i18n.Args{"place": text.Literal(blockText(block)), "command": text.Literal(s.Command("course"))}
	if len(a.corners) == 1 {
		s.Tell("first_corner", args)
	} else {
		s.Tell("second_corner", args)
	}
}

var numeric = regexp.MustCompile(`^[-+]?[\d.]+$`)

func looksLikeSize(word string) bool {
	word = session.Fold([]string{word})
	return word == cornersWord || numeric.MatchString(word)
}

// box reads the size that ends a command: nothing, a radius, or "corners". The
// box reaches above blocks higher than the admin stood.
func (r *request) box(words []string, above int) (timing.Box, error) {
	switch {
	case len(words) > 0 && !looksLikeSize(words[0]):
		return timing.Box{}, r.usage(words)
	case len(words) > 1:
		return timing.Box{}, r.usage(words[1:])
	case !r.placed:
		return timing.Box{}, message{key: "place_unknown"}
	}
	size, radius := session.Fold(words), defaultRadius
	if size == cornersWord {
		if len(r.corners) < 2 || r.corners[0].world != r.world {
			return timing.Box{}, message{"no_corners", i18n.Args{"command": text.Literal(r.session.Command("course corner"))}}
		}
		a, b := r.corners[0].block, r.corners[1].block
		return timing.Box{
			From: [3]int{min(a[0], b[0]), min(a[1], b[1]), min(a[2], b[2])},
			To:   [3]int{max(a[0], b[0]), max(a[1], b[1]) + above, max(a[2], b[2])},
		}, nil
	}
	if size != "" {
		var err error
		if radius, err = strconv.Atoi(size); err != nil || radius < 0 || radius > maxRadius {
			return timing.Box{}, message{"bad_radius", i18n.Args{"most": text.Number(maxRadius)}}
		}
	}
	return r.spot.Around(radius, above), nil
}

func parseStart(r *request, c *course.Course, words []string) (action, error) {
	box, err := r.box(words, course.Headroom)
	return r.edit(c, change{placed: true, apply: func(m *course.Marks) { m.Start = timing.Zone{box} }}), err
}

func parseFinish(r *request, c *course.Course, words []string) (action, error) {
	box, err := r.box(words, course.Headroom)
	return r.edit(c, change{placed: true, apply: func(m *course.Marks) { m.Finish = timing.Zone{box} }}), err
}

// parseSpawn reads "[checkpoint N]".
func parseSpawn(r *request, c *course.Course, words []string) (action, error) {
	if !r.placed {
		return nil, message{key: "place_unknown"}
	}
	if len(words) == 0 {
		return r.edit(c, change{placed: true, apply: func(m *course.Marks) { m.Spawn = &r.spot }}), nil
	}
	n, err := r.onlyCheckpoint(c, words)
	return r.edit(c, change{
		placed: true, done: numbered("checkpoint_spawn_set", n, len(c.Checkpoints)),
		apply: func(m *course.Marks) { m.Checkpoints[n-1].Spawn = &r.spot },
	}), err
}
