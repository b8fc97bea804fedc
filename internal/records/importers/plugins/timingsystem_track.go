package plugins

import (
	"cmp"
	"context"
	"database/sql"
	"maps"
	"slices"
	"strconv"

	"tasidecar/internal/course"
	"tasidecar/internal/i18n"
	"tasidecar/timing"
)

// trackOptions are in the order of their numbers in ts_tracks_options.
var trackOptions = []string{
	"NO_CREATIVE", "NO_POTION_EFFECTS", "NO_ELYTRA", "FORCE_ELYTRA", "NO_SOUL_SPEED", "FORCE_BOAT", "NO_RIPTIDE",
	"RESET_TO_LATEST_CHECKPOINT", "NO_RESET_ON_FUTURE_CHECKPOINT", "RESET_TO_RESET_REGION_SPAWN",
}

// notTrackSettings are the columns of ts_tracks that are carried over, or that only describe a track.
var notTrackSettings = []string{
	"id", "uuid", "name", "contributors", "dateCreated", "dateChanged", "weight", "guiItem", "leaderboard",
	"spawn", "type", "timeTrial", "toggleOpen", "isRemoved",
}

// track is a row of ts_tracks, whose columns differ from version to version.
type track struct {
	columns map[string]string
	options []string
}

func (s *Source) eachTrack(ctx context.Context, visit func(track)) error {
	var id, column string
	var option int
	options := map[string][]string{}
	// The first schema has no such table, and its "options" column is named among the settings.
	_ = each(ctx, s.db, `SELECT trackId, option FROM ts_tracks_options ORDER BY option`, []any{&id, &option}, func() error {
		name := "option " + strconv.Itoa(option)
		if option >= 0 && option < len(trackOptions) {
			name = trackOptions[option]
		}
		options[id] = append(options[id], name)
		return nil
	})
	var columns []string
	var values []any
	err := each(ctx, s.db, `SELECT name FROM pragma_table_info('ts_tracks')`, []any{&column}, func() error {
		columns, values = append(columns, column), append(values, new(sql.NullString))
		return nil
	})
	return cmp.Or(err, each(ctx, s.db, `SELECT * FROM ts_tracks WHERE isRemoved = 0 ORDER BY id`, values, func() error {
		t := track{columns: map[string]string{}}
		for i, name := range columns {
			t.columns[name] = values[i].(*sql.NullString).String
		}
		t.options = options[t.columns["id"]]
		visit(t)
		return nil
	}))
}

func (t track) course() Course {
	name, kind := t.columns["name"], t.columns["type"]
	c := Course{Key: t.columns["id"], Handle: name, Marks: course.Marks{Name: name, Rules: course.Rules{"joinable": true, "start_on": timing.StartOnEnter}}}
	c.World, c.Spawn = location(t.columns["spawn"])
	if t.columns["toggleOpen"] == "0" {
		c.shut(i18n.T("barrier_closed"))
	} else if t.columns["timeTrial"] == "0" {
		c.shut(i18n.T("barrier_no_trials"))
	}

	// It is set for every track, since a default of the config's could forbid the potions that one allows.
	forbid, carried := timing.DefaultForbid, []string{"NO_CREATIVE", "NO_POTION_EFFECTS", "FORCE_BOAT", "RESET_TO_LATEST_CHECKPOINT"}
	switch {
	case kind == "BOAT" || slices.Contains(t.options, "FORCE_BOAT"):
		forbid, c.Rules["mounts"] = timing.Flight|timing.Gliding|timing.Walking, timing.MountBoat
		c.lose("lost_boat")
	case kind == "ELYTRA" || slices.Contains(t.options, "FORCE_ELYTRA"):
		forbid = timing.Flight | timing.Riding
	}
	if forbid&timing.Gliding != 0 {
		carried = append(carried, "NO_ELYTRA")
	}
	if slices.Contains(t.options, "NO_POTION_EFFECTS") {
		forbid |= timing.Effects
	}
	c.Rules["forbid"] = forbid

	lost := slices.DeleteFunc(slices.Clone(t.options), func(option string) bool { return slices.Contains(carried, option) })
	for _, column := range slices.Sorted(maps.Keys(t.columns)) {
		if value := t.columns[column]; value != "" && !slices.Contains(notTrackSettings, column) && (column != "boatUtilsMode" || value != "-1") {
			lost = append(lost, column+": "+i18n.Excerpt(value))
		}
	}
	c.loseSettings(lost)
	return c
}
