package rewards

import (
	"context"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"time"

	"github.com/google/uuid"

	"tasidecar/internal/course"
	"tasidecar/internal/gameserver/console"
	"tasidecar/internal/records"
	"tasidecar/internal/records/local"
)

const (
	// PrizeLife is how long after an event has closed its prizes are still paid.
	PrizeLife = 30 * 24 * time.Hour
	// Scores and rewards need only read the records, and must go on while those take no claim.
	// So the claims get claimTimeout in each round, and after a failure all prizes wait for claimPause.
	claimTimeout = 2 * time.Second
	claimPause   = 10 * time.Second
	claimsTurn   = 200 * time.Millisecond
	// placesLife is how long a place is trusted, unless an admin acts: a finish may still come late.
	placesLife = time.Minute
)

// prizes is what the queue knows of events.
type prizes struct {
	remembered map[string]course.Event // by Key; nil until it has been read from the disk

	// looked has the entrants who need nothing more as the standings were at head.
	looked      map[entrant]bool
	head        records.Head
	lookedSince time.Time

	claimFailed time.Time // zero unless the latest claim failed
}

// entrant is a player who may have a prize from an event. With no player it stands for all the absent winners.
type entrant struct {
	event  string // its Key
	player uuid.UUID
}

// These keys in the records hold for all the sidecars of a network.
func (e entrant) paid() string      { return "event " + e.event + " paid " + e.player.String() }
func (e entrant) announced() string { return "event " + e.event + " announced " + e.player.String() }

// closedEvent is one whose prizes are due.
type closedEvent struct {
	course.Event
	storedAs course.Event // under the id that the records have for it
}

// billPrizes queues the prizes of the winners who are here. Of the others it queues only what does not wait
// for them, since they may be on another server of the network.
func (q *Queue) billPrizes(ctx context.Context, events []course.Event) error {
	closed, err := q.closedEvents(ctx, events)
	if err != nil || len(closed) == 0 || time.Since(q.claimFailed) < claimPause {
		return err
	}
	head, err := q.Store.Head(ctx)
	if err != nil {
		return err
	}
	if !head.SameEdits(q.head) || time.Since(q.lookedSince) > placesLife {
		q.looked, q.head, q.lookedSince = map[entrant]bool{}, head, time.Now()
	}
	limited, cancel := context.WithTimeout(ctx, claimTimeout)
	defer cancel()
	turnEnds := time.Now().Add(claimsTurn)
	for _, event := range closed {
		winners, err := q.unbilledWinners(ctx, event)
		if err != nil {
			return err
		}
		for _, winner := range winners {
			if err := q.billPrize(limited, event.Event, winner); err != nil {
				q.pauseClaims(ctx, err)
				return nil
			}
			if q.claimFailed = (time.Time{}); time.Now().After(turnEnds) {
				return nil
			}
		}
	}
	return nil
}

func (q *Queue) pauseClaims(ctx context.Context, err error) {
	if q.claimFailed.IsZero() && ctx.Err() == nil {
		q.Logger.Warn("cannot pay prizes; they wait", "error", err)
	}
	q.claimFailed = time.Now()
}

// closedEvents also has those whose id a later event has taken, with the prizes that they had.
func (q *Queue) closedEvents(ctx context.Context, events []course.Event) (closed []closedEvent, err error) {
	if err := q.remember(ctx, events); err != nil {
		return nil, err
	}
	for _, event := range events {
		closed = append(closed, closedEvent{event, event})
		for past := event; past.Earlier > 0; {
			past.Earlier--
			old, known := q.remembered[past.Key()]
			if !known {
				break
			}
			storedAs := old
			storedAs.ID, storedAs.Earlier = old.PastID(), 0
			closed = append(closed, closedEvent{old, storedAs})
		}
	}
	return slices.DeleteFunc(closed, func(e closedEvent) bool {
		return len(e.OnPlace) == 0 || time.Now().Before(e.To) || time.Since(e.To) > PrizeLife
	}), nil
}

// remember keeps each event's prizes on disk, once the records agree which event it is.
func (q *Queue) remember(ctx context.Context, events []course.Event) error {
	if q.remembered == nil {
		saved, err := q.Journal.Prizes(ctx)
		if q.noteDisk(err); err != nil {
			return nil //nolint:nilerr // noteDisk reports it, and the next round tries again
		}
		q.remembered = map[string]course.Event{}
		for _, event := range saved {
			q.remembered[event.Key()] = event
		}
	}
	for _, event := range events {
		if time.Since(event.To) > PrizeLife || reflect.DeepEqual(event, q.remembered[event.Key()]) {
			continue
		}
		if stored, err := q.Store.HasEvent(ctx, event); err != nil {
			return err
		} else if stored {
			q.remembered[event.Key()] = event
			q.noteDisk(q.Journal.SavePrizes(ctx, event, time.Now().Add(-PrizeLife)))
		}
	}
	return nil
}

type winner struct {
	player uuid.UUID
	name   string
	rank   int
	here   bool
}

func (q *Queue) unbilledWinners(ctx context.Context, event closedEvent) (winners []winner, err error) {
	online, absent := q.Online(), entrant{event: event.Key()}
	unpaid := slices.DeleteFunc(slices.Collect(maps.Keys(online)), func(player uuid.UUID) bool {
		who := entrant{event.Key(), player}
		return q.looked[who] || q.Recorder.Claimed(who.paid())
	})
	if len(unpaid) == 0 && q.looked[absent] {
		return nil, nil
	}
	if final, err := q.Recorder.IsFinal(ctx, event.storedAs); !final {
		return nil, err
	}
	board := records.OverallBoard(records.InEvent(event.storedAs.ID))
	places, err := q.Store.Places(ctx, board, unpaid)
	if err != nil {
		return nil, err
	}
	for _, player := range unpaid {
		if w := (winner{player, online[player], places[player].Rank, true}); len(event.Commands(w.rank)) > 0 {
			winners = append(winners, w)
		} else {
			q.looked[entrant{event.Key(), player}] = true
		}
	}
	slices.SortFunc(winners, func(a, b winner) int { return a.rank - b.rank })
	if len(winners) > 0 || q.looked[absent] {
		return winners, nil
	}
	winners, err = q.unannouncedWinners(ctx, event.Event, board)
	q.looked[absent] = err == nil && len(winners) == 0
	return winners, err
}

// unannouncedWinners finds those whose prize has commands that do not wait, and that nobody has sent.
func (q *Queue) unannouncedWinners(ctx context.Context, event course.Event, board records.Board) (winners []winner, err error) {
	var lastPlace int
	for _, prize := range event.OnPlace {
		if slices.ContainsFunc(commands(prize.Commands), doesNotWait) {
			lastPlace = max(lastPlace, prize.Last)
		}
	}
	if lastPlace == 0 {
		return nil, nil
	}
	page, err := q.Store.Board(ctx, records.BoardQuery{Board: board, Limit: lastPlace + maxDue}) // some may share the last place
	if err != nil {
		return nil, err
	}
	byClaim := map[string]winner{}
	for _, row := range page.Rows {
		who := entrant{event.Key(), row.Player}
		if !q.Recorder.Claimed(who.announced()) && console.SafeName(row.Name) && slices.ContainsFunc(commands(event.Commands(row.Rank)), doesNotWait) {
			byClaim[who.paid()] = winner{player: row.Player, name: row.Name, rank: row.Rank}
		}
	}
	unpaid, err := q.Store.Unclaimed(ctx, slices.Collect(maps.Keys(byClaim))...)
	for _, claim := range unpaid {
		winners = append(winners, byClaim[claim])
	}
	slices.SortFunc(winners, func(a, b winner) int { return a.rank - b.rank })
	return winners, err
}

func doesNotWait(c local.Command) bool { return !c.Waits }

func (q *Queue) billPrize(ctx context.Context, event course.Event, w winner) error {
	who := entrant{event.Key(), w.player}
	p := local.Payment{Player: w.player, Name: w.name, At: event.To, Event: event.ID, Rank: w.rank}
	if !console.SafeName(w.name) {
		q.logFor(p).Warn("a prize was not paid: the player's name is not safe in a command")
		q.looked[who] = true
		return nil
	}
	all := commands(event.Commands(w.rank), "{uuid}", w.player.String(), "{event}", event.ID, "{name}", console.Text(event.Name), "{rank}", strconv.Itoa(w.rank))
	var claims []string
	var pays, announces bool
	var err error
	if w.here {
		if pays, err = q.Recorder.Own(ctx, who.paid()); !pays {
			return err
		}
		claims = append(claims, who.paid())
	}
	if slices.ContainsFunc(all, doesNotWait) {
		if announces, err = q.Recorder.Own(ctx, who.announced()); announces {
			claims = append(claims, who.announced())
		}
	}
	if err != nil || len(claims) == 0 {
		return err
	}
	p.Commands = slices.DeleteFunc(all, func(c local.Command) bool { return c.Waits && !pays || !c.Waits && !announces })
	if err := q.Recorder.Fulfil(ctx, p, claims...); err != nil {
		return err
	}
	if q.logFor(p).Info("paying a prize"); pays {
		q.OnPrize(w.player, event, w.rank)
	}
	return nil
}
