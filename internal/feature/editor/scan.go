package editor

import (
	"context"
	"time"

	"tasidecar/internal/course"
	"tasidecar/internal/i18n"
	"tasidecar/internal/minecraft/text"
	"tasidecar/internal/session"
)

const scanTimeout = time.Hour

func (e *editor) reload(s *session.Session, _ time.Time, _ []string) {
	s.Background(session.QueryTimeout, func(context.Context) {
		if !tellError(s, e.Reload()) {
			s.Tell("reloaded", nil)
		}
	})
}

func (e *editor) scan(s *session.Session, _ time.Time, _ []string) {
	s.Background(scanTimeout, func(ctx context.Context) { tellError(s, e.saveAndScan(ctx, s)) })
}

func (e *editor) saveAndScan(ctx context.Context, s *session.Session) error {
	if len(s.Settings().Pads.Worlds) == 0 {
		return course.ErrNoWorlds
	}
	s.Tell("scanning", nil)
	if err := e.Console.SaveWorld(ctx); err != nil {
		s.Tell("scan_unsaved", nil)
	}
	report, err := e.Scan(ctx)
	if err != nil {
		return err
	}
	s.Tell("scanned", i18n.Args{"courses": text.Number(report.Courses)})
	strays := s.Settings().Catalog.StrayPads()
	shown := strays[:min(len(strays), session.ListLength)]
	for _, pad := range shown {
		s.Tell("stray_pad", i18n.Args{"name": text.Parse(pad.Text), "place": text.Literal(blockText(pad.At))})
	}
	if more := len(strays) - len(shown) + len(report.Unread) + len(report.Damaged); more > 0 {
		s.Tell("more_in_log", i18n.Args{"count": text.Number(more)})
	}
	return nil
}
