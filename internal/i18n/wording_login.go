package i18n

// Refusals, shown on the screen of a player who cannot join or stay.
var (
	ServerDown         = define("server_down", "&cThe server is not running right now. Please try again in a moment.", "&cサーバーが起動していません。しばらくしてからもう一度お試しください。")
	NotVerified        = define("not_verified", "&cYour account could not be verified. Restart your game and try again.", "&cアカウントを確認できませんでした。ゲームを再起動してもう一度お試しください。")
	SessionServerDown  = define("session_server_down", "&cMinecraft's login servers are not answering. Please try again later.", "&cMinecraft の認証サーバーが応答しません。時間をおいてお試しください。")
	VersionUnsupported = define("version_unsupported", "&cThis server does not accept your version of Minecraft.", "&cお使いの Minecraft のバージョンには対応していません。")
	TooBusy            = define("too_busy", "&cToo many connections right now. Please try again in a moment.", "&c接続が混み合っています。しばらくしてからもう一度お試しください。")
	NotThroughUpstream = define("not_through_upstream", "&cPlease join through the network's main address.", "&cネットワークの正規のアドレスから接続してください。")
	LoginFailed        = define("login_failed", "&cThe server is not set up to accept this login. Please tell its owner.", "&cサーバーの設定に問題があり、ログインできません。管理者にお知らせください。")
	BadPacket          = define("bad_packet", "&cYour game sent something too large or unreadable. Please join again.", "&c大きすぎるか読み取れないデータが送信されました。もう一度接続してください。")
	Restarting         = define("restarting", "&eThe timer is restarting. Runs in progress are saved; please join again.", "&eタイマーを再起動しています。計測中のタイムは保存されました。もう一度接続してください。")
)
