package e2e

import (
	"bufio"
	"net/http"
	"os"
	"os/exec"
	"regexp"
	"syscall"
	"testing"
	"time"

	"tasidecar/e2e/rig"
)

func TestABrokenLogHoldsNothingUp(t *testing.T) {
	for name, breakLog := range map[string]func(reader, writer *os.File){
		"stuck": func(_, writer *os.File) {
			go func() { _, _ = writer.Write(make([]byte, 4<<20)) }() // fills the pipe, which nobody reads
		},
		"closed": func(reader, _ *os.File) { reader.Close() },
	} {
		t.Run(name, func(t *testing.T) {
			ctx, server, config := processWorld(t)
			file, err := os.OpenFile(config, os.O_APPEND|os.O_WRONLY, 0)
			if err != nil {
				t.Fatal(err)
			}
			_, _ = file.WriteString("[metrics]\nlisten = \"127.0.0.1:0\"\n")
			file.Close()
			reader, writer, err := os.Pipe()
			if err != nil {
				t.Fatal(err)
			}
			defer writer.Close()
			defer reader.Close()
			command := exec.CommandContext(ctx, rig.Binary, "run", "--config", config) // killed if it hangs
			command.Stderr = writer
			if err := command.Start(); err != nil {
				t.Fatal(err)
			}
			_ = reader.SetReadDeadline(time.Now().Add(rig.WaitLimit))
			addresses := map[string]string{}
			for lines := bufio.NewScanner(reader); addresses["listening"] == "" && lines.Scan(); {
				if match := regexp.MustCompile(`(metrics|listening)"? address=(\S+)`).FindStringSubmatch(lines.Text()); match != nil {
					addresses[match[1]] = match[2]
				}
			}
			breakLog(reader, writer)

			processRun(ctx, t, &rig.Sidecar{Addr: addresses["listening"]}, "Finished dash in 00:00.150", 1, 5, 14, 23, 30.5)
			rig.Eventually(t, "the score", func() bool { return server.Console.Scores("ta.best.dash")["Alice"] == 150 })
			request, _ := http.NewRequestWithContext(ctx, http.MethodGet, "http://"+addresses["metrics"]+"/healthz", nil)
			response, err := http.DefaultClient.Do(request)
			if err != nil {
				t.Fatal(err)
			}
			response.Body.Close()
			_ = command.Process.Signal(syscall.SIGTERM)
			if err := command.Wait(); err != nil || response.StatusCode != http.StatusOK {
				t.Errorf("/healthz gave %d, and the stop %v", response.StatusCode, err)
			}
		})
	}
}
