package main

import (
	"encoding/json"
	"fmt"
	"os"
	"strconv"
	"text/tabwriter"
)

func newTable() *tabwriter.Writer { return tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0) }

// printJSONList prints an array, also of no items.
func printJSONList[T, J any](items []T, convert func(T) J) error {
	list := make([]J, len(items))
	for i, item := range items {
		list[i] = convert(item)
	}
	encoder := json.NewEncoder(os.Stdout)
	encoder.SetIndent("", "  ")
	return encoder.Encode(list)
}

func countOf(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

func noteMore(shown, total int) {
	if shown < total {
		fmt.Fprintf(os.Stderr, "Showing %d of %d; --limit 0 shows all.\n", shown, total)
	}
}
