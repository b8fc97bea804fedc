package proxy

import (
	"net"
	"net/netip"
	"strings"
	"time"
)

// KeepsAddressesApart reports whether connections to the server at host:port can come from
// loopback addresses of our choice, so that it can tell its players' addresses apart without
// forwarding. Linux and Windows allow that; macOS has only 127.0.0.1. The server need not be running.
func KeepsAddressesApart(serverAddress string) bool {
	server, ok := loopbackHost(serverAddress)
	if !ok {
		return false
	}
	listener, err := net.ListenTCP("tcp4", &net.TCPAddr{IP: server.AsSlice()})
	if err != nil {
		return false
	}
	defer listener.Close()
	source := net.IPv4(127, 201, 77, 93)
	dialer := net.Dialer{Timeout: dialTime, LocalAddr: &net.TCPAddr{IP: source}}
	out, err := dialer.Dial("tcp4", listener.Addr().String())
	if err != nil {
		return false
	}
	defer out.Close()
	_ = listener.SetDeadline(time.Now().Add(dialTime)) // the listener is open
	in, err := listener.AcceptTCP()
	if err != nil {
		return false
	}
	defer in.Close()
	// Some sandboxes take any source, and show the server 127.0.0.1 all the same.
	return in.RemoteAddr().(*net.TCPAddr).IP.Equal(source)
}

// chooseSources uses aliases wherever the server would otherwise see every player at one address.
func (s *Server) chooseSources() {
	o := &s.options
	switch {
	case o.Aliases == nil, o.Mode == Upstream, o.Forwarding == BungeeCord, o.Forwarding == Velocity:
	case KeepsAddressesApart(o.Backend):
		host, _ := loopbackHost(o.Backend)
		_, port, _ := net.SplitHostPort(o.Backend)
		s.aliasTarget = net.JoinHostPort(host.String(), port)
	default:
		o.logger.Warn("the server sees every player at one address, so /ban-ip NAME would ban them all; " +
			"use velocity or bungeecord forwarding, or run the server at 127.0.0.1 on Linux or Windows")
	}
}

// loopbackHost gives the host of host:port, if that is an IPv4 loopback address.
func loopbackHost(address string) (netip.Addr, bool) {
	host, _, err := net.SplitHostPort(address)
	if err != nil {
		return netip.Addr{}, false
	}
	if host == "" || host == "0.0.0.0" || strings.EqualFold(host, "localhost") {
		host = "127.0.0.1"
	}
	ip, err := netip.ParseAddr(host)
	ip = ip.Unmap()
	return ip, err == nil && ip.Is4() && ip.IsLoopback()
}
