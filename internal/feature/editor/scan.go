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
			s.Reply(i18n.Reloaded, nil)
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
	s.Reply(i18n.Scanning, nil)
	if err := e.Console.SaveWorld(ctx); err != nil {
		s.Reply(i18n.ScanUnsaved, nil)
	}
	report, err := e.Scan(ctx)
	if err != nil {
		return err
	}
	s.Reply(i18n.Scanned, i18n.Args{"courses": text.Number(report.Courses)})
	strays := s.Settings().Catalog.StrayPads()
	shown := strays[:min(len(strays), session.ListLength)]
	for _, pad := range shown {
		s.Reply(i18n.StrayPad, i18n.Args{"name": text.Parse(pad.Text), "place": text.Literal(blockText(pad.At))})
	}
	if more := len(strays) - len(shown) + len(report.Unread) + len(report.Damaged); more > 0 {
		s.Reply(i18n.MoreInLog, i18n.Args{"count": text.Number(more)})
	}
	return nil
}
