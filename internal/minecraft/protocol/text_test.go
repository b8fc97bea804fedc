package protocol

import (
	"bytes"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"tasidecar/internal/minecraft/text"
	"tasidecar/internal/sim/property"
)

func bodyOf(payload []byte) []byte {
	_, body := SplitPayload(payload)
	return body
}

func TestAnyTextSurvivesOnEveryVersion(t *testing.T) {
	t.Parallel()
	property.Check(t, func(t *rapid.T) {
		typed := rapid.String().Draw(t, "typed") + "\x00\"\\<🏁>\n日本語"
		message := append(text.Parse("&b&lA"), text.Literal(typed)...).WithHover(text.Literal(typed))
		for _, v := range Versions() {
			if got, ok := v.ReadSystemText(bodyOf(v.AppendChat(nil, message))); !ok || got != message.Plain() {
				t.Fatalf("%s: read back %q", v.Name, got)
			}
		}
		if got, err := versions[0].ReadText(bodyOf(AppendLoginDisconnect(nil, message))); err != nil || got != message.Plain() {
			t.Fatalf("a refusal read back as %q, %v", got, err)
		}
	})
}

func TestNBTStringsAreJavas(t *testing.T) {
	// What DataOutputStream.writeUTF gives for the same string.
	want := []byte("\x00\x0e" + "a" + "\xc0\x80" + "\xc3\xa9" + "\xe8\xa8\x98" + "\xed\xa0\xbc\xed\xbf\x81")
	if got := appendJavaString(nil, "a\x00é記🏁"); !bytes.Equal(got, want) {
		t.Errorf("got %x", got)
	}
}

func TestEmptyTextHasNoEmptyList(t *testing.T) {
	for _, v := range Versions() {
		if payload := v.AppendChat(nil, nil); bytes.Contains(payload, []byte("extra")) {
			t.Errorf("%s: %q", v.Name, payload)
		}
	}
}

func TestClicksRunCommandsAndOpenLinks(t *testing.T) {
	for _, v := range Versions() {
		want := `"clickEvent":{"action":"run_command","value":"/ta top 塔 2"}`
		switch {
		case v.Protocol >= V1_21_5:
			want = "\x0a\x00\x0bclick_event\x08\x00\x06action\x00\x0brun_command\x08\x00\x07command\x00\x0d/ta top 塔 2\x00"
		case v.Protocol >= V1_20_3:
			want = "\x0a\x00\x0aclickEvent\x08\x00\x06action\x00\x0brun_command\x08\x00\x05value\x00\x0d/ta top 塔 2\x00"
		}
		if payload := v.AppendChat(nil, text.Literal("next").WithClick("/ta top 塔 2")); !bytes.Contains(payload, []byte(want)) {
			t.Errorf("%s: %q", v.Name, payload)
		}
		want = strings.NewReplacer("\x0brun_command", "\x08open_url", "run_command", "open_url", "\x07command", "\x03url", "/ta top 塔 2", "http://a.jp/1").Replace(want)
		if payload := v.AppendChat(nil, text.Literal("web").WithClick("http://a.jp/1")); !bytes.Contains(payload, []byte(want)) {
			t.Errorf("%s: %q", v.Name, payload)
		}
		for _, unsafe := range []string{"hello", "file:///a", "http://a.jp/a b", "http://a.jp/%zz", "http://塔.jp/", "/ta §a", "/ta a\nb", "/ta \x7f", "/ta " + strings.Repeat("🏁", 127)} {
			if payload := v.AppendChat(nil, text.Literal("next").WithClick(unsafe)); bytes.Contains(payload, []byte("click")) {
				t.Errorf("%s: a click carries %q", v.Name, unsafe)
			}
		}
	}
}

func TestOversizedTextIsCutRatherThanKicking(t *testing.T) {
	t.Parallel()
	long := text.Literal(strings.Repeat("\x01🏁", 40000))
	for _, v := range Versions() {
		payload := v.AppendChat([]byte("before"), text.Literal("kept").WithHover(long))
		if got, _ := v.ReadSystemText(bodyOf(payload[len("before"):])); got != "kept" || len(payload) > 100 {
			t.Errorf("%s: a long hover left %q in %d bytes", v.Name, got, len(payload))
		}
		payload = v.AppendChat(nil, long)
		if got, _ := v.ReadSystemText(bodyOf(payload)); len([]rune(got)) != maxCutRunes || len(payload) > maxTextSize {
			t.Errorf("%s: a long text left %d runes in %d bytes", v.Name, len([]rune(got)), len(payload))
		}
	}
}

func TestReadSystemText(t *testing.T) {
	jsonBody := func(text string, rest ...byte) []byte { return append(AppendString(nil, text), rest...) }
	nobody, somebody := make([]byte, 1+16), bytes.Repeat([]byte{1}, 1+16)
	deep := strings.Repeat("[", 100) + `"x"` + strings.Repeat("]", 100)
	const unread = "(not read)"
	for _, c := range []struct {
		name     string
		protocol int32
		body     []byte
		want     string
	}{
		{"a plugin's, in the chat position", 340, jsonBody(`{"extra":[{"text":"§ftok"},"en x"],"text":""}`, 0), "token x"},
		{"a bare string", 47, jsonBody(`"token x"`, 1), "token x"},
		{"a list", 47, jsonBody(`["token",{"text":" x"}]`, 1), "token x"},
		{"vanilla chat", 47, jsonBody(`{"translate":"chat.type.text","with":["a","token"],"extra":["token"]}`, 0), notText + "token"},
		{"the action bar", 47, jsonBody(`"token"`, 2), unread},
		{"no sender", V1_16, jsonBody(`"token"`, nobody...), "token"},
		{"a sender", V1_16, jsonBody(`"token"`, somebody...), unread},
		{"tellraw", V1_19, jsonBody(`"token"`, 7), "token"},
		{"the chat type", V1_19, jsonBody(`"token"`, 0), unread},
		{"an overlay", V1_19_1, jsonBody(`"token"`, 1), unread},
		{"broken JSON", 47, jsonBody(`{"text":`, 1), unread},
		{"deep JSON", 47, jsonBody(deep, 1), unread},
		{"too long", 47, jsonBody(`"`+strings.Repeat("x", maxMessageSize)+`"`, 1), unread},
		{"a string tag", V1_20_3, []byte("\x08\x00\x02hi\x00"), "hi"},
		{"a wrapped string", V1_21_5, []byte("\x09\x0a\x00\x00\x00\x01\x08\x00\x00\x00\x02hi\x00\x00"), "hi"},
		{"a list that claims too much", V1_20_3, []byte("\x09\x0a\x7f\xff\xff\xff\x00\x00"), unread},
		{"deep NBT", V1_20_3, append([]byte{9}, bytes.Repeat([]byte("\x09\x00\x00\x00\x01"), 10000)...), unread},
	} {
		v, _ := Lookup(c.protocol)
		got, ok := v.ReadSystemText(c.body)
		if !ok {
			got = unread
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}
