// Package e2e tests the built sidecar against programs that we did not write.
package e2e

import (
	"os"
	"testing"

	"tasidecar/e2e/rig"
)

func TestMain(m *testing.M) { os.Exit(rig.Main(m)) }
