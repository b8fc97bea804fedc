package main

import (
	"database/sql"
	"os"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestImportFromAPlugin(t *testing.T) {
	tracks, err := os.ReadFile("../../internal/records/importers/plugins/testdata/timingsystem.sql")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{Dir: "testdata/plugins", Cmds: map[string]func(*testscript.TestScript, bool, []string){
		// sqlite DATABASE [SCRIPT] makes a database; TimingSystem's if there is no script.
		"sqlite": func(ts *testscript.TestScript, _ bool, args []string) {
			script := string(tracks)
			if len(args) > 1 {
				script = ts.ReadFile(args[1])
			}
			db, err := sql.Open("sqlite", ts.MkAbs(args[0]))
			ts.Check(err)
			defer db.Close()
			_, err = db.Exec(script)
			ts.Check(err)
		},
	}})
}
