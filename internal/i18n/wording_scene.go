package i18n

// Ghosts.
var (
	HelpGhost     = define("help_ghost", "best|record|<player>|off&7 - race a ghost", "best|record|<プレイヤー>|off&7 - ゴーストと競走")
	GhostName     = define("ghost_name", "&b{player} &e{time}", "&b{player} &e{time}")
	GhostOff      = define("ghost_off", "&7Your ghost is off.", "&7ゴーストはオフです。")
	GhostBest     = define("ghost_best", "&7You race the ghost of your own best.", "&7自己ベストのゴーストと競走します。")
	GhostRecord   = define("ghost_record", "&7You race the ghost of the record.", "&7コースレコードのゴーストと競走します。")
	GhostPlayer   = define("ghost_player", "&7You race the ghost of &f{player}&7.", "&f{player}&7 のゴーストと競走します。")
	GhostUnknown  = define("ghost_unknown", "&cNo player here is named &f{player}&c.", "&f{player}&c というプレイヤーは見つかりません。")
	GhostNoTime   = define("ghost_no_time", "&7No ghost on &f{course}&7: there is no such time yet.", "&f{course}&7 にはまだ該当する記録がないため、ゴーストは出ません。")
	GhostImported = define("ghost_imported", "&7No ghost on &f{course}&7: that time was imported, so it has no path.", "&f{course}&7 のその記録はインポートされたもので経路がないため、ゴーストは出ません。")
	GhostNoPath   = define("ghost_no_path", "&7No ghost on &f{course}&7: the path of that run was not kept.", "&f{course}&7 のその記録は経路が残っていないため、ゴーストは出ません。")
	GhostSecret   = define("ghost_secret", "&7Ghosts are turned off on &f{course}&7.", "&f{course}&7 ではゴーストは使えません。")
)

// The lines of a hologram. A line break in one makes more lines.
var (
	HologramCourse    = define("hologram_course", "&6&l{course}", "&6&l{course}")
	HologramEvent     = define("hologram_event", "&6&l{event}", "&6&l{event}")
	HologramOverall   = define("hologram_overall", "&6&lOverall ranking", "&6&l総合ランキング")
	HologramRow       = define("hologram_row", "&7{rank}. &f{player} &e{time}", "&7{rank}位 &f{player} &e{time}")
	HologramRowPoints = define("hologram_row_points", "&7{rank}. &f{player} &e{points} points", "&7{rank}位 &f{player} &e{points} ポイント")
	HologramRowSum    = define("hologram_row_sum", "&7{rank}. &f{player} &e{time}&7 (courses: {courses})", "&7{rank}位 &f{player} &e{time}&7（{courses} コース）")
	HologramEmpty     = define("hologram_empty", "&7No times yet", "&7まだ記録がありません")
	HologramOwn       = define("hologram_own", "&bYour best: &e{time}&7 (rank {rank})", "&b自己ベスト: &e{time}&7（{rank}位）")
	HologramOwnPoints = define("hologram_own_points", "&bYou: &e{points} points&7 (rank {rank})", "&bあなた: &e{points} ポイント&7（{rank}位）")
	HologramOwnSum    = define("hologram_own_sum", "&bYou: &e{time}&7 (courses: {courses}, rank {rank})", "&bあなた: &e{time}&7（{courses} コース、{rank}位）")
	HologramOwnNone   = define("hologram_own_none", "&7You have no time here yet", "&7あなたの記録はまだありません")
)

// Answers to /ta hologram.
var (
	HelpHologram       = define("help_hologram", "<course>|event <id>|overall&7 - put a leaderboard where you stand", "<コース>|event <id>|overall&7 - 現在地にランキングを設置")
	HelpHologramList   = define("help_hologram_list", "[page]&7 - list the holograms, nearest first", "[ページ]&7 - ホログラムを近い順に表示")
	HelpHologramMove   = define("help_hologram_move", "[number]&7 - bring one to where you stand", "[番号]&7 - ホログラムを現在地に移動")
	HelpHologramRemove = define("help_hologram_remove", "[number]&7 - remove one", "[番号]&7 - ホログラムを削除")
	HologramPlaced     = define("hologram_placed", "&aHologram {number} is placed.", "&aホログラム {number} を設置しました。")
	HologramMoved      = define("hologram_moved", "&aHologram {number} is moved.", "&aホログラム {number} を移動しました。")
	HologramRemoved    = define("hologram_removed", "&aHologram {number} is removed.", "&aホログラム {number} を削除しました。")
	HologramList       = define("hologram_list", "&6Holograms&7 (page {page}/{pages})", "&6ホログラム&7（{page}/{pages} ページ）")
	HologramListPlaced = define("hologram_list_placed", "&e{number}&7: &f{board}&7 at {place} in {world}", "&e{number}&7: &f{board}&7（{world} の {place}）")
	HologramListConfig = define("hologram_list_config", "&7Config, line {line}: &f{board}&7 at {place} in {world}", "&7設定ファイル {line} 行目: &f{board}&7（{world} の {place}）")
	HologramListGone   = define("hologram_list_gone", "&c{board} (not shown: no such course or event)", "&c{board}（該当するコースやイベントがないため非表示）")
	HologramListNone   = define("hologram_list_none", "&7There are no holograms yet.", "&7ホログラムはまだありません。")
	HologramWhich      = define("hologram_which", "&cStand by the hologram, or give its number from {command}.", "&cホログラムの近くに立つか、{command} の番号を指定してください。")
	HologramInConfig   = define("hologram_in_config", "&cThat hologram is in the config, at line {line}. Change it there.", "&cこのホログラムは設定ファイルの {line} 行目で指定されています。そちらを変更してください。")
	HologramNoEvent    = define("hologram_no_event", "&cThe config has no event named &f{event}&c.", "&c設定ファイルに &f{event}&c というイベントはありません。")
	HologramTooMany    = define("hologram_too_many", "&cUp to {most} holograms can be placed in the game. Remove one first.", "&cゲーム内で設置できるホログラムは {most} 個までです。先にどれかを削除してください。")
	HologramNotSaved   = define("hologram_not_saved", "&cThe hologram is not saved: &7{problem}", "&cホログラムを保存できませんでした: &7{problem}")
)

// Titles. The first line is the large one, and the second the small one under it.
var (
	TitleCheckpoint = define("title_checkpoint", "\n&7{number}/{total} &e{time}", "\n&7{number}/{total} &e{time}")
	TitleFinish     = define("title_finish", "&a{time}\n&f{course} {gap}", "&a{time}\n&f{course} {gap}")
	TitleBest       = define("title_best", "&b{time}\n&bPersonal best! &f{course} {gap}", "&b{time}\n&b自己ベスト！ &f{course} {gap}")
	TitleMedal      = define("title_medal", "&e{time}\n&fNew medal: {medal}&f! {course} {gap}", "&e{time}\n{medal}&fメダル獲得！ {course} {gap}")
	TitleRecord     = define("title_record", "&6&l{time}\n&6Course record! &f{course} {gap}", "&6&l{time}\n&6コースレコード！ &f{course} {gap}")
)
