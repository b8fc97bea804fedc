package main

type coursesCmd struct{}
