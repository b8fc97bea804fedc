# The values that the settings in Parkour's config.yml have as it comes, from version 4 to 7, each with its keys.
# Empty text and empty lists need no entry.
"0": [AutoStart.TickDelay, CourseDefault.Prize.XP, CourseDefault.Settings.MaxDeaths, CourseDefault.Settings.MaxTime, CourseDefault.Settings.RewardDelay,
  CourseDefault.Settings.RewardLevelAdd, OnFinish.DefaultPrize.XP, OnFinish.SetGamemode, OnFinish.TeleportDelay, OnJoin.Item.LastCheckpoint.Slot,
  OnJoin.SetGamemode, ParkourTool.LastCheckpoint.Slot]
"0.05": [Sounds.JoinCourse.Volume, Sounds.SecondDecrement.Volume, Sounds.SecondIncrement.Volume]
"0.1": [Sounds.CheckpointAchieved.Volume, Sounds.CourseFailed.Volume, Sounds.CourseFinished.Volume, Sounds.PlayerDeath.Volume, Sounds.ReloadRocket.Volume,
  Sounds.SecondDecrement.Volume, Sounds.SecondIncrement.Volume]
"0.2": [ParkourModes.Speedy.ResetSpeed]
"0.7": [ParkourModes.Speedy.SetSpeed]
"0.8": [ParkourModes.Speedy.SetSpeed]
"1": [CourseDefault.Prize.Amount, OnFinish.DefaultPrize.Amount, OnJoin.Item.HideAll.Slot, ParkourModes.Rockets.Delay, ParkourModes.Rockets.SecondCooldown,
  ParkourTool.Freedom.SecondCooldown, ParkourTool.HideAll.Slot, ParkourTool.HideAllEnabled.Slot, ParkourTool.Restart.SecondCooldown,
  ParkourTool.Rockets.SecondCooldown, Scoreboard.CourseName.Sequence]
"1.5": [ParkourModes.Rockets.LaunchForce]
"1.75": [Sounds.CheckpointAchieved.Pitch, Sounds.CourseFailed.Pitch, Sounds.CourseFinished.Pitch, Sounds.JoinCourse.Pitch, Sounds.PlayerDeath.Pitch,
  Sounds.ReloadRocket.Pitch, Sounds.SecondDecrement.Pitch, Sounds.SecondIncrement.Pitch]
"10": [Database.MaximumCoursesCached]
"15": [Plugin.PlaceholderAPI.CacheTime]
"2": [OnJoin.Item.Leave.Slot, ParkourGUI.Rows, ParkourTool.Leave.Slot, ParkourTool.Restart.SecondCooldown, Scoreboard.BestTimeEver.Sequence]
"20": [DisplayTitle.Checkpoint.Stay, DisplayTitle.Death.Stay, DisplayTitle.Finish.Stay, DisplayTitle.JoinCourse.Stay, DisplayTitle.Leave.Stay,
  DisplayTitle.Record.Stay, DisplayTitle.Stay, OnJoin.FillHealth.Amount]
"3": [OnFinish.BroadcastLevel, OnJoin.Item.Restart.Slot, ParkourTool.Restart.Slot, Plugin.PlaceholderAPI.CacheTime, Scoreboard.BestTimeEverName.Sequence]
"4": [ParkourTool.Freedom.Slot, ParkourTool.Rockets.Slot, Scoreboard.MyBestTime.Sequence, Sounds.SecondDecrement.Pitch]
"5": [DisplayTitle.FadeIn, DisplayTitle.FadeOut, ParkourChallenge.CountdownFrom, ParkourModes.Challenge.CountdownFrom, ParkourModes.Moon.Strength,
  Scoreboard.CurrentDeaths.Sequence]
"6": [ParkourTool.Restart.SecondCooldown, Scoreboard.Checkpoints.Sequence]
"7": [Scoreboard.LiveTimer.Sequence]
"8": [Scoreboard.RemainingDeaths.Sequence]
"80": [CourseDefault.Settings.MaxFallTicks, OnCourse.MaxFallTicks]
"99999999": [Other.Parkour.MaximumParkourLevel]
"ARROW": [OnJoin.Item.LastCheckpoint.Material, ParkourTool.LastCheckpoint.Material]
"BEDROCK": [AutoStart.Material]
"BONE": [OnJoin.Item.HideAll.Material, ParkourTool.HideAll.Material, ParkourTool.HideAllEnabled.Material]
"BOOK": [ParkourGUI.Material]
"CYAN_STAINED_GLASS_PANE": [ParkourGUI.FillerMaterial]
"DIAMOND": [CourseDefault.Prize.Material, OnFinish.DefaultPrize.Material]
"DRIP_LAVA": [OnCourse.Trails.Particle]
"FIREWORK_ROCKET": [ParkourTool.Rockets.Material]
"GLOBAL": [OnFinish.BroadcastLevel]
"GMT": [Other.Time.TimeZone]
"HH:mm:ss": [Other.Time.StandardFormat]
"HH:mm:ss:SSS": [Other.Time.DetailedFormat, Other.Time.PlaceholderFormat]
"NONE": [OnJoin.BroadcastLevel]
"OAK_SAPLING": [OnJoin.Item.Leave.Material, ParkourTool.Leave.Material]
"REDSTONE_TORCH": [ParkourTool.Freedom.Material]
"SAPLING": [OnJoin.Item.Leave.Material, ParkourTool.Leave.Material]
"STICK": [OnJoin.Item.Restart.Material, ParkourTool.Restart.Material]
"STONE_PLATE": [OnCourse.CheckpointMaterial]
"SURVIVAL": [OnFinish.SetGameMode, OnJoin.SetGameMode, OnLeave.SetGameMode]
"false": [AutoStart.RestartWhenOnCourse.Teleport, CourseDefault.Settings.DieInLava, CourseDefault.Settings.DieInLiquid, CourseDefault.Settings.DieInVoid,
  CourseDefault.Settings.DieInWater, CourseDefault.Settings.ManualCheckpoints, CourseDefault.Settings.RewardOnce, LobbySettings.EnforceWorld,
  OnCourse.AllowTrails, OnCourse.AnybodyPlaceBreakBlocks, OnCourse.AttemptLessChecks, OnCourse.DieInLiquid, OnCourse.DieInVoid,
  OnCourse.DisableFallDamage, OnCourse.DisableItemDrop, OnCourse.DisableItemPickup, OnCourse.DisablePlayerDamage, OnCourse.DisplayLiveTime,
  OnCourse.DisplayLiveTime.Enabled, OnCourse.DisplayLiveTime.Milliseconds, OnCourse.EnforceWorld.LeaveCourse, OnCourse.ParkourKit.IncludeVehicles,
  OnCourse.PreventAttackingEntities, OnCourse.PreventJoiningDifferentCourse, OnCourse.PreventOpeningOtherInventories, OnCourse.PreventPlateStick,
  OnCourse.PreventPlayerCollisions, OnCourse.Trails.Enabled, OnCourse.TreatLastCheckpointAsFinish, OnDie.ResetProgressWithNoCheckpoint,
  OnDie.ResetTimeWithNoCheckpoint, OnDie.SetXPBarToDeathCount, OnFinish.CompletedCourses.JoinMessage, OnFinish.DisplayNewRecords,
  OnFinish.GiveGainedItemsBack, OnFinish.SaveUserCompletedCourses, OnFinish.TeleportBeforePrize, OnFinish.TeleportToJoinLocation, OnJoin.EnforceWorld,
  OnJoin.PerCoursePermission, OnJoin.TreatFirstCheckpointAsStart, OnLeave.GiveGainedItemsBack, OnLeave.RetainResumableInventory,
  OnLeave.TeleportToJoinLocation, OnLeave.TeleportToLinkedLobby, OnLeaveServer.LeaveCourse, OnLeaveServer.TeleportToLastCheckpoint,
  OnRestart.FullPlayerRestart, OnRestart.RequireConfirmation, OnServerRestart.KickPlayerFromCourse, Other.Display.CompletedCourseJoinMessage,
  Other.Display.IncludeDeprecatedCommands, Other.Display.OnlyReadyCourses, Other.Display.ShowMilliseconds, Other.OnPlayerBan.ResetParkourInfo,
  Other.OnServerShutdown.BackupFiles, Other.OnVoid.TeleportToLobby, Other.Parkour.ChatRankPrefix, Other.Parkour.ChatRankPrefix.Enabled,
  Other.Parkour.CommandPermissions, Other.Parkour.CommandUsePermissions, Other.Parkour.OpsBypassGameModeSet, Other.Parkour.SignPermissions,
  Other.Parkour.SignUsePermissions, Other.ParkourKit.LegacyGroundDetection, Other.ValidateMaterialNames, ParkourChallenge.PrepareOnAccept,
  ParkourGUI.Enabled, ParkourKit.BypassPotionCooldown, ParkourKit.IncludeVehicles, ParkourKit.LegacyGroundDetection, ParkourModes.Dropper.FallDamage,
  ParkourModes.FreeCheckpoint.ManualCheckpointCommandEnabled, ParkourModes.Rockets.Invert, ParkourRankChat.Enabled, ParkourTool.HideAll.ActivateOnJoin,
  ParkourTool.RemoveRightClickRestriction, Plugin.Vault.RegisterParkoins, Scoreboard.Enabled, Scoreboard.RemainingDeaths.Enabled, Sounds.Enabled]
"login": [OnCourse.EnforceParkourCommands.Whitelist]
"true": [AutoStart.Enabled, AutoStart.IncludeWorldName, AutoStart.RestartWhenOnCourse.Enabled, CourseDefault.Commands.CombinePerCourseCommands,
  CourseDefault.Settings.HasFallDamage, DisplayTitle.Checkpoint, DisplayTitle.Checkpoint.Enabled, DisplayTitle.Death, DisplayTitle.Death.Enabled,
  DisplayTitle.Finish, DisplayTitle.Finish.Enabled, DisplayTitle.JoinCourse, DisplayTitle.JoinCourse.Enabled, DisplayTitle.Leave,
  DisplayTitle.Leave.Enabled, DisplayTitle.RewardLevel, OnCourse.AdminPlaceBreakBlocks, OnCourse.DisableFly, OnCourse.EnforceParkourCommands.Enabled,
  OnCourse.EnforceParkourSigns, OnCourse.EnforceWorld.Enabled, OnCourse.ManualCheckpointAnyPressurePlate, OnCourse.ParkourKit.Enabled,
  OnCourse.ParkourKit.FloatingClosestBlock, OnCourse.PreventEntitiesAttacking, OnCourse.PreventFireDamage, OnCourse.SequentialCheckpoints.AlertPlayer,
  OnCourse.SequentialCheckpoints.Enabled, OnCourse.SneakToInteractItems, OnCourse.UseParkourKit, OnFinish.CompletedCourses.Enabled,
  OnFinish.DisplayStats, OnFinish.EnablePrizes, OnFinish.EnforceCompletion, OnFinish.Prize.Enabled, OnFinish.TeleportAway,
  OnFinish.UpdatePlayerDatabaseTime, OnJoin.AllowViaCommand, OnJoin.EnforceFinished, OnJoin.EnforceReady, OnJoin.FillHealth, OnJoin.FillHealth.Enabled,
  OnJoin.Item.HideAll.Global, OnJoin.TeleportPlayer, OnLeave.DestroyCourseProgress, OnLeave.TeleportAway, Other.BountifulAPI.Enabled,
  Other.CheckForUpdates, Other.Display.CurrencyName, Other.Display.JoinWelcomeMessage, Other.Display.LevelReward, Other.Display.PrizeCooldown,
  Other.Economy.Enabled, Other.EnforceSafeCheckpoints, Other.LogAdminTasksToFile, Other.LogToFile, Other.OnSetPlayerParkourLevel.UpdateParkourRank,
  Other.Parkour.ChatRankPrefix.OverrideChat, Other.Parkour.InventoryManagement, Other.Parkour.ResetPotionEffects, Other.Parkour.SignProtection,
  Other.ParkourKit.GiveSign, Other.ParkourKit.ReplaceInventory, Other.PlaceholderAPI.Enabled, Other.PlayerConfigUsePlayerUUID,
  Other.UseAutoTabCompletion, ParkourChallenge.HidePlayers, ParkourKit.Enabled, ParkourKit.FloatingClosestBlock, ParkourKit.GiveSign,
  ParkourKit.ReplaceInventory, ParkourModes.Challenge.HidePlayers, ParkourRankChat.OverrideChat, ParkourTool.HideAll.Global, Plugin.AAC.Enabled,
  Plugin.BountifulAPI.Enabled, Plugin.PlaceholderAPI.Enabled, Plugin.Vault.Enabled, Scoreboard.BestTimeEver.Enabled,
  Scoreboard.BestTimeEverName.Enabled, Scoreboard.Checkpoints.Enabled, Scoreboard.CourseName.Enabled, Scoreboard.CurrentDeaths.Enabled,
  Scoreboard.Display.BestTimeByMe, Scoreboard.Display.BestTimeEver, Scoreboard.Display.BestTimeEverName, Scoreboard.Display.CourseName,
  Scoreboard.Display.CurrentTime, Scoreboard.LiveTimer.Enabled, Scoreboard.MyBestTime.Enabled, Sounds.CheckpointAchieved.Enabled,
  Sounds.CourseFailed.Enabled, Sounds.CourseFinished.Enabled, Sounds.JoinCourse.Enabled, Sounds.PlayerDeath.Enabled, Sounds.ReloadRocket.Enabled,
  Sounds.SecondDecrement.Enabled, Sounds.SecondIncrement.Enabled]
