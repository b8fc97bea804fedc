package i18n

// Reason is the key that words a reason for a void run, given by its name in the log.
func Reason(name string) Key { return Key("reason_" + name) }

var (
	_ = define(Reason("teleport"), "you were teleported", "テレポートしました")
	_ = define(Reason("game_mode"), "creative or spectator mode", "クリエイティブまたはスペクテイターモードになりました")
	_ = define(Reason("world_change"), "you left the world", "ワールドを移動しました")
	_ = define(Reason("long_step"), "you moved too far in one tick", "1ティックの移動距離が大きすぎます")
	_ = define(Reason("bad_position"), "your position made no sense", "位置が正しくありません")
	_ = define(Reason("flight"), "flying is not allowed here", "このコースでは飛行できません")
	_ = define(Reason("gliding"), "gliding is not allowed here", "このコースではエリトラを使えません")
	_ = define(Reason("riding"), "riding is not allowed here", "このコースでは乗り物に乗れません")
	_ = define(Reason("mount"), "that mount is not allowed here", "このコースではその乗り物を使えません")
	_ = define(Reason("effects"), "potion effects are not allowed here", "このコースではポーション効果を使えません")
	_ = define(Reason("walking"), "you must stay in your vehicle here", "このコースでは乗り物から降りられません")
	_ = define(Reason("cancelled"), "it was cancelled", "キャンセルされました")
	_ = define(Reason("expired"), "you were away for too long", "長時間コースを離れていました")
	_ = define(Reason("too_long"), "it went on for too long", "計測時間が長すぎます")
	_ = define(Reason("too_many_runs"), "you started too many courses at once", "同時に計測できるコース数を超えました")
	_ = define(Reason("course_changed"), "the course was changed", "コースが変更されました")
	_ = define(Reason("clock_went_back"), "the server's clock went back", "サーバーの時計が巻き戻りました")
	_ = define(Reason("fault"), "the timer could not read a packet", "タイマーがパケットを読み取れませんでした")
)
