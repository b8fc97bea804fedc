//go:build !amd64 || purego

package cfb8

var hasAssembly = false

func expandKey(*state)                                { panic("no assembly") }
func encryptLanes(*[Lanes]*state, *[Lanes]*byte, int) { panic("no assembly") }
func decryptGroups(*state, *byte, int)                { panic("no assembly") }
