//go:build minestom

package e2e

import (
	"encoding/hex"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"tasidecar/internal/minecraft/protocol"
)

func TestMinestomReadsTheScenesPackets(t *testing.T) {
	v, _ := protocol.Lookup(minestomProtocol)
	arguments := []string{"-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Dstdout.encoding=UTF-8", "-cp", filepath.Join(minestomLibraries(t), "*"), "minestom/Reader.java"}
	packets := scenePackets(v)
	for _, packet := range packets {
		arguments = append(arguments, hex.EncodeToString(packet.payload))
	}
	output, err := exec.CommandContext(t.Context(), minestomJava(), arguments...).CombinedOutput()
	if err != nil || strings.Count(string(output), "read, leaving 0: ") != len(packets) {
		t.Fatalf("%v\n%s", err, output)
	}
	const place = "x=-10.5, y=64.25, z=3000.0"
	for _, want := range []string{
		"type=minecraft:armor_stand, position=Pos[" + place + ", yaw=-90.0",
		"15=EntryImpl[metadataType=Type[id=0,", "the marker flag has the index 15", "content='塔 '",
		"EntityTeleportPacket[entityId=-1500000000, position=Pos[" + place + ", yaw=45.0",
		"DestroyEntitiesPacket[entityIds=[-1500000000]]",
		"Dust[key=minecraft:dust, id=21, color=Color[red=85, green=255, blue=51], scale=1.0], overrideLimiter=true, longDistance=true, " + place,
		"SetTitleTimePacket[fadeIn=1, stay=20, fadeOut=5]", "SetTitleSubTitlePacket", "SetTitleTextPacket",
		"key=minecraft:entity.player.levelup, range=null], source=MASTER, origin=Vec[" + place + "], volume=0.5, pitch=2.0",
		"action=run_command, payload=TextImpl[value=/ta top 塔 2]",
		"action=open_url, payload=TextImpl[value=https://example.net/runs/1?season=%E5%86%AC]",
	} {
		if !strings.Contains(string(output), want) {
			t.Errorf("Minestom did not read %s in\n%s", want, output)
		}
	}
}
