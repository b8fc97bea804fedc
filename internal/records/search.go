package records

import (
	"context"
	"strings"
	"unicode/utf8"

	"tasidecar/internal/records/database"
)

// isPublic is the condition for a player p to be shown to everyone: somebody who only joined is nobody's business.
const isPublic = `NOT p.hidden AND EXISTS (SELECT 1 FROM runs r WHERE r.player = p.id AND NOT r.struck AND r.cleared = 0)`

// PublicPlayers finds the players with a finish to show whose name begins with the text, in any case, or
// equals it if whole is set. An exact match comes first, and a name's present holder before its former ones.
func (s *Store) PublicPlayers(ctx context.Context, text string, whole bool, limit int) (players []Player, err error) {
	text = database.Storable(text)
	folded := strings.ToLower(text)
	args := database.Arguments{folded, text, limit}
	matches := `p.folded = $1`
	if !whole {
		matches = `SUBSTR(p.folded, 1, CAST(` + args.Add(utf8.RuneCountInString(folded)) + ` AS INTEGER)) = $1`
	}
	err = s.read(ctx, func(t *tx) {
		players = database.All[Player](t.Tx, selectPlayers+`p WHERE `+matches+` AND `+isPublic+`
			ORDER BY p.folded <> $1, p.name <> $2, p.folded, p.holder IS NULL, p.named_at DESC LIMIT $3`, args...)
	})
	return players, err
}

// RecordHistory lists the runs that lowered a course's record in a season, oldest first.
// Only runs that rank now count, so it reads as if a struck one had never been.
func (s *Store) RecordHistory(ctx context.Context, course, season string, latest int) (records []Run, err error) {
	err = s.read(ctx, func(t *tx) {
		period := t.season(season).ID
		var ids []int64
		var at, best int64 = -1 << 62, 1 << 62
		record := t.Number(`SELECT MIN(best_ms) FROM standings WHERE board = $1 AND course = $2`, period, course)
		// Each query goes on from the last one's run, so together they pass the course's runs once.
		for id := int64(0); record > 0 && best > record && t.Row(`SELECT r.id, r.at, r.ms FROM`+runsJoined+`
			WHERE r.course = $1 AND r.at >= $2 AND r.ms < $3 AND r.season = $4 AND `+ranksInSeason+` ORDER BY r.at, r.ms LIMIT 1`,
			course, at, best, period)(&id, &at, &best); {
			ids = append(ids, id)
		}
		for _, id := range ids[max(0, len(ids)-latest):] {
			records = append(records, t.run(id))
		}
	})
	return records, err
}
