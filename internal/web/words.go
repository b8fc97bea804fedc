package web

import (
	"fmt"
	"net/http"

	"golang.org/x/text/language"

	"tasidecar/internal/i18n"
)

var languages = language.NewMatcher([]language.Tag{language.English, language.Japanese})

// languageOf prefers ?lang= to the browser's own setting.
func languageOf(r *http.Request) i18n.Language {
	if _, index := language.MatchStrings(languages, r.URL.Query().Get("lang"), r.Header.Get("Accept-Language")); index == 1 {
		return i18n.Japanese
	}
	return i18n.English
}

func say(language i18n.Language, key string, args ...any) (string, error) {
	word, known := words[key]
	if !known {
		return "", fmt.Errorf("no wording for %q", key)
	}
	if language == i18n.Japanese {
		return fmt.Sprintf(word.ja, args...), nil
	}
	return fmt.Sprintf(word.en, args...), nil
}

var words = map[string]struct{ en, ja string }{
	"site":       {"Time attack", "タイムアタック"},
	"footer":     {"Timed by tasidecar, in each player's own ticks.", "tasidecar がプレイヤー自身のティックで計測しています。"},
	"search":     {"Player or course", "名前・コース検索"},
	"results":    {"Search", "検索結果"},
	"not_found":  {"No player or course begins with “%s”.", "「%s」で始まるプレイヤーやコースは見つかりません。"},
	"players":    {"Players", "プレイヤー"},
	"courses":    {"Courses", "コース一覧"},
	"no_courses": {"There are no courses yet.", "コースはまだありません。"},
	"no_times":   {"No times yet.", "まだ記録がありません。"},
	"past_end":   {"The list ends before this page.", "このページには表示するものがありません。"},
	"ranking":    {"Full ranking", "ランキングを見る"},
	"bests":      {"Best times", "自己ベスト"},
	"history":    {"History", "履歴"},
	"previous":   {"Previous", "前へ"},
	"next":       {"Next", "次へ"},
	"page":       {"Page %d of %d", "%d / %d ページ"},

	"overall":         {"Overall", "総合"},
	"overall_note":    {"Each course gives points by rank, from 100 for the first down to 1.", "各コースの順位に応じて、1位の100点から1点までが入ります。"},
	"events":          {"Events", "イベント"},
	"no_events":       {"There are no events.", "イベントはありません。"},
	"coming":          {"Coming", "開催予定"},
	"open":            {"Open now", "開催中"},
	"closed":          {"Over", "終了"},
	"by_time":         {"More courses finished comes first, then the least sum of best times.", "完走したコースが多い順、次にベストタイムの合計が短い順です。"},
	"by_points":       {"Each course gives points by rank.", "各コースの順位に応じて得点が入ります。"},
	"seasons":         {"Seasons", "シーズン"},
	"season":          {"Season %s", "シーズン %s"},
	"no_seasons":      {"No season has ended yet.", "終了したシーズンはまだありません。"},
	"ranked":          {"Players: %d", "%d 人"},
	"points":          {"Points", "得点"},
	"finished":        {"Courses", "完走"},
	"medals":          {"Medals", "メダル"},
	"gold":            {"Gold", "金"},
	"silver":          {"Silver", "銀"},
	"bronze":          {"Bronze", "銅"},
	"first":           {"Was first", "先着"},
	"old_layout":      {"Old layout", "旧コース"},
	"old_layout_note": {"The course has changed since this run, so it no longer ranks.", "この走行のあとにコースが変更されたため、ランキングの対象外です。"},
	"records":         {"How the record fell", "コースレコードの推移"},
	"falls":           {"Falls", "落下"},
	"where_falls":     {"Where runners fall", "落下の多い場所"},
	"falls_at":        {"%d from %d %d %d", "%d 回（%d %d %d）"},

	"rank":   {"Rank", "順位"},
	"player": {"Player", "プレイヤー"},
	"course": {"Course", "コース"},
	"time":   {"Time", "タイム"},
	"gap":    {"Gap", "差"},
	"method": {"Timing", "計測方法"},
	"date":   {"Date", "日時"},

	"counted":   {"Counted", "実測"},
	"estimated": {"Estimated", "推定"},
	"clock":     {"By the clock", "実時間補正"},
	"imported":  {"Imported", "取り込み"},

	"question":           {"Did lag help?", "ラグで得をした？"},
	"verdict_counted":    {"No: every tick of this run was counted, so lag had no part in the time.", "いいえ。すべてのティックを数えたタイムなので、ラグの影響はありません。"},
	"verdict_imported":   {"We cannot tell: this time was brought in from another timer.", "ほかのタイマーから取り込んだタイムのため、わかりません。"},
	"verdict_no_help":    {"No: the true time is proven to lie between %s and %s, and %s.", "いいえ。本当のタイムは %s 以上 %s 以下と確定しており、%s。"},
	"verdict_at_most":    {"By %s s at most: the true time is proven to lie between %s and %s, and %s.", "多くても %s 秒です。本当のタイムは %s 以上 %s 以下と確定しており、%s。"},
	"verdict_unproven":   {"Probably not, but it cannot be proven: %s was counted, and %s.", "その可能性は低いものの、証明はできません。%s はティックを数えた分で、%s。"},
	"rest_estimated":     {"%s s of the time was estimated, since this game version is silent while a player stands still", "静止中にパケットを送らないバージョンのため %s 秒は推定です"},
	"rest_clock":         {"%s s was added from real time, because the game ran slow or left ticks out", "ゲームの遅れやティックの欠落のため %s 秒を実時間から補っています"},
	"rest_clock_because": {"%[1]s s was added from real time, because of %[2]s", "%[2]sのため %[1]s 秒を実時間から補っています"},
	"cause_lasting":      {"a lasting delay or a freeze (%s s)", "続く遅延またはフリーズ（%s 秒）"},
	"cause_offline":      {"time offline (%s s)", "切断（%s 秒）"},
	"and":                {" and ", "と"},

	"run":             {"Run #%d", "記録 #%d"},
	"ticks":           {"Ticks counted", "数えたティック"},
	"wall_clock":      {"A stopwatch said", "ストップウォッチの値"},
	"wall_clock_note": {"A stopwatch beside the server shows when the first and last moves arrived, which lag shifts either way. It is not used for the ranking.", "ストップウォッチの値は、最初と最後の移動がサーバーに届いた時刻の差です。ラグで前後するため、順位には使いません。"},
	"ping":            {"Ping", "Ping"},
	"version":         {"Game version", "バージョン"},
	"through":         {"through %s", "%s 経由"},
	"unknown":         {"unknown", "不明"},
	"a_translator":    {"a translator", "変換プロキシ"},
	"best_rank":       {"Their best is rank %d", "自己ベストは %d 位"},
	"compared":        {"Beside", "比較:"},
	"compare":         {"Compare", "比較する"},
	"run_number":      {"Another run's number", "比較する記録の番号"},
	"no_rival":        {"No run on this course has that number.", "このコースにその番号の記録はありません。"},
	"section":         {"Section", "区間"},
	"to_checkpoints":  {"To checkpoint %d", "CP %d まで"},
	"to_distance":     {"Quarter %d", "区間 %d/4"},
	"to_finish":       {"To the finish", "ゴールまで"},
	"this_run":        {"This run", "この走行"},
	"other_run":       {"Other", "相手"},
	"whole":           {"Whole run", "合計"},
	"other_note":      {"The grey line is the other run.", "灰色の線は比較相手です。"},
	"falls_note":      {"Red circles are falls.", "赤い丸は落下です。"},
	"shortened_note":  {"Long teleports are drawn shorter.", "長いテレポートは縮めて描いています。"},
	"stall_lasting":   {"Lasting delay or freeze", "続く遅延・フリーズ"},
	"stall_offline":   {"Offline", "切断"},
	"secret":          {"The route of this course is a secret.", "このコースのルートは非公開です。"},
	"checkpoint":      {"Checkpoint %d", "チェックポイント %d"},
	"path":            {"Path from above", "上から見た経路"},
	"path_note":       {"North is up. Dashes are teleports.", "上が北です。破線はテレポートです。"},
	"start":           {"Start", "スタート"},
	"finish":          {"Finish", "ゴール"},
	"blocks":          {"%g blocks", "%g ブロック"},
	"lag":             {"Lag over the run", "走行中のラグ"},
	"lag_note":        {"How much later each move arrived than the player's ticks explain.", "プレイヤーのティックから見込まれる時刻と比べた、到着の遅れです。"},
	"no_trace":        {"The path of this run is not kept.", "この走行の経路は保存されていません。"},
	"back":            {"Back to the courses", "コース一覧に戻る"},
	"status_400":      {"That address is not valid.", "アドレスが正しくありません。"},
	"status_404":      {"There is no such course, player or run.", "そのコース、プレイヤー、記録は見つかりません。"},
	"status_429":      {"Too many requests. Please try again in a moment.", "アクセスが集中しています。しばらくしてからお試しください。"},
	"status_503":      {"The records cannot be read right now. Please try again in a moment.", "現在、記録を読み込めません。しばらくしてからお試しください。"},
}
