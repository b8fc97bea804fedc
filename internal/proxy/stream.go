package proxy

import (
	"errors"
	"fmt"
	"sync"
	"time"

	"tasidecar/internal/protocol"
)

const (
	// maxClientPacket and maxServerPacket bound the packets that we read. All
	// others pass through piece by piece, whatever their size.
	maxClientPacket = 256 << 10
	maxServerPacket = protocol.MaxInflated
	// enoughToJudge is how much of a frame must have arrived before we look for its id.
	enoughToJudge = 1 << 10
)

// phase is the protocol's state in one direction.
type phase uint8

const (
	loggingIn phase = iota
	configuring
	playing
	opaque // relayed without being read
	ended  // no longer relayed
)

// rules are what differs between the two directions.
type rules interface {
	// between is called wherever one frame has ended and the next has not begun.
	// last says that a write follows before any other frame ends.
	between(at time.Time, last bool)
	kind(id int32) protocol.Kind
	loginPacket(id int32, body []byte) Verdict
	packet(at time.Time, kind protocol.Kind, body []byte) Verdict
	// broken is called for bytes that the game itself would refuse.
	broken(err error)
}

// stream relays one direction. It makes one write for each read, and keeps
// bytes between reads only for a frame that it must see whole.
type stream struct {
	conn  *Conn
	rules rules
	to    *link
	limit int

	// mu guards the fields below and those of the rules. It is held across the
	// write, so that a slow reader stops our reading from its peer.
	mu    sync.Mutex
	phase phase
	// passing counts the bytes still to come of a frame whose beginning has been relayed.
	passing int
	// held is the beginning of a frame, not to be looked at again until it has awaited bytes.
	held    *buffer
	awaited int
	// out collects the next write.
	out *buffer
	// lost is set after a failed write. What arrives is still read, since it may hold a finish.
	lost bool
}

func (s *stream) relay(data []byte) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.held != nil {
		s.held.add(data)
		if data = s.held.bytes; len(data) < s.awaited {
			return
		}
	}
	at := time.Now()
	s.out = borrow(len(data))
	s.hold(s.scan(at, data))
	s.write(at)
}

// scan moves data to the next write, and returns the part that must wait for more.
func (s *stream) scan(at time.Time, data []byte) (rest []byte) {
	for len(data) > 0 {
		if s.passing > 0 {
			n := min(s.passing, len(data))
			s.emit(data[:n])
			s.passing, data = s.passing-n, data[n:]
			continue
		}
		frame, err := protocol.NextFrame(data)
		s.rules.between(at, !frame.Whole())
		switch {
		case s.phase == ended:
			return nil
		case s.phase == opaque:
			s.emit(data)
			return nil
		case err != nil:
			s.rules.broken(err)
		case frame.Whole():
			s.whole(at, frame)
			data = data[frame.Size:]
		default:
			if s.begun(frame) {
				return data
			}
		}
	}
	if s.passing == 0 {
		s.rules.between(at, true)
	}
	return nil
}

// begun reports whether an incomplete frame must wait for more of itself.
// If not, it has arranged for the frame to pass or the stream to end.
func (s *stream) begun(frame protocol.Frame) (wait bool) {
	if len(frame.Bytes) < enoughToJudge {
		s.awaited = min(frame.Size, enoughToJudge)
		return true
	}
	id, err := frame.ID(s.threshold())
	switch {
	case errors.Is(err, protocol.ErrTooLarge):
		s.rules.broken(err)
		return false
	case err == nil && s.phase != loggingIn && s.rules.kind(id) == protocol.Other:
		// Nothing in it is needed.
	case frame.Size <= s.limit:
		s.awaited = frame.Size
		return true
	default:
		s.unreadable(fmt.Errorf("%w: a frame is over %d bytes", protocol.ErrTooLarge, s.limit))
	}
	if s.phase != ended {
		s.passing = frame.Size
	}
	return false
}

func (s *stream) whole(at time.Time, frame protocol.Frame) {
	// The threshold is read first, because Set Compression applies only to later frames.
	threshold := s.threshold()
	verdict := s.judge(at, frame, threshold)
	switch {
	case s.phase == ended:
	case len(verdict.Replace) > 0:
		replacement := protocol.AppendFrame(nil, verdict.Replace, threshold)
		if _, err := protocol.NextFrame(replacement); err != nil || len(verdict.Replace) > protocol.MaxInflated {
			replacement = frame.Bytes // too large to send
		}
		s.emit(replacement)
	case !verdict.Drop:
		s.emit(frame.Bytes)
	}
}

func (s *stream) judge(at time.Time, frame protocol.Frame, threshold int) Verdict {
	id, err := frame.ID(threshold)
	if errors.Is(err, protocol.ErrTooLarge) {
		s.rules.broken(err)
		return Verdict{}
	}
	if err != nil {
		s.unreadable(err)
		return Verdict{}
	}
	kind := protocol.Other
	if s.phase != loggingIn {
		if kind = s.rules.kind(id); kind == protocol.Other {
			return Verdict{}
		}
	}
	scratch := borrow(0)
	defer scratch.release()
	payload, err := frame.Payload(threshold, s.limit, &scratch.bytes)
	if err != nil {
		s.unreadable(fmt.Errorf("packet 0x%02X: %w", id, err))
		return Verdict{}
	}
	_, body := protocol.SplitPayload(payload)
	if s.phase == loggingIn {
		return s.rules.loginPacket(id, body)
	}
	return s.rules.packet(at, kind, body)
}

// unreadable leaves a frame for its receiver to judge, except during a login,
// where nothing may pass unread.
func (s *stream) unreadable(err error) {
	if s.phase == loggingIn {
		s.rules.broken(err)
		return
	}
	s.conn.watcher.fault(err)
}

func (s *stream) threshold() int { return int(s.conn.threshold.Load()) }

func (s *stream) emit(data []byte) { s.out.add(data) }

func (s *stream) emitPacket(payload []byte) {
	s.out.bytes = protocol.AppendFrame(s.out.bytes, payload, s.threshold())
}

// hold keeps rest, which may be the end of what is held already, for the next read.
func (s *stream) hold(rest []byte) {
	switch {
	case len(rest) > 0:
		if s.held == nil {
			s.held = borrow(len(rest))
		}
		s.held.bytes = s.held.bytes[:0]
		s.held.add(rest)
	case s.held != nil:
		s.held.release()
		s.held = nil
	}
}

// write sends out and gives it back.
func (s *stream) write(at time.Time) {
	if len(s.out.bytes) > 0 && !s.lost && s.to.write(at, s.out.bytes) != nil {
		s.lost = true
		s.conn.linger()
	}
	s.out.release()
	s.out = nil
	if s.phase == ended {
		s.to.endWrites()
	}
}
