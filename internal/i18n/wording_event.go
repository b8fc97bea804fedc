package i18n

// Events.
var (
	HelpEvent = define("help_event", "[event] [page]&7 - an event's standings", "[イベント] [ページ]&7 - イベントの順位")

	EventOpened = define("event_opened", "&6{event}&6 has begun! &7It ends in {left}. Courses: &f{courses}", "&6{event}&6 が始まりました！ &7終了まで{left}。コース: &f{courses}")
	EventResult = define("event_result", "&6The result of {event}", "&6{event}&6 の最終結果")
	EventOpen   = define("event_open", "&6{event}&7 ends in {left}. Courses: &f{courses}", "&6{event}&7 終了まで{left}。コース: &f{courses}")
	EventAhead  = define("event_ahead", "&6{event}&7 begins in {left}. Courses: &f{courses}", "&6{event}&7 開始まで{left}。コース: &f{courses}")
	EventRow    = define("event_row", "&7{rank}. &f{player} &e{score}", "&7{rank}位 &f{player} &e{score}")
	EventPlace  = define("event_place", "&7Your place in &f{event}&7: &e{rank}&7 of {players}, with &e{score}", "&f{event}&7 での順位: {players}人中 &e{rank}位&7（&e{score}&7）")
	EventNext   = define("event_next", "&7Page {page} of {pages}. &e[Next]", "&7{page}/{pages}ページ &e[次へ]")
	EventOthers = define("event_others", "&7Other events: &f{events}", "&7ほかのイベント: &f{events}")
	EventPrize  = define("event_prize", "&6Here is your prize for place {rank} in {event}&6.", "&6{event}&6 の{rank}位の賞品です。")
	WhichEvent  = define("which_event", "&cName an event: &f{events}", "&cイベントを指定してください: &f{events}")
	NoEvents    = define("no_events", "&7This server has no events.", "&7このサーバーにイベントはありません。")

	EventPoints  = define("event_points", "{points} pts", "{points}点")
	EventTime    = define("event_time", "{time}&7 on {finished}/{courses} courses", "{time}&7・{finished}/{courses}コース")
	EventDays    = define("event_days", "{days} d {hours} h", "{days}日{hours}時間")
	EventHours   = define("event_hours", "{hours} h {minutes} min", "{hours}時間{minutes}分")
	EventMinutes = define("event_minutes", "{minutes} min", "{minutes}分")
)
