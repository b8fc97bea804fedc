package proxy

import (
	"fmt"
	"log/slog"
	"runtime/debug"
	"time"

	"tasidecar/internal/minecraft/protocol"
)

// Verdict is what becomes of a packet. The zero value relays it unchanged.
type Verdict struct {
	Drop bool
	// Replace, if not empty, is a payload that goes in the packet's place. It is
	// copied before the Observer is called again.
	Replace []byte
}

// Observer watches one player. Its methods are called one at a time, and may
// call the Conn's methods. They must never wait, because other players' packets
// wait with them. A panic in one never ends the connection.
type Observer interface {
	// FromClient and FromServer show each packet that has a Kind, before it is
	// forwarded. It arrived no later than at. The body is valid only during the call.
	// Of a kind that Version.Peeked names, only the first bytes are shown, and the verdict is ignored.
	FromClient(at time.Time, kind protocol.Kind, body []byte) Verdict
	FromServer(at time.Time, kind protocol.Kind, body []byte) Verdict
	// Writing says that a write to the client is about to happen and may carry
	// play packets. What is queued now follows all that FromServer has shown.
	Writing(at time.Time)
	// CaughtUp says that FromServer has shown all that the server sent before at.
	// It answers CatchUp, and also comes just before Closed if it is true then.
	CaughtUp(at time.Time)
	// Fault says that a packet could not be read, or that a method panicked. The relay goes on.
	Fault(err error)
	// Closed is the last call.
	Closed(at time.Time)
}

// watcher calls an Observer, if there is one, and keeps its panics from the relay.
type watcher struct {
	server   *Server
	observer Observer // nil before Join and after Closed
	closed   bool
}

func (w *watcher) join(c *Conn) {
	defer w.recoverAsFault()
	if join := w.server.options.Join; join != nil && !w.closed {
		w.observer = join(c)
	}
}

func (w *watcher) call(method func(Observer)) {
	defer w.recoverAsFault()
	if w.observer != nil {
		method(w.observer)
	}
}

func (w *watcher) fromClient(at time.Time, kind protocol.Kind, body []byte) (verdict Verdict) {
	w.call(func(o Observer) { verdict = o.FromClient(at, kind, body) })
	return verdict
}

func (w *watcher) fromServer(at time.Time, kind protocol.Kind, body []byte) (verdict Verdict) {
	w.call(func(o Observer) { verdict = o.FromServer(at, kind, body) })
	return verdict
}

func (w *watcher) writing(at time.Time) { w.call(func(o Observer) { o.Writing(at) }) }

func (w *watcher) caughtUp(at time.Time) { w.call(func(o Observer) { o.CaughtUp(at) }) }

func (w *watcher) fault(err error) { w.call(func(o Observer) { o.Fault(err) }) }

func (w *watcher) close(at time.Time) {
	defer w.recoverAsFault()
	observer := w.observer
	w.observer, w.closed = nil, true
	if observer != nil {
		observer.Closed(at)
	}
}

// recoverAsFault, deferred, turns a panic into a Fault.
func (w *watcher) recoverAsFault() {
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
