package chat

// Answers to the course editor's commands.
var (
	Marked          = define("marked", "&aSaved. &f{course}&a is ready to run.", "&a保存しました。&f{course}&a は計測できます。")
	Removed         = define("removed", "&aThe marks of &f{course}&a are removed. Its times are kept.", "&f{course}&a の設定を削除しました。記録は残ります。")
	Reloaded        = define("reloaded", "&aThe config is reloaded.", "&a設定を再読み込みしました。")
	Scanning        = define("scanning", "&7Saving the world and looking for pads...", "&7ワールドを保存してパッドを探しています...")
	Scanned         = define("scanned", "&aScan done. Courses from pads: &f{courses}", "&aスキャン完了。パッドのコース数: &f{courses}")
	NeedsStart      = define("needs_start", "&aSaved. &f{course}&a still needs a start.", "&a保存しました。&f{course}&a にはまだスタートがありません。")
	NeedsFinish     = define("needs_finish", "&aSaved. &f{course}&a still needs a finish.", "&a保存しました。&f{course}&a にはまだゴールがありません。")
	NeedsCheckpoint = define("needs_checkpoint", "&aSaved. &f{course}&a starts and ends in one place, so it needs a checkpoint.", "&a保存しました。&f{course}&a はスタートとゴールが同じ場所なので、チェックポイントが必要です。")
	NewRevision     = define("new_revision", "&eAny earlier times on &f{course}&e are kept, but no longer rank. rank_old_times in the config brings them back.", "&f{course}&e のこれまでの記録は残りますが、ランキングから外れます。設定の rank_old_times で戻せます。")
	BadRadius       = define("bad_radius", "&cThe radius is a whole number from 0 to {most}.", "&c半径は 0 から {most} までの整数で指定してください。")
	MarkInConfig    = define("mark_in_config", "&cThe config sets that for this course. Change it there.", "&cこの項目は設定ファイルで指定されています。そちらを変更してください。")
	MarkOtherWorld  = define("mark_other_world", "&cThe rest of that course is in another world.", "&cこのコースは別のワールドにあります。")
	MarkOverlap     = define("mark_overlap", "&cA checkpoint may not overlap the start.", "&cチェックポイントはスタートと重ねられません。")
	NotMarked       = define("not_marked", "&cNo such course has been marked in the game.", "&cゲーム内で設定されたそのようなコースはありません。")
	NoWorlds        = define("no_worlds", "&cList the world's folder under [pads] in the config first.", "&c先に設定ファイルの [pads] にワールドのフォルダーを指定してください。")
	ScanUnsaved     = define("scan_unsaved", "&eThe server could not be asked to save, so the newest pads may be missed.", "&eサーバーに保存を依頼できなかったため、新しいパッドが見つからない場合があります。")
	StrayPad        = define("stray_pad", "&eThe pad &f{name}&e at {place} is part of no course. It needs a name and a partner in its world.", "&e{place} のパッド &f{name}&e はコースになっていません。名前と、同じワールド内の対になるパッドが必要です。")
	MoreInLog       = define("more_in_log", "&eMore warnings in the log: {count}", "&eログにほかの警告があります: {count} 件")
	AdminProblem    = define("admin_problem", "&cProblem: &7{problem}", "&c問題があります: &7{problem}")
)
