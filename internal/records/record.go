package records

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"time"

	"tasidecar/internal/course"
	"tasidecar/internal/records/database"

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

// NoAids is the Aids of a run on foot, with no effect that changes movement.
const NoAids = "none"

// Finish is a finished run. Times are kept to the millisecond.
type Finish struct {
	Key            uuid.UUID       `json:"key"` // a finish is stored once, however often it is delivered; made up if zero
	Player         uuid.UUID       `json:"player"`
	Name           string          `json:"name"`
	Course         string          `json:"course"`
	Revision       string          `json:"revision"`
	Time           time.Duration   `json:"time"`
	Untimed        bool            `json:"untimed,omitzero"` // a clear, whose Time is 0
	AtMost         time.Duration   `json:"at_most"`          // the longest that it can truly have been; 0 if unknown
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
	Zones          string          `json:"zones,omitzero"` // as in Course, when it was run, with disputed checkpoints marked
	Aids           string          `json:"aids,omitzero"`  // its effects and vehicles, like "boat, speed 2"; NoAids; or empty if not known
	At             time.Time       `json:"at"`             // now if zero
	Trace          []byte          `json:"-"`
}

// Placing is what a finish meant at the moment it was stored.
type Placing struct {
	Run            int64         // 0 for a clear, which has only First and Daily
	Rank           int           // of the player's best after this finish; 0 if the player is hidden or the revision does not rank
	PersonalBest   bool          // also for a player's first finish
	Record         bool          // also for a course's first finish
	PreviousBest   time.Duration // 0 if none
	PreviousRecord time.Duration // 0 if none
	Finishes       int           // the player's ranking runs on the course, with this one

	// No strike, reset, import or new season makes these earn anything a second time.
	First         bool         // the player had not finished the course, but for any made while hidden
	Daily         bool         // it is their first there that day, in the sidecar's time zone
	Medal         course.Medal // what this run earned; none if it does not rank
	PreviousMedal course.Medal // the best that the player had ever earned on the course; only if there is a Medal
}

func (p *Placing) markBests(finished time.Duration) {
	p.PersonalBest = p.Rank > 0 && (p.PreviousBest == 0 || finished < p.PreviousBest)
	p.Record = p.Rank > 0 && (p.PreviousRecord == 0 || finished < p.PreviousRecord)
}

// Normalise makes f what the database will hold, or says why it cannot be held.
func (f *Finish) Normalise() error {
	f.Name, f.Course, f.Revision, f.Method = database.Storable(f.Name), database.Storable(f.Course), database.Storable(f.Revision), database.Storable(f.Method)
	f.Translator = database.Storable(f.Translator)
	f.Time = f.Time.Truncate(time.Millisecond)
	switch {
	case f.Untimed && f.Time != 0:
		return errors.New("a clear has no time")
	case !f.Untimed && f.Time <= 0 || f.Time > MaxTime:
		return fmt.Errorf("the time %v is not between 1 ms and 24 days", f.Time)
	case f.Course == "" || f.Name == "":
		return errors.New("a finish needs a course and a player's name")
	case len(f.Course) > maxLabel || len(f.Name) > maxLabel:
		return fmt.Errorf("a course's id and a player's name can be at most %d bytes long", maxLabel)
	}
	return nil
}

// FillIn makes up the Key and the date, where they are zero.
func (f *Finish) FillIn() {
	if f.Key == uuid.Nil {
		f.Key = uuid.New()
	}
	if f.At.IsZero() {
		f.At = time.Now()
	}
}

// ErrWentBack says that the records lack a finish that they have had.
var ErrWentBack = errors.New("the records have gone back in time")

// Record stores a finish now, or fails, and earns no rewards. The sidecar goes through its recorder.
func (s *Store) Record(ctx context.Context, f Finish) (Placing, error) {
	return s.RecordAfter(ctx, uuid.Nil, f)
}

// RecordAfter is Record, but fails with ErrWentBack if the records lack the finish with an earlier key.
func (s *Store) RecordAfter(ctx context.Context, earlier uuid.UUID, f Finish) (placing Placing, err error) {
	if err := f.Normalise(); err != nil {
		return Placing{}, err
	}
	f.FillIn()
	err = s.write(ctx, func(t *tx) {
		if earlier != uuid.Nil && !t.hasRun(earlier) {
			t.Fail(ErrWentBack)
		}
		if stored, found := t.byKey(f.Key)[f.Key]; found {
			placing = stored.Then
		} else {
			r := t.place(Run{Finish: f})
			t.insertRun(r)
			t.markOutdone(r)
			placing = r.Then
		}
	})
	return placing, err
}

// place numbers a new run, puts it in the standings and says what it meant. The caller inserts it.
func (t *tx) place(run Run) Run {
	f := run.Finish
	t.name(f.Player, f.Name, f.At, false)
	if f.Untimed {
		return t.placeClear(run)
	}
	t.ensureCourse(f.Course)
	season := t.seasonAt(f.At)
	t.ensureInSeason(f.Course, season)
	unfinished := t.doJobsFor(PlayerOnCourse{f.Player, f.Course}, season)

	p := Placing{Run: t.Number(`UPDATE counters SET last_run = last_run + 1 RETURNING last_run`)}
	player, _ := t.player(f.Player)
	if !player.Hidden {
		p.First, p.Daily = t.isFirst(f)
	}
	e := entry{
		ID: p.Run, MS: f.Time.Milliseconds(), At: f.At.UnixMilli(), Player: f.Player,
		Season: season, Cleared: run.clearedAt, Revision: f.Revision, Hidden: player.Hidden,
	}
	t.recording = true
	for _, r := range t.rankingsOf(f.Course) {
		if !r.counts(e) {
			continue
		}
		old := t.standing(r, f.Player)
		next := old.with(e)
		if r.ID != e.Season {
			t.replaceStanding(r, f.Player, old, next)
			continue
		}
		recordMS := t.Number(`SELECT MIN(best_ms) FROM standings WHERE board = $1 AND course = $2`, r.ID, r.Course)
		t.replaceStanding(r, f.Player, old, next)
		if p.Rank = t.rank(r.ID, r.Course, next.BestMS); len(unfinished) > 0 {
			recordMS, p.Rank = t.recountPlace(r, next.BestMS, unfinished)
		}
		p.PreviousRecord, p.PreviousBest = time.Duration(recordMS)*time.Millisecond, time.Duration(old.BestMS)*time.Millisecond
		p.Finishes = int(next.Finishes)
		if p.Medal = medalFor(r.Medals, e.MS); p.Medal > 0 {
			p.PreviousMedal = t.previousMedal(r, f.Player)
		}
	}
	t.recording = false
	p.markBests(f.Time)
	run.ID, run.Then, run.seasonID = p.Run, p, season
	return run
}

// isFirst passes over earlier runs that earned nothing, as a hidden player's do.
// Before daily was stored, so did a first finish that did not rank.
func (t *tx) isFirst(f Finish) (ever, today bool) {
	year, month, day := f.At.Local().Date()
	from, to := time.Date(year, month, day, 0, 0, 0, 0, time.Local), time.Date(year, month, day+1, 0, 0, 0, 0, time.Local)
	var earlier, earlierToday int
	t.Row(`SELECT COUNT(*), COUNT(CASE WHEN daily AND at >= $3 AND at < $4 THEN 1 END) FROM (
		SELECT daily, at FROM runs WHERE player = $1 AND course = $2 AND (imported OR daily OR rank_then > 0)
		UNION ALL SELECT daily, at FROM clears WHERE player = $1 AND course = $2 AND daily) earlier`, f.Player, f.Course, from.UnixMilli(), to.UnixMilli())(&earlier, &earlierToday)
	return earlier == 0, earlierToday == 0
}

// previousMedal also counts runs that came in an export of ours, since their medals were earned where they were made.
func (t *tx) previousMedal(r ranking, player uuid.UUID) course.Medal {
	var medal course.Medal
	var exportedMS int64
	t.Row(`SELECT COALESCE(MAX(medal), 0), COALESCE(MIN(CASE WHEN imported AND method <> $3 THEN ms END), 0)
		FROM runs WHERE player = $1 AND course = $2`, player, r.Course, MethodImported)(&medal, &exportedMS)
	if exportedMS > 0 {
		medal = max(medal, medalFor(r.Medals, exportedMS))
	}
	return medal
}

// insertRun stores a run and its trace, and leaves the standings to the caller.
func (t *tx) insertRun(r Run) {
	if r.Untimed {
		t.insertClear(r)
		return
	}
	if r.seasonID == 0 {
		r.seasonID = t.currentSeason()
	}
	t.ensureInSeason(r.Course, r.seasonID)
	splits := make([]int64, len(r.Splits))
	for i, split := range r.Splits {
		splits[i] = split.Milliseconds()
	}
	splitsJSON, err := json.Marshal(splits)
	t.Fail(err)
	t.Insert("runs", "id", r.ID, "run_key", r.Key, "player", r.Player, "course", r.Course, "revision", r.Revision, "season", r.seasonID,
		"ms", r.Time.Milliseconds(), "at_most_ms", r.AtMost.Milliseconds(), "at", r.At.UnixMilli(), "splits", string(splitsJSON), "falls", r.Falls, "zones", r.Zones, "aids", r.Aids,
		"wall_clock_ms", r.WallClock.Milliseconds(), "ping_ms", r.Ping.Milliseconds(), "ticks", r.Ticks, "counted", r.Counted, "method", r.Method,
		"protocol", r.Protocol, "client_protocol", r.ClientProtocol, "translator", r.Translator, "rules", r.Rules,
		"imported", r.Imported, "batch", r.Batch, "struck", r.Struck, "cleared", r.clearedAt,
		"rank_then", r.Then.Rank, "previous_best", r.Then.PreviousBest.Milliseconds(), "previous_record", r.Then.PreviousRecord.Milliseconds(),
		"first_finish", r.Then.First, "daily", r.Then.Daily, "finishes_then", r.Then.Finishes, "medal", int(r.Then.Medal), "previous_medal", int(r.Then.PreviousMedal))
	t.insertTrace(r)
}

func (t *tx) insertTrace(r Run) {
	if len(r.Trace) == 0 {
		return
	}
	// A beaten best keeps its trace, because a strike can make it the best again.
	var expires any
	if !r.Then.PersonalBest {
		expires = r.At.Add(traceLife).UnixMilli()
	}
	t.Exec(`INSERT INTO traces (run, expires, data) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING`, r.ID, expires, r.Trace)
}
