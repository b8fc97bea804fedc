// A bot that runs east, and reports the armour stands that it sees.
const bot = require('./bot')
const { options, report, obey } = require('./rig')

bot.on('message', message => report('message', { text: message.toString() }))

const ChatMessage = require('prismarine-chat')(options.version)

/** @returns {string} */
function nameOf (/** @type {object} */ entity) {
  const name = entity.metadata[2] ?? ''
  return (typeof name === 'string' && name.startsWith('§') ? name.replace(/§./g, '') : ChatMessage.fromNotch(name)).toString()
}

const stands = () => Object.values(bot.entities).filter(entity => /armor_?stand/i.test(entity.name) && entity.metadata[2])
const ghost = () => stands().find(entity => !(entity.metadata[0] & 0x20))

obey({
  chat: ({ text }) => bot.chat(text),
  look: () => report('stands', { names: stands().sort((a, b) => b.position.y - a.position.y).map(nameOf).join('|') }),
  // Reports where the bot and the ghost are on each tick, from the last one with x < from to the first with x > to.
  async run ({ from, to, sprint }) {
    await bot.look(-Math.PI / 2, 0, true)
    let ticks = []
    let hit
    bot.setControlState('forward', true)
    bot.setControlState('sprint', sprint)
    bot.setControlState('jump', sprint)
    bot.on('physicsTick', function note () {
      if (bot.entity.position.x < from) ticks = []
      ticks.push({ own: bot.entity.position.clone(), ghost: ghost()?.position.clone() })
      if (ghost() && !hit) {
        hit = { id: ghost().id, name: nameOf(ghost()) }
        bot.attack(ghost())
      }
      if (bot.entity.position.x <= to) return
      bot.off('physicsTick', note)
      bot.clearControlStates()
      report('ran', { ticks, hit })
    })
  }
})
