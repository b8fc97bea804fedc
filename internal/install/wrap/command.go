package wrap

import (
	"os"
	"os/exec"
	"slices"
	"strings"

	"tasidecar/internal/i18n"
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
