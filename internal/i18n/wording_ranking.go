package i18n

// Rankings and the list of courses.
var (
	HelpTop     = define("help_top", "[course] [page]&7 - the best times", "[コース] [ページ]&7 - ランキング")
	HelpBest    = define("help_best", "[course]&7 - your best times", "[コース]&7 - 自己ベスト")
	HelpList    = define("help_list", "[page]&7 - the courses", "[ページ]&7 - コース一覧")
	HelpOverall = define("help_overall", "[page]&7 - the ranking over all courses", "[ページ]&7 - 総合ランキング")
	HelpSeasons = define("help_seasons", "&7- past seasons", "&7- 過去のシーズン")

	TopTitle     = define("top_title", "&6Best times on &f{course}", "&f{course}&6 のランキング")
	OverallTitle = define("overall_title", "&6Overall ranking", "&6総合ランキング")
	InSeason     = define("in_season", "&7 in season &f{season}", "&7（シーズン &f{season}&7）")
	TopRow       = define("top_row", "&7{rank}. &f{player} &e{time}", "&7{rank}位 &f{player} &e{time}")
	SumRow       = define("sum_row", "&7{rank}. &f{player} &e{time}&7 (courses: {courses})", "&7{rank}位 &f{player} &e{time}&7（{courses}コース）")
	PointsRow    = define("points_row", "&7{rank}. &f{player} &e{points} points&7 (courses: {courses})", "&7{rank}位 &f{player} &e{points}点&7（{courses}コース）")
	RowMedals    = define("row_medals", " &6gold {gold} &fsilver {silver} &cbronze {bronze}", " &6金{gold} &f銀{silver} &c銅{bronze}")
	RowFirst     = define("row_first", "&7 (was first)", "&7（先着）")
	OwnRow       = define("own_row", "&bYou: {row}", "&bあなた: {row}")
	BestRow      = define("best_row", "&7Your best on &f{course}&7: &e{time}&7 (rank {rank})", "&f{course}&7 の自己ベスト: &e{time}&7（{rank}位）")
	Attempts     = define("attempts", "&8 finishes: {finishes}, attempts: {attempts}", "&8 挑戦 {attempts} 回・完走 {finishes} 回")
	NoTimes      = define("no_times", "&7No times yet.", "&7まだ記録がありません。")

	ListTitle  = define("list_title", "&6Courses", "&6コース一覧")
	ListRow    = define("list_row", "&f{course} &e{time}&7 (rank {rank}) {medal}", "&f{course} &e{time}&7（{rank}位） {medal}")
	ListRowNew = define("list_row_new", "&f{course} &7no time yet", "&f{course} &7記録なし")
	ClickToRun = define("click_to_run", "&7Click: &f{command}", "&7クリックで実行: &f{command}")

	SeasonsTitle = define("seasons_title", "&6Past seasons", "&6過去のシーズン")
	SeasonRow    = define("season_row", "&f{season}&7 (players: {players})", "&f{season}&7（{players}人）")
	NoSeasons    = define("no_seasons", "&7No season has ended yet.", "&7終了したシーズンはまだありません。")
	NoSuchSeason = define("no_such_season", "&cNo season is named \"{season}\". {command} lists them.", "&c「{season}」というシーズンはありません。{command} で一覧を表示できます。")

	Pager        = define("pager", "{previous}&7Page {page} of {pages}{next}", "{previous}&7{page} / {pages} ページ{next}")
	PreviousPage = define("previous_page", "&b[< Previous] ", "&b[< 前へ] ")
	NextPage     = define("next_page", "&b [Next >]", "&b [次へ >]")
	NoSuchPage   = define("no_such_page", "&cThe last page is {pages}.", "&c最後のページは {pages} です。")
)
