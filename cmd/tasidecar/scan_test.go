package main

import (
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"tasidecar/internal/sim/worldtest"
)

func TestScan(t *testing.T) {
	testscript.Run(t, testscript.Params{Dir: "testdata/scan", Setup: func(env *testscript.Env) error {
		worldtest.Write(env.WorkDir+"/world", worldtest.V1_18,
			worldtest.Start(1, 5, 1, "&c天空の塔"), worldtest.Finish(600, 5, 1, "天空の塔"), worldtest.Finish(-3, -20, 7, "Lonely"))
		return nil
	}})
}
