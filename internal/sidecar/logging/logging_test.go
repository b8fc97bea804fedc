package logging

import (
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/synctest"
)

func TestAStuckOutputCostsLinesAndSaysHowMany(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		reader, writer := io.Pipe()
		q, before := newQueue(writer), Dropped()
		fmt.Fprintln(q, "first")
		synctest.Wait() // the output is now stuck on it
		line := strings.Repeat("x", 1023) + "\n"
		for range 1024 + 7 {
			fmt.Fprint(q, line)
		}
		if n := Dropped() - before; n != 7 {
			t.Errorf("dropped %d lines", n)
		}
		go func() {
			q.close()
			writer.Close()
		}()
		all, _ := io.ReadAll(reader)
		if log := string(all); !strings.HasPrefix(log, "first\n") || strings.Count(log, line) != 1024 || !strings.HasSuffix(log, "lines=7\n") {
			t.Errorf("the log has %d long lines and ends in %q", strings.Count(log, line), log[len(log)-100:])
		}
	})
}

func TestAClosedOutputIsCounted(t *testing.T) {
	reader, writer := io.Pipe()
	reader.Close()
	q, before := newQueue(writer), Dropped()
	fmt.Fprintln(q, "one")
	fmt.Fprintln(q, "two")
	q.close()
	if n := Dropped() - before; n != 2 {
		t.Errorf("dropped %d lines", n)
	}
}
