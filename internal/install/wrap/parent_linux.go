package wrap

import "syscall"

// tiedToParent stops the server even if the guard is killed together with wrap.
func tiedToParent() *syscall.SysProcAttr { return &syscall.SysProcAttr{Pdeathsig: syscall.SIGTERM} }
