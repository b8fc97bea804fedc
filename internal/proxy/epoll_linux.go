package proxy

import (
	"cmp"
	"net"
	"os"
	"unsafe"

	"golang.org/x/sys/unix"
)

// poller reports each change of its sockets once, so a socket remembers what it was told.
type poller struct {
	epoll, interrupts int
	events            [256]unix.EpollEvent
}

func newPoller() (*poller, error) {
	p := new(poller)
	var err error
	if p.epoll, err = unix.EpollCreate1(unix.EPOLL_CLOEXEC); err != nil {
		return nil, os.NewSyscallError("epoll_create1", err)
	}
	if p.interrupts, err = unix.Eventfd(0, unix.EFD_CLOEXEC|unix.EFD_NONBLOCK); err != nil {
		unix.Close(p.epoll)
		return nil, os.NewSyscallError("eventfd", err)
	}
	if err := p.watch(p.interrupts); err != nil {
		p.close()
		return nil, err
	}
	return p, nil
}

func (p *poller) watch(fd int) error {
	event := unix.EpollEvent{Fd: int32(fd), Events: unix.EPOLLIN | unix.EPOLLOUT | unix.EPOLLRDHUP | unix.EPOLLPRI | unix.EPOLLET}
	return os.NewSyscallError("epoll_ctl", unix.EpollCtl(p.epoll, unix.EPOLL_CTL_ADD, fd, &event))
}

// forget comes before closing, which is not enough while a child process that is starting has a copy.
func (p *poller) forget(fd int) { _ = unix.EpollCtl(p.epoll, unix.EPOLL_CTL_DEL, fd, nil) }

// wait returns the events that there are. If block is set, it waits for one or for an interrupt.
func (p *poller) wait(block bool) []unix.EpollEvent {
	timeout := 0
	if block {
		timeout = -1
	}
	n, _ := unix.EpollWait(p.epoll, p.events[:], timeout) // only a signal makes it fail
	return p.events[:max(n, 0)]
}

// interrupt adds to a counter. Each addition is an event, so nobody needs to read it.
func (p *poller) interrupt() {
	one := uint64(1)
	_, _ = transfer(unix.SYS_WRITE, p.interrupts, unsafe.Slice((*byte)(unsafe.Pointer(&one)), unsafe.Sizeof(one)))
}

func (p *poller) close() {
	unix.Close(p.interrupts)
	unix.Close(p.epoll)
}

// socket never blocks.
type socket struct {
	fd int
	// source reads from the socket, and sink writes to it.
	source, sink *pipe
	// readable and writable are false only if the poller will report a change.
	readable, writable bool
	// irregular is set once a short read no longer shows that all has been read:
	// the end of the stream is waiting, or the peer has sent urgent data.
	irregular bool
	ended     bool
}

// takeOver moves a connection out of Go's own poller, which would wake for each packet too.
func (s *socket) takeOver(conn *net.TCPConn) error {
	raw, err := conn.SyscallConn()
	if err != nil {
		return err
	}
	var dupErr error
	err = raw.Control(func(fd uintptr) { s.fd, dupErr = unix.FcntlInt(fd, unix.F_DUPFD_CLOEXEC, 0) })
	conn.Close()
	return cmp.Or(err, os.NewSyscallError("dup", dupErr))
}

func (s *socket) note(events uint32) {
	const failed = unix.EPOLLHUP | unix.EPOLLERR
	s.irregular = s.irregular || events&(unix.EPOLLRDHUP|unix.EPOLLPRI|failed) != 0
	s.readable = s.readable || events&(unix.EPOLLIN|unix.EPOLLRDHUP|failed) != 0
	s.writable = s.writable || events&(unix.EPOLLOUT|failed) != 0
}

// read returns the part of space that it has filled.
func (s *socket) read(space []byte) []byte {
	n, errno := transfer(unix.SYS_RECVFROM, s.fd, space)
	switch {
	case errno == unix.EAGAIN:
		s.readable = false
	case errno != 0 || n == 0:
		s.ended = true
	default:
		s.readable = n == len(space) || s.irregular
	}
	return space[:n]
}

func (s *socket) write(data []byte) (written int, err error) {
	for written < len(data) {
		n, errno := transfer(unix.SYS_SENDTO, s.fd, data[written:])
		if errno == unix.EAGAIN {
			s.writable = false
			break
		} else if errno != 0 {
			return written, errno
		}
		written += n
	}
	return written, nil
}

func (s *socket) endWrites() { _ = unix.Shutdown(s.fd, unix.SHUT_WR) }

func (s *socket) close() { unix.Close(s.fd) }

// transfer makes a call that cannot block, so it leaves Go's scheduler out of it.
func transfer(call uintptr, fd int, data []byte) (int, unix.Errno) {
	for {
		n, _, errno := unix.RawSyscall6(call, uintptr(fd), uintptr(unsafe.Pointer(&data[0])), uintptr(len(data)), 0, 0, 0)
		if errno == 0 {
			return int(n), 0
		} else if errno != unix.EINTR {
			return 0, errno
		}
	}
}
