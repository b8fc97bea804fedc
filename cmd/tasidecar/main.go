// Command tasidecar times Minecraft time-attack runs in the player's own ticks.
package main

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"os"
	"os/signal"
	"runtime/debug"
	"strconv"
	"syscall"
	"time"
	_ "time/tzdata" // Without zone files, as in a small image, TZ=Asia/Tokyo would mean UTC.

	"github.com/alecthomas/kong"
)

// version is set by the release build.
var version string

// logLevel is the least that is logged.
var logLevel slog.LevelVar

// configFlag is embedded by every subcommand that reads the config.
type configFlag struct {
	Config string `short:"c" default:"sidecar.toml" placeholder:"FILE" help:"The config file (default: sidecar.toml)."`
}

type cli struct {
	languageFlag
	Version  kong.VersionFlag `help:"Print the version."`
	LogLevel *slog.Level      `placeholder:"LEVEL" help:"Log from this level up: debug, info, warn or error (default: info)."`

	Wrap       wrapCmd       `cmd:"" group:"Running" help:"Start your server with the sidecar in front of it."`
	Unwrap     unwrapCmd     `cmd:"" group:"Running" help:"Put back the settings that a killed wrap left changed."`
	Init       initCmd       `cmd:"" group:"Running" help:"Write a config that suits your server."`
	Check      checkCmd      `cmd:"" group:"Running" help:"Check the config without starting."`
	Run        runCmd        `cmd:"" group:"Running" help:"Start the sidecar."`
	Doctor     doctorCmd     `cmd:"" group:"Running" help:"Check the server and RCON, and say what to fix."`
	Courses    coursesCmd    `cmd:"" group:"Running" help:"List the courses and their objectives."`
	Changes    changesCmd    `cmd:"" group:"Running" help:"Answer the changes that would take times off a ranking."`
	Scan       scanCmd       `cmd:"" group:"Running" help:"Find start and finish pads in the world files."`
	Scoreboard scoreboardCmd `cmd:"" group:"Running" help:"Manage the objectives on the server."`
	Launched   launchedCmd   `cmd:"" hidden:"" help:"Serve the jar's launcher, which starts this."`

	Top     topCmd     `cmd:"" group:"Records" help:"List the best of a course, an event, a season or all courses."`
	History historyCmd `cmd:"" group:"Records" help:"List a player's finishes."`
	Explain explainCmd `cmd:"" group:"Records" help:"Compute a time again from its trace, and say how it was reached."`
	Strike  strikeCmd  `cmd:"" group:"Records" help:"Take one run off the rankings."`
	Hide    hideCmd    `cmd:"" group:"Records" help:"Take a player off the rankings."`
	Reset   resetCmd   `cmd:"" group:"Records" help:"Clear the rankings of a course."`
	Season  seasonCmd  `cmd:"" group:"Records" help:"End a season on every course, or list the past ones."`
	Actions actionsCmd `cmd:"" group:"Records" help:"List who struck, hid or reset what."`
	Export  exportCmd  `cmd:"" group:"Records" help:"Write the times as CSV."`
	Import  importCmd  `cmd:"" group:"Records" help:"Add times from a CSV file, or a plugin's courses and times."`
	Backup  backupCmd  `cmd:"" group:"Records" help:"Copy the records while the sidecar runs."`
	Restore restoreCmd `cmd:"" group:"Records" help:"Bring back a backup."`
	Migrate migrateCmd `cmd:"" group:"Records" help:"Copy the records from SQLite to PostgreSQL."`

	Demo  demoCmd  `cmd:"" group:"Trying it out" help:"Time simulated runners on a simulated server."`
	Bench benchCmd `cmd:"" group:"Trying it out" help:"Measure the timer on simulated runs."`
}

func main() {
	slog.SetDefault(slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: &logLevel})))
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second signal ends the process at once

	if len(os.Args) == 1 {
		os.Args = append(os.Args, "--help")
	}
	var flags cli
	command := kong.Parse(&flags,
		kong.Name("tasidecar"),
		kong.Description("A time-attack timer that sits in front of a Minecraft server and counts the player's own ticks."),
		kong.Vars{"version": "tasidecar " + cmp.Or(version, builtVersion()), "languages": languageChoices()},
		kong.ConfigureHelp(kong.HelpOptions{Compact: true}),
		kong.BindTo(ctx, (*context.Context)(nil)),
	)
	if flags.LogLevel != nil {
		logLevel.Set(*flags.LogLevel)
	}
	err := command.Run(&flags)
	if status, ok := errors.AsType[exitStatus](err); ok {
		os.Exit(int(status))
	}
	if err != nil && ctx.Err() != nil {
		time.AfterFunc(time.Second, func() { os.Exit(1) }) // told to stop: do not wait for a stuck terminal
	}
	command.FatalIfErrorf(err)
}

// exitStatus is an error that ends the program with that status, and prints nothing.
type exitStatus int

func (e exitStatus) Error() string { return "exit status " + strconv.Itoa(int(e)) }

// builtVersion is what Go recorded at the build: the tag, or the commit and its date.
func builtVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "dev"
}
