//go:build !purego

package cfb8

import "golang.org/x/sys/cpu"

var (
	hasAssembly = cpu.X86.HasAES && cpu.X86.HasAVX
	// The cpu package reports VAES only on processors with AVX-512.
	hasVAES = hasAssembly && cpu.X86.HasAVX2 && cpu.X86.HasAVX512VAES
)

// expandKey derives the other round keys from the first.
//
//go:noescape
func expandKey(s *state)

// encryptFour encrypts n bytes of each lane in place. n is at least 1.
//
//go:noescape
func encryptFour(states *[4]*state, data *[4]*byte, n int)

// encryptEight is like encryptFour, but needs VAES, and n is a whole number of blocks.
//
//go:noescape
func encryptEight(states *[8]*state, data *[8]*byte, n int)

// decryptGroups decrypts at least one group of eight bytes in place.
//
//go:noescape
func decryptGroups(s *state, data *byte, groups int)
