package config

import (
	"bytes"
	"encoding/json"
	"fmt"
	"log/slog"
	"net/netip"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"
	"golang.org/x/text/encoding/unicode"

	"tasidecar/internal/course"
	"tasidecar/internal/i18n"
	"tasidecar/internal/i18n/input/setting"
	"tasidecar/timing"
)

// required is the least that a file must have.
const required = "[auth]\nmode = \"offline\"\n[rcon]\npassword = \"pw\"\n"

func write(t testing.TB, dir, name, text string) string {
	t.Helper()
	path := filepath.Join(dir, name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func mustLoad(t *testing.T, dir, text string) *Config {
	t.Helper()
	config, err := Load(write(t, dir, "sidecar.toml", text))
	if err != nil {
		t.Fatal(err)
	}
	return config
}

func wantEqual(t *testing.T, got, want any) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

func TestDefaults(t *testing.T) {
	dir := t.TempDir()
	wantEqual(t, mustLoad(t, dir, required), &Config{
		Path: filepath.Join(dir, "sidecar.toml"), Listen: "0.0.0.0:25565", DataDir: filepath.Join(dir, "data"),
		Backend:  Backend{Address: "127.0.0.1:25566", Forwarding: ForwardNone, SessionListen: "127.0.0.1:25567"},
		Auth:     Auth{Mode: AuthOffline, SessionServer: "https://sessionserver.mojang.com"},
		RCON:     RCON{Address: "127.0.0.1:25575", Password: "pw"},
		Limits:   Limits{4000, 100, 300},
		Runs:     Runs{10 * time.Minute, "@every 30s"},
		Chat:     Chat{Command: "ta", Announce: AnnounceAll, FollowsOperators: true},
		Messages: i18n.Messages{},
		Pads:     Pads{Schedule: "@every 5m"},
		Backup:   Backup{"@daily", 7},
	})
}

const everything = `listen = ":0"
data_dir = "../state"
[backend]
address = "mc.internal:25565"
forwarding = "Velocity"
secret = "forwarding"
session_listen = "[::1]:1234"
unknown_versions = "refuse"
server_dir = "server"
[auth]
mode = "online"
session_server = "http://127.0.0.1:9/"
proxy_protocol_from = ["10.1.2.3/24", "::1"]
translator = true
[rcon]
address = "localhost:25580"
password = 'p\w '
[backup]
schedule = ""
keep = 3
[limits]
connections = 5
logins_per_address = 6
logins_per_minute = 7
[runs]
offline_expiry = "1h 30m"
expiry_schedule = "*/5 * * * *"
[chat]
command = "/Race"
announce = "records"
admins = ["Alice", "00112233445566778899AABBCCDDEEFF"]
script_token = "abcdefghijkl"
[messages.ja]
server_down = "&c停止中　です"
[pads]
worlds = "world"
schedule = "@hourly"
[commands]
on_best = ['/tellraw {player} {"text":"{time}"}', "give {player} stone{Count:1}"]
[database]
url = "postgres://u:p@db/ta?sslmode=verify-full"
[web]
listen = "0.0.0.0:8080"
[metrics]
listen = "127.0.0.1:0"
[discord]
webhook_url = "https://discord.example/hook"
[course_defaults]
forbid = []
rank_old_times = true
[[course]]
id = "Lap"
name = "&b周回 ＃１"
short = "L1"
world = "nether"
start = { from = [0, 64, -2], to = [2, 67.0, 2] }
finish = [{ from = [0, 64, -2], to = [2, 67, 2] }]
checkpoints = [
  { from = [9, 1, 1], to = [9, 1, 1], spawn = [9, 1, 1] }, # one box
  [{ from = [20, 1, 1], to = [20, 1, 1] }, { from = [30, 1, 1], to = [30, 1, 1] }],
]
checkpoint_order = "any"
start_on = "enter"
teleports = "visited"
forbid = ["walking", "effects"]
spawn = [-3, 64, 2.0, -90, 10]
strict = true
reenter = "keep"
mounts = ["boat", "Horse"]
fall_below = 60
fall_zones = { from = [50, 1, 1], to = [50, 1, 1] }
practice = true
joinable = true
ghosts = false
medals = { gold = "30s", silver = "0:40.5", bronze = "1m" }
on_first = "give {uuid} cake"
on_start = []
[course.teleport_to]
from = [40, 1, 1]
to = [40, 1, 1]
[[event]]
id = "Cup"
name = "&6冬の大会"
courses = ["lap", "天空の塔"]
from = "2027-01-09 20:00"
to = "2027-01-10 22:00"
scoring = "points"
on_place = { 10 = "say {event}", 2-10 = ["give {player} cake"] }
`

func TestEveryKey(t *testing.T) {
	dir := t.TempDir()
	line := timing.Zone{{From: [3]int{0, 64, -2}, To: [3]int{2, 67, 2}}}
	block := func(x int) timing.Box { return timing.Box{From: [3]int{x, 1, 1}, To: [3]int{x, 1, 1}} }
	wantEqual(t, mustLoad(t, dir, everything), &Config{
		Path: filepath.Join(dir, "sidecar.toml"), Listen: ":0", DataDir: filepath.Join(filepath.Dir(dir), "state"),
		Backend: Backend{"mc.internal:25565", ForwardVelocity, "forwarding", "[::1]:1234", true, filepath.Join(dir, "server")},
		Auth: Auth{AuthOnline, "http://127.0.0.1:9", nil,
			[]netip.Prefix{netip.MustParsePrefix("10.1.2.0/24"), netip.MustParsePrefix("::1/128")}, true},
		RCON:           RCON{"localhost:25580", `p\w `},
		Limits:         Limits{5, 6, 7},
		Backup:         Backup{Keep: 3},
		Runs:           Runs{90 * time.Minute, "*/5 * * * *"},
		Chat:           Chat{"race", AnnounceRecords, []string{"Alice", "00112233-4455-6677-8899-aabbccddeeff"}, false, "abcdefghijkl"},
		Messages:       i18n.Messages{"ja": {"server_down": "&c停止中　です"}},
		Pads:           Pads{[]string{filepath.Join(dir, "world")}, "@hourly"},
		Commands:       course.Commands{OnBest: []string{`tellraw {player} {"text":"{time}"}`, "give {player} stone{Count:1}"}},
		Database:       Database{"postgres://u:p@db/ta?sslmode=verify-full"},
		Web:            Listener{"0.0.0.0:8080"},
		Metrics:        Listener{"127.0.0.1:0"},
		Discord:        Discord{"https://discord.example/hook"},
		CourseDefaults: course.Rules{"forbid": timing.Activity(0), "rank_old_times": true},
		Courses: []course.Entry{{
			Line: 51, ID: "lap", Name: "&b周回 ＃１", Short: "L1", Start: line, Finish: line,
			Checkpoints: []course.Checkpoint{{Zone: timing.Zone{block(9)}, Spawn: &course.Spawn{X: 9.5, Y: 1, Z: 1.5}}, {Zone: timing.Zone{block(20), block(30)}}},
			Rules: course.Rules{
				"world": "minecraft:the_nether", "start_on": timing.StartOnEnter, "checkpoint_order": true,
				"teleports": timing.TeleportsVisited, "teleport_to": timing.Zone{block(40)}, "forbid": timing.Walking | timing.Effects,
				"spawn": &course.Spawn{X: -2.5, Y: 64, Z: 2, Facing: true, Yaw: -90, Pitch: 10}, "strict": timing.StrictAlways,
				"reenter": timing.ReenterKeep, "mounts": timing.MountBoat | timing.MountHorse,
				"fall_below": new(60.0), "fall_zones": timing.Zone{block(50)}, "practice": true, "joinable": true, "ghosts": false,
				"medals":   course.Medals{Gold: 30 * time.Second, Silver: 40500 * time.Millisecond, Bronze: time.Minute},
				"on_first": []string{"give {uuid} cake"}, "on_start": []string{},
			},
		}},
		Events: []course.Event{{
			Line: 81, ID: "cup", Name: "&6冬の大会", Courses: []string{"lap", "天空の塔"}, Scoring: course.ScoreByPoints,
			From: time.Date(2027, 1, 9, 20, 0, 0, 0, time.Local), To: time.Date(2027, 1, 10, 22, 0, 0, 0, time.Local),
			OnPlace: []course.Prize{{First: 2, Last: 10, Commands: []string{"give {player} cake"}}, {First: 10, Last: 10, Commands: []string{"say {event}"}}},
		}},
	})
}

func TestFilesAsEditorsSaveThem(t *testing.T) {
	dir := t.TempDir()
	want := mustLoad(t, dir, everything)
	windows := strings.ReplaceAll(everything, "\n", "\r\n")
	little, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(windows)
	big, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(windows)
	for name, text := range map[string]string{
		"CRLF": windows, "CR": strings.ReplaceAll(everything, "\n", "\r"), "BOM": "\uFEFF" + windows, "UTF-16LE": little, "UTF-16BE": big,
		"full-width spaces": strings.NewReplacer(" = ", "　=　", "\n", "　\n　").Replace(everything),
		"no-break spaces":   strings.ReplaceAll(everything, " = ", "\u00a0=\u00a0"),
		"full-width signs":  strings.NewReplacer(" = ", "＝", "[0, 64, -2]", "［０，６４，－２］", "localhost:25580", "localhost：２５５８０").Replace(everything),
	} {
		t.Run(name, func(t *testing.T) { wantEqual(t, mustLoad(t, dir, text), want) })
	}
}

func TestAdmins(t *testing.T) {
	admins := mustLoad(t, t.TempDir(), everything).Chat
	listed := uuid.MustParse("00112233-4455-6677-8899-aabbccddeeff")
	is := admins.IsAdmin
	wantEqual(t, []bool{is(uuid.New(), "aLICE", true), is(uuid.New(), "Alice", false), is(listed, "Bob", true)}, []bool{true, true, true})
	wantEqual(t, []bool{is(uuid.New(), "aLICE", false), is(uuid.New(), "Bob", true), is(uuid.New(), listed.String(), true)}, []bool{false, false, false})
}

func TestSecretsFromFilesAndCredentials(t *testing.T) {
	dir, credentials := t.TempDir(), t.TempDir()
	write(t, dir, "rcon.password", "\uFEFFbeside the config\r\n")
	write(t, credentials, "rcon.password", "from systemd\n")
	for _, name := range []string{"rcon.password", "$CREDENTIALS_DIRECTORY/rcon.password", "${CREDENTIALS_DIRECTORY}/rcon.password"} {
		for variable, want := range map[string]Secret{"": "beside the config", t.TempDir(): "beside the config", credentials: "from systemd"} {
			t.Setenv("CREDENTIALS_DIRECTORY", variable)
			config := mustLoad(t, dir, fmt.Sprintf("auth.mode = 'offline'\nrcon.password_file = '%s'", name))
			wantEqual(t, string(config.RCON.Password), string(want))
		}
	}
}

func TestTheShellNeedsOnlyTheDatabaseSecret(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, "url", "postgres://db/ta")
	path := write(t, dir, "sidecar.toml", "auth.mode = 'offline'\nrcon.password_file = 'absent'\ndatabase.url_file = 'url'")
	if _, err := Load(path); err == nil {
		t.Error("Load accepted a missing password file")
	}
	config, err := LoadForShell(path)
	if err != nil {
		t.Fatal(err)
	}
	wantEqual(t, string(config.Database.URL), "postgres://db/ta")
}

func TestADatabasePasswordIsNeverTakenForAHostOrAName(t *testing.T) {
	for password, clear := range map[string]bool{"hun@ter2": false, "12/hunter2": false, "12?a=hunter2": false, "12#hunter2": false, "hun%40ter2": true} {
		text := "auth.mode = 'offline'\ndatabase.url = 'postgres://u:" + password + "@db/ta?sslrootcert=/ca'"
		if _, err := LoadForShell(write(t, t.TempDir(), "sidecar.toml", "rcon.password = 'p'\n"+text)); (err == nil) != clear {
			t.Errorf("%s: %v", password, err)
		}
	}
}

func TestSecretsAreNeverPrinted(t *testing.T) {
	dir := t.TempDir()
	config := mustLoad(t, dir, strings.Replace(required, "pw", "hunter2", 1))
	var out bytes.Buffer
	fmt.Fprintf(&out, "%v %+v %#v %s %q\n", config, config, config, config.RCON.Password, config.RCON.Password)
	slog.New(slog.NewTextHandler(&out, nil)).Info("", "config", config, "password", config.RCON.Password)
	slog.New(slog.NewJSONHandler(&out, nil)).Info("", "config", config, "password", config.RCON.Password)
	if err := json.NewEncoder(&out).Encode(config); err != nil {
		t.Fatal(err)
	}
	write(t, dir, "two-lines", "hunter2\nhunter2")
	for _, line := range []string{
		`rcon.password = hunter2`, `rcon.password = "hunter2`, `rcon.password = "hunter2\q"`, `rcon.password = "hunter2\n"`,
		`rcon.password = ["hunter2"]`, `rcon.pasword = "hunter2"`, `hunter2`, `hunter2==`, `rcon.password: hunter2`,
		`rcon.password_file = "hunter2"`, `rcon.password_file = "two-lines"`, `chat.script_token = "hunter2"`,
		`database.url = "postgres://u:hunter2%zz@db"`, `discord.webhook_url = "discord.com/hunter2"`, `auth.session_server = "http://u:hunter2@example.org"`,
	} {
		_, err := Load(write(t, dir, "sidecar.toml", line))
		fmt.Fprintln(&out, err)
	}
	if strings.Contains(out.String(), "hunter2") {
		t.Errorf("a secret was printed:\n%s", &out)
	}
}

// The example stays valid whichever of its settings an owner switches on.
func TestTheExampleConfig(t *testing.T) {
	example, err := os.ReadFile("../../sidecar.toml")
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	wantEqual(t, mustLoad(t, dir, string(example)).Courses[0].ID, "dash")

	for name, secret := range map[string]string{
		"forwarding.secret": "s", "script.token": "abcdefghijkl", "database.url": "postgres://db/ta", "discord.url": "https://discord.example/hook",
	} {
		write(t, dir, name, secret)
	}
	allOn := regexp.MustCompile(`(?m)^#(\w+ = |\[\[)`).ReplaceAllString(string(example), "$1")
	allOn = strings.NewReplacer(`forwarding = "none"`, `forwarding = "velocity"`, `upstreams = ["127.0.0.1"]`, "upstreams = []").Replace(allOn)
	wantEqual(t, mustLoad(t, dir, allOn).Web.Listen, "127.0.0.1:8080")
}

func TestTheManualNamesEveryKey(t *testing.T) {
	manual := ""
	for _, page := range []string{"configuration.md", "courses.md", "scene.md"} {
		text, err := os.ReadFile(filepath.Join("../../docs/reference", page))
		if err != nil {
			t.Fatal(err)
		}
		manual += string(text)
	}
	doc := &setting.Document{}
	root, _ := doc.Parse(required)
	reader{Config: new(Config)}.read(root)
	for place, keys := range doc.KnownKeys() {
		for _, key := range keys {
			if !strings.HasPrefix(place, "in [messages") && !regexp.MustCompile("`\\[*"+key+`\b`).MatchString(manual) {
				t.Errorf("the manual does not mention %s %s", key, place)
			}
		}
	}
}
