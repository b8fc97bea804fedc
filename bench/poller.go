//go:build linux

package main

import (
	"cmp"
	"context"
	"net"
	"os"

	"golang.org/x/sys/unix"
)

// poller finds the connections in play that have something to read. A goroutine
// for each would take twice the CPU, on the cores that the proxy needs.
type poller struct {
	epoll  int
	events [256]unix.EpollEvent
}

func newPoller() (*poller, error) {
	epoll, err := unix.EpollCreate1(unix.EPOLL_CLOEXEC)
	return &poller{epoll: epoll}, err
}

// takeOver moves a connection out of Go's own poller, until ctx ends.
func takeOver(ctx context.Context, w *wire) (fd int, err error) {
	conn := w.conn.(*net.TCPConn)
	defer conn.Close()
	raw, err := conn.SyscallConn()
	if err != nil {
		return 0, err
	}
	var dupErr error
	err = raw.Control(func(own uintptr) { fd, dupErr = unix.FcntlInt(own, unix.F_DUPFD_CLOEXEC, 0) })
	if err := cmp.Or(err, dupErr); err != nil {
		return 0, err
	}
	err = unix.SetNonblock(fd, false)
	file := os.NewFile(uintptr(fd), "socket")
	context.AfterFunc(ctx, func() { file.Close() })
	w.conn = file
	return fd, err
}

func (p *poller) watch(fd, player int) error {
	return unix.EpollCtl(p.epoll, unix.EPOLL_CTL_ADD, fd, &unix.EpollEvent{Fd: int32(player), Events: unix.EPOLLIN})
}

// serve calls read for each player who is ready within a timeout.
func (p *poller) serve(timeoutMillis int, read func(player int) error) error {
	n, _ := unix.EpollWait(p.epoll, p.events[:], timeoutMillis) // only a signal makes it fail
	for _, event := range p.events[:max(n, 0)] {
		if err := read(int(event.Fd)); err != nil {
			return err
		}
	}
	return nil
}

func (p *poller) close() { unix.Close(p.epoll) }
