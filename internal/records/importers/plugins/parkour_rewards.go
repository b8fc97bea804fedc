package plugins

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"tasidecar/internal/course"
)

var (
	parkourPlaceholders = strings.NewReplacer(
		"%PLAYER%", "{player}", "%PLAYER_DISPLAY%", "{player}", "%COURSE%", "{name}", "%COURSE_NAME%", "{name}",
		"%TIME%", "{time}", "%CHECKPOINT%", "{checkpoint}",
	)
	// A command that the player ran, that needs the plugin, or that has a placeholder which we cannot fill.
	needsParkour = regexp.MustCompile(`^(player:|(pa|pac|pkr|parkour|paconsole) )|%\w+%`)
	materialName = regexp.MustCompile(`^[a-z_]+$`)
)

func (c *Course) addParkourRewards(own, settings tree) {
	defaults := settings.get("CourseDefault")
	setting := func(key string) tree { return own.get(key).or(defaults.get("Settings", key)) }
	// A prize that had a waiting time would be farmed if it came with every finish.
	prizeList := "on_finish"
	if delayed := setting("RewardDelay").number() > 0; delayed || setting("RewardOnce").is() {
		if prizeList = "on_first"; delayed {
			c.lose("the waiting time between prizes: the prize is for the first finish only")
		}
	}
	lists := [][2]string{
		{"Join", "on_start"}, {"Checkpoint", "on_checkpoint"}, {"Finish", "on_finish"},
		{"PlayerCourseRecord", "on_best"}, {"GlobalCourseRecord", "on_record"},
	}

	if enabled := settings.get("OnFinish", "EnablePrizes").or(settings.get("OnFinish", "Prize", "Enabled")); !enabled.isSet() || enabled.is() {
		lists = append(lists, [2]string{"Prize", prizeList})
		usual := defaults.get("Prize").or(settings.get("OnFinish", "DefaultPrize"))
		item := own.get("Prize")
		if !item.get("Material").isSet() {
			item = usual
		}
		if material := strings.ToLower(item.get("Material").text()); material != "air" && materialName.MatchString(material) && item.get("Amount").number() >= 1 {
			c.addCommand(prizeList, fmt.Sprintf("give {player} minecraft:%s %.0f", material, item.get("Amount").number()))
		}
		for _, command := range own.get("Prize", "CMD").or(usual.get("Command")).items() {
			c.addCommand(prizeList, command.text())
		}
		for _, prize := range []struct {
			what  string
			value tree
		}{
			{"experience", own.get("Prize", "XP").or(usual.get("XP"))}, {"Parkoins", own.get("RewardParkoins").or(own.get("Parkoins"))},
			{"money", own.get("EconomyFinishReward")}, {"Parkour level", own.get("RewardLevel").or(own.get("RewardLevelAdd")).or(own.get("Level"))},
		} {
			if prize.value.number() > 0 {
				c.lose("its prize of %s", prize.what)
			}
		}
	}

	for _, list := range lists {
		commands := own.get("Command", list[0]).or(own.get(list[0] + "Command")).items()
		if combine := defaults.get("Commands", "CombinePerCourseCommands"); len(commands) == 0 || combine.is() {
			commands = slices.Concat(commands, defaults.get("Command", list[0]).items())
		}
		for _, command := range commands {
			c.addCommand(list[1], command.text())
		}
	}
	for _, event := range []string{"Leave", "NoPrize", "CheckpointAll", "Death", "Restart"} {
		if slices.ContainsFunc(own.get("Command", event).or(own.get(event+"Command")).items(), func(t tree) bool { return t.text() != "" }) {
			c.lose("its commands on %s", event)
		}
	}
}

func (c *Course) addCommand(list, theirs string) {
	command := parkourPlaceholders.Replace(strings.TrimPrefix(strings.TrimSpace(theirs), "/"))
	if command == "" {
		return
	}
	if !course.RuleOf(list).Accepts([]string{command}) || needsParkour.MatchString(command) {
		c.lose("the command %q", theirs)
		return
	}
	before, _ := c.Rules[list].([]string)
	c.Rules[list] = append(before, command)
}
