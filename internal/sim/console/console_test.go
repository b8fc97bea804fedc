package console

import (
	"bytes"
	"maps"
	"net"
	"strings"
	"testing"
	"time"

	gorcon "github.com/gorcon/rcon"
)

func start(t *testing.T, options Options) (*Server, net.Conn) {
	t.Helper()
	options.Password = "secret"
	server, err := Start(options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(server.Close)
	conn, err := net.Dial("tcp", server.Addr())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { conn.Close() })
	return server, conn
}

func encode(kind int32, body string) []byte {
	var b bytes.Buffer
	_, _ = gorcon.NewPacket(kind, 7, body).WriteTo(&b)
	return b.Bytes()
}

func exchange(conn net.Conn, request []byte) (*gorcon.Packet, error) {
	if _, err := conn.Write(request); err != nil {
		return nil, err
	}
	var reply gorcon.Packet
	_, err := reply.ReadFrom(conn)
	return &reply, err
}

func TestLoginIsRequiredAndARefusalKeepsTheSocket(t *testing.T) {
	server, conn := start(t, Options{})
	for _, step := range []struct {
		kind int32
		body string
		id   int32
	}{{typeCommand, "early", -1}, {typeLogin, "wrong", -1}, {typeLogin, "secret", 7}, {typeCommand, "late", 7}} {
		if reply, err := exchange(conn, encode(step.kind, step.body)); err != nil || reply.ID != step.id {
			t.Fatalf("%s: got %+v, %v", step.body, reply, err)
		}
	}
	if ran := server.Commands(); len(ran) != 1 || ran[0] != "late" {
		t.Errorf("ran %q", ran)
	}
}

func TestAReadThatIsNotOnePacketEndsTheConnection(t *testing.T) {
	login := encode(typeLogin, "secret")
	for name, request := range map[string][]byte{
		"two packets": bytes.Repeat(login, 2),
		"part of one": login[:len(login)-1],
		"too long":    encode(typeLogin, strings.Repeat("a", 1447)),
	} {
		_, conn := start(t, Options{})
		if _, err := exchange(conn, request); err == nil {
			t.Errorf("%s was answered", name)
		}
	}
}

func TestALongReplyIsCutByUTF16Units(t *testing.T) {
	_, conn := start(t, Options{Other: func(string) (string, bool) { return strings.Repeat("あ", 5000), true }})
	_, _ = exchange(conn, encode(typeLogin, "secret"))
	if reply, err := exchange(conn, encode(typeCommand, "long")); err != nil || reply.Size != 12298 {
		t.Errorf("the first packet has size %d, %v", reply.Size, err)
	}
}

func TestTheRateAndTheDelayHoldCommandsBack(t *testing.T) {
	server, conn := start(t, Options{})
	_, _ = exchange(conn, encode(typeLogin, "secret"))
	takes := func(commands int) time.Duration {
		began := time.Now()
		for range commands {
			if _, err := exchange(conn, encode(typeCommand, "list")); err != nil {
				t.Fatal(err)
			}
		}
		return time.Since(began)
	}
	server.SetRate(20)
	if took := takes(4); took < 150*time.Millisecond {
		t.Errorf("4 commands at 20 a second took %v", took)
	}
	server.SetRate(0)
	server.SetDelay(30 * time.Millisecond)
	if took := takes(1); took < 30*time.Millisecond {
		t.Errorf("a delayed command took %v", took)
	}
}

func TestReplies(t *testing.T) {
	before, _ := start(t, Options{Dialect: Old})
	after, _ := start(t, Options{Dialect: New})
	for _, step := range [][3]string{
		{"players set Bob t 5", "No objective was found by the name 't'", "Unknown scoreboard objective 't'"},
		{"objectives add t dummy", "Added new objective 't' successfully", "Created new objective [t]"},
		{"objectives add t dummy", "An objective with the name 't' already exists", "An objective already exists by that name"},
		{"objectives add 12345678901234567 dummy", "too long for an objective", "cannot be longer than 16"},
		{"objectives list", "Showing 1 objective(s) on scoreboard:- t: displays as 't'", "There are 1 objectives: [t]"},
		{"players set Bob t 2147483648", "is not a valid number", "Invalid integer '2147483648'...set Bob t 2147483648<--[HERE]"},
		{"players set Bob t 5", "Set score of t for player Bob to 5", "Set [t] for Bob to 5"},
		{"players get Bob t", "Usage: /scoreboard players", "Bob has 5 [t]"},
		{"players list bob", "Player bob has no scores recorded", "bob has no scores to show"},
		{"players list Bob", "Showing 1 tracked objective(s) for Bob:- t: 5 (t)", "Bob has 1 scores:[t]: 5"},
		{"players reset * t", "Reset score t", "Reset [t]"},
		{"players list Bob", "no scores", "no scores"},
		{"objectives remove t", "Removed objective 't' successfully", "Removed objective [t]"},
	} {
		for i, server := range []*Server{before, after} {
			if got := server.Run("scoreboard " + step[0]); !strings.Contains(got, step[1+i]) {
				t.Errorf("%s: got %q, want %q", step[0], got, step[1+i])
			}
		}
	}
}

func TestRollBackReturnsToTheLastSave(t *testing.T) {
	server, _ := start(t, Options{})
	server.Run("scoreboard objectives add t dummy")
	server.Run("scoreboard players set Bob t 5")
	server.Run("save-all")
	for range 2 {
		server.Run("scoreboard players set Bob t 6")
		server.Run("scoreboard objectives add u dummy")
		server.RollBack()
		if got := server.Scores("t"); !maps.Equal(got, map[string]int32{"Bob": 5}) || server.Scores("u") != nil {
			t.Errorf("after a crash: %v, %q", got, server.Objectives())
		}
	}
}
