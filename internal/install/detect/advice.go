package detect

import (
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"tasidecar/internal/config"
	"tasidecar/internal/i18n/locale"
)

// printParagraph leaves out empty lines, and prints nothing if none is left.
func printParagraph(out io.Writer, lines ...string) {
	if lines = slices.DeleteFunc(lines, func(line string) bool { return line == "" }); len(lines) > 0 {
		fmt.Fprintf(out, "\n%s\n", strings.Join(lines, "\n  "))
	}
}

// printPlan says what was chosen, and what it means for players.
func printPlan(out io.Writer, cfg *config.Config) {
	printParagraph(out, locale.T("The sidecar takes %s, and the server moves behind it to %s.", cfg.Listen, cfg.Backend.Address))
	lines := []string{fmt.Sprintf("mode = %q, forwarding = %q:", cfg.Auth.Mode, cfg.Backend.Forwarding)}
	lines = append(lines, consequences(cfg)...)
	if cfg.Auth.Mode != config.AuthUpstream && !usesProxySettings(cfg) {
		lines = append(lines, locale.T("The server sees every player as 127.0.0.1, so do not use IP bans."))
	}
	printParagraph(out, lines...)
}

func consequences(cfg *config.Config) []string {
	switch mode, forwarding := cfg.Auth.Mode, cfg.Backend.Forwarding; {
	case mode == config.AuthUpstream:
		return []string{
			locale.T("The server is behind Velocity or BungeeCord, which goes on checking accounts and needs no change."),
			locale.T("If that proxy is on another machine or in another container, put its address in [auth] upstreams: all others are refused."),
		}
	case mode == config.AuthOffline:
		return []string{
			locale.T("WARNING: the server has online-mode=false, so nobody's account is checked, now or with the sidecar: anyone can set times under any name."),
			locale.T(`If a proxy in front checks accounts, use mode = "upstream" instead (docs/setup.md).`),
		}
	case forwarding == config.ForwardSession:
		return []string{
			locale.T("The sidecar checks accounts, and the server stays in online mode and asks the sidecar."),
			locale.T("Players keep their UUIDs and skins. This needs Minecraft 1.16 or later."),
		}
	case forwarding == config.ForwardNone:
		return []string{
			locale.T("WARNING: the sidecar checks accounts, but a vanilla server before 1.16 cannot be told who a player is."),
			locale.T("Every player gets a new UUID, and so loses their inventory, position, operator rights and whitelist entry; bans by name lapse; skins do not show."),
			locale.T("To keep all that, move to Spigot or Paper first and set up again."),
		}
	case forwarding == config.ForwardVelocity:
		return []string{locale.T("The sidecar checks accounts and vouches for each player with a secret. Players keep their UUIDs, skins and addresses.")}
	}
	return []string{
		locale.T("The sidecar checks accounts. Players keep their UUIDs, skins and addresses."),
		locale.T("The server believes whoever reaches it, so server-ip=127.0.0.1 is essential."),
	}
}

// printChanges says what the owner has to do on the server.
func printChanges(out io.Writer, cfg *config.Config, s *server, changes changeList) {
	if len(changes) == 0 {
		printParagraph(out, locale.T("The server's files need no change."))
	} else {
		printParagraph(out, locale.T("Stop the server and put these lines in place of those with the same keys. No file of the server was edited."))
	}
	for file, snippet := range changes.snippets {
		printParagraph(out, locale.T("In %s:", filepath.Join(s.dir, file)))
		fmt.Fprint(out, snippet)
	}
	if cfg.Backend.Forwarding == config.ForwardSession {
		printParagraph(out, append([]string{locale.T("Add all of these to the server's java command, before -jar:")}, sessionFlags(cfg.Backend.SessionListen)...)...)
	}
}

func printNotice(out io.Writer, n notice) {
	if n.verdict != passed {
		n.text = locale.T("WARNING: %s", n.text)
	}
	printParagraph(out, n.text, n.advice)
}

func printNextSteps(out io.Writer, configPath string, packaged bool) {
	flag := ""
	if configPath != "sidecar.toml" {
		flag = " --config " + configPath
		if strings.Contains(configPath, " ") {
			flag = ` --config "` + configPath + `"`
		}
	}
	start, doctor := "tasidecar run"+flag, "tasidecar doctor"+flag
	if packaged {
		start, doctor = "sudo systemctl enable --now tasidecar", "sudo "+doctor
	}
	printParagraph(out, locale.T("Then:"), locale.T("1. Start the sidecar:  %s", start), locale.T("2. Start the server."), locale.T("3. Check them both:    %s", doctor))
}
