//go:build unix

package sidecar

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"tasidecar/internal/sim/recordstest"
)

func TestANetworkTellsEachServerButPostsAndPaysOnce(t *testing.T) {
	var posts atomic.Int32
	discord := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { posts.Add(1) }))
	defer discord.Close()
	const prize = "on_place = { 1-2 = ['prize {player} {rank}'] }"
	shared := fmt.Sprintf("[database]\nurl = %q\n[discord]\nwebhook_url = %q\n%s", recordstest.StartPostgres(t).NewDatabase(t), discord.URL, dash)
	open := shared + eventConfig("cup", "Cup", -time.Hour, time.Hour, prize)
	east, west := newWorld(t, open), newWorld(t, open)
	alice, bob := east.join("Alice", v1_8), west.join("Bob", v1_8)
	alice.hears("Cup has begun")
	bob.hears("Cup has begun")
	alice.dash(40)
	alice.hears("Your place in Cup: 1 of 1")
	bob.dash(50)
	bob.hears("Your place in Cup: 2 of 2")

	closed := shared + eventConfig("cup", "Cup", -time.Hour, time.Second, prize)
	for _, w := range []*testWorld{east, west} {
		w.configure(closed)
		must(t, w.sidecar.Reload())
	}
	for _, r := range []runner{alice, bob} {
		r.hears("The result of Cup")
		r.hears("1. Alice 00:02.000")
		r.hears("Here is your prize")
	}

	// Alice visits the other server. Two more openings show that it has had a whole poll in which to pay her again.
	visitor := west.join("Alice", v1_8)
	for _, id := range []string{"second", "third"} {
		west.configure(closed + eventConfig(id, id, -time.Hour, time.Hour, ""))
		must(t, west.sidecar.Reload())
		visitor.hears(id + " has begun")
	}

	paid := slices.DeleteFunc(append(east.server.Console.Commands(), west.server.Console.Commands()...), func(c string) bool { return !strings.HasPrefix(c, "prize ") })
	if want := []string{"prize Alice 1", "prize Bob 2"}; !slices.Equal(paid, want) || posts.Load() != 2 {
		t.Errorf("paid %q, want %q; %d posts, want one record and one result", paid, want, posts.Load())
	}
}
