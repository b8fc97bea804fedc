package config

import (
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"tasidecar/internal/i18n/input"
	"tasidecar/internal/i18n/input/setting"
)

var expectation = regexp.MustCompile(`\s*<- (.*)`)

// wantReports loads a file in which "<- words" ends each line that should be
// reported, and checks that those lines and no others are.
func wantReports(t *testing.T, text string, warnings bool) {
	t.Helper()
	config, err := Load(write(t, t.TempDir(), "sidecar.toml", expectation.ReplaceAllString(text, "")))
	got, _ := errors.AsType[setting.Problems](err)
	if warnings {
		if err != nil {
			t.Fatal(err)
		}
		got = config.Warnings
	}
	byLine := map[int][]string{}
	for _, problem := range got {
		byLine[problem.Line] = append(byLine[problem.Line], problem.Message.String())
	}
	for i, line := range strings.Split(text, "\n") {
		messages := byLine[i+1]
		if want := expectation.FindStringSubmatch(line); want == nil && messages != nil {
			t.Errorf("line %d, %s: unexpected %q", i+1, line, messages)
		} else if want != nil && (len(messages) != 1 || !strings.Contains(messages[0], want[1])) {
			t.Errorf("line %d, %s: got %q", i+1, line, messages)
		}
	}
}

const zones = "start = { from = [0, 0, 0], to = [1, 1, 1] }\nfinish = { from = [9, 0, 0], to = [9, 1, 1] }\n"

func TestProblems(t *testing.T) {
	for name, text := range map[string]string{
		"unknown keys": `Listen = "0.0.0.0:1" <- did you mean "listen"?
			password = "x" <- it belongs in [rcon]
			[auth]
			mdoe = "online" <- did you mean "mode"?
			data_dir = "x" <- it belongs at the top
			[rcon]
			password = "x"
			colour = 1 <- use address, password or password_file
			start = 1 <- it belongs in [[course]]
			[mesages] <- did you mean "messages"?
			[[courses]] <- did you mean "course"?
			[messages.jp] <- did you mean "ja"?
			[messages.en]
			server_dwn = "x" <- did you mean "server_down"?
			zzzzzz = "x" <- docs/reference/messages.md
			[course_defaults]
			short = "x" <- it belongs in [[course]]`,
		"wrong types": `listen = 25565 <- listen: is a number; write it between quotes, like "0.0.0.0:25565"
			web = true <- write it as a section, under a line [web]
			limits.connections = "5" <- is text; write a whole number
			course_defaults.rank_old_times = "true" <- with no quotes
			runs.offline_expiry = 10 <- like "10m"
			` + required + `[[backend]] <- is a list; write it as a section
			[course] <- in double brackets`,
		"wrong values": `listen = "25565" <- is not a host and a port
			backend.address = "127.0.0.1:65536" <- up to 65535
			backend.forwarding = "velocty" <- did you mean "velocity"?
			web.listen = "http://localhost:80" <- is not a host and a port
			web.public_url = "https://me:secret@example.net/" <- at which players open the site
			metrics.listen = "127.0.1:80" <- is not a host and a port
			limits.connections = 0 <- from 1 to
			runs.offline_expiry = "10 minutes" <- like "90s"
			runs.expiry_schedule = "TZ=Asia/Tokyo" <- five cron fields
			pads.schedule = "0 0 30 2 *" <- ever comes round
			pads.worlds = ["~/world"] <- write the full path
			chat.command = "time attack" <- one word
			chat.admins = ["Alice, Bob"] <- list each admin apart
			chat.script_token = "short" <- 12 or more
			messages.en.too_busy = "{player}" <- unknown placeholder {player}
			commands.on_finish = [
				"say {player}",
				"say {Player}", <- unknown placeholder {Player}; use {player}
				"say a\nop b", <- line break
				"/", <- is empty
			]
			database.url = "mysql://db" <- not a PostgreSQL URL
			discord.webhook_url = "http://discord.example/x" <- https://
			` + required,
		"missing keys": `[auth] <- auth.mode is missing
			[rcon] <- rcon.password is missing
			[backend] <- backend.secret is missing
			forwarding = "velocity"
			[[course]] <- course.id is missing
			` + zones + `[[course]] <- course.finish is missing
			id = "a"
			start = { from = [0, 0, 0] } <- course.start.to is missing`,
		"secret files": `auth.mode = "online"
			rcon.password = "x"
			rcon.password_file = "x" <- remove one of the two
			database.url_file = "absent" <- cannot read the file
			chat.script_token = "" <- is empty`,
		"upstream": `[auth] <- auth.upstreams is missing
			mode = "upstream"
			upstreams = []
			proxy_protocol_from = [
				"0.0.0.0/0", <- anyone could claim
				"::", <- anyone could claim
				"10.0.0.1:25577", <- with no port
			]
			[backend]
			forwarding = "velocity" <- write forwarding = "none"
			[rcon]
			password = "x"`,
		"unsafe": `backend.forwarding = "session" <- whom nobody has checked
			backend.session_listen = "0.0.0.0:25567" <- loopback
			backend.secret = "x" <- is used only by
			auth.mode = "offline"
			auth.upstreams = ["10.0.0.1"] <- keeps nobody out
			auth.session_server = "http://example.org" <- logins could be forged
			rcon.password = "x"`,
		"ports": `backend.address = "localhost:25565" <- is also that of listen
			web.listen = "0.0.0.0:8080"
			metrics.listen = "192.168.1.2:8080" <- is also that of web.listen
			` + required,
		"a default port": `listen = ":25575" <- is also that of rcon.address` + "\n" + required,
		"courses": required + "[[course]]\nid = 'a'\n" + zones + `[[course]]
			id = "A" <- also the id of the course at line 5
			name = "&b" <- nothing to show
			start = { from = [0, 0, 0], to = [1, 1, 1] }
			finish = { from = [5, 5, 5], to = [1, 1, 1] } <- add checkpoints to make the course a lap
			forbid = ["riding", "walking"] <- no way to move
			[[course]]
			id = "b"
			short = "a" <- also the short form of the course at line 5
			` + zones + `checkpoints = [
				{ from = [5, 0, 0], to = [5, 0, 0] },
				{ from = [1, 0, 0], to = [5, 0, 0] }, <- checkpoint 2 overlaps the start
				{ from = [5, 0], to = [5, 0, 0] }, <- write x, y and z
				{ from = [5, 0, -0.5], to = [5, 0, 0] }, <- write -1
				{ from = [5, 0, nan], to = [5, 0, 0] }, <- write x, y and z
				{ from = [5, 0, 0], too = [5, 0, 0] }, <- did you mean "to"?
			]
			teleports = "void"
			teleport_to = { from = [5, 0, 0], to = [5, 0, 0] } <- only with teleports = "visited"
			[[course]]
			id = "&b" <- nothing to show
			short = "too_long_by_far" <- 1 to 8
			start = [0, 64, 0] <- is not a box
			finish = [] <- has no box
			world = "" <- is empty
			spawn = [0, 64, 0, 0, 180] <- write yaw first`,
		"rules": required + "[[course]]\nid = 'a'\n" + zones + `mounts = ["baot"] <- did you mean "boat"?
			fall_below = "60" <- with no quotes
			medals.gold = "30" <- like "30s"
			medals.silver = "1m"
			medals.bronze = "59s" <- slower than silver
			medals.platinum = "1s" <- use gold, silver or bronze
			on_start = "say {time}" <- unknown placeholder {time}
			on_finish = "say {checkpoint}" <- unknown placeholder {checkpoint}
			checkpoints = [[
				{ from = [5, 0, 0], to = [5, 0, 0], spawn = [5, 0, 0] },
				{ from = [6, 0, 0], to = [6, 0, 0], spawn = [6, 0, 0] }, <- has one spawn
			]]
			scoring = "time" <- it belongs in [[event]]`,
		"events": required + `[[event]] <- event.courses is missing
			id = "cup"
			from = "2027-01-09" <- with a time of day
			to = "01/02/2027 20:00" <- the year first
			[[event]]
			id = "CUP" <- of the event at line 5
			courses = [] <- list from 1
			from = "2027-01-09 20:00"
			to = "2027-01-09 20:00" <- never be open
			on_place.first = "say a" <- is not a place
			on_place.3-2 = "say a" <- is not a place
			on_place.1 = "say {time}" <- unknown placeholder {time}`,
		"an unknown escape":   `data_dir = "C:\Users\me" <- between single quotes`,
		"a known escape":      `backend.server_dir = "C:\temp\new" <- between single quotes` + "\n" + required,
		"an escape in a list": "pads.worlds = [ <- between single quotes\n" + `"C:\world"]`,
		"no value":            "listen = <- the value is missing",
		"no quotes":           "[auth]\n\nmode = online <- text needs \"quotes\"",
		"curly quotes":        "rcon.password = “x” <- half-width",
		"a repeated key":      required + "password = 'y' <- set twice\nlisten = ':1'",
		"a note with no #":    `chat.command = "ta" // mine <- a note with no #`,
		"an open list":        "# first\n[pads]\n\nworlds = [ <- cannot be read at line 7\n'a',\n\n" + required,
		"a list after lists":  "a = [\n1,\n]\nb = [ <- cannot be read at line 6\n1\n2\n]",
		"a repeated section":  required + "[auth] <- merge the two",
		"a broken heading":    required + "[[course] <- like [backend] or [[course]]\nid = 'a'",
		"YAML":                "listen: 0.0.0.0:25565 <- in place of the colon",
		"a title":             "My server <- start it with #\n" + required,
		"Shift_JIS":           required + "# \x93\x56\x8b\xf3 <- save the file as UTF-8",
	} {
		t.Run(name, func(t *testing.T) { wantReports(t, text, false) })
	}
}

func TestWarnings(t *testing.T) {
	for name, text := range map[string]string{
		"none":          "backend.address = '10.0.0.2:25565'\n" + required,
		"no forwarding": "backend.forwarding = 'none' <- lose their inventories\nauth.mode = 'online'\nrcon.password = 'x'",
		"offline": `backend.forwarding = "bungeecord" <- whom nobody has checked
			` + required,
		"unverified":   "database.url = 'postgres://u@db.example/ta?sslmode=require' <- sslmode=verify-full\n" + required,
		"verified":     "database.url = 'postgres://u@db.example/ta?sslmode=verify-full'\n" + required,
		"on loopback":  "database.url = 'postgres://u@127.0.0.1/ta'\n" + required,
		"script token": "chat.script_token = 'abcdefghijklmnop'\nbackend.unknown_versions = 'relay' <- would see the token\n" + required,
		"public addresses": `backend.address = "203.0.113.1:25565" <- go around the sidecar
			` + required + `address = "203.0.113.1:25575" <- password unencrypted`,
	} {
		t.Run(name, func(t *testing.T) { wantReports(t, text, true) })
	}
}

func TestAWindowsPathWorksOnlyOnWindows(t *testing.T) {
	config, err := Load(write(t, t.TempDir(), "sidecar.toml", `data_dir = 'C:\server\data'`+"\n"+required))
	if filepath.Separator == '\\' {
		wantEqual(t, config.DataDir, `C:\server\data`)
	} else if !strings.Contains(fmt.Sprint(err), "this is not Windows") {
		t.Errorf("got %v", err)
	}
}

func TestFilesPastTheLimits(t *testing.T) {
	keys := func(n int) string {
		var text strings.Builder
		for i := range n {
			fmt.Fprintf(&text, "k%d = 1\n", i)
		}
		return text.String()
	}
	for want, text := range map[string]string{
		"larger than 4096 KiB":     strings.Repeat("#", maxFile+1),
		"cannot be read":           "listen = " + strings.Repeat("[", 20_000),
		"and 400 more":             keys(500) + required,
		"over 1000 different keys": keys(20_000),
	} {
		if _, err := Load(write(t, t.TempDir(), "sidecar.toml", text)); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %.200v, want %q", err, want)
		}
	}
}

func FuzzConfig(f *testing.F) {
	f.Add(everything)
	f.Add(required + "[[course]]\nid = x\nid = 'y'\nstart = [\n{ from = 1 }\n")
	f.Fuzz(func(t *testing.T, text string) {
		// Leaving out secret files keeps the fuzzer from opening paths that it makes up.
		if strings.Contains(input.Fold(text), "_file") || strings.Contains(text, `\`) && strings.Contains(input.Fold(text), "url") {
			return
		}
		doc := &setting.Document{Dir: "/"}
		root, ok := doc.Parse(text)
		if ok {
			reader{Config: new(Config)}.read(root)
			doc.ReportUnknownKeys()
		} else if len(doc.Problems) == 0 {
			t.Fatal("the file was refused with no problem")
		}
		for _, problem := range doc.Problems {
			if problem.Line < 1 || problem.Line > strings.Count(text, "\n")+1 {
				t.Fatalf("%v is outside the file", problem)
			}
		}
	})
}
