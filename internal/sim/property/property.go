// Package property runs property tests from a fixed seed, so that every run tries the same cases.
// The test flag -rapid.seed picks another seed, and 0 a random one.
package property

import (
	"flag"
	"testing"

	"pgregory.net/rapid"
)

func init() {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
}

// Check fails the test if it finds a case in which the property does not hold.
func Check(t *testing.T, holds func(*rapid.T)) {
	t.Helper()
	rapid.Check(t, holds) //nolint:forbidigo // The one call.
}
