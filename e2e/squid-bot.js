// A bot that runs east when told to, and reports what it reads.
const { Vec3 } = require('vec3')
const bot = require('./bot')
const { options, report, obey } = require('./rig')

bot.once('login', () => bot.setSettings({ locale: options.locale }))
bot.on('message', (message, position) => report(position === 'game_info' ? 'actionBar' : 'message', { text: message.toString(), json: JSON.stringify(message.json) }))
bot._client.on('action_bar', packet => report('actionBar', { text: require('prismarine-chat')(bot.registry).fromNotch(packet.text).toString() }))

function stall (ms) {
  const { socket } = bot._client
  socket.cork()
  socket.pause()
  setTimeout(() => { socket.uncork(); socket.resume() }, ms)
}

obey({
  chat: ({ text }) => bot.chat(text),
  complete: async ({ text }) => report('completed', { matches: JSON.stringify(await bot.tabComplete(text)) }),
  useItem ({ slot }) {
    bot.setQuickBarSlot(slot)
    bot.activateItem()
  },
  clickBlock: ({ at }) => bot.activateBlock(bot.blockAt(new Vec3(...at))),
  // Jumps up steps to the east, until it stands beyond x = to.
  async climb ({ to }) {
    await bot.look(-Math.PI / 2, 0, true)
    bot.setControlState('forward', true)
    bot.setControlState('jump', true)
    while (bot.entity.position.x < to) await bot.waitForTicks(1)
    bot.clearControlStates()
    await bot.waitForTicks(20)
    report('climbed', { y: bot.entity.position.y })
  },
  // Walks east until it is teleported.
  async walkOff () {
    await bot.look(-Math.PI / 2, 0, true)
    bot.setControlState('forward', true)
    bot.once('forcedMove', async () => {
      bot.clearControlStates()
      await bot.waitForTicks(10)
      report('returned', { x: bot.entity.position.x, y: bot.entity.position.y })
    })
  },
  // Counts physics ticks from the last one with x < from to the first with x > to, then halts.
  // Once it has been teleported, or with jumpAtOnce, it jumps on passing x = jumpAt.
  async run ({ from, to, stallMs, jumpAt, jumpAtOnce }) {
    await bot.look(-Math.PI / 2, 0, true)
    let ticks = 0
    const teleportsBefore = bot.teleports
    if (stallMs) stall(stallMs)
    bot.setControlState('forward', true)
    bot.setControlState('sprint', true)
    bot.on('physicsTick', async function count () {
      const { x } = bot.entity.position
      ticks = x < from ? 0 : ticks + 1
      bot.setControlState('jump', (jumpAtOnce || bot.teleports > teleportsBefore) && x > jumpAt && x < jumpAt + 1)
      if (x <= to) return
      bot.off('physicsTick', count)
      bot.clearControlStates()
      await bot.waitForTicks(10)
      report('ran', { ticks, teleports: bot.teleports - teleportsBefore })
    })
  }
})
