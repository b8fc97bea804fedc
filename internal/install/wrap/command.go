package wrap

import (
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"

	"tasidecar/internal/i18n"
)

// overrides are the server's own options that would overrule the files that wrap changes.
var overrides = []string{
	"port", "server-port", "host", "h", "server-ip", "online-mode", "o", "config", "c",
	"spigot-settings", "S", "paper", "paper-settings", "paper-dir", "paper-settings-directory",
}

var (
	// joinedOverride is a short option with its value, like -p25570.
	joinedOverride = regexp.MustCompile(`^(-p)=?\d+$|^(-h)[\d.]+$|^(-o)(?:true|false)$`)
	portValue      = regexp.MustCompile(`(?i)^\d+$|^[$%].*port`)
)

// checkCommand finds what would go wrong before any file is touched.
func checkCommand(command []string) error {
	if _, err := exec.LookPath(command[0]); err != nil {
		return i18n.Error("wrap_command_not_found", err)
	}
	if jar := slices.Index(command, "-jar") + 1; jar > 0 && jar < len(command) {
		if _, err := os.Stat(command[jar]); err != nil {
			return i18n.Error("wrap_no_jar", command[jar])
		}
	}
	for _, l := range launchesOf(command) {
		switch option := overrideIn(l.args); {
		case l.wrapped:
			return errorAt(l.place, i18n.Error("wrap_twice"))
		case l.detacher != "":
			return errorAt(l.detachedAt, i18n.Error("wrap_detached", l.detacher))
		case option != "":
			return errorAt(l.place, i18n.Error("wrap_option_overrules", option))
		}
	}
	return nil
}

func errorAt(place string, err error) error {
	if place == "" {
		return err
	}
	return i18n.Error("error_at", place, err)
}

// overrideIn gives the first of Java's arguments that is one of the overrides, or "".
func overrideIn(args []string) string {
	for i, arg := range args {
		option, _, _ := strings.Cut(arg, "=")
		name := strings.TrimLeft(option, "-")
		// The server takes any long option by its first letters, but -server is Java's own.
		shortened := func(long string) bool { return len(name) > 1 && option != "-server" && strings.HasPrefix(long, name) }
		switch joined := joinedOverride.FindStringSubmatch(arg); {
		case !strings.HasPrefix(arg, "-"):
		case joined != nil:
			return strings.Join(joined[1:], "")
		case slices.Contains(overrides, name), slices.ContainsFunc(overrides, shortened):
			return option
		// Before the jar or the main class, -p is Java's own module path.
		case name == "p" && (slices.Contains(args[:i], "-jar") || i+1 < len(args) && portValue.MatchString(args[i+1])):
			return option
		}
	}
	return ""
}

// checkPassesOn refuses a command whose script would keep args from the server.
func checkPassesOn(command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	launches := launchesOf(slices.Concat(command, args))
	for i, l := range launches {
		// Without nogui to go by, the last line is taken for the server's.
		if (l.saysNogui() || i == len(launches)-1) && !slices.Contains(l.args, args[0]) {
			return errorAt(l.place, i18n.Error("wrap_arguments_lost"))
		}
	}
	if len(launches) > 0 {
		return nil
	}
	for _, word := range command {
		if text, ok := readScript(word); ok && !strings.Contains(text, "$@") && !strings.Contains(text, "%*") {
			return errorAt(word, i18n.Error("wrap_arguments_lost"))
		}
	}
	return nil
}

// serverCommand gives the server our own terminal, so that its console works as it does without us.
func serverCommand(command, javaFlags, serverArgs []string) *exec.Cmd {
	server := exec.Command(command[0], slices.Concat(command[1:], serverArgs)...)
	server.Stdin, server.Stdout, server.Stderr = os.Stdin, os.Stdout, os.Stderr
	server.Env = append(os.Environ(), startedByUs)
	switch {
	case len(javaFlags) == 0:
	case isJava(command[0]):
		server.Args = slices.Insert(server.Args, 1, javaFlags...)
	default: // a script: whichever Java it starts reads this
		const variable = "JAVA_TOOL_OPTIONS"
		server.Env = append(server.Env, variable+"="+strings.TrimSpace(os.Getenv(variable)+" "+strings.Join(javaFlags, " ")))
	}
	return server
}
