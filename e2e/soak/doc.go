// Package soak throws faults at the built sidecar while bots finish runs, and
// then checks that nothing was lost, doubled or leaked. It runs on Linux.
package soak
