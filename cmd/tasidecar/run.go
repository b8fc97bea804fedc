package main

type runCmd struct {
	configFlag
}
