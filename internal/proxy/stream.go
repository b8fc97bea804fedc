package proxy

import (
	"errors"
	"fmt"
	"time"

	"tasidecar/internal/minecraft/protocol"
)

const (
	// maxClientPacket and maxServerPacket bound the packets that we read. All
	// others pass through as they arrive, whatever their size.
	maxClientPacket = 256 << 10
	maxServerPacket = protocol.MaxInflated
	// enoughForID is how much of a frame must have arrived before we look for its id.
	enoughForID = 1 << 10
)

// side is one end of a connection.
type side uint8

const (
	clientSide side = iota
	serverSide
)

// stream relays one direction, and does no I/O: a driver gives it what was
// read, and takes from it what is to be written. It keeps bytes between reads
// only for a frame that it must see whole.
type stream struct {
	conn *Conn
	from side
	// state is nil once the bytes are relayed without being read.
	state state
	// limit is the largest packet that may be read.
	limit int

	// passing counts the bytes still to come of a frame whose beginning has been relayed.
	passing int
	// held is the beginning of a frame, not to be looked at again until it has awaited bytes.
	held    *buffer
	awaited int
	// out collects the next write.
	out *buffer
	// ended is set once nothing more will be relayed.
	ended bool
}

// receive takes decrypted bytes that were read at the given time. It does not keep data.
func (s *stream) receive(at time.Time, data []byte) {
	if s.from == serverSide && len(data) >= largeRead {
		s.conn.fellBehind(at)
	}
	if s.held != nil {
		s.held.add(data)
		if data = s.held.bytes; len(data) < s.awaited {
			return
		}
	}
	s.hold(s.scan(at, data))
}

// flush adds what should not wait until the source sends something.
func (s *stream) flush(at time.Time) {
	c := s.conn
	switch {
	case c.farewell.Load() == nil && (s.from == clientSide || !c.outbox.isUrgent()):
	case s.passing == 0:
		s.betweenFrames(at, true)
	case s.from == serverSide:
		c.overdue = true
	}
}

// sourceClosed says that nothing more will be received.
func (s *stream) sourceClosed(at time.Time) {
	if s.from == clientSide {
		s.conn.clientClosed()
	} else {
		s.conn.serverClosed(at)
	}
}

// take hands over the bytes to write, which may be nil. The caller releases them.
// If last is set, it must tell the destination that nothing follows them.
func (s *stream) take() (out *buffer, last bool) {
	out, s.out = s.out, nil
	return out, s.ended
}

// scan moves data to the next write, and returns the part that must wait for more.
func (s *stream) scan(at time.Time, data []byte) (rest []byte) {
	for len(data) > 0 && !s.ended {
		if s.passing > 0 {
			n := min(s.passing, len(data))
			s.emit(data[:n])
			s.passing, data = s.passing-n, data[n:]
			continue
		}
		frame, err := protocol.NextFrame(data)
		s.betweenFrames(at, !frame.Whole())
		switch {
		case s.ended:
		case s.state == nil:
			s.emit(data)
			return nil
		case err != nil:
			s.conn.lostFraming(s, err)
		case frame.Whole():
			s.wholeFrame(at, frame)
			data = s.relaySmallFrames(at, data[frame.Size:])
		case s.mustAwait(at, frame):
			return data
		}
	}
	if s.passing == 0 {
		s.betweenFrames(at, true)
	}
	return nil
}

// relaySmallFrames is the fast path for most of what a server sends. It relays small,
// uncompressed frames in one copy, up to the first that must be read, and returns the rest.
func (s *stream) relaySmallFrames(at time.Time, data []byte) (rest []byte) {
	if rest = data; s.ended || s.state == nil || s.conn.overdue {
		return rest
	}
	for {
		size, id, head := protocol.SmallFrame(rest, s.conn.threshold)
		if size == 0 || s.state.needsWhole(at, s.from, id, head) {
			break
		}
		rest = rest[size:]
	}
	if len(rest) < len(data) {
		s.emit(data[:len(data)-len(rest)])
	}
	return rest
}

// betweenFrames is called wherever one frame has ended and the next has not
// begun. last says that a write follows before any other frame ends.
func (s *stream) betweenFrames(at time.Time, last bool) {
	c := s.conn
	switch farewell := c.farewell.Load(); {
	case s.ended:
	case s.from == clientSide:
		s.ended = farewell != nil
	case farewell != nil:
		c.sayFarewell(at, farewell)
	case last || c.overdue:
		c.addOwnPackets(at)
	}
}

// mustAwait reports whether an incomplete frame must wait for more of itself.
// If not, it has arranged for the frame to pass or the stream to end.
func (s *stream) mustAwait(at time.Time, frame protocol.Frame) bool {
	if len(frame.Bytes) < enoughForID {
		s.awaited = min(frame.Size, enoughForID)
		return true
	}
	id, head, err := frame.Head(s.conn.threshold, &s.conn.head)
	switch {
	case errors.Is(err, protocol.ErrTooLarge):
		s.conn.lostFraming(s, err)
		return false
	case err == nil && !s.state.needsWhole(at, s.from, id, head):
	case frame.Size <= s.limit:
		s.awaited = frame.Size
		return true
	default:
		s.state.unreadable(s.from, fmt.Errorf("%w: a frame is over %d bytes", protocol.ErrTooLarge, s.limit))
	}
	if !s.ended {
		s.passing = frame.Size
	}
	return false
}

func (s *stream) wholeFrame(at time.Time, frame protocol.Frame) {
	// The threshold is read first, because Set Compression applies only to later frames.
	threshold := s.conn.threshold
	verdict := s.judge(at, frame)
	switch {
	case s.ended:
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

func (s *stream) judge(at time.Time, frame protocol.Frame) Verdict {
	id, head, err := frame.Head(s.conn.threshold, &s.conn.head)
	switch {
	case err == nil && !s.state.needsWhole(at, s.from, id, head):
		return Verdict{}
	case errors.Is(err, protocol.ErrTooLarge):
		s.conn.lostFraming(s, err)
		return Verdict{}
	case err != nil:
		s.state.unreadable(s.from, err)
		return Verdict{}
	}
	if size := frame.InflatedSize(s.conn.threshold); s.from == clientSide && size <= s.limit && !s.conn.inflation.allow(at, frame.Size, size) {
		s.state.unreadable(s.from, errInflation)
		return Verdict{}
	}
	scratch := borrow(0)
	defer scratch.release()
	payload, err := frame.Payload(s.conn.threshold, s.limit, &scratch.bytes)
	if err != nil {
		s.state.unreadable(s.from, fmt.Errorf("packet 0x%02X: %w", id, err))
		return Verdict{}
	}
	_, body := protocol.SplitPayload(payload)
	if s.from == clientSide {
		return s.state.fromClient(at, id, body)
	}
	return s.state.fromServer(at, id, body)
}

func (s *stream) emit(data []byte) {
	if s.out == nil {
		s.out = borrow(len(data))
	}
	s.out.add(data)
}

func (s *stream) emitPacket(payload []byte) {
	frame := borrow(len(payload))
	defer frame.release()
	s.emit(protocol.AppendFrame(frame.bytes, payload, s.conn.threshold))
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
