package rewards

import (
	"maps"
	"time"

	"github.com/google/uuid"

	"tasidecar/internal/gameserver/console"
)

const (
	// arrivalTime lets the server place a player who has just joined. Before that, some commands do nothing and say nothing.
	arrivalTime = time.Second
	// A command that finds no player is tried maxMisses times, missRest apart. Then it waits for their next visit, or for longRest.
	maxMisses          = 3
	missRest, longRest = 2 * time.Second, 10 * time.Minute
)

// visit is one stay of a player on this server.
type visit struct {
	payableFrom time.Time
	misses      map[int64]int       // by payment
	resting     map[int64]time.Time // until then
}

func (q *Queue) followVisits() {
	online := q.Online()
	maps.DeleteFunc(q.visits, func(player uuid.UUID, _ *visit) bool { return online[player] == "" })
	for player, name := range online {
		if q.visits[player] == nil && console.SafeName(name) {
			q.visits[player] = &visit{time.Now().Add(arrivalTime), map[int64]int{}, map[int64]time.Time{}}
		}
	}
}

// payable lists the players whom the server should find, and those of their payments that rest.
func (q *Queue) payable() (players []uuid.UUID, resting []int64) {
	for player, v := range q.visits {
		if time.Now().After(v.payableFrom) {
			players = append(players, player)
		}
		maps.DeleteFunc(v.resting, func(_ int64, until time.Time) bool { return time.Now().After(until) })
		for id := range v.resting {
			resting = append(resting, id)
		}
	}
	return players, resting
}

// nameHere is empty unless the server should find the player just now.
func (q *Queue) nameHere(player uuid.UUID) string {
	if name, v := q.Online()[player], q.visits[player]; v != nil && time.Now().After(v.payableFrom) && console.SafeName(name) {
		return name
	}
	return ""
}

// miss notes that the server has not found the player. It reports whether the payment's command is more likely at fault.
func (v *visit) miss(payment int64) (hopeless bool) {
	if v.misses[payment]++; v.misses[payment] < maxMisses {
		v.payableFrom = time.Now().Add(missRest)
		return false
	}
	v.resting[payment] = time.Now().Add(longRest)
	return true
}
