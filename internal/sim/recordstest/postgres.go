//go:build unix

// Package recordstest has what tests of the records share: a real PostgreSQL, and runs to import.
package recordstest

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strconv"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/cenkalti/backoff/v5"
	"github.com/jackc/pgx/v5"
)

// Password is in every URL, so that a test can check that it is never shown.
const Password = "sesame-4-tests"

// Postgres is a server on a loopback port, with its files in a temporary folder.
type Postgres struct {
	programs, dir, port string
	owner               *syscall.Credential // nil unless the tests run as root, which PostgreSQL refuses to
	server              *exec.Cmd
	ended               chan struct{}
	databases           atomic.Int32
}

// StartPostgres starts a server that ends with the test.
func StartPostgres(t testing.TB) *Postgres {
	if testing.Short() {
		t.Skip("slow")
	}
	t.Helper()
	p, err := NewPostgres()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(p.Close)
	return p
}

// NewPostgres starts a server for the caller to Close.
func NewPostgres() (*Postgres, error) {
	p := &Postgres{}
	err := p.create()
	if err == nil {
		err = p.Restart()
	}
	if err != nil {
		p.Close()
		return nil, err
	}
	return p, nil
}

func findPrograms() (string, error) {
	if initdb, err := exec.LookPath("initdb"); err == nil {
		return filepath.Dir(initdb), nil
	}
	// Debian keeps them off the PATH.
	if found, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb"); len(found) > 0 {
		return filepath.Dir(found[len(found)-1]), nil
	}
	return "", errors.New("these tests need PostgreSQL: install it (apt-get install postgresql), or put initdb on the PATH")
}

func (p *Postgres) create() (err error) {
	if p.programs, err = findPrograms(); err != nil {
		return err
	}
	// Not under TMPDIR, which another user may be unable to enter.
	if p.dir, err = os.MkdirTemp("/tmp", "tasidecar-postgres-"); err != nil {
		return err
	}
	if os.Geteuid() == 0 {
		if err := p.handToNobody(); err != nil {
			return err
		}
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	p.port = strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)
	listener.Close()

	initdb := p.command("initdb", "-D", "data", "-U", "tester", "-A", "trust", "-E", "UTF8", "--locale=C", "--no-sync")
	if output, err := initdb.CombinedOutput(); err != nil {
		return fmt.Errorf("initdb: %w\n%s", err, output)
	}
	return nil
}

func (p *Postgres) handToNobody() error {
	nobody, err := user.Lookup("nobody")
	if err != nil {
		return err
	}
	uid, uidErr := strconv.Atoi(nobody.Uid)
	gid, gidErr := strconv.Atoi(nobody.Gid)
	p.owner = &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}
	return errors.Join(uidErr, gidErr, os.Chown(p.dir, uid, gid))
}

func (p *Postgres) command(program string, args ...string) *exec.Cmd {
	command := exec.Command(filepath.Join(p.programs, program), args...)
	command.Dir = p.dir
	command.SysProcAttr = &syscall.SysProcAttr{Credential: p.owner}
	return command
}

// Restart starts the server again after Kill, on the same port, and waits until it has recovered.
func (p *Postgres) Restart() error {
	_, err := backoff.Retry(context.Background(), func() (any, error) {
		// It refuses to start while processes of the killed server remain.
		if err := p.launch(); err != nil {
			return nil, backoff.Permanent(err)
		}
		return nil, p.execute("SELECT 1")
	}, backoff.WithBackOff(backoff.NewConstantBackOff(50*time.Millisecond)), backoff.WithMaxElapsedTime(time.Minute))
	if err != nil {
		log, _ := os.ReadFile(filepath.Join(p.dir, "log"))
		return fmt.Errorf("PostgreSQL did not start: %w\n%s", err, log)
	}
	return nil
}

// launch does nothing if the server is running.
func (p *Postgres) launch() error {
	if p.server != nil {
		select {
		case <-p.ended:
		default:
			return nil
		}
	}
	log, err := os.Create(filepath.Join(p.dir, "log"))
	if err != nil {
		return err
	}
	defer log.Close()
	server, ended := p.command("postgres", "-D", "data", "-h", "127.0.0.1", "-p", p.port, "-k", ""), make(chan struct{})
	server.Stderr = log
	if err := server.Start(); err != nil {
		return err
	}
	p.server, p.ended = server, ended
	go func() {
		_ = server.Wait()
		close(ended)
	}()
	return nil
}

// Kill crashes the server. On SIGQUIT all its processes exit at once, in mid-transaction and with
// no checkpoint; SIGKILL would leave the connections' processes running.
func (p *Postgres) Kill() {
	if p.server != nil {
		_ = p.server.Process.Signal(syscall.SIGQUIT)
		<-p.ended
	}
}

// Remember returns a function that takes the server back to this moment, as a failover to a late replica would.
// Each restarts it.
func (p *Postgres) Remember(t testing.TB) (goBack func()) {
	restartAfter := func(script string) {
		t.Helper()
		p.Kill()
		copying := exec.Command("sh", "-c", script)
		copying.Dir = p.dir
		if output, err := copying.CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, output)
		}
		if err := p.Restart(); err != nil {
			t.Fatal(err)
		}
	}
	restartAfter("cp -a data earlier")
	return func() { restartAfter("rm -r data && mv earlier data") }
}

// Close ends the server and removes its files.
func (p *Postgres) Close() {
	p.Kill()
	os.RemoveAll(p.dir)
}

// NewDatabase creates an empty database and returns its URL.
func (p *Postgres) NewDatabase(t testing.TB) string {
	t.Helper()
	name := fmt.Sprint("test", p.databases.Add(1))
	if err := p.execute("CREATE DATABASE " + name); err != nil {
		t.Fatal(err)
	}
	return p.URL(name)
}

// URL reaches one of the server's databases.
func (p *Postgres) URL(database string) string {
	return fmt.Sprintf("postgres://tester:%s@127.0.0.1:%s/%s?sslmode=disable", Password, p.port, database)
}

func (p *Postgres) execute(statement string) error {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	connection, err := pgx.Connect(ctx, p.URL("postgres"))
	if err != nil {
		return err
	}
	defer connection.Close(ctx)
	_, err = connection.Exec(ctx, statement)
	return err
}
