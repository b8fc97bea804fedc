# Takes the digits off the milliseconds from the right, which leaves the minutes.
scoreboard players operation #rest clock = @s ta.best.dash
scoreboard players operation #ms1 clock = #rest clock
scoreboard players operation #ms1 clock %= #10 clock
scoreboard players operation #rest clock /= #10 clock
scoreboard players operation #ms10 clock = #rest clock
scoreboard players operation #ms10 clock %= #10 clock
scoreboard players operation #rest clock /= #10 clock
scoreboard players operation #ms100 clock = #rest clock
scoreboard players operation #ms100 clock %= #10 clock
scoreboard players operation #rest clock /= #10 clock
scoreboard players operation #s1 clock = #rest clock
scoreboard players operation #s1 clock %= #10 clock
scoreboard players operation #rest clock /= #10 clock
scoreboard players operation #s10 clock = #rest clock
scoreboard players operation #s10 clock %= #6 clock
scoreboard players operation #rest clock /= #6 clock
tellraw @s [{"text":"Your best on dash is ","color":"green"},{"score":{"name":"#rest","objective":"clock"}},{"text":":"},{"score":{"name":"#s10","objective":"clock"}},{"score":{"name":"#s1","objective":"clock"}},{"text":"."},{"score":{"name":"#ms100","objective":"clock"}},{"score":{"name":"#ms10","objective":"clock"}},{"score":{"name":"#ms1","objective":"clock"}}]
