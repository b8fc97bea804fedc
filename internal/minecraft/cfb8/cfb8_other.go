//go:build !amd64 || purego

package cfb8

var hasAssembly, hasVAES = false, false

func expandKey(*state)                        { panic("no assembly") }
func encryptFour(*[4]*state, *[4]*byte, int)  { panic("no assembly") }
func encryptEight(*[8]*state, *[8]*byte, int) { panic("no assembly") }
func decryptGroups(*state, *byte, int)        { panic("no assembly") }
