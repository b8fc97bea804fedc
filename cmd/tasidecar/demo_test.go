package main

import (
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestDemo(t *testing.T) {
	if testing.Short() {
		t.Skip("slow")
	}
	testscript.Run(t, testscript.Params{Dir: "testdata/demo"})
}
