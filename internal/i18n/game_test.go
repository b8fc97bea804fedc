package i18n

import (
	"reflect"
	"strings"
	"testing"
	"time"

	"tasidecar/internal/minecraft/text"
)

func TestClock(t *testing.T) {
	for d, want := range map[time.Duration]string{
		0:                               "00:00.000",
		50 * time.Millisecond:           "00:00.050",
		62350 * time.Millisecond:        "01:02.350",
		time.Hour - 50*time.Millisecond: "59:59.950",
		time.Hour:                       "1:00:00.000",
		12*time.Hour + 5*time.Second:    "12:00:05.000",
	} {
		if got := Clock(d); got != want {
			t.Errorf("Clock(%v) = %q, want %q", d, got, want)
		}
	}
}

func TestGap(t *testing.T) {
	for d, want := range map[time.Duration]string{
		0:                        "±0.000",
		-250 * time.Millisecond:  "-0.250",
		12050 * time.Millisecond: "+12.050",
		62350 * time.Millisecond: "+01:02.350",
	} {
		if got := Gap(d); got != want {
			t.Errorf("Gap(%v) = %q, want %q", d, got, want)
		}
	}
}

func TestArgumentsStayText(t *testing.T) {
	messages := Messages{English: {"greeting": "&7hi {player} on {course}!"}}
	got := messages.Render(English, "greeting", Args{"player": text.Literal("&c§4{course}"), "course": text.Parse("&bDash")})
	gray := text.Style{Color: "gray"}
	want := text.Text{
		{Text: "hi ", Style: gray}, {Text: "&c4{course}", Style: gray}, {Text: " on ", Style: gray},
		{Text: "Dash", Style: text.Style{Color: "aqua"}}, {Text: "!", Style: gray},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
}

func TestLanguageOf(t *testing.T) {
	for locale, want := range map[string]Language{"ja_JP": "ja", "ja_jp": "ja", "jam_jm": English, "de_de": English, "": English} {
		if got := LanguageOf(locale); got != want {
			t.Errorf("%q gives %q", locale, got)
		}
	}
}

func TestCheck(t *testing.T) {
	for _, c := range []struct {
		key            Key
		template, want string
	}{
		{"finsh", "x", `no message named "finsh"`},
		{"finish", "{tme}", "unknown placeholder {tme}; this message takes {course}, {gap}, {rank}, {time}"},
		{"finish", "{time", "a brace has no partner"},
		{"server_down", "{time}", "takes no placeholders"},
		{"finish", strings.Repeat("あ", maxTemplate+1), "shorten it to 500"},
	} {
		if err := Check(c.key, c.template); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("Check(%s, %.20q) = %v, want %q", c.key, c.template, err, c.want)
		}
	}
	if err := Check("finish", "&a{time}!"); err != nil {
		t.Error(err)
	}
}
