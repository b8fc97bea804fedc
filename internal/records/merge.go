package records

import (
	"cmp"
	"context"
	"slices"
	"time"

	"tasidecar/internal/records/database"

	"github.com/google/uuid"
)

// merger copies records from one transaction to another. Its maps give the target's id for each of the source's.
type merger struct {
	from, to *tx
	players  map[uuid.UUID]uuid.UUID
	seasons  map[int64]int64
	batches  map[int64]int64
	// base is the target's last run before the merge, and is added to the number of each of the source's.
	base int64
}

// Merge adds other records, all or none. Runs that the store already has are passed over.
// In an empty store the runs keep their numbers.
func (s *Store) Merge(ctx context.Context, source *Store) (report ImportReport, err error) {
	if err := source.FinishJobs(ctx); err != nil {
		return report, err
	}
	err = source.read(ctx, func(from *tx) {
		from.Fail(s.write(ctx, func(to *tx) {
			to.takeTime()
			to.doJobs()
			courses := from.storedCourses("")
			for _, kept := range database.All[ranking](from.Tx, `SELECT DISTINCT course, ranks_with FROM kept_revisions`) {
				to.rankTogether(kept.Course, kept.RanksWith)
			}
			for _, c := range courses {
				to.mergeCourse(c)
			}
			m := merger{from: from, to: to, players: to.mergePlayers(from), seasons: map[int64]int64{}, batches: map[int64]int64{0: 0}}
			m.base = to.Number(`SELECT last_run FROM counters`)
			m.mergePeriods()
			if report = m.mergeRuns(); report.Added > 0 {
				m.sealEvents()
			}
			m.mergeCounts(report.Duplicates == 0 && report.Added > 0)
			m.mergeActions()
			m.mergeClears()
			m.mergeSections()
			for c := range database.Each[Claim](from.Tx, `SELECT claim, owner FROM claims`) {
				to.addClaim(c)
			}
			for p := range database.Each[struct {
				Player      uuid.UUID
				Name, Value string
			}](from.Tx, `SELECT player, name, value FROM preferences`) {
				to.Exec(`INSERT INTO preferences (player, name, value) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING`, cmp.Or(m.players[p.Player], p.Player), p.Name, p.Value)
			}
			for _, c := range courses {
				to.Exec(`UPDATE runs SET revision = (SELECT revision FROM courses WHERE id = $1) WHERE course = $1 AND revision = ''`, c.ID)
				to.rebuildCourse(c.ID)
			}
			to.Fail(from.Err())
		}))
	})
	if err != nil {
		return ImportReport{}, err
	}
	return report, nil
}

// mergeCourse leaves a declared course as the target has it, but a secret stays one.
func (t *tx) mergeCourse(c storedCourse) {
	old := t.storedCourses(c.ID)[c.ID]
	if old.Revision == "" {
		t.declare(old, c.Course)
		t.Exec(`UPDATE courses SET secret = $2, removed = $3, anew = $4, clash = $5 WHERE id = $1`, c.ID, c.Secret, c.Removed, c.Anew, string(c.Clash))
	} else {
		t.Exec(`UPDATE courses SET secret = secret OR $2 WHERE id = $1`, c.ID, c.Secret)
	}
	t.noteEdit()
}

// mergePlayers returns each player's id in the target, which differs for one who was known only by name.
func (t *tx) mergePlayers(from *tx) map[uuid.UUID]uuid.UUID {
	type row struct {
		Player
		Folded    string
		NamedAt   time.Time
		HoldsName bool
	}
	ids := map[uuid.UUID]uuid.UUID{}
	for p := range database.Each[row](from.Tx, `SELECT id, name, hidden, folded, named_at, holder IS NOT NULL AS holds_name FROM players ORDER BY named_at DESC, id`) {
		id := t.importedPlayer(Finish{Player: p.ID, Name: p.Name})
		ids[p.ID] = id
		if p.HoldsName {
			t.name(id, p.Name, p.NamedAt, false)
		} else {
			t.Exec(`INSERT INTO players (id, name, folded, named_at) VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING`, id, p.Name, p.Folded, p.NamedAt.UnixMilli())
		}
		if p.Hidden {
			t.setHidden(id, true)
		}
	}
	return ids
}

// mergePeriods takes seasons of the same name, and events of the same id, to be the same. The target's dates then stand.
func (m *merger) mergePeriods() {
	for _, source := range m.from.periods(`ORDER BY b.id`) {
		target, found := m.to.findSeason(source.Name)
		if source.Event != "" {
			target, found = database.First(m.to.periods(`WHERE b.event = $1`, source.Event))
		}
		switch {
		case !found:
			target = m.to.addPeriod(m.renumbered(source))
		case source.Event != "" && target.isOpen(time.Now()):
			continue
		case source.isCurrentSeason():
			m.to.Exec(`UPDATE boards SET opens = $2 WHERE id = $1 AND opens = 0`, target.ID, source.Opens)
		}
		m.seasons[source.ID] = target.ID
		for _, r := range m.from.rankings(`WHERE c.board = $1`, source.ID) {
			own, has := database.First(m.to.rankings(`WHERE c.board = $1 AND c.course = $2`, target.ID, r.Course))
			switch r.period = target; {
			case !has && (!found || source.Event == ""):
				m.to.saveRanking(r)
			case has && !own.takesAllOf(r):
				m.mergeClash(own, r, source)
			}
		}
	}
}

// mergeClash deals with times that ranked in the source, on a layout that the target does not rank.
// A past ranking takes both. For the current one an admin is asked.
func (m *merger) mergeClash(own, theirs ranking, source period) {
	revisions := database.All[string](m.from.Tx, `SELECT DISTINCT r.revision FROM standings s JOIN runs r ON r.id = s.best_run
		WHERE s.board = $1 AND s.course = $2 AND r.revision <> ''`, source.ID, theirs.Course)
	if revisions = slices.DeleteFunc(revisions, own.takes); own.isCurrentSeason() {
		clash := m.to.storedCourses(own.Course)[own.Course].Clash.with(revisions...)
		m.to.Exec(`UPDATE courses SET clash = $2 WHERE id = $1`, own.Course, string(clash))
	} else {
		own.RanksWith = own.RanksWith.with(revisions...)
		m.to.saveRanking(own)
	}
}

func (m *merger) mergeRuns() (report ImportReport) {
	for after := int64(0); m.to.Err() == nil; {
		page := m.from.runs(`WHERE r.id > $1 ORDER BY r.id LIMIT 1000`, after)
		if len(page) == 0 {
			break
		}
		for _, r := range page {
			after = r.ID
			m.from.loadTrace(&r)
			if m.base > 0 && m.to.hasRun(r.Key) {
				report.Duplicates++
				m.mergeTrace(r)
				continue
			}
			r.ID, r.Player, r.seasonID, r.Batch = m.base+r.ID, m.players[r.Player], m.seasons[r.seasonID], m.batch(r.Batch)
			m.to.insertRun(r)
			report.Added++
		}
	}
	m.to.Exec(`UPDATE counters SET last_run = (SELECT MAX(id) FROM runs) WHERE last_run < (SELECT MAX(id) FROM runs)`)
	return report
}

// mergeTrace completes a run that was recovered without its trace.
func (m *merger) mergeTrace(r Run) {
	if r.HasTrace {
		r.ID = m.to.Number(`SELECT id FROM runs WHERE run_key = $1`, r.Key)
		m.to.insertTrace(r)
	}
}

// sealEvents keeps the new runs out of the closed events that only the target has.
func (m *merger) sealEvents() {
	added, shared := runRange(m.base+1, m.to.Number(`SELECT last_run FROM counters`)), m.from.storedEvents()
	for id, e := range m.to.storedEvents() {
		if shared[id] == nil && !e.isOpen(time.Now()) {
			m.to.Exec(`UPDATE boards SET left_out = $2 WHERE id = $1`, e.ID, string(e.LeftOut.with(added)))
		}
	}
}

// renumbered gives a period of the source as the target is to have it. A closed event counts none of the target's runs.
func (m *merger) renumbered(source period) period {
	var leftOut []string
	for _, ends := range source.leftOutRanges() {
		leftOut = append(leftOut, runRange(m.base+ends[0], m.base+ends[1]))
	}
	if source.Event != "" && !source.isOpen(time.Now()) && m.base > 0 && !m.hasRunOf(source) {
		leftOut = append(leftOut, runRange(1, m.base))
	}
	source.LeftOut = listOf(leftOut...)
	return source
}

// hasRunOf is true if the target has had the source's runs before, by a recovery or an earlier merge.
func (m *merger) hasRunOf(event period) bool {
	return slices.ContainsFunc(database.All[uuid.UUID](m.from.Tx, `SELECT r.run_key FROM standings s JOIN runs r ON r.id = s.best_run WHERE s.board = $1`, event.ID), m.to.hasRun)
}

func (m *merger) batch(source int64) int64 {
	if _, known := m.batches[source]; !known {
		var at int64
		var name string
		m.from.Row(`SELECT at, source FROM imports WHERE id = $1`, source)(&at, &name)
		m.batches[source] = m.to.beginBatch(name)
		m.to.Exec(`UPDATE imports SET at = $2 WHERE id = $1`, m.batches[source], at)
	}
	return m.batches[source]
}

// mergeCounts adds the attempts and falls of another server. From a source that has been merged before, it takes the greater count.
func (m *merger) mergeCounts(another bool) {
	type attempts struct {
		PlayerOnCourse
		Season, Attempts int64
	}
	for a := range database.Each[attempts](m.from.Tx, `SELECT player, season, course, attempts FROM unfinished`) {
		m.to.Exec(`INSERT INTO unfinished (player, season, course, attempts) VALUES ($1, $2, $3, $4) ON CONFLICT (player, season, course)
			DO UPDATE SET attempts = $4 + CASE WHEN $5 THEN unfinished.attempts ELSE 0 END WHERE $5 OR unfinished.attempts < $4`,
			cmp.Or(m.players[a.Player], a.Player), m.seasons[a.Season], a.Course, a.Attempts, another)
	}
	type falls struct {
		Course, Revision string
		FallSpot
	}
	for f := range database.Each[falls](m.from.Tx, `SELECT course, revision, x, y, z, falls FROM falls`) {
		m.to.Exec(`INSERT INTO falls (course, revision, x, y, z, falls) VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT (course, revision, x, y, z)
			DO UPDATE SET falls = $6 + CASE WHEN $7 THEN falls.falls ELSE 0 END WHERE $7 OR falls.falls < $6`, f.Course, f.Revision, f.X, f.Y, f.Z, f.Falls, another)
	}
}

// mergeClears also takes the progress that the target has none of.
func (m *merger) mergeClears() {
	for _, r := range m.from.clears(``) {
		r.Player = m.players[r.Player]
		m.to.insertClear(r)
	}
	for row := range database.Each[struct {
		PlayerOnCourse
		Progress string
	}](m.from.Tx, `SELECT player, course, progress FROM progress`) {
		m.to.Exec(`INSERT INTO progress (player, course, progress) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING`, cmp.Or(m.players[row.Player], row.Player), row.Course, row.Progress)
	}
}

func (m *merger) mergeSections() {
	for c := range database.Each[Course](m.from.Tx, `SELECT course AS id, revision, zones FROM layouts`) {
		m.to.addLayout(c)
	}
	for one := range database.Each[SectionTime](m.from.Tx, selectSections+`ORDER BY at`) {
		one.Player = cmp.Or(m.players[one.Player], one.Player)
		m.to.addSections([]SectionTime{one})
	}
}

func (m *merger) mergeActions() {
	there := map[Action]bool{}
	identity := func(a Action) Action {
		return Action{At: a.At, By: a.By, Kind: a.Kind, Undo: a.Undo, Subject: a.Subject, Run: a.Run}
	}
	for _, a := range m.to.actions(``) {
		there[identity(a)] = true
	}
	for _, a := range m.from.actions(`ORDER BY a.id`) {
		var key uuid.UUID
		m.from.Row(`SELECT run_key FROM runs WHERE id = $1`, a.Run)(&key)
		a.Run, a.Player = m.to.Number(`SELECT id FROM runs WHERE run_key = $1`, key), m.players[a.Player]
		if !there[identity(a)] {
			m.to.insertAction(a)
		}
	}
}
