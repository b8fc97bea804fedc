package chat

// Answers to commands.
var (
	Help          = define("help", "&6Time attack\n&e/{command} top [course]&7 - the best times\n&e/{command} best [course]&7 - your best times\n&e/{command} restart&7 - back to the start\n&e/{command} cancel&7 - give up the run\n&e/{command} timer&7 - live timer on or off", "&6タイムアタック\n&e/{command} top [コース]&7 - ランキング\n&e/{command} best [コース]&7 - 自己ベスト\n&e/{command} restart&7 - スタートに戻る\n&e/{command} cancel&7 - 計測をやめる\n&e/{command} timer&7 - タイマー表示の切り替え")
	TopTitle      = define("top_title", "&6Best times on &f{course}", "&f{course}&6 のランキング")
	TopRow        = define("top_row", "&7{rank}. &f{player} &e{time}", "&7{rank}位 &f{player} &e{time}")
	BestRow       = define("best_row", "&7Your best on &f{course}&7: &e{time}&7 (rank {rank})", "&f{course}&7 の自己ベスト: &e{time}&7（{rank}位）")
	NoTimes       = define("no_times", "&7No times yet.", "&7まだ記録がありません。")
	WhichCourse   = define("which_course", "&cName a course: &f{courses}", "&cコースを指定してください: &f{courses}")
	NoCourses     = define("no_courses", "&cThis server has no courses yet.", "&cこのサーバーにはまだコースがありません。")
	NotRunning    = define("not_running", "&7You have no run in progress.", "&7計測中のコースはありません。")
	TimerOn       = define("timer_on", "&7The live timer is on.", "&7タイマー表示をオンにしました。")
	TimerOff      = define("timer_off", "&7The live timer is off.", "&7タイマー表示をオフにしました。")
	TooFast       = define("too_fast", "&cOne moment, please.", "&c少し待ってからお試しください。")
	CommandFailed = define("command_failed", "&cThat did not work just now. Please try again.", "&c実行できませんでした。もう一度お試しください。")
	AdminHelp     = define("admin_help", "&e/{command} course start|finish|checkpoint <id> [radius]&7 - mark a zone where you stand\n&e/{command} course spawn <id>&7 - set the restart point\n&e/{command} course name <id> <text>&7 - name the course\n&e/{command} course remove <id>&7 - remove the marks\n&e/{command} scan&7 - look for pads\n&e/{command} reload&7 - read the config again", "&e/{command} course start|finish|checkpoint <id> [半径]&7 - 現在地をゾーンに設定\n&e/{command} course spawn <id>&7 - リスタート地点を設定\n&e/{command} course name <id> <名前>&7 - コース名を設定\n&e/{command} course remove <id>&7 - 設定を削除\n&e/{command} scan&7 - パッドを探す\n&e/{command} reload&7 - 設定を再読み込み")
	AdminsOnly    = define("admins_only", "&cOnly the timer's admins can do that.", "&cこのコマンドはタイマーの管理者のみ使えます。")
)
