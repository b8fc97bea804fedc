package records

import (
	"context"
	"database/sql"
	"fmt"
	"strings"
	"time"

	"tasidecar/internal/records/database"

	"github.com/google/uuid"
)

// Player is somebody the store has seen.
type Player struct {
	ID     uuid.UUID
	Name   string // the latest
	Hidden bool
}

const selectPlayers = `SELECT id, name, hidden FROM players `

// FindPlayer finds a player, hidden or not, by UUID or by name in any case.
// A name that several have had means the one who has it now.
func (s *Store) FindPlayer(ctx context.Context, nameOrUUID string) (p Player, err error) {
	err = s.read(ctx, func(t *tx) {
		var found bool
		if id, err := uuid.Parse(nameOrUUID); err == nil {
			p, found = t.player(id)
		} else {
			p, found = t.playerNamed(database.Storable(nameOrUUID))
		}
		if !found {
			t.Fail(fmt.Errorf("player %q: %w", nameOrUUID, ErrNotFound))
		}
	})
	return p, err
}

// HiddenPlayers lists the hidden players by name.
func (s *Store) HiddenPlayers(ctx context.Context) (players []Player, err error) {
	err = s.read(ctx, func(t *tx) {
		players = database.All[Player](t.Tx, selectPlayers+`WHERE hidden ORDER BY folded`)
	})
	return players, err
}

func (t *tx) player(id uuid.UUID) (Player, bool) {
	return database.First(database.All[Player](t.Tx, selectPlayers+`WHERE id = $1`, id))
}

func (t *tx) playerNamed(name string) (Player, bool) {
	return database.First(database.All[Player](t.Tx, selectPlayers+`WHERE folded = $1
		ORDER BY COALESCE(holder = $2, FALSE) DESC, holder IS NULL, named_at DESC LIMIT 1`, strings.ToLower(name), name))
}

// Seen notes that a player has just joined under a name. If it is a new one, the scores move to it.
func (s *Store) Seen(ctx context.Context, player uuid.UUID, name string) error {
	return s.write(ctx, func(t *tx) { t.name(player, database.Storable(name), time.Now(), true) })
}

// name notes that a player had a name at some moment. Unless that is known to be the present,
// newer knowledge wins: a finish that waited for the database must not undo a change of name.
func (t *tx) name(player uuid.UUID, name string, at time.Time, present bool) {
	var holder sql.NullString
	var namedAt int64
	known := t.Row(`SELECT holder, named_at FROM players WHERE id = $1`, player)(&holder, &namedAt)
	if known && present && namedAt == 0 {
		// No longer known from an import alone, so undoing the import must keep them.
		t.Exec(`UPDATE players SET named_at = $2 WHERE id = $1`, player, at.UnixMilli())
	}
	if known && (holder.String == name || !present && at.UnixMilli() <= namedAt) {
		return
	}

	t.logPlayer(player)
	t.Exec(`INSERT INTO players (id, name, folded, named_at) VALUES ($1, $2, $3, $4)
		ON CONFLICT (id) DO UPDATE SET name = $2, folded = $3, named_at = $4, holder = NULL`,
		player, name, strings.ToLower(name), at.UnixMilli())
	t.adoptImports(player, name)

	var rival uuid.UUID
	if t.Row(`SELECT id, named_at FROM players WHERE holder = $1`, name)(&rival, &namedAt) {
		if !present && at.UnixMilli() <= namedAt {
			return
		}
		t.logPlayer(rival)
		t.Exec(`UPDATE players SET holder = NULL WHERE id = $1`, rival)
	}
	t.Exec(`UPDATE players SET holder = name WHERE id = $1`, player)
	t.logPlayer(player)
}

// placeholderID stands for a player whom an import knew only by name.
func placeholderID(name string) uuid.UUID {
	return uuid.NewSHA1(importSpace, []byte("player "+strings.ToLower(name)))
}

// adoptImports hands the times that were imported under a bare name to the first player who turns up with it.
func (t *tx) adoptImports(player uuid.UUID, name string) {
	placeholder, found := t.player(placeholderID(name))
	if !found || placeholder.ID == player {
		return
	}
	t.Exec(`UPDATE actions SET player = $1 WHERE player = $2`, player, placeholder.ID)
	t.Exec(`UPDATE players SET hidden = hidden OR $2 WHERE id = $1`, player, placeholder.Hidden)
	t.start(job{Kind: rankPlayer, Player: player, Placeholder: placeholder.ID})
}
