package web

import (
	"bytes"
	"embed"
	"fmt"
	"html/template"
	"log/slog"
	"net/http"
	"net/url"
	"strings"

	"tasidecar/internal/chat"
)

//go:embed templates static
var assets embed.FS

var (
	coursesPage = parse("courses")
	rankingPage = parse("ranking")
	playerPage  = parse("player")
	runPage     = parse("run")
	errorPage   = parse("error")
)

func parse(name string) *template.Template {
	return template.Must(template.New("layout.html").Funcs(template.FuncMap{
		"drawPath": drawPath,
		"drawLag":  drawLag,
		"ordinal":  func(index int) int { return index + 1 },
	}).ParseFS(assets, "templates/layout.html", "templates/"+name+".html"))
}

// page is what a template sees. Its links are relative, so that the site also
// works under a path of a reverse proxy.
type page struct {
	Data     any
	Language chat.Language
	// Chosen is whether the visitor picked the language, which links then carry on.
	Chosen bool
	Root   string
	query  url.Values
}

func render(w http.ResponseWriter, r *http.Request, status int, layout *template.Template, data any) {
	p := page{
		Data:     data,
		Language: languageOf(r),
		Chosen:   r.URL.Query().Has("lang"),
		Root:     "./" + strings.Repeat("../", max(0, strings.Count(r.URL.EscapedPath(), "/")-1)),
		query:    r.URL.Query(),
	}
	var html bytes.Buffer
	if err := layout.Execute(&html, p); err != nil {
		slog.Error("cannot draw a web page", "error", err)
		http.Error(w, "This page could not be drawn.", http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Vary", "Accept-Language")
	w.WriteHeader(status)
	_, _ = html.WriteTo(w) // fails only if the visitor has gone
}

// Say gives a wording in the visitor's language.
func (p page) Say(key string, args ...any) (string, error) { return say(p.Language, key, args...) }

// Home links to the list of courses.
func (p page) Home() string { return p.link("") }

// Link links to one of the courses, players or runs.
func (p page) Link(kind string, id any) string {
	return p.link(kind + "/" + url.PathEscape(fmt.Sprint(id)))
}

func (p page) link(path string) string {
	if p.Chosen {
		path += "?lang=" + string(p.Language)
	}
	return p.Root + path
}

// With links to this page with one parameter changed.
func (p page) With(key string, value any) string {
	query := url.Values{}
	for _, kept := range []string{"lang", "page", "name"} {
		if p.query.Has(kept) {
			query.Set(kept, p.query.Get(kept))
		}
	}
	query.Set(key, fmt.Sprint(value))
	return "?" + query.Encode()
}
