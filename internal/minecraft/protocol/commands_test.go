package protocol

import (
	"bytes"
	"slices"
	"testing"
)

// smallTree is a root whose one child is the literal "me".
const smallTree = "\x02" + "\x00\x01\x01" + "\x01\x00\x02me" + "\x00"

func TestPatchCommandTree(t *testing.T) {
	for _, v := range Versions() {
		if !v.Has(CommandTree) {
			continue
		}
		parser := "\x05"
		if v.Protocol < V1_19 {
			parser = "\x10brigadier:string"
		}
		want := "\x08" +
			"\x00\x02\x01\x02" + // 0: the root
			"\x01\x00\x02me" +
			"\x05\x03\x03\x04\x07\x02ta" + // 2
			"\x05\x01\x07\x03top" +
			"\x05\x03\x05\x06\x07\x06course" + // 4
			"\x05\x01\x07\x05start" +
			"\x05\x01\x07\x06finish" +
			"\x06\x00\x09arguments" + parser + "\x02" + // 7
			"\x00"
		payload, ok := v.PatchCommandTree([]byte(smallTree), "ta", []string{"top", "course start", "course finish"})
		if id, body := SplitPayload(payload); !ok || id != v.ID(CommandTree) || string(body) != want {
			t.Errorf("%s: got %q", v.Name, payload)
		}
	}
}

// A greedy string takes any script, where a word would stop at the first letter outside ASCII.
func TestAnyTextMayFollowAJapaneseName(t *testing.T) {
	v, _ := Lookup(V1_21_4)
	want := "\x05\x02\x03\x05\x02ta" + "\x05\x02\x04\x05\x03top" + "\x05\x01\x05\x09天空塔" + "\x06\x00\x09arguments\x05\x02" + "\x00"
	if payload, _ := v.PatchCommandTree([]byte(smallTree), "ta", []string{"top 天空塔"}); !bytes.HasSuffix(payload, []byte(want)) {
		t.Errorf("got %q", payload)
	}
}

func TestOddCommandTreesAreLeftAlone(t *testing.T) {
	v, _ := Lookup(V1_21_4)
	for name, body := range map[string]string{
		"empty":         "",
		"no nodes":      "\x00\x00\x00\x00",
		"cut short":     "\x01\x00\x05\x01",
		"no root index": "\x01\x00\x00",
		"the root last": "\x02\x01\x00\x02me\x00\x01\x00\x01",
		"another root":  "\x02\x00\x00\x00\x00\x01",
	} {
		if _, ok := v.PatchCommandTree([]byte(body), "ta", nil); ok {
			t.Errorf("%s: patched", name)
		}
	}
}

func TestChatIsNoCommand(t *testing.T) {
	v, _ := Lookup(340)
	if got, err := v.ReadCommand(Command, AppendString(nil, "ta top")); err != nil || got.Line != "" || got.Swallowable {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestTabCompletion(t *testing.T) {
	v, _ := Lookup(340)
	if got, err := ReadTabRequest([]byte("\x05/ta t\x00\x00")); got != "/ta t" || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
	matches := []string{"top", "timer"}
	payload := v.AppendTabReply(nil, matches)
	if got, err := ReadTabReply(payload[1:]); string(payload) != "\x0e\x02\x03top\x05timer" || !slices.Equal(got, matches) || err != nil {
		t.Errorf("%q reads as %q, %v", payload, got, err)
	}
}

// FuzzPatchCommandTree checks that a patch only adds: the root keeps its
// children, and the server's other nodes keep their bytes.
func FuzzPatchCommandTree(f *testing.F) {
	f.Add([]byte(smallTree), "top")
	f.Add([]byte("\x01\x00\x00\x00"), "course start")
	v, _ := Lookup(V1_21_4)
	split := func(body []byte) (count int32, children []int32, rest []byte) {
		r := NewReader(body)
		count = r.VarInt()
		r.Byte()
		for range r.Count() {
			children = append(children, r.VarInt())
		}
		return count, children, r.Rest()
	}
	f.Fuzz(func(t *testing.T, body []byte, subcommand string) {
		payload, ok := v.PatchCommandTree(body, "ta", []string{subcommand})
		if !ok {
			return
		}
		count, children, rest := split(body)
		newCount, newChildren, newRest := split(bodyOf(payload))
		if newCount < count+2 || !slices.Equal(newChildren, append(children, count)) ||
			!bytes.HasPrefix(newRest, rest[:len(rest)-1]) || newRest[len(newRest)-1] != 0 {
			t.Errorf("%x became %x", body, payload)
		}
	})
}
