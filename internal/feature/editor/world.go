package editor

import (
	"tasidecar/internal/course"
	"tasidecar/internal/minecraft/text"
)

// parseWorld ties a course to the admin's world.
func parseWorld(r *request, c *course.Course, words []string) (action, error) {
	if len(words) > 0 {
		return nil, r.usage(words)
	}
	return func() error {
		if r.doubted {
			return message{key: "world_unknown"}
		}
		err := r.Library.Tie(c.ID, r.world)
		if r.ApplyCourses(); err == nil {
			args := named(c)
			args["world"] = text.Literal(r.world)
			r.say(message{"course_tied", args})
		}
		return err
	}, nil
}
