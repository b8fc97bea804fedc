//go:build unix

package doctor

import (
	"regexp"
	"strings"
	"testing"

	it "tasidecar/internal/install/installtest"

	"tasidecar/internal/config"
	"tasidecar/internal/records"
	"tasidecar/internal/sim/console"
	"tasidecar/internal/sim/recordstest"
)

func TestDoctorTriesPostgreSQL(t *testing.T) {
	url := recordstest.StartPostgres(t).NewDatabase(t)
	for want, url := range map[string]string{"ok    database: ": url, "FAIL  database: ": strings.Replace(url, "tester", "nobody", 1)} {
		out, err := offlineSite.after(func(cfg *config.Config, _ *game, _ *console.Server) { cfg.Database.URL = config.Secret(url) }).examine(t)
		if !strings.Contains(out, want) || (err != nil) != strings.HasPrefix(want, "FAIL") || strings.Contains(out, recordstest.Password) {
			t.Errorf("want %s, got %v and:\n%s", want, err, out)
		}
	}
}

func TestDoctorNamesADamagedDatabase(t *testing.T) {
	for want, damaged := range map[string]string{`ok    database: `: "other", `FAIL  database: .*local\.db`: "local.db", `FAIL  database: .*records\.db`: "records.db"} {
		out, err := paperSite.after(func(cfg *config.Config, _ *game, _ *console.Server) {
			db, err := records.Open(t.Context(), records.Options{DataDir: cfg.DataDir})
			if err != nil {
				t.Fatal(err)
			}
			db.Close()
			it.Files{damaged: strings.Repeat("junk", 2000)}.Write(t, cfg.DataDir)
		}).examine(t)
		if !regexp.MustCompile(want).MatchString(out) || (err != nil) != strings.HasPrefix(want, "FAIL") {
			t.Errorf("want %s, got %v and:\n%s", want, err, out)
		}
	}
}
