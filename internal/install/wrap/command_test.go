//go:build unix

package wrap

import (
	"fmt"
	"os"
	"strings"
	"testing"
)

// inFolder makes a folder with these files the working one. Java is there too, and all may be run.
func inFolder(t *testing.T, f files) {
	t.Chdir(t.TempDir())
	for _, more := range []files{{"java": "", "server.jar": "", "screen": "", "nice": ""}, f} {
		for name, text := range more {
			must(t, os.WriteFile(name, []byte(text), 0o755))
		}
	}
}

const forgeArgs = "-p libraries/a.jar:libraries/b.jar\n--add-modules ALL-MODULE-PATH\n# --port 1\ncpw.Main\n--launchTarget forgeserver\n"

func TestACommandIsRefusedAtTheLineToChange(t *testing.T) {
	for _, c := range []struct{ command, script, want string }{
		{"./java @unix_args.txt --port 25570", "", "--port overrules"},
		{"./java @missing.txt -p 25570", "", "-p overrules"},
		{"./java @port.txt", "", "--port overrules"},
		{"./java -cp server.jar net.Main --host=0.0.0.0", "", "--host overrules"},
		{"./java -jar server.jar -p25570", "", "-p overrules"},
		{"./java -jar server.jar -po 1", "", "-po overrules"},
		{"./java -jar server.jar -ofalse", "", "-o overrules"},
		{"./java -jar server.jar --online false", "", "--online overrules"},
		{"./nice -n 5 java @unix_args.txt --port 1", "", "--port overrules"},
		{"./start.sh --port 25570", `java @unix_args.txt "$@"`, "start.sh:1: --port"},
		{"./start.sh", "#!/bin/sh\n\n\"$JAVA\" -Xmx2G \\\n  -jar server.jar \\\n  -p $PORT", "start.sh:3: -p"},
		{"./start.sh", "ARGS=\"nogui --port 1\"\nTZ=UTC java -jar server.jar $ARGS", "start.sh:2: --port"},
		{"./start.sh", "CMD=\"java -jar server.jar -h ::\"\nexec $CMD", "start.sh:2: -h"},
		{"./start.sh", "sh -c 'java -jar server.jar --port 1'", "start.sh:1: --port"},
		{"./start.bat", "@echo off\r\nset \"OPTS=--port 1\"\r\n\"C:\\Program Files\\Java\\java.exe\" @unix_args.txt %OPTS% %*\r\n", "start.bat:3: --port"},
		{"./start.sh", "cd .\nscreen -AdmS mc java -jar server.jar", "start.sh:2: screen puts"},
		{"./start.sh", "tmux new -d -s mc 'sh run.sh'", "start.sh:1: tmux puts"},
		{"./start.bat", `start "mc" java -jar server.jar`, "start.bat:1: start puts"},
		{"./screen -dmS mc sh run.sh", "", "screen puts"},
		{"./start.sh", "./tasidecar wrap -- java -jar server.jar", "start.sh:1: this already"},

		{"./java -server @unix_args.txt --nogui --server-name x", "", ""},
		{"./start.sh", "screen -dmS geyser java -jar Geyser.jar\njava -jar ViaProxy.jar --config x.yml &\njava -jar server.jar nogui", ""},
		{"./java -p mods -m a/b.Main", "", ""},
		{"./start.sh -c", "# java -jar server.jar --port 1\necho java -jar server.jar --port 1\njava -jar server.jar 2>&1 | tee -p log", ""},
		{"./start.sh", "[ -x \"$JAVA\" -o -h java ] && java -version\nscreen -dmS tunnel playit\nscreen -DmS mc java -jar server.jar", ""},
		{"./start.sh", "nohup java -jar server.jar &\n./start.sh\n./start.sh", ""},
		{"./start.bat", "start /wait java -jar server.jar\nrem start java -jar server.jar", ""},
	} {
		inFolder(t, files{"start.sh": c.script, "start.bat": c.script, "run.sh": "java -jar server.jar", "unix_args.txt": forgeArgs, "port.txt": forgeArgs + `"--port" 25570`})
		if err := checkCommand(strings.Fields(c.command)); (err == nil) != (c.want == "") || !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("%s with %q: %v", c.command, c.script, err)
		}
	}
}

func TestAScriptMustPassOnTheCopiesOfSettings(t *testing.T) {
	for script, want := range map[string]string{
		`java -jar server.jar nogui "$@"`:                                      "",
		"java -jar installer.jar\njava -jar server.jar ${@}":                   "",
		`./launcher "$@"`:                                                      "",
		"java -version\njava -jar server.jar nogui\necho \"$@\"":               "start.sh:2: this server must",
		`java -jar server.jar ${1+"$@"}`:                                       "",
		"java -jar bot.jar \"$@\"\njava -jar server.jar":                       "start.sh:2: this server must",
		"java -jar server.jar nogui\njava -Xmx1G -jar server.jar nogui \"$@\"": "start.sh:1: this server must",
		"./launcher": "start.sh: this server must",
	} {
		inFolder(t, files{"start.sh": script})
		if err := checkPassesOn([]string{"sh", "start.sh"}, []string{"--config", "copy"}); (err == nil) != (want == "") || !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%q: %v", script, err)
		}
	}
}

func TestOnlyARestartScriptThatGoesAroundWrapIsReplaced(t *testing.T) {
	inFolder(t, files{
		"plain.sh": "java -jar server.jar", "indirect.sh": "screen -dmS mc ./plain.sh", "unread.sh": "./launcher",
		"wrapped.sh": "./tasidecar wrap -- java -jar server.jar", "service.sh": "systemctl restart mc",
	})
	for script, want := range map[string]bool{"./plain.sh": true, "indirect.sh now": true, "./unread.sh": true, "./wrapped.sh": false, "./service.sh": false, "./missing.sh": false, "": false} {
		if got := restartsAlone(script, []string{"sh", "unread.sh"}); got != want {
			t.Errorf("%q: %t", script, got)
		}
	}
}

func FuzzScript(f *testing.F) {
	f.Add("A=\"$A $A\"\nscreen -dm sh -c 'java @x \\\n -jar $A %*' &")
	f.Fuzz(func(t *testing.T, text string) {
		t.Chdir(t.TempDir())
		text = strings.ReplaceAll(text, "/", "") // or the fuzzer opens paths that it makes up
		for _, l := range (&scriptReader{linesLeft: maxLines}).script("s", text, nil, 1) {
			if !strings.HasPrefix(l.place, "s:") {
				t.Errorf("a launch at %q", l.place)
			}
		}
	})
}

func TestTheHostsOptionsBecomeSettings(t *testing.T) {
	for line, want := range map[string]string{
		"nogui --plugins p -P p --server-name x -s 20": "[nogui --plugins p -P p --server-name x -s 20] map[]",
		"--port 1 nogui --host ::":                     "[nogui] map[server-ip::: server-port:1]",
		"-p1 -h0.0.0.0 -ofalse":                        "[] map[online-mode:false server-ip:0.0.0.0 server-port:1]",
		"-p=1 --server-ip= --online true":              "[] map[online-mode:true server-ip: server-port:1]",
		"-port 1 --server-port=2":                      "[] map[server-port:2]",
		"nogui --port":                                 "started with --port,",
		"-S other.yml":                                 "started with -S,",
	} {
		rest, values, err := takeOverrides(strings.Fields(line))
		if got := fmt.Sprint(rest, values, err); !strings.Contains(got, want) {
			t.Errorf("%s gives %s, want %s", line, got, want)
		}
	}
}
