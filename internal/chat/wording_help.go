package chat

// Lines of help.
var (
	HelpScan   = define("help_scan", "&7- look for pads", "&7- パッドを探す")
	HelpReload = define("help_reload", "&7- read the config again", "&7- 設定を再読み込み")
	_          = define("help_course_start", "<id> [radius]&7 - mark the start where you stand", "<id> [半径]&7 - 現在地をスタートに設定")
	_          = define("help_course_finish", "<id> [radius]&7 - mark the finish", "<id> [半径]&7 - 現在地をゴールに設定")
	_          = define("help_course_checkpoint", "<id> [radius]&7 - add a checkpoint", "<id> [半径]&7 - チェックポイントを追加")
	_          = define("help_course_spawn", "<id>&7 - set the restart point", "<id>&7 - リスタート地点を設定")
	_          = define("help_course_name", "<id> <text>&7 - name the course", "<id> <名前>&7 - コース名を設定")
	_          = define("help_course_remove", "<id>&7 - remove the marks", "<id>&7 - 設定を削除")
)
