// A mineflayer bot that joins flying-squid through the sidecar, and reports when it has been placed.
const mineflayer = require('mineflayer')
const { options, report } = require('./rig')

// The game runs its due ticks, and answers probes, in each frame. mineflayer answers at once but
// looks for due ticks only every 50 ms, on a timer that drifts, so its ticks come up to a whole
// tick late. That looks like a silent tick. Give it the frame rate of a real client.
const frameMs = 4
const every = setInterval
globalThis.setInterval = (run, ms, ...rest) => every(run, run.name === 'doPhysics' ? frameMs : ms, ...rest)

const bot = mineflayer.createBot({ host: '127.0.0.1', port: options.port, username: options.name, version: options.version, auth: 'offline' })
bot.teleports = 0
bot.on('forcedMove', () => report('teleported', { count: ++bot.teleports, x: bot.entity.position.x }))
bot.once('spawn', async () => {
  await bot.waitForChunksToLoad()
  // flying-squid places the player a second time, once they have looked around.
  for (let yaw = 1; bot.teleports < 2; yaw++) {
    await bot.look(yaw, 0, true)
    await bot.waitForTicks(7)
  }
  report('spawned')
})
bot.on('kicked', reason => report('kicked', { reason: JSON.stringify(reason) }))
bot.on('error', error => console.error(error))

module.exports = bot
