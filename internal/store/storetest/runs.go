package storetest

import (
	"iter"

	"tasidecar/internal/store"
)

// Runs gives finishes in the form that Store.Import takes.
func Runs(finishes ...store.Finish) iter.Seq2[store.Run, error] {
	return func(yield func(store.Run, error) bool) {
		for _, f := range finishes {
			if !yield(store.Run{Finish: f}, nil) {
				return
			}
		}
	}
}
