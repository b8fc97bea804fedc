package main

// The soak test adds this file to its own build of the sidecar.

import (
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"strconv"
	"strings"
	"syscall"
	"time"
)

func init() {
	readClockStep()
	signals := make(chan os.Signal, 2)
	signal.Notify(signals, syscall.SIGUSR1, syscall.SIGUSR2)
	go func() {
		for received := range signals {
			if received == syscall.SIGUSR1 {
				readClockStep()
			} else {
				printUse()
			}
		}
	}()
}

func readClockStep() {
	text, _ := os.ReadFile(os.Getenv("SOAK_CLOCK"))
	if seconds, err := strconv.ParseInt(string(text), 10, 64); err == nil {
		time.SoakStep.Store(seconds)
	}
}

func printUse() {
	runtime.GC() // twice, to empty the pools
	debug.FreeOSMemory()
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	descriptors, _ := os.ReadDir("/proc/self/fd")
	databases := 0
	for _, descriptor := range descriptors {
		if file, _ := os.Readlink("/proc/self/fd/" + descriptor.Name()); strings.Contains(filepath.Base(file), ".db") {
			databases++
		}
	}
	var size, resident int
	statm, _ := os.ReadFile("/proc/self/statm")
	fmt.Sscan(string(statm), &size, &resident)
	fmt.Fprintln(os.Stderr, "use:", runtime.NumGoroutine(), len(descriptors)-databases, databases, memory.HeapAlloc>>10, resident*os.Getpagesize()>>10)
}
