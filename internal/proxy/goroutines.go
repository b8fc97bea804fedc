package proxy

import (
	"errors"
	"os"
	"sync"
	"sync/atomic"
	"time"
)

// goroutineDriver gives each direction a goroutine that reads and then writes. It works on every system.
type goroutineDriver struct{}

func newGoroutineDriver(*Server) (driver, error) { return goroutineDriver{}, nil }

func (goroutineDriver) stop() {}

func (goroutineDriver) drive(c *Conn) error {
	l, core := c.login, new(sync.Mutex)
	upload := &copier{stream: &c.toServer, from: l.client, to: l.backend, readSize: smallRead, core: core}
	download := &copier{stream: &c.toClient, from: l.backend, to: l.client, readSize: largeRead, core: core}
	c.wake = func() {
		upload.flushSoon()
		download.flushSoon()
		if c.catchingUp.Load() {
			_ = l.backend.socket.SetReadDeadline(time.Now().Add(pollTime)) // so that a waiting read starts again
		}
	}
	var running atomic.Int32
	running.Store(2)
	for _, direction := range []*copier{upload, download} {
		go func() {
			direction.run()
			if running.Add(-1) == 0 {
				core.Lock()
				defer core.Unlock()
				c.close(time.Now())
			}
		}()
	}
	return nil
}

// copier drives one stream.
type copier struct {
	stream   *stream
	from, to *link
	readSize int
	// core is held for each call into the Conn, and never across I/O. Both directions share it.
	core *sync.Mutex

	// timedOut is when the last read began, if it was for a CatchUp and found nothing.
	timedOut time.Time

	flushing atomic.Bool // a goroutine is on its way to flush
	// writing keeps the writes in order. It is held across them, and locks before core.
	writing sync.Mutex
	shut    bool // nothing more can be written
}

func (p *copier) run() {
	c := p.stream.conn
	defer c.hangUpOnPanic()
	p.step(func() { p.stream.flush(time.Now()) })
	// A quiet connection waits with a small buffer, and borrows only while reads fill that.
	small := make([]byte, smallRead)
	for n, open := 0, true; open; {
		if n < len(small) {
			n, open = p.copyOnce(small)
		} else {
			b := borrow(p.readSize)
			n, open = p.copyOnce(b.bytes[:p.readSize])
			b.release()
		}
	}
	if c.login.sockets.Err() == nil { // else we closed it, perhaps with bytes unread
		p.step(func() { p.stream.sourceClosed(time.Now()) })
	}
}

func (p *copier) copyOnce(space []byte) (n int, open bool) {
	c := p.stream.conn
	_ = p.from.socket.SetReadDeadline(time.Time{}) // on a closed socket the read fails too
	polling := p.stream.from == serverSide && c.catchingUp.Load()
	began := time.Now()
	if polling {
		_ = p.from.socket.SetReadDeadline(began.Add(pollTime))
	}
	n, err := p.from.socket.Read(space)
	at := time.Now()
	if err != nil && !errors.Is(err, os.ErrDeadlineExceeded) {
		return 0, false
	}
	// A read that starts late times out without trying the socket, so one timeout proves nothing.
	var drainedAt time.Time
	switch {
	case !polling || n == len(space):
		p.timedOut = time.Time{}
	case n > 0:
		drainedAt, p.timedOut = began, time.Time{}
	case p.timedOut.IsZero():
		p.timedOut = began
	default:
		drainedAt, p.timedOut = p.timedOut, time.Time{}
	}
	p.step(func() {
		if n > 0 {
			p.stream.receive(at, p.from.decrypted(space[:n]))
		}
		if !drainedAt.IsZero() {
			c.serverDrained(drainedAt)
		}
	})
	return n, true
}

func (p *copier) flushSoon() {
	if p.flushing.Swap(true) {
		return
	}
	go func() {
		defer p.stream.conn.hangUpOnPanic()
		p.step(func() {
			p.flushing.Store(false)
			p.stream.flush(time.Now())
		})
	}()
}

// step makes calls into the Conn, and writes what the stream then has.
func (p *copier) step(calls func()) {
	p.writing.Lock()
	defer p.writing.Unlock()
	var out *buffer
	var last bool
	p.locked(func() {
		calls()
		out, last = p.stream.take()
	})
	if out != nil {
		p.write(out.bytes)
		out.release()
	}
	if last && !p.shut {
		p.shut = true
		p.to.endWrites()
	}
}

func (p *copier) write(data []byte) {
	c, began := p.stream.conn, time.Now()
	if !p.shut && p.to.write(began, data) != nil {
		p.shut = true
		c.linger()
	}
	if now := time.Now(); p.stream.from == serverSide && now.Sub(began) > pollTime {
		p.locked(func() { c.fellBehind(now) })
	}
}

func (p *copier) locked(calls func()) {
	p.core.Lock()
	defer p.core.Unlock()
	calls()
}
