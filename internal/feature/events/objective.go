package events

import (
	"context"
	"maps"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/google/uuid"

	"tasidecar/internal/course"
	"tasidecar/internal/records"
	"tasidecar/scoreboard"
)

const (
	// As with a course's rank, the top 10 and those online have a score, but no more than maxLeaders who tie.
	topRanks   = 10
	maxLeaders = 100
	// writeTime, in each poll, leaves most of a slow RCON to other work.
	writeTime  = 500 * time.Millisecond
	checkEvery = 10 * time.Second
	// serialHolder has a number that changes with each batch of writes. A server that has crashed shows an older one.
	serialHolder = "#serial"
)

// objectives keeps each player's place in the current events on the scoreboard.
type objectives struct {
	Options
	byEvent map[string]*objective
}

type objective struct {
	name      string
	serial    int32
	nextCheck time.Time
	written   map[string]int // nil if unknown

	// wanted is the places as of head, with these players online.
	wanted map[string]int
	head   records.Head
	online map[uuid.UUID]string
}

func (o *objectives) update(ctx context.Context) error {
	if !o.Console.Connected() { // the mirror keeps trying, and logs the outage
		return nil
	}
	current, err := o.current(ctx, time.Now())
	if err != nil || len(current) == 0 {
		return err
	}
	head, err := o.Store.Head(ctx)
	if err != nil {
		return err
	}
	before, online := o.byEvent, o.online()
	o.byEvent = map[string]*objective{}
	for _, event := range current {
		if o.byEvent[event.ID] = before[event.ID]; before[event.ID] == nil {
			o.byEvent[event.ID] = &objective{name: scoreboard.Event(scoreboard.Short(event.ID))}
		}
	}
	for _, event := range current {
		one := o.byEvent[event.ID]
		if one.wanted == nil || one.head != head || !maps.Equal(one.online, online) {
			if one.wanted, err = o.places(ctx, event, online); err != nil {
				return err
			}
			one.head, one.online = head, online
		}
		if err := o.write(ctx, one); err != nil {
			one.written = nil
			return err
		}
	}
	return nil
}

func (o *objectives) places(ctx context.Context, event course.Event, online map[uuid.UUID]string) (map[string]int, error) {
	page, err := o.standings(ctx, event, 0, 0, uuid.Nil)
	if err != nil {
		return nil, err
	}
	places := map[string]int{}
	for i, row := range page.Rows {
		if (row.Rank <= topRanks && i < maxLeaders || online[row.Player] != "") && scoreboard.ValidHolder(row.Holder) && row.Holder != serialHolder {
			places[row.Holder] = row.Rank
		}
	}
	return places, nil
}

func (o *objectives) write(ctx context.Context, one *objective) error {
	if one.written != nil && maps.Equal(one.written, one.wanted) && time.Now().Before(one.nextCheck) {
		return nil
	}
	board := o.Console.Scores()
	serial, _, err := board.Get(ctx, serialHolder, one.name)
	if err != nil {
		return err
	}
	one.nextCheck = time.Now().Add(checkEvery)
	if one.written == nil || serial != one.serial {
		if err := o.Console.ClearObjective(ctx, one.name); err != nil {
			return err
		}
		one.written = map[string]int{}
	} else if maps.Equal(one.written, one.wanted) {
		return nil
	}

	// Those who are losing their place go first: it may be by moderation.
	holders := slices.DeleteFunc(slices.Collect(maps.Keys(one.written)), func(holder string) bool { return one.wanted[holder] != 0 })
	end := time.Now().Add(writeTime)
	for _, holder := range slices.AppendSeq(holders, maps.Keys(one.wanted)) {
		switch place := one.wanted[holder]; {
		case place == one.written[holder] || time.Now().After(end):
		case place == 0:
			err = board.Reset(ctx, holder, one.name)
			delete(one.written, holder)
		default:
			err = board.Set(ctx, holder, one.name, int32(place))
			one.written[holder] = place
		}
		if err != nil {
			return err
		}
	}
	one.serial = 1 + rand.Int32N(1<<30)
	return board.Set(ctx, serialHolder, one.name, one.serial)
}
