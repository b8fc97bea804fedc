// Package logging keeps the log from ever holding up, or ending, the sidecar.
package logging

import (
	"fmt"
	"io"
	"log/slog"
	"os"
	"os/signal"
	"sync"
	"sync/atomic"
	"syscall"
	"time"
)

const (
	// maxQueued is how many bytes may wait for an output that is stuck: some 8,000 lines.
	maxQueued = 1 << 20
	// flushTime is how long a stop waits for the last lines.
	flushTime = 500 * time.Millisecond
)

var dropped atomic.Int64

// Dropped counts the lines that were lost because the output was stuck or closed.
func Dropped() int { return int(dropped.Load()) }

// Start sends the default logger's lines to out from a goroutine of their own.
// Call stop before the process exits, to write the last of them.
func Start(out io.Writer, level slog.Leveler) (stop func()) {
	// A write to a closed pipe must fail, and not kill us. Ignoring the signal would pass on to child processes.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	q := newQueue(out)
	slog.SetDefault(slog.New(slog.NewTextHandler(q, &slog.HandlerOptions{Level: level})))
	return q.close
}

// queue is a writer of whole lines that never waits.
type queue struct {
	wake, done chan struct{}

	mu     sync.Mutex // guards the rest; never held across I/O
	lines  [][]byte
	size   int
	lost   int // since the lines were last taken
	closed bool
}

func newQueue(out io.Writer) *queue {
	q := &queue{wake: make(chan struct{}, 1), done: make(chan struct{})}
	go q.drain(out)
	return q
}

func (q *queue) Write(line []byte) (int, error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.closed || q.size+len(line) > maxQueued {
		q.lost++
		dropped.Add(1)
		return len(line), nil
	}
	q.lines, q.size = append(q.lines, append([]byte(nil), line...)), q.size+len(line)
	select {
	case q.wake <- struct{}{}:
	default:
	}
	return len(line), nil
}

func (q *queue) drain(out io.Writer) {
	defer close(q.done)
	for range q.wake {
		q.mu.Lock()
		lines, lost := q.lines, q.lost
		q.lines, q.size, q.lost = nil, 0, 0
		q.mu.Unlock()
		for _, line := range lines {
			if _, err := out.Write(line); err != nil {
				dropped.Add(1)
			}
		}
		if lost > 0 {
			// Not through the logger, whose level may hide it.
			_, _ = fmt.Fprintf(out, "time=%s level=WARN msg=\"the log's output was stuck, so lines were dropped\" lines=%d\n", time.Now().Format(time.RFC3339), lost)
		}
	}
}

func (q *queue) close() {
	q.mu.Lock()
	q.closed = true
	close(q.wake)
	q.mu.Unlock()
	select {
	case <-q.done:
	case <-time.After(flushTime):
	}
}
