package i18n

// Striking and hiding in the game.
var (
	HelpStrike     = define("help_strike", "PLAYER COURSE [reason]&7 - strike their best there, or #RUN", "プレイヤー コース [理由]&7 - ベスト記録を取り消す（#記録番号 も可）")
	HelpStrikeUndo = define("help_strike_undo", "#RUN&7 - put a struck run back", "#記録番号&7 - 取り消した記録を戻す")
	HelpHide       = define("help_hide", "PLAYER [reason]&7 - take a player off the rankings", "プレイヤー [理由]&7 - ランキングから非表示にする")
	HelpHideUndo   = define("help_hide_undo", "PLAYER&7 - show a player again", "プレイヤー&7 - 非表示を解除する")

	Struck = define("struck", "&aStruck run #{run}: &f{player}&a, &f{time}&a on &f{course}&a. &7To undo: &e{undo}",
		"&a記録 #{run}（&f{player}&a、&f{course}&a、&f{time}&a）を取り消しました。&7元に戻す: &e{undo}")
	Unstruck      = define("unstruck", "&aRun #{run} of &f{player}&a is no longer struck.", "&f{player}&a の記録 #{run} を元に戻しました。")
	AlreadyStruck = define("already_struck", "&7Run #{run} was already struck.", "&7記録 #{run} はすでに取り消されています。")
	NotStruck     = define("not_struck", "&7Run #{run} was not struck.", "&7記録 #{run} は取り消されていません。")
	Hidden        = define("hidden", "&f{player}&a is hidden. &7To undo: &e{undo}", "&f{player}&a を非表示にしました。&7元に戻す: &e{undo}")
	Unhidden      = define("unhidden", "&f{player}&a is no longer hidden.", "&f{player}&a の非表示を解除しました。")
	AlreadyHidden = define("already_hidden", "&f{player}&7 was already hidden.", "&f{player}&7 はすでに非表示です。")
	NotHidden     = define("not_hidden", "&f{player}&7 was not hidden.", "&f{player}&7 は非表示ではありません。")

	NobodyToModerate    = define("nobody_to_moderate", "&cThe records have no player \"{name}\".", "&c「{name}」というプレイヤーの記録はありません。")
	NoRunToStrike       = define("no_run_to_strike", "&cThere is no run #{run}.", "&c記録 #{run} はありません。")
	NoBestToStrike      = define("no_best_to_strike", "&f{player}&c has no time that ranks on &f{course}&c.", "&f{course}&c のランキングに &f{player}&c の記録はありません。")
	StrikeReasonTooLong = define("strike_reason_too_long", "&cA reason can have at most {limit} characters. Nothing was done.", "&c理由は {limit} 文字までです。何も実行していません。")
)

// What the player hears of a strike.
var (
	YourRunStruck = define("your_run_struck", "&cAn admin has taken your &f{time}&c on &f{course}&c off the rankings.",
		"&f{course}&c でのあなたの記録 &f{time}&c は、管理者により取り消されました。")
	YourRunRestored = define("your_run_restored", "&aYour &f{time}&a on &f{course}&a has been put back.", "&f{course}&a でのあなたの記録 &f{time}&a が元に戻されました。")
	StrikeReason    = define("strike_reason", "&7Reason: &f{reason}", "&7理由: &f{reason}")
)
