package course

import (
	"reflect"
	"testing"
	"time"

	"tasidecar/timing"
)

// A new rule needs a value here.
func TestEveryRuleComesBackFromTheMarksFile(t *testing.T) {
	box, commands := timing.Zone{{From: [3]int{1, 2, 3}, To: [3]int{4, 5, 6}}}, []string{"say {player}"}
	rules := Rules{
		"start_on": timing.StartOnEnter, "checkpoint_order": true, "teleports": timing.TeleportsVoid, "teleport_to": box,
		"forbid": timing.Activity(0), "mounts": timing.MountBoat | timing.MountOther, "reenter": timing.ReenterKeep, "strict": timing.StrictNever,
		"fall_below": (*float64)(nil), "fall_zones": timing.Zone(nil), "practice": true,
		"fall_distance": 6.5, "lobby": &Lobby{Spawn{X: 1, Facing: true, Yaw: 90}, "minecraft:hub"}, "joinable": true, "ghosts": false,
		"medals": Medals{Gold: 1500 * time.Microsecond, Bronze: 61 * time.Minute}, "rank_old_times": true, "on_start": []string{},
		"hotbar": true, "category": "&a初級", "buttons": []Button{{Block: [3]int{1, -2, 3}}, {[3]int{4, 5, 6}, "minecraft:hub"}}, "on_back": commands, "on_leave": commands,
		"on_checkpoint": commands, "on_finish": commands, "on_first": commands, "on_daily": commands, "on_medal": commands, "on_best": commands, "on_record": commands,
	}
	m, err := Marks{World: "minecraft:the_end", Spawn: &Spawn{X: 1}, Rules: rules}.clone()
	if err != nil || !reflect.DeepEqual(m.Rules, rules) || len(m.rules()) != len(table) {
		t.Errorf("got %d of %d rules: %v, %v", len(m.rules()), len(table), m.Rules, err)
	}
}

func TestEachRuleOfTheLayoutHasItsOwnPlace(t *testing.T) {
	taken := map[int]string{zonesPlace: "the zones"}
	for _, rule := range table {
		if other := taken[rule.place]; rule.layout != nil && other != "" {
			t.Errorf("%s would hide %s in a revision", rule.Key, other)
		}
		taken[rule.place] = rule.Key
	}
}
