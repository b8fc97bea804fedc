package demo

import (
	"bufio"
	"context"
	"io"
	"net/http"
	"os"
	"regexp"
	"strings"
	"testing"
)

func TestTheLeaderboardStaysUpAfterTheRuns(t *testing.T) {
	if testing.Short() {
		t.Skip("slow")
	}
	temp := t.TempDir()
	t.Setenv("TMPDIR", temp)
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	printed, out := io.Pipe()
	done := make(chan error, 1)
	go func() {
		done <- Run(ctx, out, true)
		out.Close()
	}()

	var url string
	for lines := bufio.NewScanner(printed); url == "" && lines.Scan(); {
		url = regexp.MustCompile(`http://127\.0\.0\.1:\d+/`).FindString(lines.Text())
	}
	if url == "" {
		t.Fatalf("no address was printed: %v", <-done)
	}
	shows := func(path string, wants ...string) {
		response, err := http.Get(url + path)
		if err != nil {
			t.Fatal(err)
		}
		defer response.Body.Close()
		page, _ := io.ReadAll(response.Body)
		for _, want := range wants {
			if !strings.Contains(string(page), want) {
				t.Errorf("%s is not in %s", want, page)
			}
		}
	}
	for _, e := range cast {
		shows("api/v1/courses/"+courseID, e.name)
	}
	shows("api/v1/events/cup", `"state":"open"`, "Aoi", "Kai")
	shows("api/v1/courses/"+spiralID, `"falls":1`, `"records":`, `"total":4`)

	interrupt()
	if err := <-done; err != nil {
		t.Error(err)
	}
	if left, _ := os.ReadDir(temp); len(left) > 0 {
		t.Errorf("%v is left behind", left)
	}
}
