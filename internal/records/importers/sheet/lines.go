package sheet

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"io"
	"unicode/utf8"

	"tasidecar/internal/i18n"
	"tasidecar/internal/i18n/input"

	"golang.org/x/text/encoding/htmlindex"
)

const (
	maxBytes    = 1 << 30
	maxRowBytes = 1 << 20
)

// lines gives a file's text a line at a time, each ending in "\n" whatever it ended in.
type lines struct {
	scanner  *bufio.Scanner
	encoding string
	number   int
	unread   []byte
	// total counts the bytes so far, and rowStart is where it stood when the row began.
	total, rowStart int
}

func newLines(file io.Reader, name string) (*lines, error) {
	name = cmp.Or(name, "utf-8")
	encoding, err := htmlindex.Get(name)
	if err != nil {
		return nil, i18n.Error("sheet_bad_encoding", i18n.Quote(name))
	}
	scanner := bufio.NewScanner(input.Decode(file, encoding))
	scanner.Buffer(nil, maxRowBytes)
	scanner.Split(splitLines)
	return &lines{scanner: scanner, encoding: name}, nil
}

// splitLines also takes a lone CR, as Excel for the Mac once saved.
func splitLines(data []byte, atEOF bool) (advance int, line []byte, err error) {
	if i := bytes.IndexAny(data, "\r\n"); i >= 0 && i+1 < len(data) && data[i] == '\r' && data[i+1] != '\n' {
		return i + 1, data[:i], nil
	}
	return bufio.ScanLines(data, atEOF)
}

// next gives io.EOF after the last line.
func (l *lines) next() ([]byte, error) {
	more := l.scanner.Scan()
	line := l.scanner.Bytes()
	l.number, l.total = l.number+1, l.total+len(line)+1
	switch {
	case errors.Is(l.scanner.Err(), bufio.ErrTooLong) || l.total-l.rowStart > maxRowBytes:
		return nil, i18n.Error("sheet_long_row", l.number)
	case !more:
		return nil, cmp.Or(l.scanner.Err(), io.EOF)
	case l.total > maxBytes:
		return nil, i18n.Error("sheet_large")
	case bytes.IndexByte(line, 0) >= 0:
		return nil, i18n.Error("sheet_not_text", l.encoding)
	case bytes.Contains(line, []byte(string(utf8.RuneError))):
		return nil, i18n.Error("sheet_line_not_text", l.number, l.encoding)
	}
	return line, nil
}

func (l *lines) Read(p []byte) (int, error) {
	if len(l.unread) == 0 {
		line, err := l.next()
		if err != nil {
			return 0, err
		}
		l.unread = append(append(l.unread, line...), '\n')
	}
	n := copy(p, l.unread)
	l.unread = l.unread[n:]
	return n, nil
}
