scoreboard objectives add best trigger
scoreboard objectives add paid.dash dummy
scoreboard objectives add clock dummy
scoreboard players set #6 clock 6
scoreboard players set #10 clock 10
