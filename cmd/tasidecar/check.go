package main

import (
	"context"
	"fmt"
	"os"

	"tasidecar/internal/config"
	"tasidecar/internal/course"
)

type checkCmd struct {
	configFlag
}

func (c *checkCmd) Help() string {
	return "Reads the config and the secret files that it names, and lists every problem with its line. " +
		"It opens no port and writes nothing. Warnings do not make it fail."
}

func (c *checkCmd) Run(context.Context) error {
	cfg, err := config.Load(c.Config)
	if err != nil {
		return err
	}
	library, err := course.Open(cfg)
	if err != nil {
		return err
	}
	for _, warning := range cfg.Warnings {
		fmt.Fprintln(os.Stderr, "warning:", warning)
	}
	for _, folder := range cfg.Pads.Worlds {
		if _, err := os.ReadDir(folder); err != nil {
			fmt.Fprintf(os.Stderr, "warning: pads.worlds: %v; fix the path, or let this user read the folder\n", err)
		}
	}
	catalog := library.Catalog()
	warnOfCourses(catalog)
	fmt.Printf("%s is valid. Courses: %d.\n", c.Config, len(catalog.All()))
	return nil
}
