package proxy

import (
	"context"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"tasidecar/internal/minecraft/cfb8"
)

const (
	// downloadBatch is how many downloads are served together. Moves that arrive meanwhile wait.
	downloadBatch = 8
	// encryptStep is the most of one write that is encrypted at a time.
	encryptStep = 2 << 10
	// mostEncrypting stops the serving of downloads, each of which may add a large buffer.
	mostEncrypting = 12
	// laneWait is how long a large write may wait for others to be encrypted with, if the loop is busy.
	laneWait = 10 * time.Millisecond
	// yieldInterval keeps Go from preempting the loop, as it would every 10 ms.
	// After each time, the runtime's monitor thread polls rapidly for a while.
	yieldInterval = 4 * time.Millisecond
)

// loopDriver shares the connections among event loops. The libraries for such
// loops answer one socket at a time and buffer without limit, so this uses epoll itself.
type loopDriver struct {
	loops []*loop
	turn  atomic.Uint32
}

// newSystemDriver leaves half of the cores to the rest of the sidecar and to the game server.
func newSystemDriver(s *Server) (driver, error) {
	const mostLoops = 4 // the fewer loops, the more each can encrypt at once
	d := new(loopDriver)
	for range min(max(runtime.GOMAXPROCS(0)/2, 1), mostLoops) {
		p, err := newPoller()
		if err != nil {
			d.stop()
			return nil, err
		}
		l := &loop{server: s, poller: p, done: make(chan struct{})}
		d.loops = append(d.loops, l)
		go l.run()
	}
	return d, nil
}

func (d *loopDriver) drive(c *Conn) error {
	l := d.loops[d.turn.Add(1)%uint32(len(d.loops))]
	p, err := newPair(c)
	if err != nil {
		return err
	}
	c.wake = func() { l.wake(p) }
	context.AfterFunc(c.login.sockets, c.wake)
	c.wake()
	return nil
}

func (d *loopDriver) stop() {
	for _, l := range d.loops {
		l.mu.Lock()
		l.stopping = true
		l.interrupt()
		l.mu.Unlock()
		<-l.done
	}
}

// loop serves many connections from one goroutine, which waits only in the poller.
type loop struct {
	server *Server
	poller *poller
	done   chan struct{}

	// mu guards the fields of this group, and each pair's woken.
	mu               sync.Mutex
	woken            []*pair
	asleep, stopping bool

	sockets []*socket // by file descriptor
	// uploads and downloads have something to read or to flush, oldest first.
	uploads, downloads []*pipe
	// encrypting have a write that is too large to encrypt at once, oldest first.
	encrypting []*pipe

	// These are reused by each round.
	spare []*pair
	batch []*pipe
	jobs  []cfb8.Job
}

// wake may be called from any goroutine.
func (l *loop) wake(p *pair) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if !p.woken {
		p.woken, l.woken = true, append(l.woken, p)
		l.interrupt()
	}
}

func (l *loop) interrupt() {
	if l.asleep {
		l.asleep = false
		l.poller.interrupt()
	}
}

func (l *loop) run() {
	defer close(l.done)
	defer l.poller.close()
	for yielded := time.Now(); l.poll(); {
		began := time.Now()
		l.serveUploads()
		// Downloads get as long as uploads took, or a client that floods us could starve them.
		until := time.Now().Add(time.Since(began))
		for l.serveDownloads() && time.Now().Before(until) {
		}
		if began.Sub(yielded) > yieldInterval {
			yielded = began
			runtime.Gosched()
		}
	}
}

// poll queues what has become ready, and waits for that if there is nothing to do.
func (l *loop) poll() (running bool) {
	l.mu.Lock()
	if l.stopping {
		l.mu.Unlock()
		return false
	}
	idle := len(l.woken)+len(l.uploads)+len(l.downloads)+len(l.encrypting) == 0
	l.asleep = idle
	l.mu.Unlock()

	for _, event := range l.poller.wait(idle) {
		if int(event.Fd) < len(l.sockets) && l.sockets[event.Fd] != nil {
			s := l.sockets[event.Fd]
			s.note(event.Events)
			l.queueIfReady(s.source)
			l.queueIfReady(s.sink)
		}
	}

	l.mu.Lock()
	woken := l.woken
	l.woken, l.asleep = l.spare, false
	for _, p := range woken {
		p.woken = false
	}
	l.mu.Unlock()
	for _, p := range woken {
		l.attend(p)
	}
	clear(woken)
	l.spare = woken[:0]
	return true
}

// attend does what a wake can ask for: to begin, to end or to flush.
func (l *loop) attend(p *pair) {
	if p.closed {
		return
	}
	if !p.watched {
		p.watched = true
		for _, s := range []*socket{&p.client, &p.server} {
			for len(l.sockets) <= s.fd {
				l.sockets = append(l.sockets, nil)
			}
			l.sockets[s.fd] = s
			if err := l.poller.watch(s.fd); err != nil {
				l.server.logCannotRelay(err)
				p.conn.login.hangUp()
			}
		}
	}
	if p.conn.login.sockets.Err() != nil {
		l.close(p)
		return
	}
	p.upload.flushWanted, p.download.flushWanted = true, true
	l.queueIfReady(&p.upload)
	l.queueIfReady(&p.download)
}

func (l *loop) queueIfReady(p *pipe) {
	if p.queued || p.pair.closed || !p.ready() {
		return
	}
	p.queued = true
	if p.stream.from == clientSide {
		l.uploads = append(l.uploads, p)
	} else {
		l.downloads = append(l.downloads, p)
	}
}

// serveUploads reads every client that is ready before any other work, so that
// the times of arrival are close to the truth.
func (l *loop) serveUploads() {
	l.batch, l.uploads = l.uploads, l.batch[:0]
	for _, p := range l.batch {
		p.read()
	}
	for _, p := range l.batch {
		l.process(p)
	}
	l.encryptAndWrite(l.batch)
}

// serveDownloads does a little of the work that there is, and reports whether more is left.
func (l *loop) serveDownloads() bool {
	served := 0
	for ; served < min(downloadBatch, len(l.downloads)) && len(l.encrypting) < mostEncrypting; served++ {
		l.downloads[served].read()
		l.process(l.downloads[served])
	}
	l.batch = append(l.batch[:0], l.downloads[:served]...)
	l.downloads = slices.Delete(l.downloads, 0, served)
	l.encryptAndWrite(l.batch)
	if waiting := len(l.encrypting); waiting > 0 &&
		(served == 0 || waiting >= cfb8.Lanes() || time.Since(l.encrypting[0].outSince) > laneWait) {
		l.encryptMore()
	}
	return len(l.downloads)+len(l.encrypting) > 0
}

func (l *loop) process(p *pipe) {
	if p.queued = false; p.pair.closed || p.out != nil {
		return // it may be here to go on with a write
	}
	if p.process(); p.unencrypted() > encryptStep {
		l.encrypting = append(l.encrypting, p)
	} else if p.unencrypted() > 0 {
		l.jobs = append(l.jobs, p.nextJob())
	}
}

// encryptMore advances the oldest of the large writes.
func (l *loop) encryptMore() {
	l.batch = append(l.batch[:0], l.encrypting[:min(len(l.encrypting), cfb8.Lanes())]...)
	for _, p := range l.batch {
		l.jobs = append(l.jobs, p.nextJob())
	}
	l.encrypting = slices.DeleteFunc(l.encrypting, func(p *pipe) bool { return p.unencrypted() == 0 })
	l.encryptAndWrite(l.batch)
}

func (l *loop) encryptAndWrite(batch []*pipe) {
	cfb8.EncryptAll(l.jobs)
	clear(l.jobs)
	l.jobs = l.jobs[:0]
	for _, p := range batch {
		if p.pair.closed {
			continue
		}
		if p.unencrypted() == 0 {
			p.write()
		}
		if l.queueIfReady(p); p.pair.finished() {
			l.close(p.pair)
		}
	}
	clear(batch)
}

func (l *loop) close(p *pair) {
	if p.closed {
		return
	}
	l.encrypting = slices.DeleteFunc(l.encrypting, func(waiting *pipe) bool { return waiting.pair == p })
	for _, s := range []*socket{&p.client, &p.server} {
		l.sockets[s.fd] = nil
		l.poller.forget(s.fd)
	}
	p.close()
}
