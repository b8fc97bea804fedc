package plugins

import (
	"cmp"
	"math"
	"strconv"
	"strings"

	"tasidecar/internal/course"
	"tasidecar/internal/i18n"
	"tasidecar/timing"
)

// usualFall is Parkour's own default, in blocks. It calls that MaxFallTicks.
const usualFall = 80

// parkour is what the plugin keeps for all its courses.
type parkour struct{ settings, kits, lobbies, prices tree }

func readParkour(dir string) (p parkour, err error) {
	read := func(path ...string) tree {
		t, readErr := readTree(append([]string{dir}, path...)...)
		err = cmp.Or(err, readErr)
		return t
	}
	// The second of each is from before version 7.
	p.settings = read("config.yml")
	p.kits = read("other", "parkour-kits.yml").or(read("parkourkit.yml").get("ParkourKit"))
	p.lobbies = read("other", "parkour-lobbies.yml").or(p.settings.get("Lobby"))
	p.prices = read("economy.yml").get("Price")
	return p, err
}

// setting gives a course's own, or else the plugin's default for it.
func (p parkour) setting(own tree, key string) tree {
	usual := p.settings.get("CourseDefault", "Settings", key).or(p.settings.get("OnCourse", key))
	usual.text() // it is taken, also where no course needs it
	return own.get(key).or(usual)
}

func (p parkour) course(name string, files parkourFiles) Course {
	own := files.settings
	c := Course{Key: name, Handle: name, Marks: course.Marks{
		Name:  cmp.Or(own.get("DisplayName").text(), name),
		World: cmp.Or(files.points.get("0", "Location", "world").text(), own.get("World").text()),
		// The plugin does not mind a fall into the start.
		Rules: course.Rules{"joinable": true, "reenter": timing.ReenterKeep},
	}}
	var points []course.Spawn
	for i := 0; files.points.get(strconv.Itoa(i)).isSet(); i++ {
		points = append(points, parkourPlace(files.points.get(strconv.Itoa(i))))
	}
	c.addParkourPoints(points, p.settings.get("OnJoin", "TreatFirstCheckpointAsStart").is(), p.settings.get("OnCourse", "TreatLastCheckpointAsFinish").is())
	c.finishBlocks = p.finishBlocks(cmp.Or(own.get("ParkourKit").text(), "default"))

	if blocks := p.fallDistance(own); blocks > 0 && course.RuleOf("fall_distance").Accepts(blocks) {
		c.Rules["fall_distance"] = blocks
	} else if blocks > 0 {
		c.loseSettings([]string{"MaxFallTicks"})
	}
	if lobby := p.lobby(own.get("LinkedLobby").text()); lobby != nil && course.RuleOf(course.LobbyKey).Accepts(lobby) {
		c.Rules[course.LobbyKey] = lobby
	}
	c.addParkourRewards(p, own)
	if barriers := p.barriers(name, own); len(barriers) > 0 {
		c.shut(i18n.List(barriers))
		c.withholdRewards()
	} else if !p.joinsByCommand() {
		c.shut(i18n.T("barrier_signs"))
	}
	c.loseSettings(own.untaken(isCourseDefault))
	return c
}

// fallDistance is 0 for no limit, as on a course that is one long drop.
func (p parkour) fallDistance(own tree) float64 {
	fall := p.setting(own, "MaxFallTicks")
	if mode := own.get("ParkourMode").or(own.get("Mode")); mode.isSet() && strings.EqualFold(mode.node.Value, "dropper") {
		mode.text() // other modes stay untaken, to be named
		return 0
	} else if !fall.isSet() {
		return usualFall
	}
	return fall.number()
}

// needsPermission reports whether using one of the plugin's "Command"s or "Sign"s did.
func (p parkour) needsPermission(means string) bool {
	other := p.settings.get("Other", "Parkour")
	return other.get(means + "UsePermissions").or(other.get(means + "Permissions")).is()
}

func (p parkour) joinsByCommand() bool {
	return p.settings.get("OnJoin", "AllowViaCommand").isOnByDefault() && !p.needsPermission("Command")
}

func parkourPlace(place tree) course.Spawn {
	place = place.get("Location").or(place)
	return course.Spawn{
		X: place.get("x").number(), Y: place.get("y").number(), Z: place.get("z").number(),
		Facing: true, Yaw: math.Remainder(place.get("yaw").number(), 360), Pitch: place.get("pitch").number(),
	}
}

// lobby gives the one with a name, or else the default one, or nil.
func (p parkour) lobby(name string) *course.Lobby {
	place := p.lobbies.get(name).or(p.lobbies.get("default")).or(p.lobbies) // before version 6, the default has no name
	world := place.get("Location").or(place).get("world").text()
	if world == "" {
		return nil
	}
	return &course.Lobby{Spawn: parkourPlace(place), World: world}
}

// barriers lists what kept a course from being open to all.
func (p parkour) barriers(name string, own tree) (barriers []i18n.Phrase) {
	add := func(applies bool, barrier i18n.Phrase) {
		if applies {
			barriers = append(barriers, barrier)
		}
	}
	join := p.settings.get("OnJoin")
	ready, enforced := own.get("Ready").or(own.get("Finished")).is(), join.get("EnforceReady").or(join.get("EnforceFinished")).isOnByDefault()
	add(!ready && enforced, i18n.T("barrier_not_ready"))
	add(max(own.get("EconomyJoiningFee").number(), own.get("EconomyOneTimeFee").number(), p.prices.get(name, "JoinFee").number()) > 0, i18n.T("barrier_fee"))
	add(join.get("PerCoursePermission").is() || !p.joinsByCommand() && p.needsPermission("Sign"), i18n.T("barrier_permission"))
	add(own.get("MinimumLevel").number() > 0, i18n.T("barrier_level"))
	add(own.get("ChallengeOnly").is(), i18n.T("barrier_challenge"))
	return barriers
}

// addParkourPoints leaves out the finish unless that is the last point: otherwise it is a kind of block.
func (c *Course) addParkourPoints(points []course.Spawn, firstIsStart, lastIsFinish bool) {
	if len(points) == 0 {
		return
	}
	// A zone reaches a block beyond the plate, which Parkour lets a runner touch from its side.
	around := func(at course.Spawn) timing.Zone { return timing.Zone{at.Around(1, course.Headroom)} }
	c.Spawn, c.end = &points[0], points[len(points)-1]
	first, last := 0, len(points)-1
	if lastIsFinish && last > 0 {
		c.Finish, last = around(points[last]), last-1
	}
	if firstIsStart && last > 0 {
		first, c.Rules["start_on"] = 1, timing.StartOnEnter
	}
	c.Start = around(points[first])
	for i := first + 1; i <= last; i++ {
		c.addCheckpoint(i, course.Checkpoint{Zone: around(points[i]), Spawn: &points[i]})
	}
}

func (c *Course) addCheckpoint(number int, checkpoint course.Checkpoint) {
	switch {
	case checkpoint.Zone.Overlaps(c.Start):
		c.lose("lost_checkpoint_at_start", number)
	case len(c.Checkpoints) >= course.MaxCheckpoints:
		c.lose("lost_checkpoint_past_limit", number, course.MaxCheckpoints)
	default:
		c.Checkpoints = append(c.Checkpoints, checkpoint)
	}
}
