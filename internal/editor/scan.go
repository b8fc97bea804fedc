package editor

import (
	"context"
	"time"

	"tasidecar/internal/chat"
	"tasidecar/internal/course"
	"tasidecar/internal/players"
)

const scanTimeout = time.Hour

func (e *editor) reload(s *players.Session, _ time.Time, _ []string) {
	s.Background(players.QueryTimeout, func(context.Context) {
		if !tellError(s, e.Reload()) {
			s.Reply(chat.Reloaded, nil)
		}
	})
}

func (e *editor) scan(s *players.Session, _ time.Time, _ []string) {
	s.Background(scanTimeout, func(ctx context.Context) { tellError(s, e.saveAndScan(ctx, s)) })
}

func (e *editor) saveAndScan(ctx context.Context, s *players.Session) error {
	if len(s.Settings().Pads.Worlds) == 0 {
		return course.ErrNoWorlds
	}
	s.Reply(chat.Scanning, nil)
	if err := e.Console.SaveWorld(ctx); err != nil {
		s.Reply(chat.ScanUnsaved, nil)
	}
	report, err := e.Scan(ctx)
	if err != nil {
		return err
	}
	s.Reply(chat.Scanned, chat.Args{"courses": chat.Number(report.Courses)})
	strays := s.Settings().Catalog.StrayPads()
	shown := strays[:min(len(strays), players.ListLength)]
	for _, pad := range shown {
		s.Reply(chat.StrayPad, chat.Args{"name": chat.Parse(pad.Text), "place": chat.Literal(blockText(pad.At))})
	}
	if more := len(strays) - len(shown) + len(report.Unread) + len(report.Damaged); more > 0 {
		s.Reply(chat.MoreInLog, chat.Args{"count": chat.Number(more)})
	}
	return nil
}
