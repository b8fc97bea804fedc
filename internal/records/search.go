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
