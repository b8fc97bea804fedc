package worlds

import (
	"context"
	"testing"

	"tasidecar/internal/course"
	"tasidecar/internal/feature"
	"tasidecar/internal/gameserver/console"
	"tasidecar/internal/session"
)

type absentServer struct{}

func (absentServer) Execute(context.Context, string) (string, error) {
	return "", context.DeadlineExceeded
}

func TestAQuestionAppliesTheCoursesOnlyIfTheyHaveChanged(t *testing.T) {
	library, err := course.Open(course.Settings{DataDir: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	settings, applied := &session.Settings{Catalog: &course.Catalog{}}, 0
	w := &worlds{Parts: feature.Parts{
		Library: library, Console: console.New(absentServer{}),
		Settings:     func() *session.Settings { return settings },
		ApplyCourses: func() { settings.Catalog, applied = library.Catalog(), applied+1 },
	}}
	for range 3 {
		_, _ = w.ask(t.Context(), "Ann", "", "")
	}
	if applied != 1 {
		t.Errorf("applied %d times", applied)
	}
}
