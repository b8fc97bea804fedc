package recordstest

import (
	"iter"

	"tasidecar/internal/records"
)

// Runs gives finishes in the form that Store.Import takes.
func Runs(finishes ...records.Finish) iter.Seq2[records.Run, error] {
	return func(yield func(records.Run, error) bool) {
		for _, f := range finishes {
			if !yield(records.Run{Finish: f}, nil) {
				return
			}
		}
	}
}
