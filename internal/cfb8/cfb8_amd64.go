//go:build !purego

package cfb8

import "golang.org/x/sys/cpu"

var hasAssembly = cpu.X86.HasAES && cpu.X86.HasAVX

// expandKey derives the other round keys from the first.
//
//go:noescape
func expandKey(s *state)

// encryptLanes encrypts n bytes of each lane in place. n is at least 1.
//
//go:noescape
func encryptLanes(states *[Lanes]*state, data *[Lanes]*byte, n int)

// decryptGroups decrypts at least one group of eight bytes in place.
//
//go:noescape
func decryptGroups(s *state, data *byte, groups int)
