package playtest

import (
	"strings"
)

const Token = "a-token-for-scripts"

const Admins = "[chat]\nadmins = [\"Alice\"]\nscript_token = \"" + Token + "\"\n"

// The spawn is outside this course's start, so that joining does not reset the run.
var AwayFromSpawn = strings.Replace(Dash, "from = [0, 64, -2], to = [2, 67, 2]", "from = [8, 64, -2], to = [9, 67, 2]", 1)

const DashHologram = "[[hologram]]\ncourse = \"dash\"\nat = [0, 68, 5]\n"

// V1_8 clients report every tick, so the tests' instant steps are counted exactly.
const V1_8 = 47

const V1_21 = 769

const Dash = "[[course]]\nid = \"dash\"\nname = \"&bDash\"\nstart = { from = [0, 64, -2], to = [2, 67, 2] }\nfinish = { from = [40, 64, -2], to = [41, 67, 2] }\n"

const header = `listen = "127.0.0.1:0"
data_dir = "data"
[backend]
address = %q
forwarding = "none"
[auth]
mode = "offline"
[rcon]
address = %q
password = "rcon-secret"
`
