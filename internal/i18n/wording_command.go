package i18n

// Answers to commands.
var (
	WhichCourse   = define("which_course", "&cName a course: &f{courses}", "&cコースを指定してください: &f{courses}")
	NoSuchCourse  = define("no_such_course", "&cNo course is named \"{name}\".", "&c「{name}」というコースはありません。")
	NoCourses     = define("no_courses", "&cThis server has no courses yet.", "&cこのサーバーにはまだコースがありません。")
	NotRunning    = define("not_running", "&7You have no run in progress.", "&7計測中のコースはありません。")
	TimerOn       = define("timer_on", "&7The live timer is on.", "&7タイマー表示をオンにしました。")
	TimerOff      = define("timer_off", "&7The live timer is off.", "&7タイマー表示をオフにしました。")
	UnknownVerb   = define("unknown_verb", "&c{command} has no \"{word}\".", "&c{command} に「{word}」というコマンドはありません。")
	ExtraWords    = define("extra_words", "&c{command} does not take \"{words}\". Nothing was done.", "&c{command} に「{words}」は指定できません。何も実行していません。")
	TooFast       = define("too_fast", "&cOne moment, please.", "&c少し待ってからお試しください。")
	CommandFailed = define("command_failed", "&cThat did not work just now. Please try again.", "&c実行できませんでした。もう一度お試しください。")
	AdminsOnly    = define("admins_only", "&cOnly the timer's admins can do that.", "&cこのコマンドはタイマーの管理者のみ使えます。")
)

// The help. Each help_ message follows its verb's name.
var (
	Help        = define("help", "&6Time attack &7(/{command})\n{commands}", "&6タイムアタック &7(/{command})\n{commands}")
	AdminHelp   = define("admin_help", "&6For admins &7(/{command})\n{commands}", "&6管理者用 &7(/{command})\n{commands}")
	HelpLine    = define("help_line", "&e{command} {help}", "&e{command} {help}")
	HelpRestart = define("help_restart", "&7- back to the start", "&7- スタートに戻る")
	HelpCancel  = define("help_cancel", "&7- give up the run", "&7- 計測をやめる")
	HelpTimer   = define("help_timer", "[on|off]&7 - the live timer", "[on|off]&7 - タイマー表示の切り替え")
)
