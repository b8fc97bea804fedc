package sheet

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"
)

// maxNames is far above the courses or the players of any one server's plugin.
const maxNames = 1_000_000

// ReadNames reads another of a plugin's tables, and gives its "name" column by the one that is headed key.
// It gives none if the table lacks either.
func ReadNames(file io.Reader, encoding, key string) (map[string]string, error) {
	text, err := newLines(file, encoding)
	if err != nil {
		return nil, err
	}
	first, err := text.next()
	names := map[string]string{}
	for _, separator := range separators {
		headings, _ := newReader(bytes.NewReader(first), separator).Read()
		find := func(heading string) int {
			return slices.IndexFunc(headings, func(cell string) bool { return fold(cell) == fold(heading) })
		}
		keyAt, nameAt := find(key), find("name")
		for rows := newReader(text, separator); err == nil && min(keyAt, nameAt) >= 0 && len(names) < maxNames; {
			var cells []string
			text.rowStart = text.total
			if cells, err = rows.Read(); len(cells) > max(keyAt, nameAt) {
				names[strings.TrimSpace(cells[keyAt])] = strings.TrimSpace(cells[nameAt])
			}
		}
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return names, err
}
