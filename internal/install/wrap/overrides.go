package wrap

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"tasidecar/internal/i18n"
)

// overrides are the server's own options that would overrule the files that wrap changes.
// Each has the key of server.properties that it stands for, if any.
var overrides = map[string]string{
	"port": "server-port", "server-port": "server-port", "host": "server-ip", "h": "server-ip", "server-ip": "server-ip",
	"online-mode": "online-mode", "o": "online-mode", "config": "", "c": "",
	"spigot-settings": "", "S": "", "paper": "", "paper-settings": "", "paper-dir": "", "paper-settings-directory": "",
}

var (
	// joinedOverride is a short option with its value, like -p25570.
	joinedOverride = regexp.MustCompile(`^(-p)=?\d+$|^(-h)[\d.]+$|^(-o)(?:true|false)$`)
	portValue      = regexp.MustCompile(`(?i)^\d+$|^[$%].*port`)
)

// overrideOf reads one of the server's arguments. If it is an override, it gives the option without any value, and its key.
func overrideOf(arg string) (option, key string) {
	if !strings.HasPrefix(arg, "-") {
		return "", ""
	}
	option, _, _ = strings.Cut(arg, "=")
	if joined := joinedOverride.FindStringSubmatch(arg); joined != nil {
		option = strings.Join(joined[1:], "")
	}
	name := strings.TrimLeft(option, "-")
	if name == "p" {
		name = "port"
	}
	if key, found := overrides[name]; found {
		return option, key
	}
	// The server takes any long option by its first letters, but -server is Java's own.
	for _, long := range slices.Sorted(maps.Keys(overrides)) {
		if len(name) > 1 && option != "-server" && strings.HasPrefix(long, name) {
			return option, overrides[long]
		}
	}
	return "", ""
}

// overrideIn gives the first of Java's arguments that is one of the overrides, or "".
func overrideIn(args []string) string {
	for i, arg := range args {
		option, _ := overrideOf(arg)
		// Before the jar or the main class, -p is Java's own module path.
		isModulePath := option == "-p" && !joinedOverride.MatchString(arg) &&
			!slices.Contains(args[:i], "-jar") && (i+1 == len(args) || !portValue.MatchString(args[i+1]))
		if option != "" && !isModulePath {
			return option
		}
	}
	return ""
}

// takeOverrides takes the overrides out of the server's arguments, and gives them as keys of server.properties.
func takeOverrides(args []string) (rest []string, values map[string]string, err error) {
	values = map[string]string{}
	for i := 0; i < len(args); i++ {
		option, key := overrideOf(args[i])
		switch {
		case option == "":
			rest = append(rest, args[i])
		case key == "" || option == args[i] && i+1 == len(args):
			return nil, nil, i18n.Error("jar_option_overrules", option)
		case option == args[i]:
			i++
			values[key] = args[i]
		default:
			values[key] = strings.TrimPrefix(args[i][len(option):], "=")
		}
	}
	return rest, values, nil
}
