package protocol

import (
	"encoding/hex"
	"testing"
)

// The bodies were written by hand from minecraft-data's layouts and, for 26.3 and the minecart, the game's.
func TestEntityMoves(t *testing.T) {
	const place = "3ff8000000000000" + "4050000000000000" + "c002000000000000"
	at, step := Position{1.5, 64, -2.25}, Position{1.5, 0, -0.25}
	for _, c := range []struct {
		protocol int32
		kind     Kind
		body     string
		want     Position
	}{
		{V1_8, EntityStep, "09" + "3000f8" + "01", step},
		{V1_8, EntityPosition, "09" + "0000003000000800ffffffb8" + "000001", at},
		{V1_9, EntityStepAndTurn, "09" + "18000000fc00" + "000001", step},
		{V1_9, EntityPosition, "09" + place + "000001", at},
		{V26_2, EntityPosition, "09" + place + place, at},
		{V26_2, MinecartPath, "09" + "01" + place + place + "00003f800000", at},
		{V26_3, EntityStep, "09" + "01" + "18000000fc00", step},
		{V26_3, EntityStep, "09" + "05" + "01" + "100000000000" + "02" + "08000000fc00", step},
		{V26_3, EntityPosition, "09" + "00" + place, at},
		{V26_3, EntityPosition, "09" + "01" + "01" + place + "03", at},
	} {
		v, _ := Lookup(c.protocol)
		body, _ := hex.DecodeString(c.body)
		if entity, pos, err := v.ReadEntityMove(c.kind, body); entity != 9 || pos != c.want || err != nil || v.EntityMove(v.ID(c.kind)) != c.kind {
			t.Errorf("%s %s: got entity %d, %v, %v", v.Name, c.body, entity, pos, err)
		}
	}
}

func FuzzEntityMove(f *testing.F) {
	f.Add([]byte{9, 0xfe, 0xff, 0xff, 0xff, 0x07, 1})
	f.Fuzz(func(t *testing.T, body []byte) {
		for _, v := range Versions() {
			for kind := EntityStep; kind <= MinecartPath; kind++ {
				if _, _, err := v.ReadEntityMove(kind, body); err == nil && len(body) < 4 {
					t.Errorf("%s: %x is a move", v.Name, body)
				}
			}
		}
	})
}
