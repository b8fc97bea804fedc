package protocol

import (
	"bytes"
	"encoding/hex"
	"strings"
	"testing"

	"tasidecar/internal/minecraft/text"
)

// No outside reader has 26.3, so these bytes were worked out from the game's source.
func TestScenePacketsOf26_3(t *testing.T) {
	v, _ := Lookup(V26_3)
	pos := Position{X: 1, Y: 2, Z: -2}
	const xyz = "3ff0000000000000 4000000000000000 c000000000000000"
	for want, got := range map[string][]byte{
		"01 07 7374616e640080008000000000000007 05" + xyz + "00 00 40 40 00":             v.AppendSpawnStand(nil, 7, pos, 90),
		"65 07 000020 0206 01 0a08000474657874000000 030800 0f001d ff":                   v.AppendStandData(nil, 7, nil, false),
		"8001 07" + xyz + strings.Repeat("00", 24) + "42b40000 00000000 00000000 00":     v.AppendMoveEntity(nil, 7, pos, 90),
		"30 15 0055ff33 3f800000 01 01" + xyz + strings.Repeat("00", 24) + "01 00":       v.AppendDust(nil, pos, 0x55FF33),
		"77 00 0161 00 00 00000008 00000010 fffffff0 3f800000 40000000 0000000000000000": v.AppendSound(nil, Sound{"a", 1, 2}, pos),
	} {
		if want = strings.ReplaceAll(want, " ", ""); hex.EncodeToString(got) != want {
			t.Errorf("got  %x\nwant %s", got, want)
		}
	}
}

// A client reads a stand's shape as another field, or disconnects, if the index is wrong.
func TestTheShapeFollowsTheFieldsOfEveryLivingEntity(t *testing.T) {
	for number, want := range map[int32]string{
		47: "\x0a\x1f\x7f", 110: "\x0a\x00\x1f\xff", 210: "\x0b\x00\x1d\xff", 404: "\x0b\x00\x1d\xff",
		498: "\x0d\x00\x1d\xff", 578: "\x0e\x00\x1d\xff", 754: "\x0e\x00\x1d\xff", 755: "\x0f\x00\x1d\xff",
	} {
		v, _ := Lookup(number)
		if got := v.AppendStandData(nil, 1, text.Literal("x"), true); !bytes.HasSuffix(got, []byte(want)) {
			t.Errorf("%s: %x", v.Name, got)
		}
	}
}

func TestANameTagIsOneShortLineOfText(t *testing.T) {
	name := append(text.Text{{Text: "a§kb\nc", Click: "/op me", Hover: text.Literal("hover")}}, text.Literal(strings.Repeat("塔", 50000))...)
	for _, v := range Versions() {
		got := string(v.AppendStandData(nil, 1, name, false))
		if !strings.Contains(got, "akbc") || strings.Count(got, "塔") != maxNameTag-4 || strings.Contains(got, "op me") || strings.Contains(got, "hover") {
			t.Errorf("%s: %q", v.Name, got)
		}
	}
}

func TestSoundNames(t *testing.T) {
	for name, want := range map[string]bool{
		"entity.player.levelup": true, "my_pack:jingles/win-1": true,
		"": false, "ENTITY_PLAYER_LEVELUP": false, "a b": false, "a:b:c": false, "a/b:c": false, "..:a": false, "音": false, "a\n": false,
	} {
		if IsSoundName(name) != want {
			t.Errorf("IsSoundName(%q) is %t", name, !want)
		}
	}
}

func TestMayHoldChunk(t *testing.T) {
	const at, other = "\x00\x00\x00\x02\xff\xff\xff\xff", "\x00\x00\x00\x02\x00\x00\x00\x01"
	for _, c := range []struct {
		kind Kind
		head string
		want bool
	}{
		{Chunk, at + "rest", true},
		{Chunk, other + at, false},
		{Chunk, other[:7], true},
		{ChunkBulk, "\x01\x02" + other + "\xff\xff" + at + "\xff\xff", true},
		{ChunkBulk, "\x01\x01" + other + "\xff\xff" + at, false},
		{ChunkBulk, "\x01\x7f" + other + "\xff\xff", true},
	} {
		if got := MayHoldChunk(c.kind, []byte(c.head), 2, -1); got != c.want {
			t.Errorf("%q: got %t", c.head, got)
		}
	}
}

func FuzzNamedEntityAndChunks(f *testing.F) {
	f.Add(int32(-7), []byte("\x01\x7f"))
	f.Fuzz(func(t *testing.T, id int32, rest []byte) {
		body := append(AppendVarInt(nil, id), rest...)
		for kind, body := range map[Kind][]byte{Interact: body, Attack: body, QueryEntity: append([]byte{9}, body...)} {
			if got, ok := NamedEntity(kind, body); !ok || got != id {
				t.Errorf("kind %d names %d, not %d", kind, got, id)
			}
		}
		if _, ok := NamedEntity(MovePos, body); ok {
			t.Error("a move names an entity")
		}
		NamedEntity(QueryEntity, rest)
		MayHoldChunk(ChunkBulk, rest, id, id)
	})
}
