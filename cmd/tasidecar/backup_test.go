//go:build unix

package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"tasidecar/internal/records/database"
	"tasidecar/internal/sim/recordstest"
)

func TestBackupAndMigrate(t *testing.T) {
	url := recordstest.StartPostgres(t).NewDatabase(t)
	testscript.Run(t, testscript.Params{
		Dir: "testdata/backup",
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"private": func(ts *testscript.TestScript, _ bool, args []string) {
			info, err := os.Stat(ts.MkAbs(args[0]))
			if ts.Check(err); info.Mode().Perm() != 0o600 {
				ts.Fatalf("its mode is %v", info.Mode())
			}
		}},
		Setup: func(env *testscript.Env) error {
			if err := os.WriteFile(filepath.Join(env.WorkDir, "url"), []byte(url+"\n"), 0o600); err != nil {
				return err
			}
			if err := os.CopyFS(filepath.Join(env.WorkDir, "data"), os.DirFS("../../internal/records/testdata/format1")); err != nil {
				return err
			}
			unlock, err := database.Lock(filepath.Join(env.WorkDir, "busy"))
			if err == nil {
				env.Defer(func() { _ = unlock() })
			}
			return err
		},
	})
}
