package chat

// Answers to /ta restart.
var (
	RestartElsewhere = define("restart_elsewhere", "&cYou can restart only while you are on a course.", "&cリスタートはコース上でのみ使えます。")
	RestartOff       = define("restart_off", "&f{course}&c has no restart point.", "&f{course}&c にはリスタート地点がありません。")
)
