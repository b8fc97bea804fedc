package web

import (
	"fmt"
	"net/http"

	"golang.org/x/text/language"

	"tasidecar/internal/chat"
)

var languages = language.NewMatcher([]language.Tag{language.English, language.Japanese})

// languageOf prefers ?lang= to the browser's own setting.
func languageOf(r *http.Request) chat.Language {
	if _, index := language.MatchStrings(languages, r.URL.Query().Get("lang"), r.Header.Get("Accept-Language")); index == 1 {
		return chat.Japanese
	}
	return chat.English
}

func say(language chat.Language, key string, args ...any) (string, error) {
	word, known := words[key]
	if !known {
		return "", fmt.Errorf("no wording for %q", key)
	}
	if language == chat.Japanese {
		return fmt.Sprintf(word.ja, args...), nil
	}
	return fmt.Sprintf(word.en, args...), nil
}

var words = map[string]struct{ en, ja string }{
	"site":        {"Time attack", "タイムアタック"},
	"footer":      {"Timed by tasidecar, in each player's own ticks.", "tasidecar がプレイヤー自身のティックで計測しています。"},
	"find_player": {"Find player", "名前検索"},
	"courses":     {"Courses", "コース一覧"},
	"no_courses":  {"There are no courses yet.", "コースはまだありません。"},
	"no_times":    {"No times yet.", "まだ記録がありません。"},
	"past_end":    {"The list ends before this page.", "このページには表示するものがありません。"},
	"ranking":     {"Full ranking", "ランキングを見る"},
	"bests":       {"Best times", "自己ベスト"},
	"history":     {"History", "履歴"},
	"previous":    {"Previous", "前へ"},
	"next":        {"Next", "次へ"},
	"page":        {"Page %d", "%d ページ"},

	"rank":   {"Rank", "順位"},
	"player": {"Player", "プレイヤー"},
	"course": {"Course", "コース"},
	"time":   {"Time", "タイム"},
	"gap":    {"Gap", "差"},
	"method": {"Timing", "計測方法"},
	"date":   {"Date", "日時"},

	"counted":         {"Counted", "実測"},
	"estimated":       {"Estimated", "推定"},
	"clock":           {"By the clock", "時計"},
	"imported":        {"Imported", "取り込み"},
	"about_counted":   {"Every tick of this run was counted, so lag had no part in the time.", "すべてのティックを数えたタイムです。ラグの影響はありません。"},
	"about_estimated": {"This version of the game sends nothing while a player stands still. Those ticks are estimated, erring on the slow side.", "このバージョンは静止中にパケットを送らないため、その間のティックは遅くなる側に寄せて推定しています。"},
	"about_clock":     {"The game ran slow, left ticks out or was offline, so the clock set part of this time.", "ゲームの遅れ、ティックの欠落、または切断があったため、一部を時計で計測しています。"},
	"about_imported":  {"This time was brought in from elsewhere.", "ほかの記録から取り込んだタイムです。"},

	"run":        {"Run #%d", "記録 #%d"},
	"ticks":      {"Ticks counted", "数えたティック"},
	"wall_clock": {"A wall clock said", "時計で測った場合"},
	"ping":       {"Ping", "Ping"},
	"version":    {"Game version", "バージョン"},
	"checkpoint": {"Checkpoint %d", "チェックポイント %d"},
	"path":       {"Path from above", "上から見た経路"},
	"path_note":  {"North is up. Dashes are teleports.", "上が北です。破線はテレポートです。"},
	"start":      {"Start", "スタート"},
	"finish":     {"Finish", "ゴール"},
	"blocks":     {"%g blocks", "%g ブロック"},
	"lag":        {"Lag over the run", "走行中のラグ"},
	"lag_note":   {"How much later each move arrived than the promptest one.", "最も早く届いた移動と比べた、到着の遅れです。"},
	"no_trace":   {"The path of this run is not kept.", "この走行の経路は保存されていません。"},
	"back":       {"Back to the courses", "コース一覧に戻る"},
	"status_400": {"That address is not valid.", "アドレスが正しくありません。"},
	"status_404": {"There is no such course, player or run.", "そのコース、プレイヤー、記録は見つかりません。"},
	"status_429": {"Too many requests. Please try again in a moment.", "アクセスが集中しています。しばらくしてからお試しください。"},
	"status_503": {"The records cannot be read right now. Please try again in a moment.", "現在、記録を読み込めません。しばらくしてからお試しください。"},
}
