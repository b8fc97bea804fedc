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
	for range maxTitleLines {
		line, err := text.next()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
		for _, separator := range separators {
			headings, _ := newReader(bytes.NewReader(line), separator).Read()
			find := func(heading string) int {
				return slices.IndexFunc(headings, func(cell string) bool { return fold(cell) == fold(heading) })
			}
			if keyAt, nameAt := find(key), find("name"); keyAt >= 0 && nameAt >= 0 {
				return readPairs(text, separator, keyAt, nameAt)
			}
		}
	}
	return nil, nil
}

func readPairs(text *lines, separator rune, keyAt, nameAt int) (map[string]string, error) {
	names, rows := map[string]string{}, newReader(text, separator)
	for len(names) < maxNames {
		text.rowStart = text.total
		cells, err := rows.Read()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return names, err
		}
		if len(cells) > max(keyAt, nameAt) {
			names[narrow(cells[keyAt])] = strings.TrimSpace(cells[nameAt])
		}
	}
	return names, nil
}
