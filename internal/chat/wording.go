package chat

// Refusals, shown on the screen of a player who cannot join or stay.
const (
	ServerDown         Key = "server_down"
	NotVerified        Key = "not_verified"
	SessionServerDown  Key = "session_server_down"
	VersionUnsupported Key = "version_unsupported"
	TooBusy            Key = "too_busy"
	NotThroughUpstream Key = "not_through_upstream"
	LoginFailed        Key = "login_failed"
	BadPacket          Key = "bad_packet"
	Restarting         Key = "restarting"
)

// What a runner reads during a run.
const (
	Start          Key = "start"
	Timer          Key = "timer"
	Checkpoint     Key = "checkpoint"
	Finish         Key = "finish"
	PersonalBest   Key = "personal_best"
	Record         Key = "record"
	FinishUnranked Key = "finish_unranked"
	FinishWaiting  Key = "finish_waiting"
	FinishNotSaved Key = "finish_not_saved"
	Hover          Key = "hover"
	Counted        Key = "method_counted"
	Estimated      Key = "method_estimated"
	ByClock        Key = "method_clock"
	Void           Key = "void"
	Waiting        Key = "waiting"
	Resumed        Key = "resumed"
)

// What everyone else reads about a finish.
const (
	AnnounceFinish Key = "announce_finish"
	AnnounceBest   Key = "announce_best"
	AnnounceRecord Key = "announce_record"
)

// Answers to runners' commands.
const (
	Help             Key = "help"
	TopTitle         Key = "top_title"
	TopRow           Key = "top_row"
	BestRow          Key = "best_row"
	NoTimes          Key = "no_times"
	WhichCourse      Key = "which_course"
	NoCourses        Key = "no_courses"
	NotRunning       Key = "not_running"
	TimerOn          Key = "timer_on"
	TimerOff         Key = "timer_off"
	RestartElsewhere Key = "restart_elsewhere"
	RestartOff       Key = "restart_off"
	TooFast          Key = "too_fast"
	CommandFailed    Key = "command_failed"
)

// Answers to admins' commands.
const (
	AdminHelp       Key = "admin_help"
	AdminsOnly      Key = "admins_only"
	Marked          Key = "marked"
	Removed         Key = "removed"
	Reloaded        Key = "reloaded"
	Scanning        Key = "scanning"
	Scanned         Key = "scanned"
	NeedsStart      Key = "needs_start"
	NeedsFinish     Key = "needs_finish"
	NeedsCheckpoint Key = "needs_checkpoint"
	NewRevision     Key = "new_revision"
	BadRadius       Key = "bad_radius"
	MarkInConfig    Key = "mark_in_config"
	MarkOtherWorld  Key = "mark_other_world"
	MarkOverlap     Key = "mark_overlap"
	NotMarked       Key = "not_marked"
	NoWorlds        Key = "no_worlds"
	ScanUnsaved     Key = "scan_unsaved"
	StrayPad        Key = "stray_pad"
	MoreInLog       Key = "more_in_log"
	AdminProblem    Key = "admin_problem"
)

// Reason is the key that words a reason for a void run, given by its name in the log.
func Reason(name string) Key { return Key("reason_" + name) }

var wording = map[Key]message{
	ServerDown:         {"&cThe server is not running right now. Please try again in a moment.", "&cサーバーが起動していません。しばらくしてからもう一度お試しください。"},
	NotVerified:        {"&cYour account could not be verified. Restart your game and try again.", "&cアカウントを確認できませんでした。ゲームを再起動してもう一度お試しください。"},
	SessionServerDown:  {"&cMinecraft's login servers are not answering. Please try again later.", "&cMinecraft の認証サーバーが応答しません。時間をおいてお試しください。"},
	VersionUnsupported: {"&cThis server does not accept your version of Minecraft.", "&cお使いの Minecraft のバージョンには対応していません。"},
	TooBusy:            {"&cToo many connections right now. Please try again in a moment.", "&c接続が混み合っています。しばらくしてからもう一度お試しください。"},
	NotThroughUpstream: {"&cPlease join through the network's main address.", "&cネットワークの正規のアドレスから接続してください。"},
	LoginFailed:        {"&cThe server is not set up to accept this login. Please tell its owner.", "&cサーバーの設定に問題があり、ログインできません。管理者にお知らせください。"},
	BadPacket:          {"&cYour game sent something too large or unreadable. Please join again.", "&c大きすぎるか読み取れないデータが送信されました。もう一度接続してください。"},
	Restarting:         {"&eThe timer is restarting. Runs in progress are saved; please join again.", "&eタイマーを再起動しています。計測中のタイムは保存されました。もう一度接続してください。"},

	Start:          {"&7Go! &f{course}", "&7スタート！ &f{course}"},
	Timer:          {"&f{course} &e{time}", "&f{course} &e{time}"},
	Checkpoint:     {"&7Checkpoint {number}/{total}: &e{time} {gap}", "&7チェックポイント {number}/{total}: &e{time} {gap}"},
	Finish:         {"&aFinished &f{course}&a in &e{time}&7 (rank {rank}) {gap}", "&f{course}&a を &e{time}&a でゴール！&7（{rank}位） {gap}"},
	PersonalBest:   {"&bNew personal best!", "&b自己ベスト更新！"},
	Record:         {"&6&lNew course record!", "&6&lコースレコード更新！"},
	FinishUnranked: {"&aFinished &f{course}&a in &e{time} {gap}", "&f{course}&a を &e{time}&a でゴール！ {gap}"},
	FinishWaiting:  {"&7Your time is saved. Its rank and scores follow when the database is back.", "&7タイムは保存されました。順位とスコアはデータベースの復旧後に反映されます。"},
	FinishNotSaved: {"&eYour time of {time} on &f{course}&e is not saved yet. The timer keeps trying.", "&f{course}&e のタイム {time} はまだ保存されていません。保存を再試行しています。"},
	Hover:          {"&7Timed: &f{method}\n&7Ticks: &f{ticks}&7, of which counted: &f{counted}\n&7Ping: &f{ping} ms\n&7A wall clock would say: &f{wall}", "&7計測方法: &f{method}\n&7ティック数: &f{ticks}&7（うちカウント: &f{counted}&7）\n&7Ping: &f{ping} ms\n&7実時間で測った場合: &f{wall}"},
	Counted:        {"every tick counted", "全ティックをカウント"},
	Estimated:      {"counted, with standing still estimated", "カウントと静止時間の推定"},
	ByClock:        {"by the clock", "実時間で計測"},
	Void:           {"&cYour run on &f{course}&c is over: {reason}.", "&f{course}&c の計測は終了しました: {reason}。"},
	Waiting:        {"&eYour run on &f{course}&e is waiting, with its clock going. Go back to where you were.", "&f{course}&e の計測は続いています。元の場所に戻ると再開します。"},
	Resumed:        {"&7Your run on &f{course}&7 goes on.", "&f{course}&7 の計測を再開しました。"},

	AnnounceFinish: {"&f{player}&7 finished &f{course}&7 in &e{time}&7 (rank {rank})", "&f{player}&7 が &f{course}&7 を &e{time}&7 でゴール（{rank}位）"},
	AnnounceBest:   {"&f{player}&b set a personal best of &e{time}&b on &f{course}&7 (rank {rank})", "&f{player}&b が &f{course}&b で自己ベスト &e{time}&b を記録&7（{rank}位）"},
	AnnounceRecord: {"&f{player}&6 set the record on &f{course}&6: &e{time}", "&f{player}&6 が &f{course}&6 のコースレコード &e{time}&6 を記録！"},

	Help:             {"&6Time attack\n&e/{command} top [course]&7 - the best times\n&e/{command} best [course]&7 - your best times\n&e/{command} restart&7 - back to the start\n&e/{command} cancel&7 - give up the run\n&e/{command} timer&7 - live timer on or off", "&6タイムアタック\n&e/{command} top [コース]&7 - ランキング\n&e/{command} best [コース]&7 - 自己ベスト\n&e/{command} restart&7 - スタートに戻る\n&e/{command} cancel&7 - 計測をやめる\n&e/{command} timer&7 - タイマー表示の切り替え"},
	TopTitle:         {"&6Best times on &f{course}", "&f{course}&6 のランキング"},
	TopRow:           {"&7{rank}. &f{player} &e{time}", "&7{rank}位 &f{player} &e{time}"},
	BestRow:          {"&7Your best on &f{course}&7: &e{time}&7 (rank {rank})", "&f{course}&7 の自己ベスト: &e{time}&7（{rank}位）"},
	NoTimes:          {"&7No times yet.", "&7まだ記録がありません。"},
	WhichCourse:      {"&cName a course: &f{courses}", "&cコースを指定してください: &f{courses}"},
	NoCourses:        {"&cThis server has no courses yet.", "&cこのサーバーにはまだコースがありません。"},
	NotRunning:       {"&7You have no run in progress.", "&7計測中のコースはありません。"},
	TimerOn:          {"&7The live timer is on.", "&7タイマー表示をオンにしました。"},
	TimerOff:         {"&7The live timer is off.", "&7タイマー表示をオフにしました。"},
	RestartElsewhere: {"&cYou can restart only while you are on a course.", "&cリスタートはコース上でのみ使えます。"},
	RestartOff:       {"&f{course}&c has no restart point.", "&f{course}&c にはリスタート地点がありません。"},
	TooFast:          {"&cOne moment, please.", "&c少し待ってからお試しください。"},
	CommandFailed:    {"&cThat did not work just now. Please try again.", "&c実行できませんでした。もう一度お試しください。"},

	AdminHelp:       {"&e/{command} course start|finish|checkpoint <id> [radius]&7 - mark a zone where you stand\n&e/{command} course spawn <id>&7 - set the restart point\n&e/{command} course name <id> <text>&7 - name the course\n&e/{command} course remove <id>&7 - remove the marks\n&e/{command} scan&7 - look for pads\n&e/{command} reload&7 - read the config again", "&e/{command} course start|finish|checkpoint <id> [半径]&7 - 現在地をゾーンに設定\n&e/{command} course spawn <id>&7 - リスタート地点を設定\n&e/{command} course name <id> <名前>&7 - コース名を設定\n&e/{command} course remove <id>&7 - 設定を削除\n&e/{command} scan&7 - パッドを探す\n&e/{command} reload&7 - 設定を再読み込み"},
	AdminsOnly:      {"&cOnly the timer's admins can do that.", "&cこのコマンドはタイマーの管理者のみ使えます。"},
	Marked:          {"&aSaved. &f{course}&a is ready to run.", "&a保存しました。&f{course}&a は計測できます。"},
	Removed:         {"&aThe marks of &f{course}&a are removed. Its times are kept.", "&f{course}&a の設定を削除しました。記録は残ります。"},
	Reloaded:        {"&aThe config is reloaded.", "&a設定を再読み込みしました。"},
	Scanning:        {"&7Saving the world and looking for pads...", "&7ワールドを保存してパッドを探しています..."},
	Scanned:         {"&aScan done. Courses from pads: &f{courses}", "&aスキャン完了。パッドのコース数: &f{courses}"},
	AdminProblem:    {"&cProblem: &7{problem}", "&c問題があります: &7{problem}"},
	NeedsStart:      {"&aSaved. &f{course}&a still needs a start.", "&a保存しました。&f{course}&a にはまだスタートがありません。"},
	NeedsFinish:     {"&aSaved. &f{course}&a still needs a finish.", "&a保存しました。&f{course}&a にはまだゴールがありません。"},
	NeedsCheckpoint: {"&aSaved. &f{course}&a starts and ends in one place, so it needs a checkpoint.", "&a保存しました。&f{course}&a はスタートとゴールが同じ場所なので、チェックポイントが必要です。"},
	NewRevision:     {"&eAny earlier times on &f{course}&e are kept, but no longer rank. rank_old_times in the config brings them back.", "&f{course}&e のこれまでの記録は残りますが、ランキングから外れます。設定の rank_old_times で戻せます。"},
	BadRadius:       {"&cThe radius is a whole number from 0 to {most}.", "&c半径は 0 から {most} までの整数で指定してください。"},
	MarkInConfig:    {"&cThe config sets that for this course. Change it there.", "&cこの項目は設定ファイルで指定されています。そちらを変更してください。"},
	MarkOtherWorld:  {"&cThe rest of that course is in another world.", "&cこのコースは別のワールドにあります。"},
	MarkOverlap:     {"&cA checkpoint may not overlap the start.", "&cチェックポイントはスタートと重ねられません。"},
	NotMarked:       {"&cNo such course has been marked in the game.", "&cゲーム内で設定されたそのようなコースはありません。"},
	NoWorlds:        {"&cList the world's folder under [pads] in the config first.", "&c先に設定ファイルの [pads] にワールドのフォルダーを指定してください。"},
	ScanUnsaved:     {"&eThe server could not be asked to save, so the newest pads may be missed.", "&eサーバーに保存を依頼できなかったため、新しいパッドが見つからない場合があります。"},
	StrayPad:        {"&eThe pad &f{name}&e at {place} is part of no course. It needs a name and a partner in its world.", "&e{place} のパッド &f{name}&e はコースになっていません。名前と、同じワールド内の対になるパッドが必要です。"},
	MoreInLog:       {"&eMore warnings in the log: {count}", "&eログにほかの警告があります: {count} 件"},

	Reason("teleport"):        {"you were teleported", "テレポートしました"},
	Reason("game_mode"):       {"creative or spectator mode", "クリエイティブまたはスペクテイターモードになりました"},
	Reason("world_change"):    {"you left the world", "ワールドを移動しました"},
	Reason("long_step"):       {"you moved too far in one tick", "1ティックの移動距離が大きすぎます"},
	Reason("bad_position"):    {"your position made no sense", "位置が正しくありません"},
	Reason("flight"):          {"flying is not allowed here", "このコースでは飛行できません"},
	Reason("gliding"):         {"gliding is not allowed here", "このコースではエリトラを使えません"},
	Reason("riding"):          {"riding is not allowed here", "このコースでは乗り物に乗れません"},
	Reason("effects"):         {"potion effects are not allowed here", "このコースではポーション効果を使えません"},
	Reason("walking"):         {"you must stay in your vehicle here", "このコースでは乗り物から降りられません"},
	Reason("cancelled"):       {"it was cancelled", "キャンセルされました"},
	Reason("expired"):         {"you were away for too long", "長時間コースを離れていました"},
	Reason("too_long"):        {"it went on for too long", "計測時間が長すぎます"},
	Reason("too_many_runs"):   {"you started too many courses at once", "同時に計測できるコース数を超えました"},
	Reason("course_changed"):  {"the course was changed", "コースが変更されました"},
	Reason("clock_went_back"): {"the server's clock went back", "サーバーの時計が巻き戻りました"},
	Reason("fault"):           {"the timer could not read a packet", "タイマーがパケットを読み取れませんでした"},
}
