package sheet

import (
	"bytes"
	"fmt"
	"os"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"
	"pgregory.net/rapid"

	"tasidecar/internal/i18n/input"
	"tasidecar/internal/records"
	"tasidecar/internal/sim/property"
)

var options = Options{
	Dates: input.Dates{Zone: tokyo},
	Now:   time.Date(2026, 6, 1, 0, 0, 0, 0, tokyo),
	FindCourse: func(text string) (string, bool) {
		return "dash", strings.EqualFold(text, "dash") || text == "ダッシュ"
	},
}

var exported = records.Run{ID: 7, Ranks: true, Finish: records.Finish{
	Key: uuid.MustParse("00000000-0000-4000-8000-000000000007"), Player: uuid.MustParse("00000000-0000-4000-8000-00000000000a"),
	Name: "-Alice", Course: "dash", Revision: "00123e45", Time: 62350 * time.Millisecond, WallClock: 62410 * time.Millisecond,
	Ping: 35 * time.Millisecond, Ticks: 1247, Counted: 1200, Method: "estimated", Protocol: 340, Rules: 1,
	Splits: []time.Duration{20 * time.Second, 41050 * time.Millisecond}, At: time.Date(2026, 3, 14, 18, 30, 5, 250e6, tokyo),
}}

func export(runs ...records.Run) string {
	var out bytes.Buffer
	w, _ := NewWriter(&out)
	for _, run := range runs {
		_ = w.Write(run)
	}
	_ = w.Flush()
	return out.String()
}

// Sheet is all that a file holds.
type Sheet struct {
	*Notes
	Finishes []records.Finish
	Seasons  []string
}

func read(text string) (*Sheet, error) { return readWith(text, options) }

func readWith(text string, o Options) (_ *Sheet, err error) {
	var s Sheet
	s.Notes, err = Read(strings.NewReader(text), o, func(run records.Run) error {
		s.Finishes, s.Seasons = append(s.Finishes, run.Finish), append(s.Seasons, run.Season)
		return nil
	})
	if err != nil {
		return nil, err
	}
	return &s, nil
}

func summary(s *Sheet) string {
	var rows []string
	for _, f := range s.Finishes {
		rows = append(rows, fmt.Sprint(f.Name, " ", f.Course, " ", f.Time.Milliseconds()))
	}
	return strings.Join(rows, ", ")
}

func TestFormat1(t *testing.T) {
	fixture, err := os.ReadFile("testdata/format1.csv")
	if err != nil {
		t.Fatal(err)
	}
	// Later columns stand after the first ones, which are as they were.
	lines := strings.Split(string(fixture), "\n")
	if got := export(exported); got != lines[0]+",at_most_ms,falls,client_protocol,translator,season\n"+lines[1]+",,0,0,,\n" {
		t.Errorf("wrote\n%s", got)
	}
	if got, err := read(string(fixture)); err != nil || !reflect.DeepEqual(got.Finishes, []records.Finish{exported.Finish}) {
		t.Errorf("read %+v, %v", got, err)
	}
}

func TestAnyNameComesBackAndIsNeverAFormula(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		run := exported
		run.Name = rapid.StringMatching(`[-=+@'";,a#＝][-=+@'";, a＝]{0,6}[a'";]`).Draw(t, "name")
		run.Course = run.Name
		text := export(run)
		for _, cell := range strings.Split(text, ";")[1:] {
			if strings.IndexAny(strings.TrimLeft(cell, `" `), "-=+@＝") == 0 {
				t.Fatalf("a formula where semicolons separate: %s", text)
			}
		}
		rows, err := newReader(strings.NewReader(text), ',').ReadAll()
		if err != nil || strings.IndexAny(rows[1][1], "-=+@＝") == 0 || strings.IndexAny(rows[1][2], "-=+@＝") == 0 {
			t.Fatalf("a formula: %s, %v", text, err)
		}
		o := options
		o.FindCourse = func(string) (string, bool) { return "", false }
		if got, err := readWith(text, o); err != nil || !reflect.DeepEqual(got.Finishes, []records.Finish{run.Finish}) {
			t.Fatalf("read %+v, %v from %s", got, err, text)
		}
	})
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const clean = "player,course,time\nAlice,dash,1:02.350\nBob,dash,63000\n"
	var utf16 strings.Builder
	for _, b := range []byte(strings.ReplaceAll(clean, ",", "\t")) {
		utf16.Write([]byte{b, 0})
	}
	for name, text := range map[string]string{
		"clean":              clean,
		"BOM and CRLF":       "\uFEFF" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR":                 strings.ReplaceAll(clean, "\n", "\r"),
		"UTF-16 with tabs":   "\xff\xfe" + utf16.String(),
		"semicolons":         "sep=;\nPlayer;Course;Time\nAlice;Dash;1:02,350\nBob;DASH;63.000",
		"title, empty rows":  "The \"best\" times, 2026\n,,\n\n" + clean + ",,\n \n# the end\n",
		"two files joined":   "player,course,time\nAlice,dash,1:02.350\n\uFEFFplayer,course,time\nBob,dash,63000\n",
		"spaces and extras":  ", Time (ms) , Player Name, Map, Note\n, \"62,350\", Alice , dash, \"a\nb\"\n,63000,Bob,dash",
		"Japanese":           "プレイヤー名,コース,タイム\nＡｌｉｃｅ,ダッシュ,１：０２．３５０\nBob　,ダッシュ,1分3秒\n",
		"another tool's key": "key,method,player,course,time\n1,x,Alice,dash,1:02.350\n2,x,Bob,dash,63000\n",
	} {
		if got, err := read(text); err != nil || summary(got) != "Alice dash 62350, Bob dash 63000" {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
}

func TestShiftJISIsReadWhenNamed(t *testing.T) {
	// 名前,コース,タイム and Alice,ダッシュ,１：０２．３５０
	const text = "\x96\xbc\x91\x4f,\x83\x52\x81\x5b\x83\x58,\x83\x5e\x83\x43\x83\x80\r\n" +
		"Alice,\x83\x5f\x83\x62\x83\x56\x83\x85,\x82\x50\x81\x46\x82\x4f\x82\x51\x81\x44\x82\x52\x82\x54\x82\x4f\r\n"
	if _, err := read(text); err == nil || !strings.Contains(err.Error(), "--encoding shift_jis") {
		t.Errorf("without the encoding: %v", err)
	}
	o := options
	o.Encoding = "Shift_JIS"
	if got, err := readWith(text, o); err != nil || summary(got) != "Alice dash 62350" {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestAPlayerByNameOrUUIDAlone(t *testing.T) {
	const id = "0a1b2c3d-0000-4000-8000-00000000000a"
	got, err := read("player,uuid,course,ms\nZoe\u0308,,dash,1\n," + id + ",dash,2\n" + strings.ReplaceAll(id, "-", "") + ",,dash,3\n")
	if err != nil || summary(got) != "Zoë dash 1, 0a1b2c3d dash 2, 0a1b2c3d dash 3" {
		t.Fatalf("got %+v, %v", got, err)
	}
	if f := got.Finishes; f[0].Player != uuid.Nil || f[1].Player.String() != id || f[2].Player.String() != id {
		t.Errorf("got %+v", f)
	}
}

func TestAnExportAfterASpreadsheet(t *testing.T) {
	long := exported
	long.Key, long.Time = uuid.New(), 3723450*time.Millisecond
	text := export(exported, long)
	for _, shown := range []string{"02:03.5", "1:02:03 AM", ""} {
		saved := strings.NewReplacer("01:02.350", "01:02.4", "1:02:03.450", shown).Replace(text)
		if got, err := read(saved); err != nil || summary(got) != "-Alice dash 62350, -Alice dash 3723450" {
			t.Errorf("%q: got %+v, %v", shown, got, err)
		}
	}
	for _, edited := range []string{"01:02.300", "01:01.0"} {
		if _, err := read(strings.Replace(text, "01:02.350", edited, 1)); err == nil || !strings.Contains(err.Error(), "differ") {
			t.Errorf("%q: got %v", edited, err)
		}
	}
}

func TestWhatAnOwnerShouldHearOf(t *testing.T) {
	got, err := read("player,course,time,status,Note\nAlice,dash,01:02.4,,\nBob,dash,1:00.000,Struck,\n")
	if err != nil || summary(got) != "Alice dash 62400" || got.Tenths != 1 || got.Removed != 1 || fmt.Sprint(got.IgnoredColumns) != "[Note]" {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestProblemsNameTheirLineAndTheFix(t *testing.T) {
	const head = "Times\n\nplayer,course,time,date,uuid\n"
	copied := exported
	copied.Name = "Bob"
	for text, want := range map[string]string{
		"":                      "no header found",
		"Alice,dash,1:02.350\n": "no header found",
		"PK\x03\x04\x00\x00":    `save it from the spreadsheet as "CSV UTF-8"`,
		"player,time\n":         "line 1: there is no \"course\" column; add one, or name the course with --course",
		"player,name,time\n":    `line 1: the columns "player" and "name" both give the player`,

		head + "Alice,dash,1:00.000\n\nBob,maze,1:00.000": `line 6: there is no course "maze"`,
		head + "Alice,,1:00.000":                          "line 4: the row names no course",
		head + ",dash,1:00.000\nBob,dash":                 "line 4: the row names no player\nline 5: the row has no time",
		head + "Alice,dash,1:00.000,01/02/2026":           "--date-order",
		head + "Alice,dash,1:00.000,46095.5":              "format the column as a date",
		head + "Alice,dash,6.24E+04":                      "may have lost digits",
		head + "Alice,dash,1:00.000,2062-01-01":           "in the future",
		head + "Alice,dash,1:00.000,,123":                 `the uuid "123" is not a UUID`,
		head + "Alice,dash,1:00,350,,,x":                  "more cells than the header",
		head + "\"Alice,dash,1:00.000\nBob,dash,1:00.000": "line 4: a quote is out of place",
		head + "\"Al\nice\",dash,1:00.000":                "must be one line",
		head + strings.Repeat("Alice,dash,DNF\n", 60):     "line 53: \"DNF\" is not a time; write it like 1:02.350, or in milliseconds like 62350\nstopped after 50",

		export(exported, copied): "line 3: an earlier row has the same key",
		strings.Replace(export(exported), ",1,,0,0,,", ",2,,0,0,,", 1): "from a newer tasidecar",
		strings.Replace(export(exported), ",1247,", ",x,", 1):          `the ticks "x" is not a whole number`,
	} {
		if got, err := read(text); got != nil || err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.80q: got %v; want %q", text, err, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(export(exported))
	f.Add("Times\nplayer;course;time;date\nAlice;dash;1:02,350;14 Mar 2026 6:30 PM\n")
	f.Fuzz(func(t *testing.T, text string) {
		got, err := read(text)
		if err != nil {
			return
		}
		for _, f := range got.Finishes {
			if f.Name == "" || f.Course == "" || f.Time <= 0 || f.Time > records.MaxTime {
				t.Errorf("the store would refuse %+v", f)
			}
		}
	})
}

func TestAnExportComesBackWhole(t *testing.T) {
	run := exported
	run.Name, run.Season = "Al\nice", "2026-1"
	run.AtMost, run.Falls, run.ClientProtocol, run.Translator = 62450*time.Millisecond, 3, 47, "ViaVersion"
	got, err := read(export(run))
	if err != nil || !reflect.DeepEqual(got.Finishes, []records.Finish{run.Finish}) || got.Seasons[0] != "2026-1" {
		t.Errorf("read %+v, %v", got, err)
	}
	run.Name = "Al\uFFFDce\t\x1b."
	if got, err := read(export(run)); err != nil || got.Finishes[0].Name != "Al?ce\t\x1b." {
		t.Errorf("read %+v, %v", got, err)
	}
}

func TestOtherTimersFiles(t *testing.T) {
	const alice, bob = "0000000a000040008000000000000001", "0000000b-0000-4000-8000-000000000002"
	for _, c := range []struct {
		text, want string
		change     func(*Options)
	}{
		{text: "timeId,courseId,playerId,time,deaths,achieved\n1,1," + alice + ",61250,0,2025-09-07 08:51:29\n", want: "0000000a dash 61250"},
		{text: "player_id,name,time\n17,Alice,61250\n", want: "Alice dash 61250"},
		{text: "trackId,uuid,time,isRemoved\n3," + alice + ",61250,0\n3," + bob + ",3050,1\n", want: "0000000a dash 61250"},
		{text: "player,time,deleted_at\nAlice,61250,NULL\nBob,3050,2026-01-01\n", want: "Alice dash 61250"},
		{text: "player,time,removed\nAlice,61250,0.0\nBob,3050,1.0E+00\nCat,3050,TRUE\n", want: "Alice dash 61250"},
		{text: "player,time,removed\nAlice,61250,n/a\n", want: "write 1 or 0"},
		{text: "trackId,player,time\n3,Alice,61250\n4,Bob,3050\n", want: "--map 3=COURSE --map 4=COURSE", change: func(o *Options) { o.SkipBadRows = true }},
		{text: "player,time\nAlice,61250\nBob,4500000000\n", want: "Alice dash 61250", change: func(o *Options) { o.SkipBadRows = true }},
		{text: "player,time\n\"Alice,61250\nBob,61250\n", want: "a quote is out of place", change: func(o *Options) { o.SkipBadRows = true }},
		{text: "player,time\nAlice,61250\nBob,62\n", want: "give --unit", change: func(o *Options) { o.SkipBadRows = true }},
		{text: "player,map,time\nAlice,dash,61250\nBob,maze,3050\n", want: "Alice dash 61250", change: func(o *Options) { o.SkipUnknownCourses = true }},
		{text: "player,map,time\nAlice,dash,DNF\nBob,maze,3050\n", want: "is not a time", change: func(o *Options) { o.SkipUnknownCourses = true }},
		{text: "player\ttime\nAlice\t3700\nBob\t62,5\nCat\t1:02.350\n", want: "Alice dash 3700000, Bob dash 62500, Cat dash 62350", change: func(o *Options) { o.Unit = time.Second }},
		{text: "player;time\nAlice;1,247\n", want: "Alice dash 62350", change: func(o *Options) { o.Unit = 50 * time.Millisecond }},
		{text: "player,Time (s)\nAlice,62\n", want: "Alice dash 62000"},
		{text: "player,time\n\"" + strings.Repeat("Alice,61250\n", 100_000), want: "a quote that is never closed"},
	} {
		o := options
		if o.Course = "dash"; c.change != nil {
			c.change(&o)
		}
		if got, err := readWith(c.text, o); err == nil && summary(got) != c.want || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.100q: got %+v, %v; want %s", c.text, got, err, c.want)
		}
	}
}
