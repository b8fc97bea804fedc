package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"tasidecar/internal/records"
	"tasidecar/internal/records/importers/sheet"
)

type exportCmd struct {
	configFlag
	File   string `arg:"" optional:"" help:"A new file to write. Leave it out to print."`
	Course string `help:"Only this course (its id or name)."`
	All    bool   `help:"Also the runs that were struck, reset or hidden."`
}

func (c *exportCmd) Help() string {
	return `Writes one row for each finish, which a spreadsheet can open and "tasidecar import" can read. ` +
		`Traces and moderation do not travel this way: for a full copy, use "tasidecar backup".`
}

func (c *exportCmd) Run(ctx context.Context) error {
	db, err := c.openRecords(ctx)
	if err != nil {
		return err
	}
	defer db.Close()
	id, err := db.optionalCourseID(ctx, c.Course)
	if err != nil {
		return err
	}
	if c.File == "" || c.File == "-" {
		_, err := c.write(ctx, db, id, os.Stdout)
		return err
	}

	file, err := os.OpenFile(c.File, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s already exists; remove it, or choose another name", c.File)
	}
	if err != nil {
		return err
	}
	written, err := c.write(ctx, db, id, file)
	if err = errors.Join(err, file.Close()); err != nil {
		return errors.Join(err, os.Remove(c.File))
	}
	fmt.Printf("Wrote %s to %s.\n", countOf(written, "run"), c.File)
	return nil
}

func (c *exportCmd) write(ctx context.Context, db *shellRecords, course string, out io.Writer) (written int, err error) {
	writer, err := sheet.NewWriter(out)
	if err != nil {
		return 0, err
	}
	leftOut := 0
	err = db.Export(ctx, course, func(run records.Run) error {
		if !c.All && (run.Struck || run.Cleared || run.Hidden) {
			leftOut++
			return nil
		}
		written++
		return writer.Write(run)
	})
	if leftOut > 0 {
		fmt.Fprintf(os.Stderr, "Left out %s as struck, reset or hidden; --all writes every run.\n", countOf(leftOut, "run"))
	}
	return written, errors.Join(err, writer.Flush())
}
