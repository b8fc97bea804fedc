package setup

import (
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"tasidecar/internal/config"
)

// explain says what Init chose, and what the owner has to do on the server.
func explain(out io.Writer, cfg *config.Config, s *server, changes []change) {
	fmt.Fprintf(out, "\nThe sidecar takes %s, and the server moves behind it to %s.\n", cfg.Listen, cfg.Backend.Address)
	fmt.Fprintf(out, "\nmode = %q, forwarding = %q:\n%s\n", cfg.Auth.Mode, cfg.Backend.Forwarding, indent(consequences(cfg)))

	if len(changes) == 0 {
		fmt.Fprintln(out, "\nThe server's files need no change.")
	} else {
		fmt.Fprintln(out, "\nStop the server and change these settings. No file of the server was edited.")
	}
	for i, c := range changes {
		if i == 0 || changes[i-1].file != c.file {
			fmt.Fprintf(out, "\nIn %s", filepath.Join(s.dir, c.file))
			if c.file != propertiesFile {
				fmt.Fprint(out, " (each dot is one level of indentation)")
			}
			fmt.Fprintln(out, ":")
		}
		// The reason has a line of its own: pasted after a value, it would become part of it.
		fmt.Fprintf(out, "  # %s\n  %s\n", c.why, c.setting())
	}
	if cfg.Backend.Forwarding == config.ForwardSession {
		fmt.Fprintf(out, "\nAdd all of these to the server's java command, before -jar:\n%s\n",
			indent(strings.Join(sessionFlags(cfg.Backend.SessionListen), "\n")))
	}
}

func consequences(cfg *config.Config) string {
	const sameAddress = "The server sees every player as 127.0.0.1, so do not use IP bans."
	switch mode, forwarding := cfg.Auth.Mode, cfg.Backend.Forwarding; {
	case mode == config.AuthUpstream:
		return "The server is behind Velocity or BungeeCord, which goes on checking accounts and\n" +
			"needs no change. If that proxy is on another machine, put its address in\n" +
			"[auth] upstreams: connections from any other address are refused."
	case mode == config.AuthOffline:
		text := "WARNING: the server has online-mode=false, so nobody's account is checked, now or\n" +
			"with the sidecar: anyone can set times under any name. If a proxy in front checks\n" +
			"accounts, use mode = \"upstream\" instead (docs/setup.md)."
		if forwarding == config.ForwardNone {
			text += "\n" + sameAddress
		}
		return text
	case forwarding == config.ForwardSession:
		return "The sidecar checks accounts, and the server stays in online mode and asks the\n" +
			"sidecar. Players keep their UUIDs and skins. This needs Minecraft 1.16 or later.\n" + sameAddress
	case forwarding == config.ForwardNone:
		return "WARNING: the sidecar checks accounts, but a vanilla server before 1.16 cannot be\n" +
			"told who a player is. Every player gets a new UUID, and so loses their inventory,\n" +
			"position, operator rights and whitelist entry; bans by name lapse; skins do not\n" +
			"show. To keep all that, move to Spigot or Paper first and run init again.\n" + sameAddress
	case forwarding == config.ForwardVelocity:
		return "The sidecar checks accounts and vouches for each player with a secret. Players keep\n" +
			"their UUIDs, skins and addresses."
	default:
		return "The sidecar checks accounts. Players keep their UUIDs, skins and addresses. The\n" +
			"server believes whoever reaches it, so server-ip=127.0.0.1 is essential."
	}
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
	fmt.Fprintf(out, "\nThen:\n  1. Start the sidecar:  %s\n  2. Start the server.\n  3. Check them both:    %s\n", start, doctor)
}

func indent(text string) string { return "  " + strings.ReplaceAll(text, "\n", "\n  ") }
