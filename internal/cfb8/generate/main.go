// Command generate writes cfb8_amd64.s. It is a module of its own, so that
// building the sidecar does not need avo.
package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

const (
	rounds = 10 // of AES-128
	lanes  = 4
	// A state is the round keys, and then the last 16 bytes of ciphertext.
	recentOffset = 16 * (rounds + 1)
)

func main() {
	ConstraintExpr("!purego")
	expandKey()
	encryptLanes()
	decryptGroups()
	Generate()
}

func roundKey(state Register, round int) Mem { return Mem{Base: state, Disp: 16 * round} }

func recent(state Register) Mem { return Mem{Base: state, Disp: recentOffset} }

func expandKey() {
	TEXT("expandKey", NOSPLIT, "func(s *byte)")
	state := Load(Param("s"), GP64())
	key, word, shifted := XMM(), XMM(), XMM()
	VMOVDQU(roundKey(state, 0), key)
	for i, constant := range [rounds]uint8{0x01, 0x02, 0x04, 0x08, 0x10, 0x20, 0x40, 0x80, 0x1B, 0x36} {
		VAESKEYGENASSIST(U8(constant), key, word)
		VPSHUFD(U8(0xFF), word, word)
		// Each word becomes the XOR of itself and all before it.
		for _, bytes := range []uint8{4, 8} {
			VPSLLDQ(U8(bytes), key, shifted)
			VPXOR(shifted, key, key)
		}
		VPXOR(word, key, key)
		VMOVDQU(key, roundKey(state, i+1))
	}
	RET()
}

// encryptLanes takes one byte of each lane at a time. A round has to wait for
// the one before it, and the other lanes' rounds run in that wait.
func encryptLanes() {
	TEXT("encryptLanes", NOSPLIT, "func(states, data *[4]*byte, n int)")
	states, pointers, n := Load(Param("states"), GP64()), Load(Param("data"), GP64()), Load(Param("n"), GP64())
	var state, data, last, block [lanes]Register
	for l := range lanes {
		state[l], data[l], last[l], block[l] = GP64(), GP64(), XMM(), XMM()
		MOVQ(Mem{Base: states, Disp: 8 * l}, state[l])
		MOVQ(Mem{Base: pointers, Disp: 8 * l}, data[l])
		VMOVDQU(recent(state[l]), last[l])
	}
	i, zero := GP64(), XMM()
	XORQ(i, i)
	VPXOR(zero, zero, zero)

	Label("next")
	for l := range lanes {
		VPXOR(roundKey(state[l], 0), last[l], block[l])
	}
	for round := 1; round < rounds; round++ {
		for l := range lanes {
			VAESENC(roundKey(state[l], round), block[l], block[l])
		}
	}
	Comment("The plaintext goes in with the last round key, which saves a step.")
	for l := range lanes {
		key := XMM()
		VPINSRB(U8(0), Mem{Base: data[l], Index: i, Scale: 1}, zero, key)
		VPXOR(roundKey(state[l], rounds), key, key)
		VAESENCLAST(key, block[l], block[l])
	}
	Comment("Every lane has read before any writes, so a lane may be given twice.")
	for l := range lanes {
		VPALIGNR(U8(1), last[l], block[l], last[l])
		VPEXTRB(U8(0), block[l], Mem{Base: data[l], Index: i, Scale: 1})
	}
	INCQ(i)
	CMPQ(i, n)
	JL(LabelRef("next"))

	for l := range lanes {
		VMOVDQU(last[l], recent(state[l]))
	}
	RET()
}

// decryptGroups takes eight bytes at a time. Their blocks are all ciphertext, so none waits for another.
func decryptGroups() {
	TEXT("decryptGroups", NOSPLIT, "func(s, data *byte, groups int)")
	state, data, groups := Load(Param("s"), GP64()), Load(Param("data"), GP64()), Load(Param("groups"), GP64())
	last, group, key := XMM(), XMM(), XMM()
	VMOVDQU(recent(state), last)

	Label("next")
	VMOVQ(Mem{Base: data}, group)
	var block [8]Register
	for b := range block {
		block[b] = XMM()
		VPALIGNR(U8(b), last, group, block[b])
	}
	VPALIGNR(U8(len(block)), last, group, last)
	for round := range rounds + 1 {
		VMOVDQU(roundKey(state, round), key)
		for _, b := range block {
			switch round {
			case 0:
				VPXOR(key, b, b)
			case rounds:
				VAESENCLAST(key, b, b)
			default:
				VAESENC(key, b, b)
			}
		}
	}
	Comment("Gather the first byte of each block.")
	for b := 0; b < len(block); b += 2 {
		VPUNPCKLBW(block[b+1], block[b], block[b])
	}
	VPUNPCKLWD(block[2], block[0], block[0])
	VPUNPCKLWD(block[6], block[4], block[4])
	VPUNPCKLDQ(block[4], block[0], block[0])
	VPXOR(block[0], group, group)
	VMOVQ(group, Mem{Base: data})
	ADDQ(U8(len(block)), data)
	DECQ(groups)
	JNZ(LabelRef("next"))

	VMOVDQU(last, recent(state))
	RET()
}
