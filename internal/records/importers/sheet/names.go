package sheet

import (
	"errors"
	"io"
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
	h, err := findHeaderThat(text, func(h *header) bool { return h.position(key) >= 0 && h.position("name") >= 0 })
	if errors.Is(err, errNoHeader) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	return readPairs(text, h.separator, h.position(key), h.position("name"))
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
