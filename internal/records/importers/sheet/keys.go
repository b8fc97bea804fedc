package sheet

import (
	"cmp"
	"hash/maphash"
	"slices"

	"tasidecar/internal/i18n"
	"tasidecar/internal/records"
)

var hashSeed = maphash.MakeSeed()

// keyedRow is a row of an export, in few enough bytes to keep for the largest file.
type keyedRow struct {
	key           uint64
	content, line uint32
}

func newKeyedRow(f records.Finish, line int) keyedRow {
	content := maphash.Comparable(hashSeed, [...]string{f.Name, f.Course, f.Time.String()})
	return keyedRow{maphash.Comparable(hashSeed, f.Key), uint32(content), uint32(line)}
}

// copiedKeys finds rows that were copied and edited. The store would take them for duplicates.
func (r *rowReader) copiedKeys() (problems []error) {
	slices.SortFunc(r.keyed, func(a, b keyedRow) int { return cmp.Or(cmp.Compare(a.key, b.key), cmp.Compare(a.line, b.line)) })
	var first keyedRow
	for i, row := range r.keyed {
		if i == 0 || row.key != first.key {
			first = row
		} else if row.content != first.content && len(problems) < maxProblems {
			problems = append(problems, i18n.Error("sheet_copied_key", row.line))
		}
	}
	return problems
}
