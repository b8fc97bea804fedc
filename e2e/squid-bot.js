// An unmodified mineflayer bot that runs east when told to, and reports what it reads.
const mineflayer = require('mineflayer')
const { options, report, obey } = require('./rig')

const bot = mineflayer.createBot({ host: '127.0.0.1', port: options.port, username: options.name, version: options.version, auth: 'offline' })
bot.once('login', () => bot.setSettings({ locale: options.locale }))
let teleports = 0
bot.on('forcedMove', () => teleports++)
bot.once('spawn', async () => {
  await bot.waitForChunksToLoad()
  // flying-squid places the player a second time, once they have looked around.
  for (let yaw = 1; teleports < 2; yaw++) { // eslint-disable-line no-unmodified-loop-condition
    await bot.look(yaw, 0, true)
    await bot.waitForTicks(7)
  }
  report('spawned')
})
bot.on('message', (message, position) => report(position === 'game_info' ? 'actionBar' : 'message', { text: message.toString(), json: JSON.stringify(message.json) }))
bot._client.on('action_bar', packet => report('actionBar', { text: require('prismarine-chat')(bot.registry).fromNotch(packet.text).toString() }))
bot.on('forcedMove', () => report('teleported', { x: bot.entity.position.x }))
bot.on('kicked', reason => report('kicked', { reason: JSON.stringify(reason) }))
bot.on('error', error => console.error(error))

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
    const teleportsBefore = teleports
    if (stallMs) stall(stallMs)
    bot.setControlState('forward', true)
    bot.setControlState('sprint', true)
    bot.on('physicsTick', async function count () {
      const { x } = bot.entity.position
      ticks = x < from ? 0 : ticks + 1
      bot.setControlState('jump', teleports > teleportsBefore && x > jumpAt && x < jumpAt + 1)
      if (x <= to) return
      bot.off('physicsTick', count)
      bot.clearControlStates()
      await bot.waitForTicks(10)
      report('ran', { ticks, teleports: teleports - teleportsBefore })
    })
  }
})
