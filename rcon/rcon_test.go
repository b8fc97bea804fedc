package rcon_test

import (
	"context"
	"errors"
	"fmt"
	"net"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"go.uber.org/goleak"

	"tasidecar/internal/sim/console"
	"tasidecar/rcon"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func echo(command string) string { return command }

func start(t *testing.T, answer func(string) string) (*console.Server, *rcon.Client) {
	t.Helper()
	server, err := console.Start(console.Options{
		Password: "secret",
		Other:    func(command string) (string, bool) { return answer(command), true },
	})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(server.Close)
	client := rcon.New(server.Addr(), "secret")
	t.Cleanup(func() { client.Close() })
	return server, client
}

func wantEcho(t *testing.T, client *rcon.Client, command string) {
	t.Helper()
	if reply, err := client.Execute(t.Context(), command); err != nil || reply != command {
		t.Errorf("Execute(%q) = %.40q, %v", command, reply, err)
	}
}

func wantRan(t *testing.T, server *console.Server, commands ...string) {
	t.Helper()
	if got := server.Commands(); !slices.Equal(got, commands) {
		t.Errorf("the server ran %q, want %q", got, commands)
	}
}

func mayHaveRun(err error) bool { return err != nil && !errors.Is(err, rcon.ErrNotSent) }

// hanging answers "hang" only once released, and says when it has begun to.
func hanging() (answer func(string) string, begun, release chan struct{}) {
	begun, release = make(chan struct{}), make(chan struct{})
	return func(command string) string {
		if command == "hang" {
			close(begun)
			<-release
		}
		return command
	}, begun, release
}

func TestGoroutinesShareOneConnectionAndGetTheirOwnReplies(t *testing.T) {
	server, client := start(t, echo)
	var wg sync.WaitGroup
	for g := range 8 {
		wg.Go(func() {
			for i := range 50 {
				wantEcho(t, client, fmt.Sprintf("say ゴール %d %d", g, i))
			}
		})
	}
	wg.Wait()
	if server.Logins() != 1 {
		t.Errorf("%d logins, want 1", server.Logins())
	}
}

func TestLongRepliesArriveWholeAndLeaveNothingBehind(t *testing.T) {
	for _, letter := range []string{"a", "あ"} {
		for _, length := range []int{0, 1365, 1366, 4095, 4096, 4097, 8192, 20000} {
			long := strings.Repeat(letter, length)
			server, client := start(t, func(command string) string { return strings.Replace(command, "long", long, 1) })
			if reply, err := client.Execute(t.Context(), "long"); err != nil || reply != long {
				t.Errorf("%d × %s: got %d bytes, %v", length, letter, len(reply), err)
			}
			wantEcho(t, client, "next")
			wantRan(t, server, "long", "next")
		}
	}
}

func TestAReplyOverTheLimitIsRefused(t *testing.T) {
	_, client := start(t, func(command string) string {
		return strings.Replace(command, "long", strings.Repeat("a", 1<<20+1), 1)
	})
	if _, err := client.Execute(t.Context(), "long"); !mayHaveRun(err) || !strings.Contains(err.Error(), "1 MiB") {
		t.Errorf("got %v", err)
	}
	wantEcho(t, client, "next")
}

func TestALostReplyIsNotRetried(t *testing.T) {
	server, client := start(t, echo)
	server.DropReplies(1)
	if _, err := client.Execute(t.Context(), "pay token123"); !mayHaveRun(err) || strings.Contains(err.Error(), "token123") {
		t.Errorf("got %v", err)
	}
	wantEcho(t, client, "next")
	wantRan(t, server, "pay token123", "next")
}

func TestALateReplyIsNotTakenForTheNextOne(t *testing.T) {
	answer, begun, release := hanging()
	server, client := start(t, answer)
	ctx, cancel := context.WithCancel(t.Context())
	go func() { <-begun; cancel() }()
	if _, err := client.Execute(ctx, "hang"); !mayHaveRun(err) || !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	close(release)
	wantEcho(t, client, "next")
	wantRan(t, server, "hang", "next")
}

func TestGivingUpInTheQueueSendsNothing(t *testing.T) {
	answer, begun, release := hanging()
	server, client := start(t, answer)
	var wg sync.WaitGroup
	wg.Go(func() { wantEcho(t, client, "hang") })
	<-begun
	ctx, cancel := context.WithTimeout(t.Context(), time.Millisecond)
	defer cancel()
	if _, err := client.Execute(ctx, "queued"); !errors.Is(err, rcon.ErrNotSent) {
		t.Errorf("got %v", err)
	}
	close(release)
	wg.Wait()
	for range 20 { // with the turn free, either branch of the wait may win
		if _, err := client.Execute(ctx, "too late"); !errors.Is(err, rcon.ErrNotSent) {
			t.Errorf("got %v", err)
		}
	}
	wantRan(t, server, "hang")
}

func TestCloseInterruptsACommand(t *testing.T) {
	answer, begun, release := hanging()
	_, client := start(t, answer)
	defer close(release)
	go func() { <-begun; client.Close() }()
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	if _, err := client.Execute(ctx, "hang"); !mayHaveRun(err) || ctx.Err() != nil {
		t.Errorf("got %v", err)
	}
	if _, err := client.Execute(ctx, "next"); !errors.Is(err, rcon.ErrNotSent) || !errors.Is(err, net.ErrClosed) {
		t.Errorf("after Close: %v", err)
	}
}

func TestARestartOfTheServerLosesNoCommand(t *testing.T) {
	server, client := start(t, echo)
	wantEcho(t, client, "before")
	server.Stop()
	time.Sleep(20 * time.Millisecond) // the socket's own deadline cannot use fake time
	if err := server.Resume(); err != nil {
		t.Fatal(err)
	}
	wantEcho(t, client, "after")

	server.Stop()
	time.Sleep(20 * time.Millisecond)
	if _, err := client.Execute(t.Context(), "while down"); !errors.Is(err, rcon.ErrNotSent) {
		t.Errorf("got %v", err)
	}
	wantRan(t, server, "before", "after")
}

func TestARefusedPasswordNamesTheSetting(t *testing.T) {
	server, client := start(t, echo)
	server.SetPassword("changed")
	_, err := client.Execute(t.Context(), "first")
	if !errors.Is(err, rcon.ErrPassword) || !errors.Is(err, rcon.ErrNotSent) {
		t.Fatalf("got %v", err)
	}
	if text := err.Error(); !strings.Contains(text, "rcon.password in server.properties") || strings.Contains(text, "secret") {
		t.Errorf("the error reads %q", text)
	}
	server.SetPassword("secret")
	wantEcho(t, client, "second")
	wantRan(t, server, "second")
}

func TestImpossibleCommandsAreNotSent(t *testing.T) {
	server, client := start(t, echo)
	longest := strings.Repeat("a", 1000)
	for _, command := range []string{"", longest + "a", "say a\nop b", "say a\r", "say a\x00b"} {
		if _, err := client.Execute(t.Context(), command); !errors.Is(err, rcon.ErrCommand) || !errors.Is(err, rcon.ErrNotSent) {
			t.Errorf("%.20q: got %v", command, err)
		}
	}
	wantEcho(t, client, longest)
	wantRan(t, server, longest)
}
