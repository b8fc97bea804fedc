package timing

import (
	"fmt"
	"testing"
)

func TestManyLargeStartsDoNotFillTheMemory(t *testing.T) {
	courses := make([]Course, 200)
	for i := range courses {
		courses[i].ID = fmt.Sprint(i)
		for j := range 100 {
			courses[i].Start = append(courses[i].Start, Box{From: [3]int{500 * j, 64, 500 * i}, To: [3]int{500*j + 120, 65, 500*i + 120}})
		}
	}
	set := NewCourses(courses)
	if len(set.cells) > 510_000 {
		t.Errorf("the index has %d cells", len(set.cells))
	}
	for i := range courses {
		listed := set.cells[cellAt(0, float64(500*i))]
		if len(listed) == 0 && (len(set.vast) < len(courses)-i) {
			t.Errorf("course %d is in no cell, and not among the vast ones", i)
		}
	}
}
