//go:build unix

package events_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"tasidecar/internal/sim/playtest"
	"tasidecar/internal/sim/recordstest"
)

func TestANetworkTellsEachServerButPostsAndPaysOnce(t *testing.T) {
	var posts atomic.Int32
	discord := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { posts.Add(1) }))
	defer discord.Close()
	const prize = "on_place = { 1-2 = ['prize {player} {rank}'] }"
	shared := fmt.Sprintf("[database]\nurl = %q\n[discord]\nwebhook_url = %q\n%s", recordstest.StartPostgres(t).NewDatabase(t), discord.URL, playtest.Dash)
	open := shared + eventConfig("cup", "Cup", -time.Hour, time.Hour, prize)
	east, west := playtest.NewWorld(t, open), playtest.NewWorld(t, open)
	alice, bob := east.Join("Alice", playtest.V1_8), west.Join("Bob", playtest.V1_8)
	alice.Hears("Cup has begun")
	bob.Hears("Cup has begun")
	alice.Dash(40)
	alice.Hears("Your place in Cup: 1 of 1")
	bob.Dash(50)
	bob.Hears("Your place in Cup: 2 of 2")

	closed := shared + eventConfig("cup", "Cup", -time.Hour, time.Second, prize)
	for _, w := range []*playtest.World{east, west} {
		w.Configure(closed)
		playtest.Must(t, w.Sidecar.Reload())
	}
	for _, r := range []playtest.Runner{alice, bob} {
		r.Hears("The result of Cup")
		r.Hears("1. Alice 00:02.000")
		r.Hears("Here is your prize")
	}

	// Alice visits the other server. Two more openings show that it has had a whole poll in which to pay her again.
	visitor := west.Join("Alice", playtest.V1_8)
	for _, id := range []string{"second", "third"} {
		west.Configure(closed + eventConfig(id, id, -time.Hour, time.Hour, ""))
		playtest.Must(t, west.Sidecar.Reload())
		visitor.Hears(id + " has begun")
	}

	paid := slices.DeleteFunc(append(east.Server.Console.Commands(), west.Server.Console.Commands()...), func(c string) bool { return !strings.HasPrefix(c, "prize ") })
	if want := []string{"prize Alice 1", "prize Bob 2"}; !slices.Equal(paid, want) || posts.Load() != 2 {
		t.Errorf("paid %q, want %q; %d posts, want one record and one result", paid, want, posts.Load())
	}
}

func TestAResultOutlastsDiscordBeingDownOverARestart(t *testing.T) {
	var tries, posts atomic.Int32
	var down atomic.Bool
	discord := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if body, _ := io.ReadAll(r.Body); !strings.Contains(string(body), "Cup") {
			return
		}
		if tries.Add(1); down.Load() {
			w.WriteHeader(http.StatusBadGateway)
		} else {
			posts.Add(1)
		}
	}))
	defer discord.Close()
	down.Store(true)
	config := fmt.Sprintf("[discord]\nwebhook_url = %q\n%s", discord.URL, playtest.Dash)
	w := playtest.NewWorld(t, config)
	w.Finisher("Alice", 40)
	w.Configure(config + eventConfig("cup", "Cup", -time.Hour, time.Second, ""))
	playtest.Must(t, w.Sidecar.Reload())
	w.Eventually("the first try", func() bool { return tries.Load() > 0 })
	w.Stop()
	down.Store(false)
	w.Start()
	w.Eventually("the post", func() bool { return posts.Load() == 1 })
	w.Join("Bob", playtest.V1_8).Ask("/ta event", "The result of Cup")
	w.Stop()
	w.Start()
	w.Finisher("Bob", 39)
	w.AwaitScore("Bob", "ta.best.dash", 1950)
	if w.Stop(); posts.Load() != 1 {
		t.Errorf("%d posts", posts.Load())
	}
}
