package plugins

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"tasidecar/internal/course"
	"tasidecar/internal/i18n"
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

func (c *Course) addParkourRewards(p parkour, own tree) {
	settings, defaults := p.settings, p.settings.get("CourseDefault")
	// A prize that had a waiting time would be farmed if it came with every finish.
	prizeList := "on_finish"
	if delayed, once := p.setting(own, "RewardDelay").number() > 0, p.setting(own, "RewardOnce").is(); delayed || once {
		if prizeList = "on_first"; delayed {
			c.lose("lost_delay")
		}
	}
	lists := [][2]string{
		{"Join", "on_start"}, {"Checkpoint", "on_checkpoint"}, {"Leave", "on_leave"}, {"Finish", "on_finish"},
		{"PlayerCourseRecord", "on_best"}, {"GlobalCourseRecord", "on_record"},
	}

	if enabled := settings.get("OnFinish", "EnablePrizes").or(settings.get("OnFinish", "Prize", "Enabled")); enabled.isOnByDefault() {
		lists = append(lists, [2]string{"Prize", prizeList})
		usual := defaults.get("Prize").or(settings.get("OnFinish", "DefaultPrize"))
		item := own.get("Prize")
		if !item.get("Material").isSet() {
			item = usual
		}
		if material, amount := strings.ToLower(item.get("Material").text()), item.get("Amount").number(); material != "air" && materialName.MatchString(material) && amount >= 1 {
			c.addCommand(prizeList, fmt.Sprintf("give {player} minecraft:%s %.0f", material, amount))
		}
		for _, command := range own.get("Prize", "CMD").or(usual.get("Command")).items() {
			c.addCommand(prizeList, command.text())
		}
		if p.prices.get(c.Key, "Finish").number() > 0 {
			c.loseSettings([]string{"economy.yml: Finish"})
		}
	}

	for _, list := range lists {
		commands := own.get("Command", list[0]).or(own.get(list[0] + "Command")).items()
		if combine := defaults.get("Commands", "CombinePerCourseCommands").is(); len(commands) == 0 || combine {
			commands = slices.Concat(commands, defaults.get("Command", list[0]).items())
		}
		for _, command := range commands {
			c.addCommand(list[1], command.text())
		}
	}
}

// withholdRewards is for a course that was not open to all, since anybody can walk to its start.
func (c *Course) withholdRewards() {
	for _, key := range slices.Sorted(maps.Keys(c.Rules)) {
		if commands, ok := c.Rules[key].([]string); ok {
			c.lose("lost_reward", key, tomlList(commands))
			delete(c.Rules, key)
		}
	}
}

// tomlList writes commands as they can be pasted into the config.
func tomlList(commands []string) string {
	var quoted []string
	for _, command := range commands {
		quoted = append(quoted, strconv.Quote(command))
	}
	return "[" + strings.Join(quoted, ", ") + "]"
}

func (c *Course) addCommand(list, theirs string) {
	command := parkourPlaceholders.Replace(strings.TrimPrefix(strings.TrimSpace(theirs), "/"))
	if command == "" {
		return
	}
	if !course.RuleOf(list).Accepts([]string{command}) || needsParkour.MatchString(command) {
		c.lose("lost_command", i18n.Quote(theirs))
		return
	}
	before, _ := c.Rules[list].([]string)
	c.Rules[list] = append(before, command)
}
