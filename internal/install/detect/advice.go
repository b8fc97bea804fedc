package detect

import (
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"tasidecar/internal/config"
	"tasidecar/internal/i18n"
)

// printParagraph leaves out empty lines, and prints nothing if none is left.
func printParagraph(out io.Writer, lines ...i18n.Phrase) {
	if lines = slices.DeleteFunc(lines, func(line i18n.Phrase) bool { return line == nil }); len(lines) > 0 {
		fmt.Fprintf(out, "\n%s\n", i18n.Join(lines, "\n  "))
	}
}

// printPlan says what was chosen, and what it means for players.
func printPlan(out io.Writer, cfg *config.Config) {
	printParagraph(out, i18n.T("plan_ports", cfg.Listen, cfg.Backend.Address))
	printParagraph(out, append([]i18n.Phrase{i18n.Plain(fmt.Sprintf("mode = %q, forwarding = %q:", cfg.Auth.Mode, cfg.Backend.Forwarding))}, consequences(cfg)...)...)
}

func consequences(cfg *config.Config) []i18n.Phrase {
	switch mode, forwarding := cfg.Auth.Mode, cfg.Backend.Forwarding; {
	case mode == config.AuthUpstream:
		return []i18n.Phrase{
			i18n.T("plan_upstream"),
			i18n.T("plan_upstream_elsewhere"),
		}
	case mode == config.AuthOffline:
		return []i18n.Phrase{
			i18n.T("plan_offline"),
			i18n.T("plan_offline_behind_proxy"),
		}
	case forwarding == config.ForwardSession:
		return []i18n.Phrase{
			i18n.T("plan_session"),
			i18n.T("plan_session_keeps"),
		}
	case forwarding == config.ForwardNone:
		return []i18n.Phrase{
			i18n.T("plan_no_forwarding"),
			i18n.T("plan_no_forwarding_loses"),
			i18n.T("plan_no_forwarding_fix"),
		}
	case forwarding == config.ForwardVelocity:
		return []i18n.Phrase{i18n.T("plan_velocity")}
	}
	return []i18n.Phrase{
		i18n.T("plan_bungeecord"),
		i18n.T("plan_bungeecord_needs_loopback"),
	}
}

// printChanges says what the owner has to do on the server.
func printChanges(out io.Writer, cfg *config.Config, s *Server, changes ChangeList) {
	if len(changes) == 0 {
		printParagraph(out, i18n.T("init_no_changes"))
	} else {
		printParagraph(out, i18n.T("init_changes"))
	}
	for file, snippet := range changes.Snippets {
		printParagraph(out, i18n.T("init_in_file", filepath.Join(s.dir, file)))
		fmt.Fprintln(out, snippet)
		if path := filepath.Join(s.dir, file); changes.PutsSecretIn(file) && everyoneCanRead(path) {
			printParagraph(out, i18n.T("init_make_private", i18n.T("secret_readable_fix", path)))
		}
	}
	if cfg.Backend.Forwarding == config.ForwardSession {
		printParagraph(out, i18n.T("init_java_flags"), i18n.Join(SessionFlags(cfg.Backend.SessionListen), "\n  "))
	}
}

func printNotice(out io.Writer, n Notice) {
	if n.Verdict != Passed {
		n.Text = i18n.T("warning", n.Text)
	}
	printParagraph(out, n.Text, n.Advice)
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
	printParagraph(out, i18n.T("init_then"), i18n.T("init_step_sidecar", start), i18n.T("init_step_server"), i18n.T("init_step_doctor", doctor))
}
