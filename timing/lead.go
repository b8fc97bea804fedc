package timing

// mostAtOnce is how many ticks a frame runs. It loses the rest for good.
const mostAtOnce = 10

// lead follows all the ticks of a connection, to know how early the one that starts a
// run can have been. Later probes cannot tell, since the client may freeze in between.
type lead struct {
	frames frames
	// In µs. The latest tick fell due after dueAfter. By the latest answer it ran after ranAfter,
	// if every gap since was full, which takes an honest client's side when its link stalls.
	dueAfter, ranAfter int64
	sentBefore         int64 // in ms: the last probe that was answered before the latest tick
	sent               int64 // and the last of all
	known              bool
}

func (l *lead) answer(sent, back int64) {
	if !l.known {
		*l = lead{frames: noFrames(), dueAfter: -unknown * 1000, sentBefore: -unknown, known: true}
	}
	l.frames.answer(sent, back)
	l.sent, l.ranAfter = sent, (sent-tickMillis)*1000
	l.dueAfter = max(l.dueAfter, (sent-(mostAtOnce+1)*tickMillis)*1000)
}

func (l *lead) tick(s sample) {
	if !l.known {
		return
	}
	due := l.frames.tick(s.value > 0)
	if l.sent != l.sentBefore {
		// An answer that follows a tick is from a later frame, so that tick's frame did not find this one due.
		due, l.sentBefore = max(due, l.sentBefore-roundingMillis), l.sent
	}
	l.dueAfter = min(s.at*1000, max(l.dueAfter+int64(s.steps)*shortestTick, due*1000))
	l.ranAfter = min(s.at*1000, l.ranAfter+int64(s.steps+s.value)*tickMillis*1000)
}

// samples gives what a run needs to know of the latest tick, if anything is known.
func (l *lead) samples(now int64) []sample {
	if !l.known {
		return nil
	}
	ago := func(kind sampleKind, micros int64) sample {
		return sample{kind: kind, at: now, value: int32(min(max(0, now-micros/1000), longestRun.Milliseconds()))}
	}
	return []sample{ago(sampleDueAfter, min(l.dueAfter, l.ranAfter)), ago(sampleRanAfter, max(l.dueAfter, l.ranAfter))}
}
