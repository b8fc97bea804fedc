package main

type hideCmd struct{}
