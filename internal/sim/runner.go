package sim

import (
	"context"
	"errors"
	"time"

	"tasidecar/internal/sim/model"
)

// Result is what a runner knows of their own run.
type Result struct {
	// True is the run's ticks × 50 ms.
	True time.Duration
	// WallClock is the time between the arrivals of its first and last ticks,
	// which is what a timer on the server would have said.
	WallClock time.Duration
}

// link delays what a client sends and receives. Its times count from its epoch.
// The client's lock guards it.
type link struct {
	epoch    time.Time
	frames   model.Frames
	up, down model.Stream
	news     chan struct{} // something has joined a queue

	// frame is the start of the frame that the client is in. It follows the
	// model rather than the clock, so a busy machine only adds network delay.
	frame         time.Duration
	inbox, outbox []delayed
}

type delayed struct {
	due      time.Duration
	payloads [][]byte
}

func (l *link) download(payload []byte) {
	due := l.frames.Next(l.down.Arrival(time.Since(l.epoch)))
	l.inbox = append(l.inbox, delayed{due, [][]byte{payload}})
	l.wake()
}

func (l *link) upload(payloads [][]byte) {
	l.outbox = append(l.outbox, delayed{l.up.Arrival(l.frame), payloads})
	l.wake()
}

func (l *link) wake() {
	select {
	case l.news <- struct{}{}:
	default:
	}
}

// runner is the progress of one Run.
type runner struct {
	*link
	client *Client
	run    model.Run
	next   int // the index of the next tick

	zeroArrival, finishArrival time.Duration
}

// Run plays one seeded run of the plan's course in real time, as a vanilla
// client on that kind of link would. It returns about 3 s after the finish.
// The player must be at model.Spawn, and keeps to the plan even if teleported.
func (c *Client) Run(ctx context.Context, seed uint64, plan model.Plan, kind model.Link) (Result, error) {
	rng := model.NewRand(seed)
	r := runner{client: c, run: model.Play(rng, plan)}
	frames := model.NewFrames(rng)
	up := kind.Draw(rng, frames.Tick(r.run.Zero))
	down := up
	if kind.Shifted {
		up, down = model.Shift(rng, up, down, frames.Tick(r.run.FirstStop()))
	}
	r.link = &link{
		epoch: time.Now(), frames: frames, news: make(chan struct{}, 1),
		up: model.Stream{Delay: up}, down: model.Stream{Delay: down},
	}
	c.mu.Lock()
	c.link = r.link
	c.mu.Unlock()

	err := r.play(ctx)
	c.mu.Lock()
	defer c.mu.Unlock()
	if err = errors.Join(err, c.leaveLink()); err != nil {
		return Result{}, err
	}
	return Result{True: r.run.Time(), WallClock: r.finishArrival - r.zeroArrival}, nil
}

func (r *runner) play(ctx context.Context) error {
	timer := time.NewTimer(0)
	defer timer.Stop()
	for {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-r.news:
		case <-timer.C:
		}
		r.client.mu.Lock()
		due, err := r.catchUp(time.Since(r.epoch))
		r.client.mu.Unlock()
		if err != nil || r.next == len(r.run.Ticks) {
			return err
		}
		timer.Reset(time.Until(r.epoch.Add(due)))
	}
}

// catchUp does all that is due by now, and says when more will be.
func (r *runner) catchUp(now time.Duration) (due time.Duration, err error) {
	if r.client.err != nil {
		return 0, r.client.err
	}
	for r.next < len(r.run.Ticks) && err == nil {
		due = r.frames.Tick(r.next)
		packetFirst := len(r.inbox) > 0 && r.inbox[0].due <= due
		if packetFirst {
			due = r.inbox[0].due
		}
		if due > now {
			break
		}
		r.frame = max(r.frame, due)
		if packetFirst {
			err = r.client.handle(r.inbox[0].payloads[0])
			r.inbox = r.inbox[1:]
		} else {
			err = r.tick()
		}
	}
	var arrived [][]byte
	for ; len(r.outbox) > 0 && r.outbox[0].due <= now; r.outbox = r.outbox[1:] {
		arrived = append(arrived, r.outbox[0].payloads...)
	}
	if len(r.outbox) > 0 {
		due = min(due, r.outbox[0].due)
	}
	if arrived != nil && err == nil {
		err = r.client.wire.write(arrived...)
	}
	return due, err
}

func (r *runner) tick() error {
	if err := r.client.tick(r.run.Ticks[r.next]); err != nil {
		return err
	}
	arrival := r.frame
	if len(r.outbox) > 0 {
		arrival = r.outbox[len(r.outbox)-1].due
	}
	switch r.next {
	case r.run.Zero:
		r.zeroArrival = arrival
	case r.run.Finish:
		r.finishArrival = arrival
	}
	r.next++
	return nil
}

// leaveLink delivers at once whatever a link still holds.
func (c *Client) leaveLink() error {
	l := c.link
	if l == nil {
		return nil
	}
	c.link = nil
	l.wake()
	for _, sent := range l.outbox {
		c.reply(sent.payloads...)
	}
	for _, received := range l.inbox {
		if err := c.handle(received.payloads[0]); err != nil {
			return err
		}
	}
	return nil
}
