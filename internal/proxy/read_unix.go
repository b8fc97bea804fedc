//go:build unix

package proxy

import (
	"errors"
	"net"
	"syscall"
)

// readUntilEnd borrows a buffer only once the socket is readable.
func readUntilEnd(socket *net.TCPConn, consume func(data []byte)) {
	raw, err := socket.SyscallConn()
	if err != nil {
		return
	}
	// However the reading ends, the caller does the same.
	_ = raw.Read(func(fd uintptr) (ended bool) {
		b := borrow()
		defer b.release()
		for {
			n, err := syscall.Read(int(fd), b.bytes[:readSize])
			switch {
			case n > 0:
				consume(b.bytes[:n])
			case !errors.Is(err, syscall.EINTR):
				return !errors.Is(err, syscall.EAGAIN)
			}
		}
	})
}
