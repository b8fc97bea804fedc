package alias

import (
	"bufio"
	"bytes"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/netip"
	"os"
	"path/filepath"
	"slices"

	"github.com/moby/sys/atomicwriter"
)

const (
	// FileName is the table in data_dir: a header, and then a line for each address.
	FileName    = "addresses.jsonl"
	fileVersion = 1
	fileMode    = 0o600 // it holds the key, and players' addresses
	keySize     = 32
)

type header struct {
	Version int    `json:"version"`
	Key     []byte `json:"key"`
}

type entry struct {
	Alias netip.Addr `json:"alias"`
	Real  netip.Addr `json:"real"`
}

// Open reads the table in a folder. It writes nothing.
func Open(dir string) (*Table, error) {
	t := &Table{path: filepath.Join(dir, FileName), most: maxAddresses, owners: map[[4]byte][16]byte{}, fileSize: -1}
	file, err := os.Open(t.path)
	if errors.Is(err, fs.ErrNotExist) {
		t.key = make([]byte, keySize)
		_, _ = rand.Read(t.key) // never fails
		return t, nil
	}
	if err != nil {
		return nil, fmt.Errorf("%w; run this as the user that the sidecar runs as", err)
	}
	defer file.Close()
	return t, t.read(bufio.NewScanner(file))
}

func (t *Table) read(lines *bufio.Scanner) error {
	var head header
	lines.Scan()
	err := json.Unmarshal(bytes.TrimPrefix(lines.Bytes(), []byte("\uFEFF")), &head)
	if head.Version > fileVersion {
		return fmt.Errorf("%s was written by a newer tasidecar (format %d); upgrade this one", t.path, head.Version)
	}
	for t.key = head.Key; len(t.owners) < t.most && lines.Scan(); {
		// A crash can cut the last line short. That address's hash still leads to its alias.
		var e entry
		if json.Unmarshal(lines.Bytes(), &e) == nil && e.Alias.Is4() && e.Real.IsValid() {
			t.owners[e.Alias.As4()] = e.Real.As16()
		}
	}
	if err != nil || len(head.Key) != keySize || lines.Err() != nil {
		return fmt.Errorf("%s is damaged; put back a copy, or move it away, after which bans made with /ban-ip NAME must be made again", t.path)
	}
	return nil
}

// Save adds the new addresses to the file. It writes the whole file the first time, which
// mends a line that was cut short, and whenever the file is not as it left it.
func (t *Table) Save() error {
	t.saving.Lock()
	defer t.saving.Unlock()
	info, err := os.Stat(t.path)
	lost := err != nil || t.fileSize >= 0 && info.Size() != t.fileSize
	whole := lost || t.fileSize < 0

	t.mu.Lock()
	count, entries := len(t.unsaved), slices.Clone(t.unsaved)
	if whole && (lost || count > 0) {
		entries = make([]entry, 0, len(t.owners))
		for alias, address := range t.owners {
			entries = append(entries, entry{netip.AddrFrom4(alias), netip.AddrFrom16(address).Unmap()})
		}
	}
	t.mu.Unlock()
	if len(entries) == 0 {
		return nil
	}
	if err := t.write(entries, whole); err != nil {
		return err
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.unsaved = t.unsaved[count:]
	return nil
}

func (t *Table) write(entries []entry, whole bool) (err error) {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	if whole {
		_ = encoder.Encode(header{fileVersion, t.key}) // neither kind of line can fail
	}
	for _, e := range entries {
		_ = encoder.Encode(e)
	}
	size := int64(text.Len())
	if !whole {
		size, err = size+t.fileSize, appendTo(t.path, text.Bytes())
	} else if err = os.MkdirAll(filepath.Dir(t.path), 0o750); err == nil {
		err = atomicwriter.WriteFile(t.path, text.Bytes(), fileMode)
	}
	if err == nil {
		t.fileSize = size
	}
	return err
}

func appendTo(path string, data []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	return errors.Join(err, file.Sync(), file.Close())
}
