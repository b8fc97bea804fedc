package config

import (
	"cmp"

	"tasidecar/internal/minecraft/anvil"
	"tasidecar/timing"
)

// Rules are the settings of a course that [course_defaults] can give too. Nil
// is not set.
type Rules struct {
	World        *string
	StartOn      *timing.StartOn
	AnyOrder     *bool
	Teleports    *timing.Teleports
	TeleportTo   *timing.Zone
	Forbid       *timing.Activity
	Mounts       *timing.Mount
	Reenter      *timing.Reenter
	Strict       *bool
	Spawn        *Spawn
	FallBelow    *float64
	FallZones    *timing.Zone
	Practice     *bool
	Joinable     *bool
	Ghosts       *bool
	Medals       *Medals
	RankOldTimes *bool
	Commands     Commands
}

// Over gives r, with what it leaves unset taken from base.
func (r Rules) Over(base Rules) Rules {
	return Rules{
		World:        cmp.Or(r.World, base.World),
		StartOn:      cmp.Or(r.StartOn, base.StartOn),
		AnyOrder:     cmp.Or(r.AnyOrder, base.AnyOrder),
		Teleports:    cmp.Or(r.Teleports, base.Teleports),
		TeleportTo:   cmp.Or(r.TeleportTo, base.TeleportTo),
		Forbid:       cmp.Or(r.Forbid, base.Forbid),
		Mounts:       cmp.Or(r.Mounts, base.Mounts),
		Reenter:      cmp.Or(r.Reenter, base.Reenter),
		Strict:       cmp.Or(r.Strict, base.Strict),
		Spawn:        cmp.Or(r.Spawn, base.Spawn),
		FallBelow:    cmp.Or(r.FallBelow, base.FallBelow),
		FallZones:    cmp.Or(r.FallZones, base.FallZones),
		Practice:     cmp.Or(r.Practice, base.Practice),
		Joinable:     cmp.Or(r.Joinable, base.Joinable),
		Ghosts:       cmp.Or(r.Ghosts, base.Ghosts),
		Medals:       cmp.Or(r.Medals, base.Medals),
		RankOldTimes: cmp.Or(r.RankOldTimes, base.RankOldTimes),
		Commands:     r.Commands.over(base.Commands),
	}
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

func readRules(t *table) Rules {
	rules := Rules{
		StartOn:      lookUp(t.get("start_on"), startOns),
		AnyOrder:     lookUp(t.get("checkpoint_order"), anyOrders),
		Teleports:    lookUp(t.get("teleports"), teleports),
		TeleportTo:   t.get("teleport_to").optionalZone(),
		Forbid:       lookUpSet(t.get("forbid"), activities),
		Mounts:       lookUpSet(t.get("mounts"), mounts),
		Reenter:      lookUp(t.get("reenter"), reenters),
		Strict:       t.get("strict").flag(),
		Spawn:        t.get("spawn").spawn(),
		FallBelow:    t.get("fall_below").height(),
		FallZones:    t.get("fall_zones").optionalZone(),
		Practice:     t.get("practice").flag(),
		Joinable:     t.get("joinable").flag(),
		Ghosts:       t.get("ghosts").flag(),
		Medals:       t.get("medals").medals(),
		RankOldTimes: t.get("rank_old_times").flag(),
		Commands:     readCommands(t),
	}
	place := t.get("world")
	if text, ok := place.word("nether"); ok {
		rules.World = new(anvil.Name(text))
		if text == "" {
			place.problem(`is empty; write "overworld", "nether", "end" or the name of a world`)
		}
	}
	if both := timing.Riding | timing.Walking; rules.Forbid != nil && *rules.Forbid&both == both {
		t.get("forbid").problem(`"riding" and "walking" together leave no way to move; take one out`)
	}
	return rules
}

// flag reads true or false. It gives nil if there is neither.
func (v value) flag() *bool {
	if on, ok := v.boolean(); ok {
		return &on
	}
	return nil
}

// lookUpSet reads a list of the keys of meanings as a set of bits. It gives nil
// if v is not set.
func lookUpSet[T ~uint8 | ~uint16](v value, meanings map[string]T) *T {
	if !v.isSet() {
		return nil
	}
	var set T
	for _, item := range v.items() {
		if bit := lookUp(item, meanings); bit != nil {
			set |= *bit
		}
	}
	return &set
}
