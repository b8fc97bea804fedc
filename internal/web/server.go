package web

import (
	"errors"
	"log/slog"
	"net"
	"net/http"
	"sync/atomic"
	"time"
)

// Server is an HTTP server with limits that suit an open port.
type Server struct {
	http     *http.Server
	listener net.Listener
	done     chan struct{}
}

// Listen serves handler on address until Close. Connections past maxConnections are closed at once.
func Listen(address string, maxConnections int, handler http.Handler) (*Server, error) {
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return nil, err
	}
	var open atomic.Int64
	s := &Server{listener: listener, done: make(chan struct{}), http: &http.Server{
		Handler:        handler,
		ReadTimeout:    5 * time.Second,
		WriteTimeout:   30 * time.Second,
		IdleTimeout:    15 * time.Second,
		MaxHeaderBytes: 16 << 10,
		ErrorLog:       slog.NewLogLogger(slog.Default().Handler(), slog.LevelWarn),
		ConnState: func(conn net.Conn, state http.ConnState) {
			switch {
			case state == http.StateNew && open.Add(1) > int64(maxConnections):
				conn.Close()
			case state == http.StateClosed:
				open.Add(-1)
			}
		},
	}}
	go func() {
		defer close(s.done)
		if err := s.http.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
			slog.Error("the HTTP server stopped", "address", address, "error", err)
		}
	}()
	return s, nil
}

// Addr is the address that the server listens on.
func (s *Server) Addr() net.Addr { return s.listener.Addr() }

// Close ends every connection at once; no request changes anything.
func (s *Server) Close() error {
	err := s.http.Close()
	<-s.done
	return err
}
