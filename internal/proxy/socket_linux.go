package proxy

import (
	"io"
	"net"
	"syscall"
	"unsafe"
)

// The sockets never block, so these calls leave Go's scheduler out of it. Told of
// a call that runs long, it starts other connections, and each borrows buffers.
func transfer(call, fd uintptr, data []byte) (int, syscall.Errno) {
	for {
		n, _, errno := syscall.RawSyscall(call, fd, uintptr(unsafe.Pointer(&data[0])), uintptr(len(data)))
		if errno != syscall.EINTR {
			return int(n), errno
		}
	}
}

// readUntilEnd borrows a buffer of the given size only once the socket is readable.
func readUntilEnd(socket *net.TCPConn, size int, consume func(data []byte)) {
	raw, err := socket.SyscallConn()
	if err != nil {
		return
	}
	// However the reading ends, the caller does the same.
	_ = raw.Read(func(fd uintptr) (ended bool) {
		b := borrow(size)
		defer b.release()
		for {
			n, errno := transfer(syscall.SYS_READ, fd, b.bytes[:size])
			if errno != 0 || n == 0 {
				return errno != syscall.EAGAIN
			}
			consume(b.bytes[:n])
		}
	})
}

// socketWriter is for one goroutine at a time.
type socketWriter struct {
	raw   syscall.RawConn
	rest  []byte
	errno syscall.Errno
	try   func(fd uintptr) (done bool) // made once, so that a write allocates nothing
}

func newSocketWriter(socket *net.TCPConn) io.Writer {
	raw, err := socket.SyscallConn()
	if err != nil {
		return socket
	}
	w := &socketWriter{raw: raw}
	w.try = func(fd uintptr) bool {
		for len(w.rest) > 0 {
			var n int
			if n, w.errno = transfer(syscall.SYS_WRITE, fd, w.rest); w.errno != 0 {
				return w.errno != syscall.EAGAIN
			}
			w.rest = w.rest[n:]
		}
		return true
	}
	return w
}

func (w *socketWriter) Write(data []byte) (int, error) {
	w.rest, w.errno = data, 0
	err := w.raw.Write(w.try)
	if err == nil && w.errno != 0 {
		err = w.errno
	}
	written := len(data) - len(w.rest)
	w.rest = nil
	return written, err
}
