package playtest

import (
	"github.com/google/uuid"

	"tasidecar/internal/config"
	"tasidecar/internal/course"
	"tasidecar/internal/records"
	"tasidecar/internal/task"
)

// Records opens the records as a shell command or a second sidecar would.
func (w *World) Records() *records.Store {
	if w.store == nil {
		var err error
		w.store, err = records.Open(w.Ctx, w.StoreOptions())
		Must(w.T, err)
	}
	return w.store
}

// StoreOptions say where the config has the records.
func (w *World) StoreOptions() records.Options {
	cfg, err := config.LoadForShell(w.Path)
	Must(w.T, err)
	return task.StoreOptions(cfg)
}

// Library reads the courses from the disk, as a shell command would.
func (w *World) Library() *course.Library {
	cfg, err := config.LoadForShell(w.Path)
	Must(w.T, err)
	library, err := course.Open(cfg.CourseSettings())
	Must(w.T, err)
	return library
}

func (w *World) PlayerID(name string) uuid.UUID {
	player, err := w.Records().FindPlayer(w.Ctx, name)
	Must(w.T, err)
	return player.ID
}

func (w *World) SetHidden(name string, hidden bool) {
	_, err := w.Records().SetHidden(w.Ctx, w.PlayerID(name), hidden)
	Must(w.T, err)
}
