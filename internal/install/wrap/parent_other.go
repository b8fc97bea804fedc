//go:build unix && !linux

package wrap

import "syscall"

func tiedToParent() *syscall.SysProcAttr { return nil }
