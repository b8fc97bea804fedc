package main

type benchCmd struct {
	Accuracy benchAccuracyCmd `cmd:"" help:"Compare the timer with the truth, and with wall clocks, on simulated runs."`
	Sockets  benchSocketsCmd  `cmd:"" help:"Confirm those figures with fewer runs, through the whole sidecar over real sockets."`
}
