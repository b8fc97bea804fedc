//go:build unix

package recordstest

import (
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func listen(t testing.TB) (listener net.Listener, port string) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	_, port, _ = net.SplitHostPort(listener.Addr().String())
	return listener, port
}

func (p *Postgres) onPort(url, port string) string {
	return strings.Replace(url, ":"+p.port+"/", ":"+port+"/", 1)
}

// Link is a way to the server that can be slow, or cut.
type Link struct {
	URL string
	// Cut closes each connection at its next use, and refuses new ones.
	Cut atomic.Bool
}

// NewLink adds a delay to each round trip to one of the server's databases.
func (p *Postgres) NewLink(t testing.TB, url string, delay time.Duration) *Link {
	listener, port := listen(t)
	link := &Link{URL: p.onPort(url, port)}
	var relays sync.WaitGroup
	relays.Go(func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			server, err := net.Dial("tcp", "127.0.0.1:"+p.port)
			if err != nil {
				client.Close()
				continue
			}
			go func() {
				_, _ = io.Copy(client, server)
				client.Close()
			}()
			go func() {
				defer server.Close()
				for buffer := make([]byte, 64<<10); ; {
					n, err := client.Read(buffer)
					if time.Sleep(delay); err != nil || link.Cut.Load() {
						return
					}
					_, _ = server.Write(buffer[:n])
				}
			}()
		}
	})
	t.Cleanup(func() {
		listener.Close()
		relays.Wait()
	})
	return link
}

// BehindPgBouncer starts a real PgBouncer in transaction mode, and returns a database's URL through it.
func (p *Postgres) BehindPgBouncer(t testing.TB, url string) string {
	program, err := exec.LookPath("pgbouncer")
	if err != nil {
		program = "/usr/sbin/pgbouncer"
	}
	listener, port := listen(t)
	listener.Close()
	config := filepath.Join(p.dir, "pgbouncer-"+port+".ini")
	must(t, os.WriteFile(config, fmt.Appendf(nil, `[databases]
* = host=127.0.0.1 port=%s user=tester
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = %s
unix_socket_dir =
auth_type = any
pool_mode = transaction
default_pool_size = 4
server_round_robin = 1
`, p.port, port), 0o644))
	bouncer := p.command("", config)
	bouncer.Path, bouncer.Err = program, nil
	if err := bouncer.Start(); err != nil {
		t.Fatalf("this test needs PgBouncer (apt-get install pgbouncer): %v", err)
	}
	t.Cleanup(func() {
		_ = bouncer.Process.Kill()
		_ = bouncer.Wait()
	})
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(20 * time.Millisecond) {
		conn, err := net.Dial("tcp", "127.0.0.1:"+port)
		if err == nil {
			conn.Close()
			return p.onPort(url, port)
		} else if time.Now().After(deadline) {
			t.Fatal(err)
		}
	}
}
