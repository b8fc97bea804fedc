package rankings

import (
	"strconv"

	"tasidecar/internal/i18n"
	"tasidecar/internal/minecraft/text"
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

// onlyPage refuses any word but a page.
func onlyPage(s *session.Session, verb string, words []string) (page int, ok bool) {
	words, page = CutPage(words)
	if len(words) > 0 {
		s.RefuseWords(verb, words)
	}
	return page, len(words) == 0
}

// PageOf gives the page of a position in a list. Both count from 1.
func PageOf(position int) int { return (max(position, 1)-1)/session.ListLength + 1 }

func onPage[T any](all []T, page int) []T {
	return all[min(len(all), (page-1)*session.ListLength):min(len(all), page*session.ListLength)]
}

func (v listing) pageCommand(page int) string {
	command := v.command + " page " + strconv.Itoa(page)
	if v.board.Season != "" {
		command += " season " + v.board.Season
	}
	return command
}

// sendPage sends a title, the rows, and a pager if total rows make several pages.
func sendPage(s *session.Session, view listing, rows []text.Text, total int) {
	pages := PageOf(total)
	if view.page > pages {
		s.Send(s.Clickable(s.Render("no_such_page", i18n.Args{"pages": text.Number(pages)}), view.pageCommand(pages)))
		return
	}
	s.Send(view.title)
	for _, row := range rows {
		s.Send(row)
	}
	if pages == 1 {
		return
	}
	args := i18n.Args{"page": text.Number(view.page), "pages": text.Number(pages)}
	if view.page > 1 {
		args["previous"] = s.Clickable(s.Render("previous_page", nil), view.pageCommand(view.page-1))
	}
	if view.page < pages {
		args["next"] = s.Clickable(s.Render("next_page", nil), view.pageCommand(view.page+1))
	}
	s.Tell("pager", args)
}
