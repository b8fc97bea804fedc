package i18n

// Lines of help for the commands that move a runner.
var (
	HelpBack     = define("help_back", "&7- back to your last checkpoint", "&7- 最後のチェックポイントに戻る")
	HelpJoin     = define("help_join", "<course>&7 - go to a course", "<コース>&7 - コースへ移動")
	HelpPractice = define("help_practice", "[on|off]&7 - practise with no timer", "[on|off]&7 - 計測なしで練習")
	HelpSet      = define("help_set", "&7- keep this place while practising", "&7- 練習中に現在地を保存")
)

// Going back, restarting and joining.
var (
	RestartElsewhere = define("restart_elsewhere", "&cYou can restart only while you are on a course.", "&cリスタートはコース上でのみ使えます。")
	RestartOff       = define("restart_off", "&f{course}&c has no restart point.", "&f{course}&c にはリスタート地点がありません。")
	BackElsewhere    = define("back_elsewhere", "&cYou can go back only while you are on a course.", "&cチェックポイントに戻れるのはコース上だけです。")
	MissedCheckpoint = define("missed_checkpoint", "&eNo finish on &f{course}&e yet: you missed checkpoint {number} of {total}.", "&f{course}&e はまだゴールできません。チェックポイント {number}/{total} を通過していません。")
	Joined           = define("joined", "&7You are at &f{course}&7.", "&f{course}&7 に移動しました。")
	JoinOff          = define("join_off", "&cThere is no teleport to &f{course}&c.", "&f{course}&c へはテレポートできません。")
	JoinNoSpawn      = define("join_no_spawn", "&f{course}&c has no spawn yet. An admin can set one with /ta course spawn.", "&f{course}&c にはまだ移動先がありません。管理者が /ta course spawn で設定できます。")
	JoinOtherWorld   = define("join_other_world", "&f{course}&c is in another world, which this server's commands cannot reach. Go to that world first.", "&f{course}&c は別のワールドにあり、このサーバーのコマンドでは移動できません。先にそのワールドへ移動してください。")
	TeleportRefused  = define("teleport_refused", "&cThe server refused to teleport you. Please tell an admin.", "&cサーバーがテレポートを拒否しました。管理者に連絡してください。")
	TeleportBadName  = define("teleport_bad_name", "&cYour name cannot be used in the server's commands, so you cannot be teleported.", "&cあなたの名前はサーバーのコマンドで使えないため、テレポートできません。")
	TeleportDown     = define("teleport_down", "&cTeleports are not working just now. Try again in a moment.", "&c現在テレポートできません。しばらくしてからもう一度お試しください。")
	FellDown         = define("fell_down", "&cYou fell, but teleports are not working just now. Walk back to your last checkpoint or the start, or try &f{command}&c in a moment.", "&c落下しましたが、現在テレポートできません。最後のチェックポイントかスタートまで歩いて戻るか、しばらくしてから &f{command}&c をお試しください。")
)

// Practice.
var (
	PracticeOn         = define("practice_on", "&bYou are practising &f{course}&b, and nothing is timed. &f{set}&7 keeps your place, &f{back}&7 goes there, and &f{leave}&7 returns you to where you began.", "&f{course}&b を練習中です（計測なし）。&f{set}&7 で現在地を保存、&f{back}&7 でそこへ戻り、&f{leave}&7 で練習を始めた場所に戻ります。")
	Practising         = define("practising", "&bPractising &f{course}", "&f{course}&b 練習中")
	PracticeOver       = define("practice_over", "&7Practice is over. Runs are timed again.", "&7練習を終了しました。計測は有効です。")
	PracticeLeftCourse = define("practice_left_course", "&7You left &f{course}&7, so practice is over.", "&f{course}&7 を離れたため、練習を終了しました。")
	PracticeLeaveDown  = define("practice_leave_down", "&cTeleports are not working just now. Practice ends when you walk back to where you began it.", "&c現在テレポートできません。練習を始めた場所まで歩いて戻ると終了します。")
	PracticeElsewhere  = define("practice_elsewhere", "&cYou can practise only on a course or at its start.", "&c練習はコース上かスタート付近でのみ始められます。")
	PracticeOff        = define("practice_off", "&f{course}&c has no practice mode.", "&f{course}&c では練習モードを使えません。")
	NotPractising      = define("not_practising", "&cYou are not practising. &f{command}&c begins.", "&c練習中ではありません。&f{command}&c で始められます。")
	NotStanding        = define("not_standing", "&cStand on the course's ground first.", "&cコースの足場に立ってから実行してください。")
	PlaceSet           = define("place_set", "&7Place kept. &f{command}&7 goes there.", "&7現在地を保存しました。&f{command}&7 で戻れます。")
)
