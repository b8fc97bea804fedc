package playtest

import (
	"regexp"
	"slices"

	"tasidecar/internal/config"
)

// LoginCommand is what the console last told the runner to type, or "".
func (r Runner) LoginCommand() (command string) {
	line := regexp.MustCompile(`player=` + regexp.QuoteMeta(r.Name) + ` .*command="(/\S+ login \w+)"`)
	for _, match := range line.FindAllStringSubmatch(r.World.Logged(), -1) {
		command = match[1]
	}
	return command
}

// SignIn does what an admin must in offline mode.
func (r Runner) SignIn() {
	r.World.T.Helper()
	r.Ask("/ta login", "console")
	r.Ask(r.LoginCommand(), "signed in")
}

// signInIfListed signs in a runner whom the config names as an admin.
func (r Runner) signInIfListed() {
	r.World.T.Helper()
	if cfg, err := config.Load(r.World.Path); err == nil && slices.Contains(cfg.Chat.Admins, r.Name) {
		r.SignIn()
	}
}
