package i18n

// What a runner reads during a run.
var (
	Start          = define("start", "&7Go! &f{course}", "&7スタート！ &f{course}")
	Timer          = define("timer", "&f{course} &e{time}", "&f{course} &e{time}")
	Checkpoint     = define("checkpoint", "&7Checkpoint {number}/{total}: &e{time} {gap}", "&7チェックポイント {number}/{total}: &e{time} {gap}")
	Finish         = define("finish", "&aFinished &f{course}&a in &e{time}&7 (rank {rank}) {gap}", "&f{course}&a を &e{time}&a でゴール！&7（{rank}位） {gap}")
	FinishSlower   = define("finish_slower", "&aFinished &f{course}&a in &e{time} {gap}&7 (your best is rank {rank})", "&f{course}&a を &e{time}&a でゴール！ {gap}&7（自己ベストは{rank}位）")
	PersonalBest   = define("personal_best", "&bNew personal best!", "&b自己ベスト更新！")
	Record         = define("record", "&6&lNew course record!", "&6&lコースレコード更新！")
	FinishUnranked = define("finish_unranked", "&aFinished &f{course}&a in &e{time} {gap}", "&f{course}&a を &e{time}&a でゴール！ {gap}")
	FinishWaiting  = define("finish_waiting", "&7Your time is saved. Its rank and scores follow when the database is back.", "&7タイムは保存されました。順位とスコアはデータベースの復旧後に反映されます。")
	FinishNotSaved = define("finish_not_saved", "&eYour time of {time} on &f{course}&e is not saved yet. The timer keeps trying.", "&f{course}&e のタイム {time} はまだ保存されていません。保存を再試行しています。")
	Hover          = define("hover", "&7Timed: &f{method}\n&7Ticks: &f{ticks}&7, of which counted: &f{counted}\n&7Ping: &f{ping} ms\n&7A wall clock would say: &f{wall}", "&7計測方法: &f{method}\n&7ティック数: &f{ticks}&7（うちカウント: &f{counted}&7）\n&7Ping: &f{ping} ms\n&7ストップウォッチの値: &f{wall}")
	HoverAtMost    = define("hover_at_most", "&7Proven to be at most: &f{time}", "&7確実な上限タイム: &f{time}")
	Falls          = define("finish_falls", "&7Falls: &f{falls}", "&7落下: &f{falls} 回")
	MedalEarned    = define("medal_earned", "&7Medal: {medal}&7. ", "&7メダル: {medal} ")
	MedalNext      = define("medal_next", "&7Next: {medal}&7 at &e{time}&7, {gap} s away", "&7次は{medal}&7（&e{time}&7）まであと {gap} 秒")
	_              = define("medal_gold", "&6gold", "&6金")
	_              = define("medal_silver", "&fsilver", "&f銀")
	_              = define("medal_bronze", "&cbronze", "&c銅")
	Counted        = define("method_counted", "every tick counted", "全ティックをカウント")
	Estimated      = define("method_estimated", "counted, with standing still estimated", "カウントと静止時間の推定")
	ByClock        = define("method_clock", "by the clock", "実時間で計測")
	Void           = define("void", "&cYour run on &f{course}&c is over: {reason}.", "&f{course}&c の計測は終了しました: {reason}。")
	Waiting        = define("waiting", "&eYour run on &f{course}&e is waiting, with its clock going. Go back to where you were.", "&f{course}&e の計測は続いています。元の場所に戻ると再開します。")
	Resumed        = define("resumed", "&7Your run on &f{course}&7 goes on.", "&f{course}&7 の計測を再開しました。")
)

// What everyone else reads about a finish.
var (
	AnnounceFinish = define("announce_finish", "&f{player}&7 finished &f{course}&7 in &e{time}&7 (their best is rank {rank})", "&f{player}&7 が &f{course}&7 を &e{time}&7 でゴール（自己ベストは{rank}位）")
	AnnounceBest   = define("announce_best", "&f{player}&b set a personal best of &e{time}&b on &f{course}&7 (rank {rank})", "&f{player}&b が &f{course}&b で自己ベスト &e{time}&b を記録&7（{rank}位）")
	AnnounceRecord = define("announce_record", "&f{player}&6 set the record on &f{course}&6: &e{time}", "&f{player}&6 が &f{course}&6 のコースレコード &e{time}&6 を記録！")
)
