package records

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// arguments numbers the parameters of a query that is put together from parts.
type arguments []any

func (a *arguments) add(value any) string {
	*a = append(*a, value)
	return "$" + strconv.Itoa(len(*a))
}

func (a *arguments) page(offset, limit int) string {
	if limit <= 0 {
		limit = math.MaxInt32
	}
	return ` LIMIT ` + a.add(limit) + ` OFFSET ` + a.add(max(0, offset))
}

// idsPerQuery keeps a list of parameters well within both databases' limits.
const idsPerQuery = 200

// addEach adds a parameter for each item, and returns them as a list for IN.
func addEach[T any](args *arguments, items []T, value func(T) any) string {
	list := make([]string, len(items))
	for i, item := range items {
		list[i] = args.add(value(item))
	}
	return fmt.Sprintf("(%s)", strings.Join(list, ", "))
}
