package web

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"

	"tasidecar/internal/minecraft/text"
)

// tab is a page in headless Chromium, which can reach no host but 127.0.0.1.
type tab struct {
	t   *testing.T
	ctx context.Context

	mu       sync.Mutex // guards requests
	requests []string
}

func openTab(t *testing.T) *tab {
	var program string
	for _, name := range []string{"google-chrome", "chromium-browser", "chromium"} {
		if path, err := exec.LookPath(name); err == nil {
			program = path
		}
	}
	if program == "" {
		t.Fatal("this test needs Chromium on the PATH; install the chromium package")
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(program),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0),
		chromedp.Flag("disable-background-networking", true),
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("no-proxy-server", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
		chromedp.WSURLReadTimeout(2*time.Minute),
	)
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Minute)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, options...)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx)
	t.Cleanup(cancel)

	b := &tab{t: t, ctx: ctx}
	must(t, chromedp.Listen(ctx, func(event any) {
		if request, ok := event.(*network.EventRequestWillBeSent); ok {
			b.mu.Lock()
			defer b.mu.Unlock()
			b.requests = append(b.requests, request.Request.URL)
		}
	}))
	return b
}

// visit runs steps that load a page.
func (b *tab) visit(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	_, err := chromedp.RunResponse(b.ctx, steps...)
	must(b.t, err)
}

// expect compares a JavaScript expression, as a string, with want.
func (b *tab) expect(expression, want string) {
	b.t.Helper()
	got, err := chromedp.Run(b.ctx, chromedp.Evaluate[string]("String("+expression+")"))
	if must(b.t, err); got != want {
		location, _ := chromedp.Run(b.ctx, chromedp.Location())
		b.t.Errorf("%s: %s is %q, want %q", location, expression, got, want)
	}
}

func textOf(selector string) string {
	return fmt.Sprintf("document.querySelector(%q).textContent", selector)
}

func click(selector string) chromedp.Action[chromedp.Void] {
	return chromedp.Click(chromedp.CSS(selector))
}

func TestInABrowser(t *testing.T) {
	if testing.Short() {
		t.Skip("slow")
	}
	stored := newBoard(t)
	for i := range runsPerPage {
		stored.finish(fmt.Sprint("Runner_with_a_", i), "dash", 13000+i*150)
	}
	stored.addCup()
	stored.addFalls()
	stored.finish("MWMWMWMW_Builder", "sky", 3_600_000)
	// Under a path, as behind a reverse proxy.
	server := httptest.NewServer(http.StripPrefix("/times", handler(stored.Store, noSecrets, requestsAtOnce))) // it clicks faster than the ration allows on a busy machine
	defer server.Close()
	site := server.URL + "/times/"
	b := openTab(t)

	followLinks(b, site)
	hostileNamesStayText(b, site)
	pagesFitEachScreen(b, site, map[string]string{
		"courses": "", "ranking": "courses/dash", "player": "players/Alice", "run": "runs/1", "missing": "runs/0",
		"overall": "overall", "events": "events", "event": "events/cup", "seasons": "seasons", "compared": "runs/2",
		"hostile-ranking": "courses/" + url.PathEscape(hostileID), "hostile-player": "players/" + idOf(hostileName).String(), "hostile-run": "runs/4",
	})
	stored.liveThroughASeason("2026年秋冬のスペシャルシーズン")
	pagesFitEachScreen(b, site, map[string]string{"past-player": "players/Bob", "past-run": "runs/1", "points-event": "events/old", "all-events": "events"})

	b.mu.Lock()
	defer b.mu.Unlock()
	if len(b.requests) == 0 {
		t.Error("no request was seen")
	}
	for _, request := range b.requests {
		// Chromium draws the search field's own button from a data: URL.
		if !strings.HasPrefix(request, site) && !strings.HasPrefix(request, "data:") || strings.HasSuffix(request, "/x") {
			t.Errorf("a page asked for %s", request)
		}
	}
}

func followLinks(b *tab, site string) {
	b.visit(chromedp.Navigate(site + "?lang=en"))
	b.visit(click("a[lang=ja]"))
	b.expect(textOf("h1"), "コース一覧")
	b.visit(click(".cards h2 a[href*=dash]"))
	b.expect("[...document.querySelectorAll('.rank')].slice(0, 4).map(e => e.textContent)", "1,1,3,4")
	b.visit(click("a[rel=next]"))
	b.expect(textOf(".rank"), "51")
	b.visit(click("a[rel=prev]"))
	b.visit(click("a.time"))
	b.expect(textOf(".result"), "00:09.900")
	b.expect(textOf("#path"), "上から見た経路")
	b.expect("[...document.querySelectorAll('path.walked, path.lag')].map(e => e.getBBox().width > 300 && e.getBBox().height > 50)", "true,true")

	b.visit(chromedp.SendKeys(chromedp.CSS("input[name=name]"), "ａｌｉ\r"))
	b.visit(click("#players a"))
	b.expect(textOf("h1"), "Alice")
	b.expect("[...document.querySelectorAll('#history .time')].map(e => e.textContent)", "00:11.000,00:09.900")
	b.expect("document.documentElement.lang", "ja")

	b.visit(chromedp.Navigate(site + "players/Runner_with_a_49/?lang=en"))
	b.visit(click("#bests a[href*=player]"))
	b.expect(textOf("#own .name bdi"), "Runner_with_a_49")
	b.expect(textOf(".pager span"), "Page 2 of 2")
	must(b.t, chromedp.Do(b.ctx, chromedp.EmulateViewport(320, 480)))
	const inView = "(r => r.top >= -1 && r.top < innerHeight)(document.querySelector('#compare').getBoundingClientRect())"
	b.visit(click("#own .narrow .compare"))
	b.expect(inView, "true")
	b.visit(chromedp.SendKeys(chromedp.CSS("input[name=vs]"), "bob\r"))
	b.expect(textOf(".comparison h2 bdi"), "Bob")
	b.expect(inView, "true")
}

func hostileNamesStayText(b *tab, site string) {
	plain := text.Parse(hostileCourse).Plain()
	check := func(selector, want string) {
		b.t.Helper()
		b.expect(textOf(selector), want)
		b.expect("document.querySelectorAll('script, main img').length", "0")
	}
	b.visit(chromedp.Navigate(site + "?lang=en"))
	check(".cards h2", plain)
	b.visit(click(".cards h2 a"))
	check("td.name bdi", hostileName)
	b.expect("document.title", plain+" · Time attack")
	b.visit(click("td.name a"))
	check("h1", hostileName)
	b.visit(click("a.time"))
	check("h1 a", plain)

	// Even if a name got through, the policy would not let it run.
	b.expect(`(document.body.append(Object.assign(document.createElement('script'), {text: 'window.ran = 1'})), window.ran)`, "undefined")
}

// pagesFitEachScreen also takes screenshots, which `go test -artifacts` keeps.
func pagesFitEachScreen(b *tab, site string, pages map[string]string) {
	// Without a Japanese font, the boxes that stand in are narrower, and too much would fit.
	b.expect("(c => (c.font = '20px sans-serif', c.measureText('区間').width))(document.createElement('canvas').getContext('2d'))", "40")
	for _, screen := range []struct {
		width                        int64
		scheme, language, background string
	}{
		{1100, "light", "en", "rgb(244, 246, 248)"},
		{320, "dark", "ja", "rgb(15, 20, 26)"},
	} {
		must(b.t, chromedp.Do(b.ctx, chromedp.EmulateViewport(screen.width, 900)))
		_, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
			Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: screen.scheme}},
		})
		must(b.t, err)
		for name, path := range pages {
			b.visit(chromedp.Navigate(site + path + "?lang=" + screen.language))
			b.expect("getComputedStyle(document.body).backgroundColor", screen.background)
			b.expect("document.documentElement.scrollWidth - document.documentElement.clientWidth", "0")
			b.expect("[...document.querySelectorAll('.card')].filter(e => e.scrollWidth > e.clientWidth).length", "0")
			b.expect("[...document.querySelectorAll('input:not([type=hidden])')].filter(e => e.labels.length != 1 || e.labels[0].scrollWidth > e.labels[0].clientWidth || e.clientWidth < 100).length", "0")
			b.expect("[...document.querySelectorAll('svg text')].filter(e => parseFloat(getComputedStyle(e).fontSize) * e.getScreenCTM().a < 12).length", "0")
			// A time, and a name on a card, stay on one line; the latter is whole on a desktop.
			b.expect("[...document.querySelectorAll('.result, .cards .name a')].filter(e => e.getBoundingClientRect().height > 1.6 * parseFloat(getComputedStyle(e).fontSize)).length", "0")
			if name == "courses" && screen.width > 1000 {
				b.expect("[...document.querySelectorAll('.cards .name')].filter(e => e.textContent.length <= 16 && e.scrollWidth > e.clientWidth).length", "0")
			} else if name == "ranking" {
				b.expect("/(Imported|取り込み)[^]*\\+2\\.445|\\+2\\.445[^]*Imported/.test([...document.querySelectorAll('tr')].find(e => e.innerText.includes('Carol')).innerText)", "true")
			}
			picture, err := chromedp.Run(b.ctx, chromedp.FullScreenshot(100))
			must(b.t, err)
			must(b.t, os.WriteFile(filepath.Join(b.t.ArtifactDir(), fmt.Sprintf("%s-%d.png", name, screen.width)), picture, 0o644))
		}
	}
}
