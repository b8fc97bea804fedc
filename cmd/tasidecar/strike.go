package main

type strikeCmd struct{}
