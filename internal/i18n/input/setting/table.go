package setting

import (
	"slices"
	"strings"

	"tasidecar/internal/i18n"
)

// maxEntries is the most of one [[list]].
const maxEntries = 50_000

// Table is a section or an inline table. The keys that are asked for are the
// ones that it knows.
type Table struct {
	Value
	Entries map[string]any
	known   []string
	// isEntry is true for one of a [[list]].
	isEntry bool
}

// Table reads v as a table. One that is absent or wrong reads as empty.
func (v Value) Table() (*Table, bool) {
	entries, ok := As[map[string]any](v, i18n.T("want_section", v.Name))
	t := &Table{Value: v, Entries: entries}
	v.doc.tables = append(v.doc.tables, t)
	return t, ok
}

// Section is Get for a table.
func (t *Table) Section(key string) *Table {
	section, _ := t.Get(key).Table()
	return section
}

// Get gives a setting, and makes its key a known one.
func (t *Table) Get(key string) Value {
	if !slices.Contains(t.known, key) {
		t.known = append(t.known, key)
	}
	return t.child(strings.TrimPrefix(t.Name+"."+key, "."), key, t.Entries[key])
}

// List gives the entries of a [[key]] list. It first shows read an empty entry,
// so that a key that has strayed from one is recognised in a file that has none.
func (t *Table) List(key string, read func(*Table)) []*Table {
	empty, _ := t.child(key, "", nil).Table()
	empty.isEntry = true
	read(empty)

	list := t.Get(key)
	if _, isList := list.Raw.([]any); list.IsSet() && !isList {
		list.Problem("list_needs_brackets", key)
		return nil
	}
	if n := list.Len(); n > maxEntries {
		list.Problem("too_many_entries", n, maxEntries)
		return nil
	}
	var entries []*Table
	for _, item := range list.Items() {
		if entry, ok := item.Table(); ok {
			entry.isEntry = true
			entries = append(entries, entry)
		}
	}
	return entries
}

// Require reports key if the table does not have it.
func (t *Table) Require(key string, advice i18n.Phrase) {
	if !t.Get(key).IsSet() {
		t.Missing(key, advice)
	}
}

// Missing reports a key that must be there, unless the file has it misspelt,
// which is reported anyway.
func (t *Table) Missing(key string, advice i18n.Phrase) {
	if t.IsSet() && t.Entries == nil {
		return // the table itself is wrong
	}
	for written := range t.Entries {
		if !slices.Contains(t.known, written) && Closest(written, []string{key}) != "" {
			return
		}
	}
	t.doc.problem(t.Line, i18n.T("key_missing", t.Get(key).Name, advice))
}

// Read gives read a table that comes from elsewhere than a file, and returns its first problem.
func Read(name string, entries map[string]any, read func(*Table)) error {
	doc := &Document{}
	t, _ := Value{doc: doc, Name: name, Raw: entries}.Table()
	read(t)
	if doc.ReportUnknownKeys(); len(doc.Problems) > 0 {
		return doc.Problems[0].Message.Err()
	}
	return nil
}
