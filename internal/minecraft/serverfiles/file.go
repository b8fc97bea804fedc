package serverfiles

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"tasidecar/internal/i18n/input"
)

const (
	// maxFile holds some 100,000 bans.
	maxFile = 16 << 20
	// settleTime is the coarsest that a file system's times are. Until then, a second write may leave no trace in them.
	settleTime = 2 * time.Second
)

// File is one of a server's files, which the server rewrites in place at any time.
type File[T any] struct {
	path  string
	parse func(text string) (T, error)

	// seen is the file that was last read, or nil if it must be read again.
	seen    os.FileInfo
	missing bool
}

// Read gives what the file says, or the zero T if the server has yet to make it. It costs one
// stat while nothing changes; fresh is then false and there is no value, as with an error.
func (f *File[T]) Read() (value T, fresh bool, err error) {
	info, err := os.Stat(f.path)
	if errors.Is(err, fs.ErrNotExist) {
		if _, err = os.Stat(filepath.Dir(f.path)); err == nil {
			fresh, f.missing, f.seen = !f.missing, true, nil
		}
		return value, fresh, err
	}
	if err != nil || f.seen != nil && os.SameFile(info, f.seen) && info.ModTime().Equal(f.seen.ModTime()) && info.Size() == f.seen.Size() {
		return value, false, err
	}
	f.missing, f.seen = false, nil
	settled := time.Since(info.ModTime()).Abs() > settleTime
	text, err := input.ReadFile(f.path, maxFile)
	if errors.Is(err, input.ErrTooLarge) {
		err = fmt.Errorf("%s is larger than %d MiB", f.path, maxFile>>20)
	}
	if err != nil {
		return value, false, err
	}
	// Old servers write in the system's encoding, such as Shift_JIS.
	if value, err = f.parse(strings.ToValidUTF8(text, "\uFFFD")); err != nil {
		return value, false, fmt.Errorf("%s is damaged: %w", f.path, err)
	}
	if settled {
		f.seen = info
	}
	return value, true, nil
}
