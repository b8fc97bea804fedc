# "/trigger best" shows a player their best time.
execute as @a[scores={best=1..}] unless score @s ta.best.dash matches 1.. run tellraw @s {"text":"You have no time on dash.","color":"gray"}
execute as @a[scores={best=1..}] if score @s ta.best.dash matches 1.. run function timeattack:show_best
scoreboard players set @a best 0
scoreboard players enable @a best

# After a crash of the server, ta.runs falls and is raised again. So this pays
# only above a count of its own. Adding 0 gives a new player that count.
scoreboard players add @a paid.dash 0
execute as @a if score @s ta.runs.dash > @s paid.dash run function timeattack:reward
