package records

import (
	"context"
	"strings"

	"github.com/google/uuid"

	"tasidecar/internal/records/database"
)

// isPublic is the condition for a player p to be shown to everyone: somebody who only joined is nobody's business.
const isPublic = `NOT p.hidden AND (EXISTS (SELECT 1 FROM standings WHERE player = p.id) OR EXISTS (SELECT 1 FROM runs r WHERE r.player = p.id AND NOT r.struck AND r.cleared = 0))`

var likeEscapes = strings.NewReplacer(`!`, `!!`, `%`, `!%`, `_`, `!_`)

// PublicPlayers finds the players with a finish to show whose name has the text, in any case, or
// equals it if whole is set. An exact match comes first, then beginnings, and a name's present holder before its former ones.
func (s *Store) PublicPlayers(ctx context.Context, text string, whole bool, limit int) (players []Player, err error) {
	text = database.Storable(text)
	folded := strings.ToLower(text)
	conditions := []string{`p.folded = $1`}
	if !whole {
		// Each stops at the limit, which one query that sorts all the matches could not.
		folded = likeEscapes.Replace(folded) + "%"
		conditions = []string{`p.folded LIKE $1 ESCAPE '!'`, `p.folded NOT LIKE $1 ESCAPE '!' AND p.folded LIKE '%' || $1 ESCAPE '!'`}
	}
	err = s.read(ctx, func(t *tx) {
		players = nil
		for _, matches := range conditions {
			players = append(players, database.All[Player](t.Tx, selectPlayers+`p WHERE `+matches+` AND `+isPublic+`
				ORDER BY p.folded, p.name <> $2, p.holder IS NULL, p.named_at DESC LIMIT $3`, folded, text, limit-len(players))...)
		}
	})
	return players, err
}

// PublicPlayer finds a player by UUID, if they have a finish to show.
func (s *Store) PublicPlayer(ctx context.Context, id uuid.UUID) (player Player, err error) {
	err = s.read(ctx, func(t *tx) {
		var found bool
		if player, found = database.First(database.All[Player](t.Tx, selectPlayers+`p WHERE p.id = $1 AND `+isPublic, id)); !found {
			t.Fail(ErrNotFound)
		}
	})
	return player, err
}
