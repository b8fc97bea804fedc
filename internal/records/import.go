package records

import (
	"context"
	"encoding/binary"
	"fmt"
	"iter"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"tasidecar/internal/records/database"

	"github.com/google/uuid"
)

// MethodImported is the Method of an imported finish that came without one.
const MethodImported = "imported"

const (
	// What an import holds in memory, whatever its size.
	importCacheKiB      = 40 << 10
	importPlayersCached = 50_000
	importPlayersAtOnce = 5_000
)

// importSpace is the namespace of the UUIDs that an import derives. Stored ids depend on it.
var importSpace = uuid.MustParse("6f1d0c0e-5a7b-4c53-9d0b-7a51decab001")

// ImportOptions say how to import.
type ImportOptions struct {
	// Source names the file or folder, in the list of imports.
	Source string
	// DryRun only reads, and so holds up nobody.
	DryRun bool
	// Ranking, if set, follows the second step: putting the added runs in the rankings.
	Ranking func(done, total int)
}

// ImportReport says what an import did, or would do.
type ImportReport struct {
	Added      int
	Duplicates int   // already in the store, or earlier in the same import
	Batch      int64 // for UndoImport; 0 if nothing was added
}

// Import adds runs from elsewhere, all or none, marked as imported. They earn no rewards and
// rename nobody. It reads each one's Finish and Season. Only Name, Course and Time are required:
//
//   - Without a Player, the name means the player who has it now, or else the first to join with it.
//   - Without a Revision, the run belongs to the one that its course has in its season.
//   - Without At, it is dated now.
//   - A Season that does not exist is made, as a past one.
//
// A run is a duplicate if its Key is stored, or if the player already has that time on that
// course within a minute of At (spreadsheets drop seconds), or at any date when At is zero.
func (s *Store) Import(ctx context.Context, runs iter.Seq2[Run, error], options ImportOptions) (ImportReport, error) {
	in := &importer{ImportOptions: options, ctx: ctx, players: map[importedAs]knownPlayer{}, seasons: map[string]int64{}, courses: map[string]bool{}}
	transact := s.write
	if options.DryRun {
		transact = s.read
	}
	err := transact(ctx, func(t *tx) {
		in.tx = t
		t.Detach() // the importer checks ctx between rows
		if t.takeTime(); !options.DryRun {
			t.doJobs()
		}
		if !s.db.IsPostgres() {
			t.Exec(`PRAGMA cache_size = -` + strconv.Itoa(importCacheKiB))
		}
		in.run(runs)
	})
	if err != nil {
		return ImportReport{}, err
	}
	return in.report, nil
}

type importer struct {
	*tx
	ImportOptions
	ctx     context.Context
	report  ImportReport
	lastRun int64 // before the import

	players map[importedAs]knownPlayer
	seasons map[string]int64
	courses map[string]bool
	keys    []uint64 // of a dry run's rows, hashed, to count those that repeat
}

type importedAs struct {
	id   uuid.UUID
	name string
}

type knownPlayer struct {
	id uuid.UUID
	// hasRuns is set if they had any before the import. named is set once they are in the players' table.
	hasRuns, named bool
}

func (in *importer) run(runs iter.Seq2[Run, error]) {
	in.lastRun = in.Number(`SELECT last_run FROM counters`)
	row := 0
	for r, err := range runs {
		row++
		in.Fail(err)
		in.Fail(in.ctx.Err())
		if err := r.Normalise(); err != nil {
			in.Fail(fmt.Errorf("finish %d: %w", row, err))
		}
		if in.Err() != nil {
			return
		}
		in.add(r.Finish, r.Season)
	}
	if in.DryRun {
		slices.Sort(in.keys)
		in.report.Added = len(slices.Compact(in.keys))
	} else if in.report.Added > 0 {
		in.Exec(`UPDATE counters SET last_run = last_run + $1`, in.report.Added)
		in.logAction(Action{Kind: Imported, Subject: strconv.FormatInt(in.report.Batch, 10)})
		in.rank()
	}
	in.report.Duplicates = row - in.report.Added
}

func (in *importer) add(f Finish, season string) {
	if f.Key == uuid.Nil {
		f.Key = importKey(f)
	}
	as := importedAs{f.Player, f.Name}
	player := in.findPlayer(as)
	f.Player = player.id
	if in.hasRun(f.Key) || player.hasRuns && in.hasTime(f) {
		return
	}
	if in.DryRun {
		in.keys = append(in.keys, binary.BigEndian.Uint64(f.Key[:8])*0x9e3779b97f4a7c15+binary.BigEndian.Uint64(f.Key[8:]))
		if season != "" {
			in.Fail(checkSeasonName(season))
		}
		return
	}

	if in.report.Added++; in.report.Added == 1 {
		in.report.Batch = in.beginBatch(in.Source)
	}
	if !player.named {
		in.namePlayer(as, player)
	}
	if !in.courses[f.Course] {
		in.courses[f.Course] = true
		in.ensureCourse(f.Course)
	}
	if in.seasons[season] == 0 {
		in.seasons[season] = in.seasonForImport(season).ID
	}
	f.FillIn()
	if revision := in.ensureInSeason(f.Course, in.seasons[season]); f.Revision == "" {
		f.Revision = revision
	}
	if f.Method == "" {
		f.Method = MethodImported
	}
	in.insertRun(Run{ID: in.lastRun + int64(in.report.Added), Finish: f, Imported: true, Batch: in.report.Batch, seasonID: in.seasons[season]})
}

// importKey depends only on the row, so that a file is still recognised after its players have changed names.
func importKey(f Finish) uuid.UUID {
	who := f.Player.String()
	if f.Player == uuid.Nil {
		who = strings.ToLower(f.Name)
	}
	return uuid.NewSHA1(importSpace, fmt.Appendf(nil, "run %q %q %d %d", who, f.Course, f.Time.Milliseconds(), f.At.UnixMilli()))
}

// importedPlayer finds a row's player. A placeholder's id counts as none, since the real player may have joined after the export.
func (t *tx) importedPlayer(f Finish) uuid.UUID {
	placeholder := placeholderID(f.Name)
	if f.Player != uuid.Nil && f.Player != placeholder {
		return f.Player
	}
	if p, found := t.playerNamed(f.Name); found {
		return p.ID
	}
	return placeholder
}

func (in *importer) findPlayer(as importedAs) knownPlayer {
	if player, cached := in.players[as]; cached {
		return player
	}
	player := knownPlayer{id: in.importedPlayer(Finish{Player: as.id, Name: as.name})}
	player.hasRuns = in.lastRun > 0 && in.Number(`SELECT 1 FROM runs WHERE player = $1 AND id + 0 <= $2 LIMIT 1`, player.id, in.lastRun) == 1
	if len(in.players) >= importPlayersCached {
		clear(in.players)
	}
	in.players[as] = player
	return player
}

func (in *importer) namePlayer(as importedAs, player knownPlayer) {
	namesake, taken := in.playerNamed(as.name)
	if !taken {
		// No rival for the name and no times to adopt, so tx.name would do only this.
		in.Exec(`INSERT INTO players (id, name, folded, holder, named_at) VALUES ($1, $2, $3, $2, 0) ON CONFLICT (id) DO NOTHING`,
			player.id, as.name, strings.ToLower(as.name))
	} else if namesake.ID != player.id {
		in.name(player.id, as.name, time.UnixMilli(0), false)
		clear(in.players) // they may have adopted a placeholder's times
		return
	}
	player.named = true
	in.players[as] = player
}

// hasTime is lenient about dates only for runs from before the import: one file may well hold two equal times a minute apart.
func (in *importer) hasTime(f Finish) bool {
	from, to := int64(math.MinInt64), int64(math.MaxInt64)
	if !f.At.IsZero() {
		from, to = f.At.Add(-time.Minute).UnixMilli(), f.At.Add(time.Minute).UnixMilli()
	}
	// "+ 0" keeps SQLite on the player's index.
	return in.Number(`SELECT 1 FROM runs WHERE player = $1 AND course = $2 AND ms = $3 AND at + 0 > $4 AND at + 0 < $5 AND id + 0 <= $6 LIMIT 1`,
		f.Player, f.Course, f.Time.Milliseconds(), from, to, in.lastRun) == 1
}

// rank takes the players in the order of their first rows, which the scoreboard is then written in.
func (in *importer) rank() {
	in.Exec(`CREATE TEMP TABLE imported AS SELECT MIN(id) AS first_run, player FROM runs WHERE id > ` + strconv.FormatInt(in.lastRun, 10) + ` GROUP BY player`)
	in.Exec(`CREATE INDEX imported_in_order ON imported (first_run)`)
	total := int(in.Number(`SELECT COUNT(*) FROM imported`))
	rankings := in.rankingsByCourse(slices.Collect(maps.Keys(in.courses))...)
	var after int64
	for done := 0; done < total && in.Err() == nil; {
		for _, row := range database.All[struct {
			FirstRun int64
			Player   uuid.UUID
		}](in.Tx, `SELECT first_run, player FROM imported WHERE first_run > $1 ORDER BY first_run LIMIT $2`, after, importPlayersAtOnce) {
			in.Fail(in.ctx.Err())
			in.rebuildStandings(row.Player, rankings)
			after = row.FirstRun
			if done++; in.Ranking != nil {
				in.Ranking(done, total)
			}
		}
		in.saveRankings()
	}
	in.Exec(`DROP TABLE imported`)
}
