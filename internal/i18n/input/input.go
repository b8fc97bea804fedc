// Package input reads what people type and save: text files, full-width text, dates and lengths of time.
package input

import (
	"errors"
	"io"
	"os"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/width"
)

// ErrTooLarge is ReadFile's error for a file over its limit.
var ErrTooLarge = errors.New("the file is too large")

// Fold turns full-width letters, digits and signs, and odd spaces, into ASCII.
// Courses' ids are made from its result, so that may never change.
func Fold(text string) string { return norm.NFKC.String(text) }

// FoldName is Fold for a name that is stored. It leaves signs like ① and ℃, which tell names apart.
func FoldName(name string) string { return norm.NFC.String(width.Fold.String(name)) }

// Decode gives a file's text as UTF-8. A byte order mark overrules the encoding.
func Decode(file io.Reader, from encoding.Encoding) io.Reader {
	return transform.NewReader(file, unicode.BOMOverride(from.NewDecoder()))
}

// ReadFile reads up to limit bytes of text as an editor saved it, with each line
// ending in "\n". Bytes that are not UTF-8 stay as they are.
func ReadFile(path string, limit int) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(Decode(file, encoding.Nop), int64(limit)+1))
	if len(text) > limit {
		return "", ErrTooLarge
	}
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(text)), err
}
