package plugins

import (
	"cmp"
	_ "embed"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"
)

//go:embed parkour_defaults.yml
var parkourDefaultsText []byte

// parkourDefaults has the keys of config.yml under their default values.
var parkourDefaults = sync.OnceValue(func() (keys map[string][]string) {
	if err := yaml.Unmarshal(parkourDefaultsText, &keys); err != nil {
		panic(err)
	}
	return keys
})

var (
	// notSettings fits the keys of config.yml that are read in another way, or that have no one default.
	notSettings = regexp.MustCompile(`^(Version|MySQL\..*|Lobby\..*|Sounds\..*\.Sound)$`)
	// notCourseSettings fits a course's figures and its points.
	notCourseSettings = regexp.MustCompile(`^(Name|Creator|Views|Completed|Points|World|Checkpoints|(Checkpoint|\d+)\..*)$`)
	// offCourseSettings are 0, false or NONE unless they are set, and onCourseSettings true.
	offCourseSettings = regexp.MustCompile(`^(ChallengeOnly|DieIn(Lava|Water|Liquid|Void)|Economy\w+|ManualCheckpoints|Max(Deaths|Time)|MinimumLevel|` +
		`(Parkour)?Mode|PlayerLimit|Reward\w+|Level|Parkoins|XP|Prize\.XP)$`)
	onCourseSettings = []string{"HasFallDamage", "Resumable"}
)

func isParkourDefault(key, value string) bool {
	return notSettings.MatchString(key) || slices.Contains(parkourDefaults()[value], key)
}

func isCourseDefault(key, value string) bool {
	return notCourseSettings.MatchString(key) || value == "true" && slices.Contains(onCourseSettings, key) ||
		offCourseSettings.MatchString(key) && slices.Contains([]string{"0", "false", "NONE"}, value)
}

// maxSettingDepth is far above the plugin's own, and ends a list that refers to itself.
const maxSettingDepth = 8

// untaken names the settings that nothing has read, and that are neither empty nor at their default.
// It shows only numbers and switches, since other values may be secret.
func (t tree) untaken(isDefault func(key, value string) bool) (names []string) {
	seen := map[*yaml.Node]bool{}
	var visit func(key string, node *yaml.Node, depth int)
	visit = func(key string, node *yaml.Node, depth int) {
		if node = cmp.Or(node.Alias, node); seen[node] || t.taken[node] || depth > maxSettingDepth {
			return
		}
		seen[node] = true
		for name, child := range (tree{node: node}).entries {
			visit(strings.TrimPrefix(key+"."+name, "."), child.node, depth+1)
		}
		for _, item := range node.Content {
			if node.Kind == yaml.SequenceNode {
				visit(key, item, depth+1)
			}
		}
		if value, shown := plainValue(node); value != "" && !isDefault(key, value) {
			names = append(names, key+shown)
		}
	}
	if t.isSet() {
		visit("", t.node, 0)
	}
	return slices.Compact(names)
}

// plainValue writes a number in one way, since 1, 1.0 and a float's 1.00000001 are one setting.
func plainValue(node *yaml.Node) (value, shown string) {
	switch node.Tag {
	case "!!null":
		return "", ""
	case "!!int", "!!float":
		value = strconv.FormatFloat(math.Round(finite(node.Value)*1e4)/1e4, 'f', -1, 64)
	case "!!bool":
		value = strings.ToLower(node.Value)
	default:
		return node.Value, ""
	}
	return value, ": " + value
}
