package main

type benchCmd struct {
	Accuracy benchAccuracyCmd `cmd:"" help:"Compare the timer with the truth, and with wall clocks, on simulated runs."`
}
