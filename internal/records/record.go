package records

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/google/uuid"
)

const (
	// MaxTime is the longest time that a score can hold: about 24.8 days.
	MaxTime = math.MaxInt32 * time.Millisecond
	// maxLabel bounds a player's name and a course's id, in bytes.
	maxLabel = 256
	// traceLife is how long the trace of a run that is no best is kept.
	traceLife = 7 * 24 * time.Hour
)

// Finish is a finished run. Times are kept to the millisecond.
type Finish struct {
	Key            uuid.UUID       `json:"key"` // a finish is stored once, however often it is delivered; made up if zero
	Player         uuid.UUID       `json:"player"`
	Name           string          `json:"name"`
	Course         string          `json:"course"`
	Revision       string          `json:"revision"`
	Time           time.Duration   `json:"time"`
	AtMost         time.Duration   `json:"at_most"` // the longest that it can truly have been; 0 if unknown
	WallClock      time.Duration   `json:"wall_clock"`
	Ping           time.Duration   `json:"ping"`
	Ticks          int             `json:"ticks"`
	Counted        int             `json:"counted"`
	Method         string          `json:"method"`
	Protocol       int32           `json:"protocol"`
	ClientProtocol int32           `json:"client_protocol"` // the real client's, behind a translator that told us; else 0
	Translator     string          `json:"translator"`      // what translated between the client and Protocol; empty if nothing did
	Falls          int             `json:"falls"`
	Rules          int             `json:"rules"`
	Splits         []time.Duration `json:"splits"`
	At             time.Time       `json:"at"` // now if zero
	Trace          []byte          `json:"-"`
}

// Placing is what a finish meant at the moment it was stored.
type Placing struct {
	Run            int64
	Rank           int           // of the player's best after this finish; 0 if the player is hidden or the revision does not rank
	PersonalBest   bool          // also for a player's first finish
	Record         bool          // also for a course's first finish
	PreviousBest   time.Duration // 0 if none
	PreviousRecord time.Duration // 0 if none
	Finishes       int           // the player's ranking runs on the course, with this one

	// No strike, reset, import or new season makes these earn anything a second time.
	First         bool // the player had no run on the course, of any kind
	Medal         int  // what this run earned: 3 for gold, 2 for silver, 1 for bronze; 0 for none, or if it does not rank
	PreviousMedal int  // the best that the player had ever earned on the course; only if there is a Medal
}

func (p *Placing) markBests(finished time.Duration) {
	p.PersonalBest = p.Rank > 0 && (p.PreviousBest == 0 || finished < p.PreviousBest)
	p.Record = p.Rank > 0 && (p.PreviousRecord == 0 || finished < p.PreviousRecord)
}

// normalise makes f what the database will hold, or says why it cannot be held.
func (f *Finish) normalise() error {
	f.Name, f.Course, f.Revision, f.Method = storable(f.Name), storable(f.Course), storable(f.Revision), storable(f.Method)
	f.Translator = storable(f.Translator)
	f.Time = f.Time.Truncate(time.Millisecond)
	switch {
	case f.Time <= 0 || f.Time > MaxTime:
		return fmt.Errorf("the time %v is not between 1 ms and 24 days", f.Time)
	case f.Course == "" || f.Name == "":
		return errors.New("a finish needs a course and a player's name")
	case len(f.Course) > maxLabel || len(f.Name) > maxLabel:
		return fmt.Errorf("a course's id and a player's name can be at most %d bytes long", maxLabel)
	}
	return nil
}

func (f *Finish) fillIn() {
	if f.Key == uuid.Nil {
		f.Key = uuid.New()
	}
	if f.At.IsZero() {
		f.At = time.Now()
	}
}

// Record stores a finish now, or fails, and earns no rewards. The service uses a Recorder instead.
func (s *Store) Record(ctx context.Context, f Finish) (placing Placing, err error) {
	if err := f.normalise(); err != nil {
		return Placing{}, err
	}
	f.fillIn()
	err = s.records.write(ctx, func(t *tx) { placing = t.record(f) })
	return placing, err
}

func (t *tx) record(f Finish) Placing {
	if earlier := t.runs(`WHERE r.run_key = $1`, f.Key); len(earlier) > 0 {
		return earlier[0].Then
	}
	t.name(f.Player, f.Name, f.At, false)
	t.ensureCourse(f.Course)
	p := Placing{Run: t.number(`UPDATE counters SET last_run = last_run + 1 RETURNING last_run`)}

	p.First = t.number(`SELECT 1 FROM runs WHERE player = $1 AND course = $2 LIMIT 1`, f.Player, f.Course) == 0
	player, _ := t.player(f.Player)
	e := entry{
		id: p.Run, ms: f.Time.Milliseconds(), at: f.At.UnixMilli(), player: f.Player,
		season: t.seasonAt(f.At), revision: f.Revision, hidden: player.Hidden,
	}
	t.ensureInSeason(f.Course, e.season)

	t.recording = true
	for _, r := range t.rankingsOf(f.Course) {
		if !r.counts(e) {
			continue
		}
		old := t.standing(r, f.Player)
		next := old.with(e)
		if r.id != e.season {
			t.replaceStanding(r, f.Player, old, next)
			continue
		}
		t.row(`SELECT MIN(best_ms) FROM standings WHERE board = $1 AND course = $2`, r.id, r.course)(millis{&p.PreviousRecord})
		t.replaceStanding(r, f.Player, old, next)
		p.PreviousBest, p.Finishes = time.Duration(old.bestMS)*time.Millisecond, int(next.finishes)
		p.Rank = t.rank(r.id, r.course, next.bestMS)
		if p.Medal = r.medals.earnedBy(e.ms); p.Medal > 0 {
			p.PreviousMedal = t.previousMedal(r, f.Player)
		}
	}
	t.recording = false
	p.markBests(f.Time)
	t.insertRun(Run{ID: p.Run, Finish: f, Then: p, seasonID: e.season})
	return p
}

// previousMedal also counts runs that came in an export of ours, since their medals were earned where they were made.
func (t *tx) previousMedal(r ranking, player uuid.UUID) int {
	var medal int
	var exportedMS int64
	t.row(`SELECT COALESCE(MAX(medal), 0), COALESCE(MIN(CASE WHEN imported AND method <> $3 THEN ms END), 0)
		FROM runs WHERE player = $1 AND course = $2`, player, r.course, MethodImported)(&medal, &exportedMS)
	if exportedMS > 0 {
		medal = max(medal, r.medals.earnedBy(exportedMS))
	}
	return medal
}

// insertRun stores a run and its trace, and leaves the standings to the caller.
func (t *tx) insertRun(r Run) {
	if r.seasonID == 0 {
		r.seasonID = t.currentSeason()
	}
	t.ensureInSeason(r.Course, r.seasonID)
	splits := make([]int64, len(r.Splits))
	for i, split := range r.Splits {
		splits[i] = split.Milliseconds()
	}
	splitsJSON, err := json.Marshal(splits)
	t.fail(err)
	t.exec(`INSERT INTO runs (id, run_key, player, course, revision, ms, at, wall_clock_ms, ping_ms, ticks, counted,
			method, protocol, rules, splits, imported, struck, cleared, rank_then, previous_best, previous_record,
			season, batch, at_most_ms, falls, client_protocol, translator, first_finish, finishes_then, medal, previous_medal)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17, $18, $19, $20, $21,
			$22, $23, $24, $25, $26, $27, $28, $29, $30, $31)`,
		r.ID, r.Key, r.Player, r.Course, r.Revision, r.Time.Milliseconds(), r.At.UnixMilli(), r.WallClock.Milliseconds(),
		r.Ping.Milliseconds(), r.Ticks, r.Counted, r.Method, r.Protocol, r.Rules, string(splitsJSON), r.Imported, r.Struck,
		r.clearedAt, r.Then.Rank, r.Then.PreviousBest.Milliseconds(), r.Then.PreviousRecord.Milliseconds(),
		r.seasonID, r.Batch, r.AtMost.Milliseconds(), r.Falls, r.ClientProtocol, r.Translator, r.Then.First, r.Then.Finishes, r.Then.Medal, r.Then.PreviousMedal)
	if len(r.Trace) == 0 {
		return
	}
	// A beaten best keeps its trace, because a strike can make it the best again.
	var expires any
	if !r.Then.PersonalBest {
		expires = r.At.Add(traceLife).UnixMilli()
	}
	t.exec(`INSERT INTO traces (run, expires, data) VALUES ($1, $2, $3)`, r.ID, expires, r.Trace)
}

// PruneTraces removes the traces of finishes over a week before now, except those of runs that are
// or were a personal best, or are one in an event, and returns how many. The service calls it now and then.
func (s *Store) PruneTraces(ctx context.Context, now time.Time) (removed int, err error) {
	const batch = 200 // so that finishes get their turn
	for full := true; full; {
		var deleted int
		err := s.records.write(ctx, func(t *tx) {
			due := collect(t, scanOne[int64], `SELECT run FROM traces WHERE expires < $1 LIMIT $2`, now.UnixMilli(), batch)
			full = len(due) == batch
			for _, id := range due {
				kept := t.exec(`UPDATE traces SET expires = NULL WHERE run = $1 AND EXISTS (
					SELECT 1 FROM runs r JOIN standings s ON s.player = r.player AND s.course = r.course
					WHERE r.id = $1 AND s.best_run = r.id)`, id)
				if kept == 0 {
					deleted += t.exec(`DELETE FROM traces WHERE run = $1`, id)
				}
			}
		})
		if err != nil {
			return removed, err
		}
		removed += deleted
	}
	return removed, nil
}
