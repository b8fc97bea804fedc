package main

import (
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestBenchAccuracy(t *testing.T) {
	testscript.Run(t, testscript.Params{Files: []string{"testdata/bench/accuracy.txtar"}})
}
