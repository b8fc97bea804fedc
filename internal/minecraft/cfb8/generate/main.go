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
	// A state is the round keys, and then the last 16 bytes of ciphertext.
	recentOffset = 16 * (rounds + 1)
)

func main() {
	ConstraintExpr("!purego")
	expandKey()
	encryptFour()
	encryptEight()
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

// encryptFour takes one byte of each lane at a time. A round has to wait for
// the one before it, and the other lanes' rounds run in that wait.
func encryptFour() {
	const lanes = 4
	TEXT("encryptFour", NOSPLIT, "func(states, data *[4]*byte, n int)")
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

// encryptEight has two lanes in each register. After 16 bytes the recent
// ciphertext is the whole result, so it reads and writes a block at a time.
func encryptEight() {
	const pairs = 4
	TEXT("encryptEight", 0, "func(states, data *[8]*byte, n int)")
	states, pointers, n := Load(Param("states"), GP64()), Load(Param("data"), GP64()), Load(Param("n"), GP64())
	// places gives the addresses of a pair's two lanes.
	places := func(array Register, pair int) (low, high Register) {
		low, high = GP64(), GP64()
		MOVQ(Mem{Base: array, Disp: 16 * pair}, low)
		MOVQ(Mem{Base: array, Disp: 16*pair + 8}, high)
		return low, high
	}
	load := func(low, high Mem) VecVirtual {
		both := YMM()
		VBROADCASTI128(low, both)
		VINSERTI128(U8(1), high, both, both)
		return both
	}
	store := func(both VecVirtual, low, high Mem) {
		VMOVDQU(both.AsX(), low)
		VEXTRACTI128(U8(1), both, high)
	}

	Comment("Put each pair's round keys side by side, aligned so that none spans two cache lines.")
	keys := GP64()
	LEAQ(AllocLocal(32*(pairs*(rounds+1)+1)).Offset(31), keys)
	ANDQ(I8(-32), keys)
	key := func(pair, round int) Mem { return Mem{Base: keys, Disp: 32 * (pairs*round + pair)} }
	var last, plain, block [pairs]VecVirtual
	for p := range pairs {
		low, high := places(states, p)
		for round := range rounds + 1 {
			VMOVDQA(load(roundKey(low, round), roundKey(high, round)), key(p, round))
		}
		last[p], block[p] = load(recent(low), recent(high)), YMM()
	}
	i := GP64()
	XORQ(i, i)
	at := func(data Register) Mem { return Mem{Base: data, Index: i, Scale: 1} }

	Label("nextBlock")
	for p := range pairs {
		low, high := places(pointers, p)
		plain[p] = load(at(low), at(high))
	}
	left := GP64()
	MOVQ(U32(16), left)

	Label("nextByte")
	for p := range pairs {
		VPXOR(key(p, 0), last[p], block[p])
	}
	for round := 1; round < rounds; round++ {
		for p := range pairs {
			VAESENC(key(p, round), block[p], block[p])
		}
	}
	for p := range pairs {
		lastKey := YMM()
		VPXOR(key(p, rounds), plain[p], lastKey)
		VAESENCLAST(lastKey, block[p], block[p])
		VPALIGNR(U8(1), last[p], block[p], last[p])
		VPSRLDQ(U8(1), plain[p], plain[p])
	}
	DECQ(left)
	JNZ(LabelRef("nextByte"))

	for p := range pairs {
		low, high := places(pointers, p)
		store(last[p], at(low), at(high))
	}
	ADDQ(U8(16), i)
	CMPQ(i, n)
	JL(LabelRef("nextBlock"))

	for p := range pairs {
		low, high := places(states, p)
		store(last[p], recent(low), recent(high))
	}
	VZEROUPPER()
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
