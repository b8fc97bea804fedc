// A bot that runs east when told to, and reports what it reads.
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
  // Counts physics ticks from the last one with x < from to the first with x > to, then halts.
  // Once it has been teleported, it jumps on passing x = jumpAt.
  async run ({ from, to, stallMs, jumpAt }) {
    await bot.look(-Math.PI / 2, 0, true)
    let ticks = 0
    const teleportsBefore = bot.teleports
    if (stallMs) stall(stallMs)
    bot.setControlState('forward', true)
    bot.setControlState('sprint', true)
    bot.on('physicsTick', async function count () {
      const { x } = bot.entity.position
      ticks = x < from ? 0 : ticks + 1
      bot.setControlState('jump', bot.teleports > teleportsBefore && x > jumpAt && x < jumpAt + 1)
      if (x <= to) return
      bot.off('physicsTick', count)
      bot.clearControlStates()
      await bot.waitForTicks(10)
      report('ran', { ticks, teleports: bot.teleports - teleportsBefore })
    })
  }
})
