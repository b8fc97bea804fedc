package main

type resetCmd struct{}
