package protocol

import (
	"bytes"
	"encoding/hex"
	"fmt"
	"os"
	"reflect"
	"strings"
	"testing"

	"tasidecar/internal/minecraft/text"
)

type playFixture struct {
	version *Version
	name    string
	payload []byte
}

func playFixtures(t testing.TB) []playFixture {
	var fixtures []playFixture
	for _, file := range []string{"testdata/play.hex", "testdata/play_26.hex"} {
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for line := range strings.Lines(string(text)) {
			if strings.HasPrefix(line, "#") {
				continue
			}
			var f playFixture
			var number int32
			if _, err := fmt.Sscanf(line, "%d %s %x", &number, &f.name, &f.payload); err != nil {
				t.Fatalf("%s: %q: %v", file, line, err)
			}
			f.version, _ = Lookup(number)
			fixtures = append(fixtures, f)
		}
	}
	return fixtures
}

func results(values ...any) []any { return values }

func TestPlayFixtures(t *testing.T) {
	const nether = "minecraft:the_nether"
	place := Position{1.5, 64, -2.25}
	message := text.Parse("&6&l記録").WithHover(text.Literal("why"))
	for _, f := range playFixtures(t) {
		v := f.version
		id, body := SplitPayload(f.payload)
		var kind Kind
		var got, want []any
		encoded := func(payload []byte) {
			if !bytes.Equal(payload, f.payload) {
				t.Errorf("%s %s: we write\n%x, not\n%x", v.Name, f.name, payload, f.payload)
			}
		}
		switch f.name {
		case "join":
			kind, got, want = JoinGame, results(v.ReadJoinGame(body)), results(Spawn{300, nether, 2}, nil)
		case "respawn":
			kind, got, want = Respawn, results(v.ReadRespawn(body)), results(Spawn{0, nether, 2}, nil)
		case "teleport":
			target := Target{300, place, 2}
			if v.Protocol == V1_8 {
				target.ID = 0
			}
			kind, got, want = Teleport, results(v.ReadTeleport(body)), results(target, nil)
		case "accept":
			kind, got, want = AcceptTeleport, results(v.ReadAcceptTeleport(body)), results(int32(300), place, nil)
		case "rotate":
			kind, got, want = Rotate, results(v.ReadRotate(body)), results(float32(90), v.Protocol >= V1_21_9, nil)
		case "explosion":
			kind, got, want = Explosion, results(v.ExplosionPushes(body)), results(true, nil)
		case "effect":
			kind, got, want = RemoveEffect, results(v.ReadEffect(body)), results(int32(300), JumpBoost, nil)
		case "remove":
			var removed []int32
			err := v.ReadRemovedEntities(body, func(entity int32) { removed = append(removed, entity) })
			kind, got, want = RemoveEntities, results(removed[len(removed)-1], err), results(int32(300), nil)
		case "probe":
			encoded(v.AppendProbe(nil, 20000))
			kind, got, want = Probe, results(v.ReadProbe(Probe, body)), results(int32(20000), true, nil)
		case "answer":
			kind, got, want = ProbeAnswer, results(v.ReadProbe(ProbeAnswer, body)), results(int32(20000), true, nil)
		case "chat":
			encoded(v.AppendChat(nil, message))
			kind, got, want = SystemChat, results(v.ReadSystemText(body)), results("記録", true)
		case "kick":
			encoded(v.AppendDisconnect(nil, message))
			kind, got, want = Disconnect, results(v.ReadText(body)), results("記録", nil)
		case "bar":
			encoded(v.AppendActionBar(nil, text.Parse("&60:01")))
			continue
		case "move":
			kind, got, want = MovePosRot, results(v.ReadMove(MovePosRot, body)), results(Move{Pos: place, Yaw: 90, Pitch: 10, Ground: true}, nil)
		case "glide":
			kind, got, want = PlayerCommand, results(v.StartsGliding(body)), results(true, nil)
		case "command":
			command := TypedCommand{Line: "ta top", Swallowable: true}
			if v.Protocol >= V1_19_3 && v.Protocol < V1_20_5 {
				command.Replacement = []byte{3, 3}
			}
			kind, got, want = Command, results(v.ReadCommand(Command, body)), results(command, nil)
		case "signed":
			kind, got, want = Command, results(v.ReadCommand(Command, body)), results(TypedCommand{Line: "ta top"}, nil)
		case "acknowledge":
			encoded([]byte{3, 3})
			continue
		default:
			t.Fatalf("no check for the fixture %q", f.name)
		}
		if id != v.ID(kind) || !reflect.DeepEqual(got, want) {
			t.Errorf("%s %s: id %#x gives %v; want id %#x and %v", v.Name, f.name, id, got, v.ID(kind), want)
		}
	}
}

func TestJoinGameHasAByteForItsDimensionUntil1_9_1(t *testing.T) {
	for number, body := range map[int32]string{V1_9: "0000000109ff", V1_9_1: "0000000109ffffffff"} {
		v, _ := Lookup(number)
		raw, _ := hex.DecodeString(body)
		// The mode has the hardcore bit set.
		if got, err := v.ReadJoinGame(raw); err != nil || got != (Spawn{1, "minecraft:the_nether", 1}) {
			t.Errorf("%s: %v, %v", v.Name, got, err)
		}
	}
}

func TestReadLocale(t *testing.T) {
	if got, err := ReadLocale(AppendString(nil, "ja_JP")); got != "ja_jp" || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
	if _, err := ReadLocale(AppendString(nil, strings.Repeat("x", 65))); err == nil {
		t.Error("a locale of 65 bytes was read")
	}
}

// FuzzPlayPackets gives each body to every decoder. None may panic or hang, or
// yield far more than it was given.
func FuzzPlayPackets(f *testing.F) {
	for _, fixture := range playFixtures(f) {
		_, body := SplitPayload(fixture.payload)
		f.Add(fixture.version.Protocol, body)
	}
	f.Fuzz(func(t *testing.T, number int32, body []byte) {
		v, ok := Lookup(number)
		if !ok {
			v = versions[uint32(number)%uint32(len(versions))]
		}
		decoded := fmt.Sprint(
			results(v.ReadJoinGame(body)), results(v.ReadRespawn(body)), results(ReadGameMode(body)), results(ReadTickRate(body)),
			results(v.ReadTeleport(body)), results(v.ReadAcceptTeleport(body)), results(v.ReadRotate(body)),
			results(v.ReadMove(MovePosRot, body)), results(ReadVehiclePosition(body)), results(v.StartsGliding(body)),
			results(ReadFlying(body)), results(ReadGliding(body)), results(v.ReadEffect(body)), results(v.ExplosionPushes(body)),
			results(ReadAttachEntity(body)), results(ReadPassengers(body, 1)), results(v.ReadRemovedEntities(body, func(int32) {})),
			results(v.ReadEntityType(SpawnEntity, body)), results(v.ReadEntityType(SpawnMob, body)),
			results(v.ReadProbe(Probe, body)), results(ReadLocale(body)), results(ReadPluginMessage(body)),
			results(v.ReadCommand(Command, body)), results(ReadTabRequest(body)), results(ReadTabReply(body)),
			results(v.ReadMessage(body)), results(v.ReadText(body)),
		)
		if len(decoded) > 2000+30*len(body) {
			t.Errorf("%d bytes decoded to %d", len(body), len(decoded))
		}
		if text, _ := v.ReadSystemText(body); strings.Contains(text, "§") {
			t.Errorf("a § code is left in %q", text)
		}
	})
}
