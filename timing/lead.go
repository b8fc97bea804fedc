package timing

// mostOverdue is how many ms before an answer the next tick can have fallen due: a frame runs
// ten ticks at most, and may have spent as long on its packets.
const mostOverdue = 1000

// lead follows all the ticks of a connection, to know how early the one that starts a
// run can have been. Later probes cannot tell, since the client may freeze in between.
type lead struct {
	frames frames
	// In µs. The latest tick fell due after dueAfter. By the latest answer it ran after ranAfter, and by credit
	// later still if the gaps that no prompt answer has followed were full. That takes an honest client's side
	// when its link stalls. It stands for one gap at most, as many as standing still leaves.
	dueAfter, ranAfter, credit int64
	tickRanAfter               int64 // ranAfter, as it was at the latest tick
	lateSince                  int64 // when the first of a row of late answers came
	known, silent              bool
}

func (l *lead) answer(sent, back int64) {
	if !l.known {
		const longAgo = -unknown * 1000
		*l = lead{frames: noFrames(), dueAfter: longAgo, ranAfter: longAgo, tickRanAfter: longAgo, lateSince: unknown, known: true}
	}
	l.frames.answer(sent, back)
	likely, ranAfter := l.ranAfter+l.credit, (sent-tickMillis)*1000
	if back-sent <= mostExplained {
		l.lateSince = unknown
	} else {
		l.lateSince = min(l.lateSince, back)
	}
	// The answers to probes that a stall held up come in a heap, and are old news.
	if l.lateSince <= back && back <= l.lateSince+mostExplained {
		l.ranAfter = max(l.ranAfter, ranAfter)
		l.credit = max(0, likely-l.ranAfter)
	} else {
		l.ranAfter, l.credit = ranAfter, 0
	}
}

func (l *lead) tick(s sample) {
	if !l.known {
		return
	}
	due := l.frames.tick(s.value > 0)
	l.dueAfter = min(s.at*1000, max(l.dueAfter+int64(s.steps)*shortestTick, max(due, l.frames.sent[0]-mostOverdue)*1000))
	l.ranAfter += int64(min(s.steps, 1)) * tickMillis * 1000
	if s.steps > 1 { // All but the last of them may have run before the latest answer.
		l.ranAfter = max(l.ranAfter, l.tickRanAfter+int64(s.steps)*tickMillis*1000)
	}
	l.ranAfter = min(s.at*1000, l.ranAfter)
	// Ticks that catch up after a freeze put it too late, and a late answer cannot correct that.
	// A silent client's dueAfter is too loose to do so.
	if l.silent = l.silent || s.value > 0; !l.silent && l.lateSince != unknown && due > -unknown {
		l.ranAfter = min(l.ranAfter, l.dueAfter+mostExplained/2*1000)
	}
	l.tickRanAfter = l.ranAfter
	l.credit = min(l.credit+int64(s.value)*tickMillis*1000, reminderTicks*tickMillis*1000, s.at*1000-l.ranAfter)
}

// samples gives what a run needs to know of the latest tick, if anything is known.
func (l *lead) samples(now int64) []sample {
	if !l.known {
		return nil
	}
	ago := func(kind sampleKind, micros int64) sample {
		return sample{kind: kind, at: now, value: int32(min(max(0, now-micros/1000), LongestRun.Milliseconds()))}
	}
	ranAfter := l.ranAfter + l.credit
	return []sample{ago(sampleDueAfter, min(l.dueAfter, ranAfter)), ago(sampleRanAfter, max(l.dueAfter, ranAfter))}
}
