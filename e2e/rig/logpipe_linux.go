package rig

import (
	"bytes"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"
)

// PipedSidecar logs to a named pipe, whose reader can stall, go away and come back.
type PipedSidecar struct {
	*Sidecar
	t      testing.TB
	path   string
	pipe   *os.File // nil while the log is closed
	copied chan struct{}
}

// StartPipedSidecar is like StartSidecar.
func StartPipedSidecar(t testing.TB, configPath string, env ...string) *PipedSidecar {
	t.Helper()
	s := &PipedSidecar{t: t, path: filepath.Join(t.TempDir(), "log")}
	if err := syscall.Mkfifo(s.path, 0o600); err != nil {
		t.Fatal(err)
	}
	command := exec.Command("sh", "-c", `exec "$0" run --config "$1" >"$2" 2>&1`, Binary, configPath, s.path)
	command.Env = append(os.Environ(), env...)
	s.Sidecar = &Sidecar{process: start(t, "sidecar", command)}
	s.ResumeLog()
	t.Cleanup(s.CloseLog)
	Eventually(t, "the sidecar to listen", func() bool { return listening.MatchString(s.Log()) })
	s.Addr = listening.FindStringSubmatch(s.Log())[1]
	return s
}

// BlockLog stops reading and fills the pipe, so that the next write to it waits.
func (s *PipedSidecar) BlockLog() {
	_ = s.pipe.SetReadDeadline(time.Now())
	<-s.copied
	raw, _ := s.pipe.SyscallConn()
	_ = raw.Control(func(fd uintptr) {
		for _, size := range []int{4096, 1} {
			for err := error(nil); err == nil; {
				_, err = syscall.Write(int(fd), make([]byte, size))
			}
		}
	})
}

// CloseLog leaves the pipe without a reader, so that the next write to it raises SIGPIPE.
func (s *PipedSidecar) CloseLog() {
	if s.pipe != nil {
		s.pipe.Close()
		<-s.copied
		s.pipe = nil
	}
}

// ResumeLog reads the log again.
func (s *PipedSidecar) ResumeLog() {
	if s.pipe == nil {
		var err error
		if s.pipe, err = os.OpenFile(s.path, os.O_RDWR, 0); err != nil {
			s.t.Error(err)
			return
		}
	}
	_ = s.pipe.SetReadDeadline(time.Time{})
	pipe, copied := s.pipe, make(chan struct{})
	s.copied = copied
	go func() {
		defer close(copied)
		_, _ = io.Copy(withoutFiller{s.process}, pipe)
	}()
}

// withoutFiller leaves out the zeros that BlockLog wrote.
type withoutFiller struct{ log io.Writer }

func (w withoutFiller) Write(b []byte) (int, error) {
	_, err := w.log.Write(bytes.ReplaceAll(b, []byte{0}, nil))
	return len(b), err
}
