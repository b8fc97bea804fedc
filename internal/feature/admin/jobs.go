package admin

import (
	"context"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"tasidecar/internal/i18n"
	"tasidecar/internal/minecraft/text"
	"tasidecar/internal/records/backup"
	"tasidecar/internal/session"
	"tasidecar/internal/task"
)

func importJob(s *session.Session, t *task.Import) job {
	j := job{do: t.Do}
	if t.Undo != 0 {
		j.question = question(s, "ask_undo_import", strconv.FormatInt(t.Undo, 10))
	}
	return j
}

// backUp takes no path, so that it cannot put the records where a plugin would publish them.
func backUp(ctx context.Context, e *task.Env) error {
	folder := backup.Folder(e.Config.DataDir)
	if err := os.MkdirAll(folder, 0o750); err != nil {
		return err
	}
	if err := e.DB().CheckRoom(ctx, folder); err != nil {
		return err
	}
	return (&task.Backup{File: filepath.Join(folder, time.Now().UTC().Format("manual-20060102-150405Z.db"))}).Do(ctx, e)
}

func seasonJob(s *session.Session, t *task.EndSeason) job {
	if t.Undo || len(t.Name) == 0 { // the task says that it needs a name
		return job{do: t.Do}
	}
	return job{t.Do, question(s, "ask_end_season", t.Name...)}
}

func resetJob(s *session.Session, t *task.Reset) job {
	if t.Undo {
		return job{do: t.Do}
	}
	return job{t.Do, question(s, "ask_reset", t.Course...)}
}

func (a *admin) purgeJob(s *session.Session, t *task.Purge) job {
	return job{question: question(s, "ask_purge"), do: func(ctx context.Context, e *task.Env) error {
		resume := a.SuspendScores()
		err := t.Do(ctx, e)
		if err != nil {
			resume()
		}
		return err
	}}
}

// question is never nil, even if the owner has emptied its message.
func question(s *session.Session, key i18n.Key, subject ...string) text.Text {
	return append(text.Text{}, s.Render(key, i18n.Args{"subject": text.Literal(strings.Join(subject, " "))})...)
}
