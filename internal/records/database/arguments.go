package database

import (
	"math"
	"strconv"
	"strings"
)

// ListLimit is the most items to give to List, which keeps well within both databases' limits.
const ListLimit = 200

// Arguments numbers the parameters of a query that is put together from parts.
type Arguments []any

// Add returns the parameter that stands for the value.
func (a *Arguments) Add(value any) string {
	*a = append(*a, value)
	return "$" + strconv.Itoa(len(*a))
}

// Page returns the end of a query. A limit of 0 is no limit.
func (a *Arguments) Page(offset, limit int) string {
	if limit <= 0 {
		limit = math.MaxInt32
	}
	return ` LIMIT ` + a.Add(limit) + ` OFFSET ` + a.Add(max(0, offset))
}

// List adds a parameter for each item, and returns them in brackets.
func List[T any](args *Arguments, items []T) string {
	list := make([]string, len(items))
	for i, item := range items {
		list[i] = args.Add(item)
	}
	return "(" + strings.Join(list, ", ") + ")"
}

// Storable replaces what PostgreSQL refuses in text.
func Storable(text string) string {
	return strings.ReplaceAll(strings.ToValidUTF8(text, "\uFFFD"), "\x00", "\uFFFD")
}
