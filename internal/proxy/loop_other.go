//go:build !linux

package proxy

func newSystemDriver(s *Server) (driver, error) { return newGoroutineDriver(s) }
