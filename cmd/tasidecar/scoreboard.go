package main

type scoreboardCmd struct{}
