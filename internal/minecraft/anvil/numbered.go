package anvil

// numberedBlocks names the full blocks of worlds up to 1.12 as Bukkit did then, but for command blocks.
var numberedBlocks = map[int]string{
	1: "stone", 2: "grass", 3: "dirt", 4: "cobblestone", 5: "wood", 7: "bedrock", 12: "sand", 13: "gravel", 14: "gold_ore",
	15: "iron_ore", 16: "coal_ore", 17: "log", 18: "leaves", 19: "sponge", 20: "glass", 21: "lapis_ore", 22: "lapis_block",
	23: "dispenser", 24: "sandstone", 25: "note_block", 35: "wool", 41: "gold_block", 42: "iron_block", 43: "double_step", 45: "brick",
	46: "tnt", 47: "bookshelf", 48: "mossy_cobblestone", 49: "obsidian", 56: "diamond_ore", 57: "diamond_block", 58: "workbench",
	61: "furnace", 73: "redstone_ore", 79: "ice", 80: "snow_block", 82: "clay", 84: "jukebox", 86: "pumpkin", 87: "netherrack",
	88: "soul_sand", 89: "glowstone", 91: "jack_o_lantern", 95: "stained_glass", 98: "smooth_brick", 99: "huge_mushroom_1",
	100: "huge_mushroom_2", 103: "melon_block", 110: "mycel", 112: "nether_brick", 121: "ender_stone", 123: "redstone_lamp_off",
	124: "redstone_lamp_on", 125: "wood_double_step", 129: "emerald_ore", 133: "emerald_block", 137: "command_block", 138: "beacon",
	152: "redstone_block", 153: "quartz_ore", 155: "quartz_block", 159: "stained_clay", 161: "leaves_2", 162: "log_2", 165: "slime_block",
	166: "barrier", 168: "prismarine", 169: "sea_lantern", 170: "hay_block", 172: "hard_clay", 173: "coal_block", 174: "packed_ice",
	179: "red_sandstone", 201: "purpur_block", 202: "purpur_pillar", 206: "end_bricks", 210: "command_block", 211: "command_block",
	213: "magma", 214: "nether_wart_block", 215: "red_nether_brick", 216: "bone_block", 251: "concrete", 252: "concrete_powder",
}
