package session_test

import (
	"testing"

	"tasidecar/internal/minecraft/protocol"
	"tasidecar/internal/sim/playtest"
)

// That is how ViaBackwards passes on the commands of a client from before 1.20.5.
func TestACommandInTheSignedPacketIsAnsweredIfItHasNoSignature(t *testing.T) {
	w := playtest.NewWorld(t, playtest.Dash)
	alice := w.Join("Alice", playtest.V1_21)
	const timeSaltSignaturesAndSeen = 8 + 8 + 1 + 4
	packet := protocol.AppendString([]byte{0x06}, "ta top")
	playtest.Must(t, alice.Send(append(packet, make([]byte, timeSaltSignaturesAndSeen)...)))
	alice.Hears("No times yet")
}
