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
	Restarting         Key = "restarting"
)

var wording = map[Key]message{
	ServerDown:         {"&cThe server is not running right now. Please try again in a moment.", "&cサーバーが起動していません。しばらくしてからもう一度お試しください。"},
	NotVerified:        {"&cYour account could not be verified. Restart your game and try again.", "&cアカウントを確認できませんでした。ゲームを再起動してもう一度お試しください。"},
	SessionServerDown:  {"&cMinecraft's login servers are not answering. Please try again later.", "&cMinecraft の認証サーバーが応答しません。時間をおいてお試しください。"},
	VersionUnsupported: {"&cThis server does not accept your version of Minecraft.", "&cお使いの Minecraft のバージョンには対応していません。"},
	TooBusy:            {"&cToo many connections right now. Please try again in a moment.", "&c接続が混み合っています。しばらくしてからもう一度お試しください。"},
	NotThroughUpstream: {"&cPlease join through the network's main address.", "&cネットワークの正規のアドレスから接続してください。"},
	LoginFailed:        {"&cThe server is not set up to accept this login. Please tell its owner.", "&cサーバーの設定に問題があり、ログインできません。管理者にお知らせください。"},
	Restarting:         {"&eThe timer is restarting. Runs in progress are saved; please join again.", "&eタイマーを再起動しています。計測中のタイムは保存されました。もう一度接続してください。"},
}
