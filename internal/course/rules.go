package course

import (
	"fmt"
	"maps"
	"slices"

	"tasidecar/internal/i18n/input/setting"
	"tasidecar/timing"
)

// Marks and pads have these two rules by where they are.
const worldKey, spawnKey = "world", "spawn"

// table has every rule of a course: its key, its kind, its default and its field.
// A new rule of the layout takes the next place there, and must give "" at its
// default, so that an upgrade keeps every revision.
var table = []Rule{
	row("start_on", oneOf(startOns), timing.StartOnLeave, func(c *Course) *timing.StartOn { return &c.StartOn }).
		inLayout(4, func(c *Course) string { return fmt.Sprint(uint8(c.StartOn)) }),
	row("checkpoint_order", oneOf(anyOrders), false, func(c *Course) *bool { return &c.AnyOrder }).
		inLayout(3, func(c *Course) string { return fmt.Sprint(c.AnyOrder && len(c.Checkpoints) > 1) }),
	row("teleports", oneOf(teleports), timing.TeleportsVisited, func(c *Course) *timing.Teleports { return &c.Teleports }).
		inLayout(5, func(c *Course) string { return fmt.Sprint(uint8(c.Teleports)) }),
	row("teleport_to", zone(Headroom), nil, func(c *Course) *timing.Zone { return &c.TeleportTo }).
		inLayout(6, func(c *Course) string {
			return fmt.Sprintf("%q", when(c.Teleports == timing.TeleportsVisited, zoneText(c.TeleportTo)))
		}),
	row("forbid", forbidden(), timing.DefaultForbid, func(c *Course) *timing.Activity { return &c.Forbid }).
		inLayout(7, func(c *Course) string { return fmt.Sprint(uint8(c.Forbid)) }),
	row("mounts", someOf(mounts, "any"), 0, func(c *Course) *timing.Mount { return &c.Mounts }).
		inLayout(10, func(c *Course) string {
			return when(c.Mounts != 0 && c.Forbid&timing.Riding == 0, fmt.Sprint("mounts ", uint16(c.Mounts)))
		}),
	row("reenter", oneOf(reenters), timing.ReenterRestart, func(c *Course) *timing.Reenter { return &c.Reenter }).
		inLayout(9, func(c *Course) string { return when(c.Reenter == timing.ReenterKeep && len(c.Checkpoints) > 0, "keep") }),
	row("strict", strictness, timing.StrictIfProbed, func(c *Course) *timing.Strictness { return &c.Strictness }),
	row(spawnKey, kind[*Spawn]{read: ReadSpawn}, nil, func(c *Course) **Spawn { return &c.Spawn }),
	row("fall_below", height, nil, func(c *Course) **float64 { return &c.FallBelow }),
	// A fall zone has no headroom, since the course may pass just above it.
	row("fall_zones", zone(0), nil, func(c *Course) *timing.Zone { return &c.FallZones }),
	row("fall_distance", distance, 0, func(c *Course) *float64 { return &c.FallDistance }),
	row(LobbyKey, lobby, nil, func(c *Course) **Lobby { return &c.Lobby }),
	row("practice", flag, false, func(c *Course) *bool { return &c.Practice }),
	row("joinable", flag, false, func(c *Course) *bool { return &c.Joinable }),
	row("hotbar", flag, false, func(c *Course) *bool { return &c.Hotbar }),
	row(ButtonsKey, buttons, nil, func(c *Course) *[]Button { return &c.Buttons }),
	row(CategoryKey, label, "", func(c *Course) *string { return &c.Category }),
	row("ghosts", flag, true, func(c *Course) *bool { return &c.Ghosts }),
	row("medals", medals, Medals{}, func(c *Course) *Medals { return &c.Medals }),
	row(rankOldKey, flag, false, func(c *Course) *bool { return &c.RankOldTimes }),
	commandsRow("on_start", startPlaceholders, func(c *Commands) *[]string { return &c.OnStart }),
	commandsRow("on_checkpoint", checkpointPlaceholders, func(c *Commands) *[]string { return &c.OnCheckpoint }),
	commandsRow("on_back", startPlaceholders, func(c *Commands) *[]string { return &c.OnBack }),
	commandsRow("on_leave", startPlaceholders, func(c *Commands) *[]string { return &c.OnLeave }),
	commandsRow("on_finish", finishPlaceholders, func(c *Commands) *[]string { return &c.OnFinish }),
	commandsRow("on_first", finishPlaceholders, func(c *Commands) *[]string { return &c.OnFirst }),
	commandsRow("on_daily", finishPlaceholders, func(c *Commands) *[]string { return &c.OnDaily }),
	commandsRow("on_medal", finishPlaceholders, func(c *Commands) *[]string { return &c.OnMedal }),
	commandsRow("on_best", finishPlaceholders, func(c *Commands) *[]string { return &c.OnBest }),
	commandsRow("on_record", finishPlaceholders, func(c *Commands) *[]string { return &c.OnRecord }),
	// A pad's World can change when the server is upgraded; scriptWorld does not.
	row(worldKey, kind[string]{read: readWorld}, timing.Overworld, func(c *Course) *string { return &c.World }).
		inLayout(1, func(c *Course) string { return fmt.Sprintf("%q", c.scriptWorld) }),
}

var (
	startOns   = map[string]timing.StartOn{"leave": timing.StartOnLeave, "enter": timing.StartOnEnter}
	anyOrders  = map[string]bool{"listed": false, "any": true}
	teleports  = map[string]timing.Teleports{"visited": timing.TeleportsVisited, "allow": timing.TeleportsAllow, "void": timing.TeleportsVoid}
	reenters   = map[string]timing.Reenter{"restart": timing.ReenterRestart, "keep": timing.ReenterKeep}
	activities = map[string]timing.Activity{
		"flight": timing.Flight, "gliding": timing.Gliding, "riding": timing.Riding, "effects": timing.Effects, "walking": timing.Walking,
	}
	mounts = map[string]timing.Mount{
		"boat": timing.MountBoat, "minecart": timing.MountMinecart, "horse": timing.MountHorse, "pig": timing.MountPig,
		"strider": timing.MountStrider, "camel": timing.MountCamel, "happy_ghast": timing.MountHappyGhast,
		"nautilus": timing.MountNautilus, "other": timing.MountOther,
	}
)

// MountName is the config's word for one kind of mount, or empty for any other.
func MountName(kind timing.Mount) string {
	for name, one := range mounts {
		if one == kind && kind != timing.MountOther {
			return name
		}
	}
	return ""
}

func when(applies bool, text string) string {
	if applies {
		return text
	}
	return ""
}

// Rules holds the rules that one source sets, by key. Each value has the type of its field in Course.
type Rules map[string]any

// ReadRules reads the rules in a [[course]], in [course_defaults] or in the marks' file.
func ReadRules(t *setting.Table) Rules {
	var rules Rules
	for _, rule := range table {
		if value := rule.read(t.Get(rule.Key)); value != nil {
			rules = Rules{rule.Key: value}.Over(rules)
		}
	}
	return rules
}

// Over gives r, with what it leaves unset taken from base.
func (r Rules) Over(base Rules) Rules {
	if len(r) == 0 {
		return base
	}
	both := Rules{}
	maps.Copy(both, base)
	maps.Copy(both, r)
	return both
}

// plain is the reverse of ReadRules. It leaves what is wrong for that to refuse.
func (r Rules) plain() map[string]any {
	plain := maps.Clone(r)
	for key, value := range r {
		if rule := RuleOf(key); rule != nil {
			plain[key] = rule.plain(value)
		}
	}
	return plain
}

func (r Rules) describe() (lines []string) {
	for key, value := range r {
		if words := RuleOf(key).describe(value); words != "" {
			lines = append(lines, key+" "+words)
		}
	}
	slices.Sort(lines)
	return lines
}

func (c *Course) setRules(rules Rules) {
	c.rules = rules
	for _, rule := range table {
		rule.apply(c, rules[rule.Key])
	}
}
