package feature

import (
	"cmp"
	"context"
	"strconv"
	"strings"

	"github.com/google/uuid"

	"tasidecar/internal/i18n"
	"tasidecar/internal/minecraft/text"
	"tasidecar/internal/records"
	"tasidecar/internal/session"
)

// CutPage takes a page, "2" or "page 2", off the end of a command. Without one the page is 1.
func CutPage(words []string) (before []string, page int) {
	last := len(words) - 1
	if last < 0 {
		return words, 1
	}
	n, err := strconv.ParseUint(session.Fold(words[last:]), 10, 24)
	if err != nil || n == 0 {
		return words, 1
	}
	if last > 0 && session.Fold(words[last-1:last]) == "page" {
		last--
	}
	return words[:last], int(n)
}

// OnlyPage refuses any word but a page.
func OnlyPage(s *session.Session, verb string, words []string) (page int, ok bool) {
	words, page = CutPage(words)
	if len(words) > 0 {
		s.RefuseWords(verb, words)
	}
	return page, len(words) == 0
}

// Pager is one page of a list in chat.
type Pager struct {
	Page   int // from 1; a number past the end means the last
	Total  int // the rows on all pages
	Length int // the rows on one; 0 is session.ListLength
	// Command gives the words that show another page, such as "top dash page 2".
	Command func(page int) string
}

func (p Pager) length() int { return cmp.Or(p.Length, session.ListLength) }

// PageOf gives the page of a position in the list. Both count from 1.
func (p Pager) PageOf(position int) int { return (max(position, 1)-1)/p.length() + 1 }

// Pages is at least 1.
func (p Pager) Pages() int { return p.PageOf(p.Total) }

func (p Pager) shown() int { return min(p.Page, p.Pages()) }

// OnPage cuts the page out of the whole list.
func OnPage[T any](p Pager, all []T) []T {
	return all[min(len(all), (p.shown()-1)*p.length()):min(len(all), p.shown()*p.length())]
}

// Read reads the page from a board, with a player's own row, and sets Total.
func (p *Pager) Read(ctx context.Context, store *records.Store, board records.Board, player uuid.UUID) (records.Page, error) {
	for number := p.Page; ; number = p.Pages() {
		page, err := store.Board(ctx, records.BoardQuery{Board: board, Offset: (number - 1) * p.length(), Limit: p.length(), Player: player})
		if p.Total = page.Total; err != nil || number <= p.Pages() {
			return page, err
		}
	}
}

// Args fills {page} and {pages}.
func (p Pager) Args() i18n.Args {
	return i18n.Args{"page": text.Number(p.shown()), "pages": text.Number(p.Pages())}
}

// Send sends a title, the rows, and buttons to the pages on either side. Past the end, it says which is the last.
func (p Pager) Send(s *session.Session, title text.Text, rows []text.Text) {
	args := p.Args()
	if p.Page > p.Pages() {
		s.Send(s.Clickable(s.Render("no_such_page", args), p.Command(p.Pages())))
		return
	}
	s.Send(title)
	for _, row := range rows {
		s.Send(row)
	}
	if p.Page > 1 {
		args["previous"] = s.Clickable(s.Render("previous_page", nil), p.Command(p.Page-1))
	}
	if p.Page < p.Pages() {
		args["next"] = s.Clickable(s.Render("next_page", nil), p.Command(p.Page+1))
	}
	if p.Pages() > 1 {
		s.Tell("pager", args)
	}
}

// SendNext ends a page with a message that a click turns to the next, if there is one.
func (p Pager) SendNext(s *session.Session, key i18n.Key) {
	if args := p.Args(); p.Page < p.Pages() {
		next := p.Command(p.Page + 1)
		args["command"] = text.Literal(s.Command(next))
		s.Send(s.Clickable(s.Render(key, args), next))
	}
}

// CutPageAfterCourse is CutPage, unless the words are a course's name, which can end in a number too.
func CutPageAfterCourse(s *session.Session, words []string) (before []string, page int) {
	if s.Settings().Catalog.Find(strings.Join(words, " ")) != nil {
		return words, 1
	}
	return CutPage(words)
}
