//go:build unix

package setup

import (
	"strings"
	"testing"

	"tasidecar/internal/config"
	"tasidecar/internal/sim/console"
	"tasidecar/internal/store/storetest"
)

func TestDoctorTriesPostgreSQL(t *testing.T) {
	url := storetest.StartPostgres(t).NewDatabase(t)
	for want, url := range map[string]string{"ok    database: ": url, "FAIL  database: ": strings.Replace(url, "tester", "nobody", 1)} {
		out, err := offlineSite.after(func(cfg *config.Config, _ *game, _ *console.Server) { cfg.Database.URL = config.Secret(url) }).examine(t)
		if !strings.Contains(out, want) || (err != nil) != strings.HasPrefix(want, "FAIL") || strings.Contains(out, storetest.Password) {
			t.Errorf("want %s, got %v and:\n%s", want, err, out)
		}
	}
}
