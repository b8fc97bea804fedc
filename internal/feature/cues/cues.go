// Package cues marks a checkpoint or a finish with a sound and a title.
package cues

import (
	"time"

	"github.com/google/uuid"

	"tasidecar/internal/config"
	"tasidecar/internal/feature"
	"tasidecar/internal/i18n"
	"tasidecar/internal/minecraft/protocol"
	"tasidecar/internal/minecraft/text"
	"tasidecar/internal/records"
	"tasidecar/internal/records/recorder"
	"tasidecar/internal/session"
	"tasidecar/timing"
)

// How long a title stays, in ticks. A checkpoint's is soon out of the runner's way.
const (
	checkpointTicks = 15
	finishTicks     = 40
	fadeOutTicks    = 5
)

// cued holds the finishes that have had their cue but are not saved yet, so more receipts will follow.
type cued map[uuid.UUID]bool

// New gives the hooks.
func New(feature.Parts) session.Feature { return session.Feature{Outcome: outcome, Receipt: finish} }

func outcome(s *session.Session, _ time.Time, o timing.Outcome) {
	switch c := s.Settings().Catalog.ByID(o.Course); {
	case c == nil:
	case o.Kind == timing.Split:
		args := i18n.Args{"number": text.Number(o.Reached), "total": text.Number(len(c.Checkpoints))}
		if !o.Untimed {
			args["time"] = i18n.Time(o.Time)
		}
		play(s, config.CueCheckpoint, "title_checkpoint", args, checkpointTicks)
	case o.Kind == timing.Cleared:
		play(s, config.CueFinish, "title_cleared", i18n.Args{"course": text.Parse(c.Name)}, finishTicks)
	}
}

// finish plays the one cue that says the most.
func finish(s *session.Session, f records.Finish, r recorder.Receipt) {
	waiting := session.State[cued](s)
	if (*waiting)[f.Key] {
		if r.State == recorder.Saved {
			delete(*waiting, f.Key)
		}
		return
	}
	if r.State != recorder.Saved {
		if *waiting == nil {
			*waiting = cued{}
		}
		(*waiting)[f.Key] = true
	}

	cue, title, before := config.CueFinish, i18n.Key("title_finish"), r.PreviousBest
	switch {
	case r.Record:
		cue, title, before = config.CueRecord, "title_record", r.PreviousRecord
	case r.Medal > r.PreviousMedal:
		cue, title = config.CueMedal, "title_medal"
	case r.PersonalBest:
		cue, title = config.CueBest, "title_best"
	}
	play(s, cue, title, i18n.Args{
		"course": s.Settings().CourseName(f.Course), "time": i18n.Time(f.Time), "gap": i18n.Compared(f.Time, before),
		"medal": s.MedalName(r.Medal),
	}, finishTicks)
}

// play does not repeat what the outbox refuses: a late cue would mislead.
func play(s *session.Session, cue config.Cue, title i18n.Key, args i18n.Args, ticks int32) {
	v, settings := s.Conn.Version, s.Settings().Scene
	sound := settings.Sound(cue)
	var payloads [][]byte
	if _, pos, known := s.Timer().Position(); settings.Sounds && sound.Name != "" && known {
		payloads = append(payloads, v.AppendSound(nil, sound, protocol.Position(pos)))
	}
	if settings.Titles {
		if lines := s.Render(title, args).Split(); len(lines) > 0 {
			lines = append(lines, nil)
			payloads = append(payloads, v.AppendTitleTimes(nil, 0, ticks, fadeOutTicks), v.AppendSubtitle(nil, lines[1]), v.AppendTitle(nil, lines[0]))
		}
	}
	for _, payload := range payloads {
		s.Conn.Decorate(payload)
	}
	if len(payloads) > 0 {
		s.Conn.Flush()
	}
}
