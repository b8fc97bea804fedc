package editor

import (
	"slices"
	"strconv"

	"tasidecar/internal/course"
	"tasidecar/internal/i18n"
	"tasidecar/internal/minecraft/text"
	"tasidecar/internal/session"
	"tasidecar/timing"
)

const checkpointWord = "checkpoint"

func numbered(key i18n.Key, number, total int) message {
	return message{key, i18n.Args{"number": text.Number(number), "total": text.Number(total)}}
}

// checkpointNumber reads "[checkpoint] N" from the front of words. N counts from 1 to most.
func (r *request) checkpointNumber(c *course.Course, words []string, most int) (n int, rest []string, err error) {
	words, _ = cutWord(words, checkpointWord)
	if len(words) == 0 {
		return 0, nil, r.usage(nil)
	}
	n, err = strconv.Atoi(session.Fold(words[:1]))
	switch {
	case err != nil:
		return 0, nil, r.usage(words)
	case c.CheckpointsInConfig():
		return 0, nil, course.ErrInConfig
	case n < 1 || n > most:
		return 0, nil, numbered("no_such_checkpoint", n, len(c.Checkpoints))
	}
	return n, words[1:], nil
}

// onlyCheckpoint reads "checkpoint N", and nothing more.
func (r *request) onlyCheckpoint(c *course.Course, words []string) (int, error) {
	if _, found := cutWord(words, checkpointWord); !found {
		return 0, r.usage(words)
	}
	n, rest, err := r.checkpointNumber(c, words, len(c.Checkpoints))
	if len(rest) > 0 {
		return 0, r.usage(rest)
	}
	return n, err
}

// markCheckpoint puts a checkpoint at place n, in place of so many others.
func (r *request) markCheckpoint(c *course.Course, n, replaced int, size []string) (action, error) {
	box, err := r.box(size, course.Headroom)
	if err != nil {
		return nil, err
	}
	checkpoint := course.Checkpoint{Zone: timing.Zone{box}}
	// With corners, the admin may be standing anywhere.
	if checkpoint.Zone.Touches(timing.Vec{X: r.spot.X, Y: r.spot.Y, Z: r.spot.Z}) {
		checkpoint.Spawn = &r.spot
	}
	if c.CheckpointsInConfig() {
		return nil, course.ErrInConfig
	}
	var warning message
	for i, other := range c.Checkpoints {
		if other.Overlaps(checkpoint.Zone) && (replaced == 0 || i != n-1) {
			warning = message{"same_spot", i18n.Args{"number": text.Number(n), "other": text.Number(i + 1)}}
		}
	}
	return r.edit(c, change{
		placed: true, warning: warning, done: numbered("checkpoint_marked", n, len(c.Checkpoints)+1-replaced),
		apply: func(m *course.Marks) { m.Checkpoints = slices.Replace(m.Checkpoints, n-1, n-1+replaced, checkpoint) },
	}), nil
}

// parseCheckpoint reads "[size]".
func parseCheckpoint(r *request, c *course.Course, words []string) (action, error) {
	return r.markCheckpoint(c, len(c.Checkpoints)+1, 0, words)
}

// parseInsert reads "[checkpoint] N [size]".
func parseInsert(r *request, c *course.Course, words []string) (action, error) {
	n, size, err := r.checkpointNumber(c, words, len(c.Checkpoints)+1)
	if err != nil {
		return nil, err
	}
	return r.markCheckpoint(c, n, 0, size)
}

// parseMove reads "[checkpoint] N [size]", which marks it again here, or
// "[checkpoint] N to M", which changes the order.
func parseMove(r *request, c *course.Course, words []string) (action, error) {
	total := len(c.Checkpoints)
	n, words, err := r.checkpointNumber(c, words, total)
	if err != nil {
		return nil, err
	}
	words, reorder := cutWord(words, "to")
	if !reorder {
		return r.markCheckpoint(c, n, 1, words)
	}
	to, extra, err := r.checkpointNumber(c, words, total)
	if len(extra) > 0 {
		return nil, r.usage(extra)
	}
	done := numbered("checkpoint_reordered", to, total)
	done.args["was"] = text.Number(n)
	return r.edit(c, change{done: done, apply: func(m *course.Marks) {
		moved := m.Checkpoints[n-1]
		m.Checkpoints = slices.Insert(slices.Delete(m.Checkpoints, n-1, n), to-1, moved)
	}}), err
}

// parseRemove reads "[checkpoint N | spawn]".
func parseRemove(r *request, c *course.Course, words []string) (action, error) {
	if len(words) == 0 {
		return func() error { return r.removeCourse(c) }, nil
	}
	if extra, found := cutWord(words, spawnWord); found && len(extra) > 0 {
		return nil, r.usage(extra)
	} else if found {
		return func() error { return r.removeSpawn(c) }, nil
	}
	n, err := r.onlyCheckpoint(c, words)
	return r.edit(c, change{
		done:  numbered("checkpoint_removed", n, len(c.Checkpoints)-1),
		apply: func(m *course.Marks) { m.Checkpoints = slices.Delete(m.Checkpoints, n-1, n) },
	}), err
}

func (r *request) removeCourse(c *course.Course) error {
	edit, err := r.Library.PlanRemoval(c.ID)
	if err != nil {
		return err
	}
	return r.propose(&proposal{edit: edit, warnings: []message{{"remove_course", named(c)}}, done: []message{{"removed", named(c)}}})
}

func (r *request) removeSpawn(c *course.Course) error {
	edit, err := r.Library.Plan(c, "", func(m *course.Marks) { m.Spawn = nil })
	switch {
	case err != nil:
		return err
	case edit.After.Spawn != nil:
		return course.ErrInConfig
	}
	return r.propose(&proposal{edit: edit})
}
