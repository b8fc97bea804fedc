package main

type explainCmd struct{}
