package sheet

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
)

var (
	// ErrUnknownCourse is wrapped by the problem of a row whose course is not here.
	ErrUnknownCourse  = errors.New("there is no course")
	errSeveralCourses = errors.New("the file holds several courses by number")
)

func (r *rowReader) course() string {
	text := cmp.Or(r.text("course"), r.options.Course)
	if text == "" {
		r.fail(errors.New("the row names no course; fill it in, or give --course"))
		return ""
	}
	if id, found := r.options.FindCourse(text); found {
		return id
	}
	_, err := strconv.ParseUint(text, 10, 64)
	switch numbered := err == nil; {
	case r.isExported(): // an export also holds the times of courses that have since been removed
	case numbered && r.options.Course != "":
		if r.courseNumber = cmp.Or(r.courseNumber, text); r.courseNumber != text {
			r.fail(fmt.Errorf("%w, %s and %s; in place of --course, say which is which: --map %[2]s=COURSE --map %[3]s=COURSE", errSeveralCourses, r.courseNumber, text))
		}
		return r.options.Course
	case numbered:
		r.fail(fmt.Errorf(`%w %.40q; say which it is with --map %[2]s=COURSE`, ErrUnknownCourse, text))
	default:
		r.fail(fmt.Errorf(`%w %.40q; use an id or a name from "tasidecar courses"`, ErrUnknownCourse, text))
	}
	return text
}
