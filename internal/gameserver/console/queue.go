package console

import (
	"context"
	"slices"
	"sync"
)

type priority int

const (
	ordinary priority = iota
	urgent
)

// After maxUrgentInARow urgent commands an ordinary one gets a turn, so that falling players cannot stop all else.
const maxUrgentInARow = 3

// queue lets one command through at a time: urgent ones first, and otherwise in the order that they came.
type queue struct {
	mu           sync.Mutex
	busy         bool
	waiting      [2][]chan struct{} // by priority
	urgentInARow int
}

// enter waits for a turn, which leave ends.
func (q *queue) enter(ctx context.Context, p priority) error {
	turn := make(chan struct{})
	q.mu.Lock()
	q.waiting[p] = append(q.waiting[p], turn)
	if !q.busy {
		q.admitNext()
	}
	q.mu.Unlock()

	select {
	case <-turn:
		return nil
	case <-ctx.Done():
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	if i := slices.Index(q.waiting[p], turn); i >= 0 {
		q.waiting[p] = slices.Delete(q.waiting[p], i, i+1)
	} else {
		q.admitNext() // the turn came just as ctx ended
	}
	return ctx.Err()
}

func (q *queue) leave() {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.admitNext()
}

func (q *queue) admitNext() {
	p := ordinary
	if len(q.waiting[urgent]) > 0 && (q.urgentInARow < maxUrgentInARow || len(q.waiting[ordinary]) == 0) {
		p = urgent
		q.urgentInARow++
	} else {
		q.urgentInARow = 0
	}
	if q.busy = len(q.waiting[p]) > 0; q.busy {
		close(q.waiting[p][0])
		q.waiting[p] = q.waiting[p][1:]
	}
}
