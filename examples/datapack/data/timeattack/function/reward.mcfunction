scoreboard players operation @s paid.dash = @s ta.runs.dash
give @s minecraft:diamond
tellraw @s {"text":"A diamond for finishing dash!","color":"green"}
