package records

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/google/uuid"
)

// Merge adds the records of an SQLite file (a sidecar's own, or a backup), all or none, and leaves
// the file as it is. Runs that the store already has are passed over. In an empty store the runs
// keep their numbers.
func (s *Store) Merge(ctx context.Context, path string) (ImportReport, error) {
	source, discard, err := s.openCopy(ctx, path)
	if err != nil {
		return ImportReport{}, err
	}
	defer discard()
	return merge(ctx, s.records, source)
}

// openCopy opens a copy of a records file, because opening brings a file up to the present format.
func (s *Store) openCopy(ctx context.Context, path string) (copied *database, discard func(), err error) {
	if _, err := os.Stat(path); err != nil {
		return nil, nil, err
	}
	original, err := openSQLite(path, recordsSchema)
	if err != nil {
		return nil, nil, err
	}
	defer original.close()
	if _, err := original.db().ExecContext(ctx, `SELECT lineage FROM counters`); err != nil {
		return nil, nil, fmt.Errorf("%s is not a %s or a backup of one: %w", path, RecordsFile, err)
	}
	scratch, err := os.MkdirTemp(s.local.dataDir, "copy-")
	if err != nil {
		return nil, nil, err
	}
	if err = original.snapshot(ctx, filepath.Join(scratch, RecordsFile)); err == nil {
		copied, err = openRecordsFile(ctx, filepath.Join(scratch, RecordsFile))
	}
	if err != nil {
		_ = os.RemoveAll(scratch)
		return nil, nil, err
	}
	return copied, func() {
		_ = copied.close()
		_ = os.RemoveAll(scratch)
	}, nil
}

// merger copies records from one transaction to another. Its maps give the target's id for each of the source's.
type merger struct {
	from, to *tx
	players  map[uuid.UUID]uuid.UUID
	seasons  map[int64]int64
	batches  map[int64]int64
}

func merge(ctx context.Context, target, source *database) (report ImportReport, err error) {
	err = source.read(ctx, func(from *tx) {
		from.fail(target.write(ctx, func(to *tx) {
			courses := from.courses()
			for _, c := range courses {
				to.mergeCourse(c)
			}
			m := merger{from: from, to: to, players: to.mergePlayers(from), seasons: map[int64]int64{}, batches: map[int64]int64{0: 0}}
			m.mergeBoards()
			report = m.mergeRuns()
			m.mergeCounts(report.Duplicates == 0 && report.Added > 0)
			m.mergeActions()
			from.each(func(scan scanner) {
				var c claim
				scan(&c.key, &c.owner)
				to.addClaim(c)
			}, `SELECT claim, owner FROM claims`)
			for _, c := range courses {
				to.exec(`UPDATE runs SET revision = (SELECT revision FROM courses WHERE id = $1) WHERE course = $1 AND revision = ''`, c.ID)
				to.rebuildCourse(c.ID)
			}
			to.fail(from.err)
		}))
	})
	if err != nil {
		return ImportReport{}, err
	}
	return report, nil
}

// mergeCourse leaves a declared course as the target has it.
func (t *tx) mergeCourse(c Course) {
	t.ensureCourse(c.ID)
	if old := t.course(c.ID).Course; old.Revision == "" {
		t.declare(old, c)
	}
}

// mergePlayers returns each player's id in the target, which differs for one who was known only by name.
func (t *tx) mergePlayers(from *tx) map[uuid.UUID]uuid.UUID {
	ids := map[uuid.UUID]uuid.UUID{}
	from.each(func(scan scanner) {
		var p Player
		var folded string
		var namedAt time.Time
		var holdsName bool
		scan(&p.ID, &p.Name, &p.Hidden, &p.TimerOff, &p.Ghost, &folded, instant{&namedAt}, &holdsName)
		id := t.importedPlayer(Finish{Player: p.ID, Name: p.Name})
		ids[p.ID] = id
		if holdsName {
			t.name(id, p.Name, namedAt, false)
		} else {
			t.exec(`INSERT INTO players (id, name, folded, named_at) VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING`,
				id, p.Name, folded, namedAt.UnixMilli())
		}
		if p.Ghost != "" {
			t.exec(`UPDATE players SET ghost = $2 WHERE id = $1 AND ghost = ''`, id, p.Ghost)
		}
		if p.Hidden || p.TimerOff {
			t.exec(`UPDATE players SET hidden = hidden OR $2, timer_off = timer_off OR $3 WHERE id = $1`, id, p.Hidden, p.TimerOff)
			t.rebuildPlayer(id)
		}
	}, `SELECT id, name, hidden, timer_off, ghost, folded, named_at, holder IS NOT NULL FROM players ORDER BY named_at DESC, id`)
	return ids
}

// mergeBoards takes seasons of the same name, and events of the same id, to be the same. The target's then stand.
func (m *merger) mergeBoards() {
	for _, source := range m.from.boards(`ORDER BY b.id`) {
		target, found := m.to.findSeason(source.name)
		if source.event != "" {
			target, found = first(m.to.boards(`WHERE b.event = $1`, source.event))
		}
		switch {
		case !found:
			target = m.to.addBoard(source)
		case source.event != "":
			continue
		case source.isCurrentSeason():
			m.to.exec(`UPDATE boards SET opens = $2 WHERE id = $1 AND opens = 0`, target.id, source.opens)
		}
		m.seasons[source.id] = target.id
		has := m.to.coursesOn(target.id)
		for _, r := range m.from.rankings(`WHERE c.board = $1`, source.id) {
			if r.board = target; !slices.Contains(has, r.course) {
				m.to.saveRanking(r)
			}
		}
	}
}

func (m *merger) mergeRuns() (report ImportReport) {
	base := m.to.number(`SELECT last_run FROM counters`)
	for after := int64(0); m.to.err == nil; {
		page := m.from.runs(`WHERE r.id > $1 ORDER BY r.id LIMIT 1000`, after)
		if len(page) == 0 {
			break
		}
		for _, r := range page {
			after = r.ID
			if base > 0 && m.to.hasRun(r.Key) {
				report.Duplicates++
				continue
			}
			m.from.loadTrace(&r)
			r.ID, r.Player, r.seasonID, r.Batch = base+r.ID, m.players[r.Player], m.seasons[r.seasonID], m.batch(r.Batch)
			m.to.insertRun(r)
			report.Added++
		}
	}
	m.to.exec(`UPDATE counters SET last_run = (SELECT MAX(id) FROM runs) WHERE last_run < (SELECT MAX(id) FROM runs)`)
	return report
}

func (m *merger) batch(source int64) int64 {
	if _, known := m.batches[source]; !known {
		var at int64
		var name string
		m.from.row(`SELECT at, source FROM imports WHERE id = $1`, source)(&at, &name)
		m.batches[source] = m.to.beginBatch(name)
		m.to.exec(`UPDATE imports SET at = $2 WHERE id = $1`, m.batches[source], at)
	}
	return m.batches[source]
}

// mergeCounts adds the attempts and falls of another server. From a source that has been merged before, it takes the greater count.
func (m *merger) mergeCounts(another bool) {
	m.from.each(func(scan scanner) {
		var player uuid.UUID
		var season, attempts int64
		var course string
		scan(&player, &season, &course, &attempts)
		m.to.exec(`INSERT INTO unfinished (player, season, course, attempts) VALUES ($1, $2, $3, $4) ON CONFLICT (player, season, course)
			DO UPDATE SET attempts = $4 + CASE WHEN $5 THEN unfinished.attempts ELSE 0 END WHERE $5 OR unfinished.attempts < $4`,
			cmp.Or(m.players[player], player), m.seasons[season], course, attempts, another)
	}, `SELECT player, season, course, attempts FROM unfinished`)
	m.from.each(func(scan scanner) {
		var course, revision string
		var x, y, z, falls int64
		scan(&course, &revision, &x, &y, &z, &falls)
		m.to.exec(`INSERT INTO falls (course, revision, x, y, z, falls) VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT (course, revision, x, y, z)
			DO UPDATE SET falls = $6 + CASE WHEN $7 THEN falls.falls ELSE 0 END WHERE $7 OR falls.falls < $6`, course, revision, x, y, z, falls, another)
	}, `SELECT course, revision, x, y, z, falls FROM falls`)
}

func (m *merger) mergeActions() {
	there := map[Action]bool{}
	identity := func(a Action) Action {
		return Action{At: a.At, By: a.By, Kind: a.Kind, Undo: a.Undo, Subject: a.Subject, Run: a.Run}
	}
	for _, a := range m.to.actions(``) {
		there[identity(a)] = true
	}
	untold := collect(m.from, scanOne[int64], `SELECT id FROM actions WHERE untold`)
	for _, a := range m.from.actions(`ORDER BY a.id`) {
		var key uuid.UUID
		m.from.row(`SELECT run_key FROM runs WHERE id = $1`, a.Run)(&key)
		a.Run, a.Player = m.to.number(`SELECT id FROM runs WHERE run_key = $1`, key), m.players[a.Player]
		if !there[identity(a)] {
			m.to.insertAction(a, slices.Contains(untold, a.ID))
		}
	}
}
