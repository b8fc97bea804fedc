package proxy

import (
	"time"

	"tasidecar/internal/minecraft/cfb8"
)

// pair is a Conn as an event loop sees it.
type pair struct {
	conn             *Conn
	client, server   socket
	upload, download pipe
	// woken is set while the pair is in the loop's list, and watched once the poller knows its sockets.
	woken, watched, closed bool
	// retry wakes the pair until the Conn has caught up.
	retry *time.Timer
}

func newPair(c *Conn) (*pair, error) {
	l, p := c.login, &pair{conn: c}
	if err := p.client.takeOver(l.client.socket); err != nil {
		return nil, err
	}
	if err := p.server.takeOver(l.backend.socket); err != nil {
		p.client.close()
		return nil, err
	}
	p.upload = pipe{pair: p, stream: &c.toServer, readSize: smallRead, from: &p.client, decrypt: l.client.decrypt, to: &p.server, encrypt: l.backend.encrypt}
	p.download = pipe{pair: p, stream: &c.toClient, readSize: largeRead, from: &p.server, decrypt: l.backend.decrypt, to: &p.client, encrypt: l.client.encrypt}
	p.client.source, p.client.sink = &p.upload, &p.download
	p.server.source, p.server.sink = &p.download, &p.upload
	return p, nil
}

func (p *pair) finished() bool { return p.upload.finished() && p.download.finished() }

func (p *pair) close() {
	p.closed = true
	p.upload.endWrite()
	p.download.endWrite()
	p.client.close()
	p.server.close()
	p.conn.close(time.Now())
}

// pipe drives one stream. It goes round: read, process, encrypt, write.
type pipe struct {
	pair     *pair
	stream   *stream
	readSize int
	from, to *socket
	decrypt  *cfb8.Decrypter // nil in the clear, like encrypt
	encrypt  *cfb8.Encrypter

	queued, flushWanted bool

	// These pass from read to process. drainedAt is set if the Conn is catching up and the socket is empty.
	in                *buffer
	readAt, drainedAt time.Time
	sourceEnded       bool

	// out is the write in progress, of which the first bytes are encrypted, and of those the first written.
	out                *buffer
	outSince           time.Time
	encrypted, written int
	// giveUp runs while the write waits for the peer.
	giveUp *time.Timer
	// last is set when nothing follows out, and shut when nothing more can be written.
	last, shut bool
}

// ready reports whether the pipe can do anything but encrypt.
func (p *pipe) ready() bool {
	if p.out != nil {
		return p.unencrypted() == 0 && p.to.writable
	}
	return p.flushWanted || p.from.readable && !p.from.ended
}

func (p *pipe) finished() bool { return p.from.ended && p.out == nil }

func (p *pipe) read() {
	polling := p.stream.from == serverSide && p.pair.conn.catchingUp.Load()
	if p.pair.closed || p.out != nil || p.from.ended || !p.from.readable && !polling {
		return
	}
	var began time.Time
	if polling {
		began = time.Now()
	}
	p.in = borrow(p.readSize)
	p.in.bytes = p.from.read(p.in.bytes[:p.readSize])
	// An earlier time, such as the round's, could be before a move arrived.
	p.readAt, p.sourceEnded = time.Now(), p.from.ended
	if !p.from.readable {
		p.drainedAt = began
	}
}

// process shows the Conn what was read, and begins the write of what it gives.
func (p *pipe) process() {
	c, at := p.pair.conn, p.readAt
	defer c.hangUpOnPanic()
	if in := p.in; in != nil {
		p.in = nil
		defer in.release()
		if p.decrypt != nil {
			p.decrypt.XORKeyStream(in.bytes, in.bytes)
		}
		if len(in.bytes) > 0 {
			p.stream.receive(at, in.bytes)
		}
	} else {
		at = time.Now()
	}
	if !p.drainedAt.IsZero() {
		c.serverDrained(p.drainedAt)
		p.drainedAt = time.Time{}
	}
	if p.sourceEnded {
		p.sourceEnded = false
		p.stream.sourceClosed(at)
	}
	if p.flushWanted {
		p.flushWanted = false
		p.stream.flush(at)
	}
	if p.stream.from == serverSide && c.catchingUp.Load() && !p.from.ended {
		p.pair.retrySoon()
	}
	if p.out, p.last = p.stream.take(); p.out != nil {
		p.outSince, p.encrypted, p.written = at, 0, 0
		if p.encrypt == nil || p.shut {
			p.encrypted = len(p.out.bytes)
		}
	}
}

func (p *pair) retrySoon() {
	if p.retry == nil {
		p.retry = time.AfterFunc(pollTime, p.conn.wake)
	} else {
		p.retry.Reset(pollTime)
	}
}

func (p *pipe) unencrypted() int {
	if p.out == nil {
		return 0
	}
	return len(p.out.bytes) - p.encrypted
}

// nextJob must be done before the pipe writes.
func (p *pipe) nextJob() cfb8.Job {
	data := p.out.bytes[p.encrypted:][:min(p.unencrypted(), encryptStep)]
	p.encrypted += len(data)
	return cfb8.Job{Stream: p.encrypt, Data: data}
}

// write sends what the socket takes.
func (p *pipe) write() {
	c := p.pair.conn
	if p.out != nil && !p.shut {
		n, err := p.to.write(p.out.bytes[p.written:])
		if p.written += n; err != nil {
			p.shut = true
			c.linger()
		} else if p.written < len(p.out.bytes) {
			if p.giveUp == nil {
				p.giveUp = time.AfterFunc(writeTime, c.login.hangUp)
			}
			return
		}
	}
	if p.giveUp != nil && p.stream.from == serverSide {
		c.fellBehind(time.Now())
	}
	p.endWrite()
	if p.last && !p.shut {
		p.shut = true
		p.to.endWrites()
	}
}

func (p *pipe) endWrite() {
	if p.giveUp != nil {
		p.giveUp.Stop()
		p.giveUp = nil
	}
	if p.out != nil {
		p.out.release()
		p.out = nil
	}
}
