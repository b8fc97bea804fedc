package e2e

import (
	"encoding/hex"
	"testing"

	"tasidecar/e2e/rig"
	"tasidecar/internal/minecraft/protocol"
	"tasidecar/internal/minecraft/text"
)

// scenePacket is a payload, and what an outside reader should make of it.
type scenePacket struct {
	payload []byte
	meaning string
}

// scenePackets has one of each packet that ghosts, holograms, outlines, sounds and titles use, and clicks.
func scenePackets(v *protocol.Version) []scenePacket {
	const id = -1500000000
	pos := protocol.Position{X: -10.5, Y: 64.25, Z: 3000}
	message := append(text.Parse("&6&l塔 "), text.Literal(`"{A}`)...)
	packets := []scenePacket{
		{v.AppendSpawnStand(nil, id, pos, -90), "spawn -1500000000 at -10.5,64.25,3000 yaw -90"},
		{v.AppendStandData(nil, id, message, true), `name -1500000000 "塔 "{A}" shown true invisible false marker true`},
		{v.AppendStandData(nil, id, message, false), `name -1500000000 "塔 "{A}" shown true invisible true marker true`},
		{v.AppendMoveEntity(nil, id, pos, 45), "move -1500000000 to -10.5,64.25,3000 yaw 45"},
		{v.AppendRemoveEntity(nil, id), "remove -1500000000"},
		{v.AppendDust(nil, pos, 0x55FF33), "dust 55ff33 at -10.5,64.25,3000"},
		{v.AppendTitleTimes(nil, 1, 20, 5), "times 1 20 5"},
		{v.AppendSubtitle(nil, message), `subtitle "塔 "{A}"`},
		{v.AppendTitle(nil, message), `title "塔 "{A}"`},
		{v.AppendTitle(nil, nil), `title ""`},
		{v.AppendChat(nil, message.WithClick("/ta top 塔 2")), "run_command /ta top 塔 2"},
		{v.AppendChat(nil, message.WithClick("https://example.net/runs/1?season=%E5%86%AC")), "open_url https://example.net/runs/1?season=%E5%86%AC"},
	}
	for _, name := range []string{
		"block.note_block.pling", "entity.experience_orb.pickup", "entity.player.levelup",
		"entity.firework_rocket.twinkle", "minecraft:ui.toast.challenge_complete",
	} {
		sound := protocol.Sound{Name: name, Volume: 0.5, Pitch: 2}
		packets = append(packets, scenePacket{v.AppendSound(nil, sound, pos), "sound at -10.5,64.25,3000 volume 0.5 pitch 2"})
	}
	return packets
}

// checkScenePackets has the script, which is listening on that version, read each packet to its last byte.
func checkScenePackets(t *testing.T, node *rig.Node, v *protocol.Version) {
	for _, packet := range scenePackets(v) {
		node.Order("decode", map[string]any{"hex": hex.EncodeToString(packet.payload)})
	}
	for _, packet := range scenePackets(v) {
		if got := node.Await("decoded", nil)["meaning"]; got != packet.meaning {
			t.Errorf("%s: %x\n means %v\n, not %s", v.Name, packet.payload, got, packet.meaning)
		}
	}
}
