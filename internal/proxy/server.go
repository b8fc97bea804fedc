// Package proxy accepts players, logs them in and relays their packets to the
// game server. An Observer sees the few packets that have a protocol.Kind, and
// can add packets of its own. The package knows nothing of courses.
//
// A connection begins as a login, which reads one packet at a time until the
// server has been told who is coming. It then becomes a Conn, with a stream
// for each direction that follows the protocol's state. A Conn does no I/O: a
// driver owns its sockets.
package proxy

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"

	"tasidecar/internal/minecraft/auth"
)

const acceptRetry = 100 * time.Millisecond

// Server is a listening proxy.
type Server struct {
	options  Options
	listener *net.TCPListener
	gate     *gate
	driver   driver
	key      *auth.Key // in online mode
	logRate  *rate.Limiter
	rules    atomic.Pointer[Rules]
	// aliasTarget is the server's address for connections from aliases. It is empty where none are used.
	aliasTarget string

	// These are set under session forwarding.
	sessions        *auth.SessionServer
	sessionHTTP     *http.Server
	sessionListener net.Listener

	// stopping ends when players should be sent away, and closing when every socket must close.
	stopping, closing context.Context
	stop              context.CancelCauseFunc
	closeAll          context.CancelFunc

	// mu orders new connections against Shutdown's wait for the old ones, and guards conns.
	mu          sync.Mutex
	conns       map[*Conn]struct{}
	connections sync.WaitGroup
}

// Listen opens the sockets. The game server need not be running.
func Listen(options Options) (*Server, error) {
	options = options.withDefaults()
	if err := options.check(); err != nil {
		return nil, err
	}
	s := &Server{options: options, gate: newGate(options.Limits), logRate: rate.NewLimiter(2, 100), conns: map[*Conn]struct{}{}}
	s.rules.Store(&options.Rules)
	s.chooseSources()
	if options.Mode == Online {
		var err error
		if s.key, err = auth.NewKey(); err != nil {
			return nil, err
		}
	}
	listener, err := net.Listen("tcp", options.Listen)
	if err != nil {
		return nil, fmt.Errorf("%w; if the game server has this port, move it to another and set backend.address, or else change listen", err)
	}
	s.listener = listener.(*net.TCPListener)
	if s.driver, err = newDriver(s); err != nil {
		listener.Close()
		return nil, err
	}
	if options.Forwarding == Session {
		if err := s.startSessionServer(); err != nil {
			listener.Close()
			s.driver.stop()
			return nil, err
		}
	}
	s.stopping, s.stop = context.WithCancelCause(context.Background())
	s.closing, s.closeAll = context.WithCancel(context.Background())
	return s, nil
}

func (s *Server) startSessionServer() error {
	address, err := net.ResolveTCPAddr("tcp", s.options.SessionListen)
	if err != nil || !address.IP.IsLoopback() {
		return fmt.Errorf("backend.session_listen is %q; set it to a loopback address such as 127.0.0.1:25567", s.options.SessionListen)
	}
	if s.sessions, err = auth.NewSessionServer(s.options.Accounts); err != nil {
		return err
	}
	if s.sessionListener, err = net.ListenTCP("tcp", address); err != nil {
		return fmt.Errorf("%w; choose another port for backend.session_listen", err)
	}
	const timeout = 30 * time.Second
	s.sessionHTTP = &http.Server{Handler: s.sessions, ReadTimeout: timeout, WriteTimeout: timeout}
	s.connections.Go(func() { _ = s.sessionHTTP.Serve(s.sessionListener) }) // ends at Shutdown
	return nil
}

// Addr is where players connect.
func (s *Server) Addr() net.Addr { return s.listener.Addr() }

// Serve accepts connections until Shutdown.
func (s *Server) Serve() {
	for {
		client, err := s.listener.AcceptTCP()
		if errors.Is(err, net.ErrClosed) {
			return
		}
		if err != nil {
			// Most likely descriptors have run out, and some will soon be free.
			s.logLimited(slog.LevelError, "cannot accept a connection", "error", err)
			time.Sleep(acceptRetry)
			continue
		}
		s.accept(client)
	}
}

func (s *Server) accept(client *net.TCPConn) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.stopping.Err() != nil {
		client.Close()
		return
	}
	s.connections.Add(1)
	go newLogin(s, client).run()
}

// Shutdown stops accepting, tells every player chat.Restarting and waits for
// them to leave. When ctx ends it closes what is left. By the time it returns,
// every Observer has been told Closed.
func (s *Server) Shutdown(ctx context.Context) {
	s.mu.Lock()
	s.stop(errStopping)
	s.mu.Unlock()
	s.listener.Close()
	if s.sessionHTTP != nil {
		s.sessionHTTP.Close()
	}
	defer s.closeAll()
	defer context.AfterFunc(ctx, s.closeAll)()
	s.connections.Wait()
	s.driver.stop()
}

// logLimited is for lines that a stranger can cause, who must not fill the disk.
func (s *Server) logLimited(level slog.Level, message string, args ...any) {
	ctx := context.Background()
	if s.options.logger.Enabled(ctx, level) && (level == slog.LevelDebug || s.logRate.Allow()) {
		s.options.logger.Log(ctx, level, message, args...)
	}
}

func (s *Server) logPanic(cause any) {
	s.logLimited(slog.LevelError, "internal error; closing one connection", "panic", cause, "stack", string(debug.Stack()))
}
