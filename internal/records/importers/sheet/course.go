package sheet

import (
	"cmp"
	"strconv"

	"tasidecar/internal/i18n"
)

var (
	// ErrUnknownCourse is wrapped by the problem of a row whose course is not here.
	ErrUnknownCourse  = i18n.Error("sheet_unknown_course")
	errSeveralCourses = i18n.Error("sheet_several_courses")
)

func (r *rowReader) course() string {
	text := cmp.Or(r.text("course"), r.options.Course)
	if text == "" {
		r.fail(i18n.Error("sheet_no_course"))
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
			r.fail(i18n.Error("sheet_map_numbers", errSeveralCourses, r.courseNumber, text))
		}
		return r.options.Course
	case numbered:
		r.fail(i18n.Error("sheet_map_number", ErrUnknownCourse, i18n.Excerpt(text), text))
	default:
		r.fail(i18n.Error("sheet_map_name", ErrUnknownCourse, i18n.Excerpt(text)))
	}
	return text
}
