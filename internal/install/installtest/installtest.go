// Package installtest writes the folders of servers, for tests.
package installtest

import (
	"archive/zip"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// Pieces of server.properties, and other files as a new server has them.
const (
	Common = "#Minecraft server properties\nserver-ip=\nserver-port=25565\nonline-mode=true\nenable-rcon=false\n"
	Old    = Common + "max-build-height=256\n"
	Modern = Common + "sync-chunk-writes=true\nenforce-secure-profile=true\ninitial-enabled-packs=vanilla\n"

	SpigotYML      = "settings:\n  bungeecord: false\n"
	PaperGlobalYML = "proxies:\n  bungee-cord:\n    online-mode: true\n  velocity:\n    enabled: false\n    online-mode: false\n    secret: ''\n"
	PaperGlobal    = "config/paper-global.yml"
)

// Files holds the text of each file, by its path in the folder.
type Files map[string]string

// Write puts the files in dir, and returns that.
func (f Files) Write(t testing.TB, dir string) string {
	for name, text := range f {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

// Jar gives the bytes of a jar with these files.
func (f Files) Jar(t *testing.T) string {
	var jar strings.Builder
	archive := zip.NewWriter(&jar)
	for name, text := range f {
		entry, err := archive.Create(name)
		if err == nil {
			_, err = entry.Write([]byte(text))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	return jar.String()
}

// Read gives a file's text.
func Read(t *testing.T, path string) string {
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// Settings are the lines of server.properties for a server behind the sidecar.
func Settings(port, rconPort int) string {
	return fmt.Sprintf("server-ip=127.0.0.1\nserver-port=%d\nenable-rcon=true\nrcon.port=%d\nrcon.password=s3cret\nbroadcast-rcon-to-ops=false\n", port, rconPort)
}
