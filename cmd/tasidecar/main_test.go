package main

import (
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// Scripts in testdata run the real command line as "tasidecar".
func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"tasidecar": main})
}

func TestHelp(t *testing.T) {
	testscript.Run(t, testscript.Params{Dir: "testdata/main"})
}
