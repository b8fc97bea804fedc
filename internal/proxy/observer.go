package proxy

import (
	"fmt"
	"log/slog"
	"runtime/debug"
	"slices"
	"sync"
	"time"

	"tasidecar/internal/protocol"
)

// Verdict is what becomes of a packet. The zero value relays it unchanged.
type Verdict struct {
	Drop bool
	// Replace, if not empty, is a payload that goes in the packet's place. It is copied at once.
	Replace []byte
}

// Observer watches one player. Its methods are called one at a time, hold up
// that player's packets while they run, and may call the Conn's methods. A
// panic in one never ends the connection.
type Observer interface {
	// FromClient and FromServer show each packet that has a Kind, before it is
	// forwarded. The body is valid only during the call.
	FromClient(at time.Time, kind protocol.Kind, body []byte) Verdict
	FromServer(at time.Time, kind protocol.Kind, body []byte) Verdict
	// Writing says that a write to the client is about to happen and may carry
	// play packets. What is queued now follows all that FromServer has shown.
	Writing(at time.Time)
	// Fault says that a packet could not be read, or that a method panicked. The relay goes on.
	Fault(err error)
	// Closed is the last call.
	Closed(at time.Time)
}

// watcher calls an Observer as its contract promises.
type watcher struct {
	server *Server

	// mu guards observer, and is held while its methods run.
	mu       sync.Mutex
	observer Observer // nil before Join and after Closed
	closed   bool
}

func (w *watcher) join(c *Conn) {
	w.mu.Lock()
	defer w.mu.Unlock()
	defer w.contain()
	if join := w.server.options.Join; join != nil && !w.closed {
		w.observer = join(c)
	}
}

func (w *watcher) call(method func(Observer)) {
	w.mu.Lock()
	defer w.mu.Unlock()
	defer w.contain()
	if w.observer != nil {
		method(w.observer)
	}
}

// ask is call for a packet. It copies a replacement before the Observer can reuse its memory.
func (w *watcher) ask(method func(Observer) Verdict) (verdict Verdict) {
	w.call(func(o Observer) {
		verdict = method(o)
		verdict.Replace = slices.Clone(verdict.Replace)
	})
	return verdict
}

func (w *watcher) fault(err error) { w.call(func(o Observer) { o.Fault(err) }) }

func (w *watcher) close() {
	w.mu.Lock()
	defer w.mu.Unlock()
	defer w.contain()
	observer := w.observer
	w.observer, w.closed = nil, true
	if observer != nil {
		observer.Closed(time.Now())
	}
}

// contain, deferred, turns a panic into a Fault.
func (w *watcher) contain() {
	cause := recover()
	if cause == nil {
		return
	}
	w.server.logLimited(slog.LevelError, "internal error while watching a player", "panic", cause, "stack", string(debug.Stack()))
	if w.observer != nil {
		defer func() { _ = recover() }() // Fault may be as broken as the rest
		w.observer.Fault(fmt.Errorf("internal error: %v", cause))
	}
}
