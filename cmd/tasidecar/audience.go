package main

import (
	"fmt"
	"os"

	"tasidecar/internal/i18n"
	"tasidecar/internal/sidecar"
	"tasidecar/internal/task"
)

// shellEnv adds what every task has in the shell.
func shellEnv(e task.Env) *task.Env {
	var bar progress
	e.MarkedFiles = sidecar.MarkedFiles
	e.Audience = task.Audience{
		Say: func(line i18n.Phrase) {
			bar.clear()
			fmt.Println(line)
		},
		Warn: func(line i18n.Phrase) {
			bar.clear()
			fmt.Fprintln(os.Stderr, i18n.T("task_warning", line))
		},
		Progress: bar.show,
	}
	return &e
}
