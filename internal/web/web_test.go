package web

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"reflect"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/uuid"

	"tasidecar/internal/i18n"
	"tasidecar/internal/records"
	"tasidecar/internal/sim/model"
	"tasidecar/internal/sim/recordstest"
	"tasidecar/timing"
)

const (
	hostileID     = `a/b?c#"<`
	hostileCourse = `&c</title><img src=x onerror="document.title='owned'">&l{{.}}WWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWW`
	hostileName   = `"><script>document.title='owned'</script>`
)

var noon = time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)

func idOf(name string) uuid.UUID { return uuid.NewSHA1(uuid.Nil, []byte(name)) }

// board is a served store. Runs 1 to 5 are made in this order:
// Alice's traced run and a slower one, Bob's tie, the hostile run, Carol's import.
type board struct {
	*records.Store
	t   *testing.T
	url string
}

func newBoard(t *testing.T) *board {
	db, err := records.Open(t.Context(), records.Options{DataDir: t.TempDir()})
	must(t, err)
	t.Cleanup(func() { db.Close() })
	server, err := Listen("127.0.0.1:0", 256, handler(db, noSecrets, requestsAtOnce))
	must(t, err)
	t.Cleanup(func() { server.Close() })
	b := &board{Store: db, t: t, url: "http://" + server.Addr().String()}

	must(t, db.SetCourses(t.Context(), []records.Course{
		{ID: "dash", Name: "&bDash", Revision: "1"},
		{ID: "sky", Name: "&6天空の&e塔", Revision: "1"},
		{ID: hostileID, Name: hostileCourse, Revision: "1"},
	}))
	result := slalom(t)
	_, err = db.Record(t.Context(), records.Finish{
		Player: idOf("Alice"), Name: "Alice", Course: "dash", Revision: "1", At: noon, Protocol: 340, Ping: 42 * time.Millisecond,
		Time: result.Time, Ticks: result.Ticks, Counted: result.Counted, Method: result.Method.String(),
		WallClock: result.WallClock, Splits: result.Splits, Trace: result.Trace,
	})
	must(t, err)
	b.finish("Alice", "dash", 11000)
	b.finish("Bob", "dash", 9900)
	b.finish(hostileName, hostileID, 3_723_450)
	_, err = db.Import(t.Context(), recordstest.Runs(
		records.Finish{Player: idOf("Carol"), Name: "Carol", Course: "dash", Time: 12345 * time.Millisecond, Method: "counted", At: noon},
	), records.ImportOptions{})
	must(t, err)
	return b
}

func noSecrets(string) bool { return false }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// slalom times a run of 198 ticks, whose packets are held for 800 ms on the way.
func slalom(t *testing.T) *timing.Result {
	return slalomWith(t, func(tick int) int {
		if tick >= 80 && tick < 96 {
			return 96
		}
		return tick
	})
}

func slalomWith(t *testing.T, arrivalOf func(tick int) int) *timing.Result {
	across := func(x int) timing.Zone { return timing.Zone{{From: [3]int{x, 64, -20}, To: [3]int{x, 66, 20}}} }
	runner := timing.NewPlayer(timing.NewCourses([]timing.Course{
		{ID: "dash", Revision: "1", Start: across(0), Checkpoints: []timing.Zone{across(25)}, Finish: across(51)},
	}))
	runner.Step(noon, timing.Input{Kind: timing.Joined, Cadence: timing.EveryTick})
	for tick := range 240 {
		arrival := arrivalOf(tick)
		move := timing.Input{Kind: timing.Move, Ground: true, Pos: timing.Vec{X: 0.5 + float64(tick)/4, Y: 64, Z: 8 * math.Sin(float64(tick)/25)}}
		for _, outcome := range model.Step(runner, noon.Add(time.Duration(arrival)*timing.Tick), move) {
			if outcome.Kind == timing.Finished {
				return outcome.Result
			}
		}
	}
	t.Fatal("the run did not finish")
	return nil
}

func (b *board) finish(name, course string, ms int) {
	_, err := b.Record(b.t.Context(), records.Finish{
		Player: idOf(name), Name: name, Course: course, Revision: "1", At: noon.Add(time.Minute),
		Time: time.Duration(ms) * time.Millisecond, Ticks: ms / 50, Method: "estimated",
	})
	must(b.t, err)
}

func (b *board) get(path string, header ...string) (int, string) {
	request, err := http.NewRequest(http.MethodGet, b.url+path, nil)
	must(b.t, err)
	if header != nil {
		request.Header.Set(header[0], header[1])
	}
	response, err := http.DefaultClient.Do(request)
	must(b.t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	must(b.t, err)
	if policy := response.Header.Get("Content-Security-Policy"); !strings.HasPrefix(policy, "default-src 'none'") {
		b.t.Errorf("%s has the policy %q", path, policy)
	}
	return response.StatusCode, string(body)
}

func decode[T any](b *board, path string) (view T) {
	_, body := b.get("/api/v1" + path)
	must(b.t, json.Unmarshal([]byte(body), &view))
	return view
}

// The file is the API's promise: it may gain fields, and nothing else.
func TestAPIVersion1(t *testing.T) {
	b := newBoard(t)
	fixture, err := os.ReadFile("testdata/api-v1.txt")
	must(t, err)
	for line := range strings.Lines(string(fixture)) {
		path, want, _ := strings.Cut(line, " ")
		_, got := b.get(path)
		var was, is any
		must(t, errors.Join(json.Unmarshal([]byte(want), &was), json.Unmarshal([]byte(got), &is)))
		if !reflect.DeepEqual(withoutGains(is), was) {
			t.Errorf("%s\ngot  %swant %s", path, got, want)
		}
	}
}

// withoutGains takes out the fields that the first answers lacked. They are named, so that no field is added unawares.
func withoutGains(value any) any {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			withoutGains(item)
		}
	case map[string]any:
		for _, gained := range []string{"first", "records", "comparison", "best_rank", "is_record", "overall", "sum_of_best_ms"} {
			delete(value, gained)
		}
		if value["course"] != nil && value["method"] == "imported" { // a run's own answer has gained its rank
			delete(value, "rank")
		}
		for _, item := range value {
			withoutGains(item)
		}
	}
	return value
}

func TestATracedRunHasItsPathAndLag(t *testing.T) {
	b := newBoard(t)
	want := `"measured":{"ticks":198,"counted":198,"wall_clock_ms":9900,"ping_ms":42,"version":"1.12.2","splits_ms":[4700]},` +
		`"path":[{"time_ms":0,"x":1.25,"y":64,"z":`
	if _, body := b.get("/api/v1/runs/1"); !strings.Contains(body, want) || !strings.Contains(body, `"lag_ms":800}`) {
		t.Errorf("no %s in %.600s", want, body)
	}
	path := decode[runDetail](b, "/runs/1").Path
	var worst int64
	for _, p := range path {
		worst = max(worst, p.LagMS)
	}
	if len(path) != 199 || path[198].TimeMS != 9900 || path[198].X-path[0].X != 49.5 || worst != 800 {
		t.Errorf("%d points, worst lag %d ms: %+v", len(path), worst, path)
	}
}

func TestWhatIsModeratedNeverShows(t *testing.T) {
	b := newBoard(t)
	_, nobody := b.get("/api/v1/players/Nobody")
	must(t, b.Seen(t.Context(), idOf("Lurker"), "Lurker"))
	_, err := b.SetHidden(t.Context(), idOf("Alice"), true)
	must(t, err)
	_, err = b.SetStruck(t.Context(), 3, true)
	must(t, err)
	_, err = b.Reset(t.Context(), hostileID)
	must(t, err)

	for _, path := range []string{"/players/Alice", "/players/" + idOf("Alice").String(), "/players/Lurker", "/runs/1", "/runs/2", "/runs/3", "/runs/4"} {
		if status, _ := b.get(path); status != http.StatusNotFound {
			t.Errorf("%s gives %d", path, status)
		}
		if _, body := b.get("/api/v1" + path); body != nobody {
			t.Errorf("%s differs from what never existed: %s", path, body)
		}
	}
	for _, path := range []string{"/", "/courses/dash", "/api/v1/courses", "/api/v1/courses/dash"} {
		_, body := b.get(path)
		for _, gone := range []string{"Alice", idOf("Alice").String(), "Bob", ":9900", "00:09.900"} {
			if strings.Contains(body, gone) || !strings.Contains(body, "Carol") {
				t.Errorf("%s shows %s, or lacks Carol:\n%s", path, gone, body)
			}
		}
	}
}

func TestPagesHoldEveryRowOnce(t *testing.T) {
	b := newBoard(t)
	var finishes []records.Finish
	for i := range 2 * runsPerPage {
		name, at := fmt.Sprint("Runner", i), time.Duration(1000+i/3*50)*time.Millisecond
		finishes = append(finishes,
			records.Finish{Player: idOf(name), Name: name, Course: "sky", Time: at},
			records.Finish{Player: idOf("Dan"), Name: "Dan", Course: fmt.Sprint("c", i), Time: at})
	}
	_, err := b.Import(t.Context(), recordstest.Runs(finishes...), records.ImportOptions{})
	must(t, err)

	for path, want := range map[string]int{"/courses/sky": 100, "/players/Dan": 100, "/courses": 103} {
		seen, rows := map[any]bool{}, 0
		for page, more := 1, true; more; page++ {
			list := decode[struct {
				Runs, Courses []struct{ ID any }
				paging
			}](b, fmt.Sprint(path, "?page=", page))
			if list.Total != want || len(list.Runs)+len(list.Courses) == 0 {
				t.Fatalf("%s, page %d: %+v", path, page, list)
			}
			for _, row := range append(list.Runs, list.Courses...) {
				seen[row.ID], rows = true, rows+1
			}
			more = list.More
		}
		if len(seen) != want || rows != want {
			t.Errorf("%s has %d rows, %d of them different", path, rows, len(seen))
		}
	}
	if first := decode[ranking](b, "/courses/sky?page=2").Runs[0]; first.Rank != 49 {
		t.Errorf("a tie across pages has rank %d, want 49", first.Rank)
	}
}

// A link to a later page goes stale when a course is reset or players are hidden.
func TestAPagePastTheEndLeadsBackToTheLast(t *testing.T) {
	b := newBoard(t)
	for i := range runsPerPage {
		b.finish(fmt.Sprint("Runner", i), "dash", 13000)
	}
	for path, last := range map[string]int{"/": 1, "/courses/dash": 2, "/courses/sky": 1, "/players/Alice": 1} {
		_, body := b.get(path + "?page=7")
		if want := fmt.Sprintf(`rel="prev" href="?page=%d"`, last); !strings.Contains(body, want) {
			t.Errorf("%s has no %s", path, want)
		}
		if saysNone := strings.Contains(body, " yet."); saysNone != (path == "/courses/sky") {
			t.Errorf("%s says that there is nothing yet: %v", path, saysNone)
		}
	}
}

func TestOddRequests(t *testing.T) {
	b := newBoard(t)
	for path, want := range map[string]int{
		"/?page=0": 400, "/courses/dash?page=x": 400, "/api/v1/courses?page=99999999999999999999": 400,
		"/?page=1000000": 200, "/courses/dash?page=7": 200, "/courses/sky": 200, "/players?name=+aLICE+": 200, "/runs/5": 200,
		"/players": 404, "/players/%00%ff": 404, "/courses/%00%ff": 404, "/runs/x": 404, "/runs/-1": 404, "/api/v2/courses": 404,
		"/static/": 404, "/templates/layout.html": 404,
	} {
		if got, body := b.get(path); got != want {
			t.Errorf("%s gives %d, want %d:\n%s", path, got, want, body)
		}
	}
	response, err := http.Post(b.url+"/api/v1/courses", "text/plain", nil)
	must(t, err)
	response.Body.Close()
	if response.StatusCode != http.StatusMethodNotAllowed {
		t.Errorf("a POST gives %d", response.StatusCode)
	}

	must(t, b.Close())
	if status, body := b.get("/api/v1/courses"); status != 503 || body != `{"error":"the records cannot be read right now"}`+"\n" {
		t.Errorf("without a database: %d %s", status, body)
	}
}

func TestLanguage(t *testing.T) {
	b := newBoard(t)
	for _, c := range []struct{ path, accept, want string }{
		{"/", "", "Courses"},
		{"/", "de", "Courses"},
		{"/", "en-US,ja;q=0.5", "Courses"},
		{"/", "ja-JP,en;q=0.5", "コース一覧"},
		{"/?lang=en", "ja", "Courses"},
		{"/?lang=ja", "en", "コース一覧"},
		{"/?lang=%22", "ja", "コース一覧"},
	} {
		if _, body := b.get(c.path, "Accept-Language", c.accept); !strings.Contains(body, "<h1>"+c.want) {
			t.Errorf("%+v:\n%s", c, body)
		}
	}
	for _, method := range []string{timing.Counted.String(), timing.Estimated.String(), timing.ByClock.String(), records.MethodImported} {
		if _, err := i18n.English.Web(method); err != nil {
			t.Errorf("no wording for the method %s", method)
		}
	}
}

func TestAFloodOfRequestsIsRefused(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		handler := Handler(nil, noSecrets)
		status := func() int {
			recorder := httptest.NewRecorder()
			handler.ServeHTTP(recorder, httptest.NewRequest(http.MethodGet, "/api/nothing", nil))
			return recorder.Code
		}
		for range requestBurst {
			if got := status(); got != http.StatusNotFound {
				t.Fatalf("within the limit: %d", got)
			}
		}
		if got := status(); got != http.StatusTooManyRequests {
			t.Errorf("past the limit: %d", got)
		}
		time.Sleep(time.Second)
		if got := status(); got != http.StatusNotFound {
			t.Errorf("a second later: %d", got)
		}
	})
}

func TestConnectionsAreLimited(t *testing.T) {
	const maxConnections = 20
	server, err := Listen("127.0.0.1:0", maxConnections, http.NotFoundHandler())
	must(t, err)
	defer server.Close()
	served := func() (net.Conn, bool) {
		conn, err := net.Dial("tcp", server.Addr().String())
		must(t, err)
		t.Cleanup(func() { conn.Close() })
		_, writeErr := io.WriteString(conn, "GET / HTTP/1.1\r\nHost: test\r\n\r\n")
		_, readErr := conn.Read(make([]byte, 1024))
		return conn, errors.Join(writeErr, readErr) == nil
	}
	var last net.Conn
	for i := range maxConnections + 1 {
		conn, ok := served()
		if ok != (i < maxConnections) {
			t.Fatalf("connection %d: served = %v", i+1, ok)
		}
		if ok {
			last = conn
		}
	}
	last.Close()
	for deadline := time.Now().Add(10 * time.Second); ; time.Sleep(5 * time.Millisecond) {
		if _, ok := served(); ok {
			return
		}
		if time.Now().After(deadline) {
			t.Fatal("a closed connection did not free its place")
		}
	}
}
