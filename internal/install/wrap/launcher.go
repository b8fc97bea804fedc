package wrap

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync/atomic"

	"tasidecar/internal/i18n"
	"tasidecar/internal/install/detect"
)

// The jar's launcher (launcher/ in the source) and its child talk in lines of UTF-8, whose fields are parted by NUL.
//
// The launcher's first line is "start" and the server's arguments. If an earlier child has died, it is
// "resume" or, as Java exits, "finish", and the last state. Then "stop" says that Java has begun to exit,
// and the end of the input that the server is over.
//
// The child says "state" and a text to keep, "properties" and Java's flags, and "ready" and the arguments
// for the server. Its last word is "refused", "done", or "restart", which asks for another Java.

// launchState is what lets a new child take over from a dead one. The launcher keeps it, as wrap's guard keeps the journal.
type launchState struct {
	Config   detect.ConfigSource
	Restarts bool
	Journal  json.RawMessage
}

// launcher is our parent, the JVM of the server.
type launcher struct {
	replies io.Writer
	state   launchState
	// serverEnded is closed with the input.
	serverEnded chan struct{}
}

// ServeLauncher is wrap for a server that runs in our parent, the jar's launcher, which is at the other
// end of requests and replies. The server's folder is the working directory.
func ServeLauncher(requests io.Reader, replies, out io.Writer, configPath string) error {
	lines := bufio.NewReader(requests)
	first, err := lines.ReadString('\n')
	if err != nil {
		return err
	}
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	parent := &launcher{replies: replies, serverEnded: make(chan struct{})}
	go func() {
		_, _ = lines.ReadString('\n')
		stop()
		_, _ = io.Copy(io.Discard, lines)
		close(parent.serverEnded)
	}()

	verb, fields, _ := strings.Cut(strings.TrimSuffix(first, "\n"), "\x00")
	if verb != "start" {
		return parent.takeOver(ctx, out, fields, verb == "resume")
	}
	var args []string
	if fields != "" {
		args = strings.Split(fields, "\x00")
	}
	if err = parent.start(ctx, out, configPath, args); err != nil {
		parent.reply("refused")
	}
	return err
}

func (l *launcher) start(ctx context.Context, out io.Writer, configPath string, args []string) error {
	args, overrides, err := takeOverrides(args)
	if err != nil {
		return err
	}
	w, err := claimFolder(ctx, out)
	if err != nil {
		return err
	}
	defer w.release()
	prepared, err := detect.Prepare(out, detect.Start{
		Dir: w.dir, ConfigPath: configPath, NewUUIDs: exists(detect.NewUUIDsFile), ByJar: true, Overrides: overrides,
	})
	if err != nil {
		return err
	}
	w.guard = l
	j, err := w.plan(prepared, nil)
	if err != nil {
		return err
	}
	l.state = launchState{Config: prepared.ConfigSource, Restarts: w.restarts}
	err = w.whileChanged(ctx, prepared, j, func(ctx context.Context) error {
		l.reply("properties", prepared.JavaFlags...)
		l.reply("ready", slices.Concat(args, prepared.ServerArgs)...)
		defer w.startTending(j)()
		go reportProblems(ctx, out, prepared.Config, new(atomic.Bool))
		<-l.serverEnded
		return nil
	})
	if err == nil {
		l.sayGoodbye(w)
	}
	return err
}

// takeOver goes on where a dead child left off. The server is running on the changed files, so a failure must leave them so.
func (l *launcher) takeOver(ctx context.Context, out io.Writer, state string, serverRuns bool) error {
	j := &journal{guard: l}
	if err := cmp.Or(json.Unmarshal([]byte(state), &l.state), json.Unmarshal(l.state.Journal, j)); err != nil {
		return err
	}
	w, err := lockFolder(context.WithoutCancel(ctx), out, lockTime)
	if err != nil {
		return err
	}
	defer w.release()
	if w.restarts = l.state.Restarts; serverRuns {
		stopSidecar, err := startSidecar(ctx, l.state.Config)
		if err != nil {
			return err
		}
		fmt.Fprintln(out, i18n.T("jar_resumed"))
		stopTending := w.startTending(j)
		<-l.serverEnded
		stopTending()
		if err := stopSidecar(); err != nil {
			fmt.Fprintln(out, err)
		}
	}
	if err := j.undo(w.dir); err != nil {
		return err
	}
	l.sayGoodbye(w)
	return nil
}

func (l *launcher) sayGoodbye(w *wrapper) {
	if w.restarts && takeRestartRequest(context.Background(), w.dir) {
		fmt.Fprintln(w.out, i18n.T("wrap_restarting"))
		l.reply("restart")
	} else {
		l.reply("done")
	}
}

// Write takes a whole journal, and hands it to the launcher.
func (l *launcher) Write(journal []byte) (int, error) {
	l.state.Journal = journal
	state, err := json.Marshal(l.state)
	if err != nil {
		return 0, err
	}
	l.reply("state", string(state))
	return len(journal), nil
}

// reply ignores a launcher that has died, which the end of the input shows too.
func (l *launcher) reply(word string, fields ...string) {
	fmt.Fprintln(l.replies, strings.Join(append([]string{word}, fields...), "\x00"))
}
