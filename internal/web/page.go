package web

import (
	"embed"
	"fmt"
	"html/template"
	"io"
	"net/http"
	"net/url"
	"reflect"
	"strings"

	"golang.org/x/text/language"

	"tasidecar/internal/i18n"
)

//go:embed templates static
var assets embed.FS

// templates has the page for each type of view. An int is the status of an error.
var templates = map[reflect.Type]*template.Template{
	reflect.TypeFor[courseList](): parse("courses"),
	reflect.TypeFor[ranking]():    parse("ranking"),
	reflect.TypeFor[history]():    parse("player"),
	reflect.TypeFor[runDetail]():  parse("run"),
	reflect.TypeFor[standings]():  parse("standings"),
	reflect.TypeFor[eventList]():  parse("events"),
	reflect.TypeFor[seasonList](): parse("seasons"),
	reflect.TypeFor[found]():      parse("search"),
	reflect.TypeFor[int]():        parse("error"),
}

func parse(name string) *template.Template {
	return template.Must(template.New("layout.html").Funcs(template.FuncMap{
		"drawRun": drawRun, "drawFalls": drawFalls, "drawLag": drawLag, "drawRecords": drawRecords,
		"ordinal": func(index int) int { return index + 1 },
	}).ParseFS(assets, "templates/layout.html", "templates/parts.html", "templates/"+name+".html"))
}

// page is what a template sees. Its links are relative, so that the site also
// works under a path of a reverse proxy.
type page struct {
	Data     any
	Language i18n.Language
	// Chosen is whether the visitor picked the language, which links then carry on.
	Chosen bool
	Root   string
	// Season or Event is the one that the page shows, which its links stay in. The current season is empty.
	Season string
	Event  *event
	query  url.Values
}

var languages = language.NewMatcher(languageTags())

func languageTags() (tags []language.Tag) {
	for _, l := range i18n.Languages() {
		tags = append(tags, language.Make(string(l)))
	}
	return tags
}

// languageOf prefers ?lang= to the browser's own setting.
func languageOf(r *http.Request) i18n.Language {
	_, index := language.MatchStrings(languages, r.URL.Query().Get("lang"), r.Header.Get("Accept-Language"))
	return i18n.Languages()[index]
}

func render(to io.Writer, r *http.Request, data any) error {
	p := page{
		Data:     data,
		Language: languageOf(r),
		Chosen:   r.URL.Query().Has("lang"),
		Root:     "./" + strings.Repeat("../", max(0, strings.Count(r.URL.EscapedPath(), "/")-1)),
		query:    r.URL.Query(),
	}
	switch view := data.(type) {
	case int: // What the address names may be what is wrong.
	case runDetail:
		p.Season, p.Event = view.Season, view.Event
	case ranking:
		p.Season, p.Event = view.Season, view.Event
	case history:
		p.Season, p.Event = view.Season, view.Event
	case standings:
		p.Season, p.Event = view.Season, view.Event
	case courseList, found:
		p.Season = p.query.Get("season")
	}
	if p.Event != nil {
		p.Season = ""
	}
	return templates[reflect.TypeOf(data)].Execute(to, p)
}

// Say gives a wording in the visitor's language.
func (p page) Say(key string, args ...any) (string, error) { return p.Language.Web(key, args...) }

// Languages lists those that the site speaks.
func (page) Languages() []i18n.Language { return i18n.Languages() }

// Of gives the page with other data, for a template that needs both.
func (p page) Of(data any) page {
	p.Data = data
	return p
}

// Asked gives one of the request's parameters.
func (p page) Asked(key string) string { return p.query.Get(key) }

// To links to a page of the site, with parameters given as pairs. Empty ones are left out.
func (p page) To(path string, pairs ...any) string {
	query := url.Values{}
	if p.Chosen {
		query.Set("lang", string(p.Language))
	}
	for i := 0; i+1 < len(pairs); i += 2 {
		if value := fmt.Sprint(pairs[i+1]); value != "" {
			query.Set(fmt.Sprint(pairs[i]), value)
		}
	}
	return strings.TrimSuffix(p.Root+path+"?"+query.Encode(), "?")
}

// Link links to one of the courses, players, runs or events, within the page's season or event.
func (p page) Link(kind string, id any, pairs ...any) string {
	switch {
	case kind == "events":
	case p.Event != nil:
		pairs = append(pairs, "event", p.Event.ID)
	case kind != "runs": // A run knows its season.
		pairs = append(pairs, "season", p.Season)
	}
	return p.To(kind+"/"+url.PathEscape(fmt.Sprint(id)), pairs...)
}

// In gives the page as if it showed a season, for a link there.
func (p page) In(season string) page {
	p.Season, p.Event = season, nil
	return p
}

// InEvent is In for an event.
func (p page) InEvent(e event) page {
	p.Season, p.Event = "", &e
	return p
}

// With links to this page with one parameter changed.
func (p page) With(key string, value any) string {
	if _, failed := p.Data.(int); failed {
		return p.To("", key, value)
	}
	query := url.Values{}
	for _, kept := range []string{"lang", "page", "name", "season", "event", "player", "vs"} {
		if p.query.Has(kept) {
			query.Set(kept, p.query.Get(kept))
		}
	}
	query.Set(key, fmt.Sprint(value))
	return "?" + query.Encode()
}
