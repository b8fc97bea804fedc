// Puts what minecraft-protocol read of a scene's packet into words that are the same on every version.
const assert = require('assert')
const nbt = require('prismarine-nbt')

/** @returns {object} a text component, from JSON or NBT */
function component (/** @type {string | object} */ text) {
  return typeof text === 'string' ? JSON.parse(text) : nbt.simplify(text)
}

/** @returns {string} the text of a component in JSON or NBT, or of a string with § codes */
function plain (/** @type {string | object} */ text) {
  if (typeof text === 'string' && text.startsWith('§')) return text.replace(/§./g, '')
  return component(text).text + (component(text).extra ?? []).map(span => span.text).join('')
}

/**
 * @param {object} data the version's minecraft-data
 * @param {string} name
 * @param {object} p the packet
 * @returns {string | undefined} nothing for a packet that is no part of a scene
 */
function describe (data, name, p) {
  const protocol = data.version.version
  const place = perBlock => [p.x, p.y, p.z].map(n => n / perBlock).join(',')
  const pose = () => `${place(protocol === 47 ? 32 : 1)} yaw ${name === 'entity_teleport' && protocol >= 768 ? p.yaw : p.yaw * 360 / 256}`
  switch (name === 'title' ? ['set_title_text', 'set_title_subtitle'][p.action] ?? 'set_title_time' : name) {
    case 'spawn_entity':
      assert.equal(p.type, protocol < 477 ? 78 : data.entitiesByName.armor_stand.id)
      return `spawn ${p.entityId} at ${pose()}`
    case 'entity_teleport':
      return `move ${p.entityId} to ${pose()}`
    case 'entity_metadata': {
      const [flags, text, shown, shape] = p.metadata
      assert.deepEqual([flags.key, text.key, shown.key], [0, 2, 3])
      const keys = data.entitiesByName.armor_stand?.metadataKeys
      if (keys) assert.equal(keys[shape.key], 'client_flags')
      return `name ${p.entityId} "${plain(text.value)}" shown ${!!shown.value} invisible ${!!(flags.value & 0x20)} marker ${!!(shape.value & 0x10)}`
    }
    case 'entity_destroy':
    case 'destroy_entity':
      return `remove ${p.entityIds ?? p.entityId}`
    case 'world_particles': {
      assert.match(p.particle?.type ?? data.particles[p.particleId].name, /^(red)?dust$/)
      const dust = p.particle?.data ?? p.data
      const floats = protocol < 393 ? [p.offsetX, p.offsetY, p.offsetZ] : [dust.red, dust.green, dust.blue]
      const color = dust?.color ?? floats.reduce((sum, part) => sum * 256 + Math.round(part * 255), 0)
      return `dust ${color.toString(16)} at ${place(1)}`
    }
    case 'named_sound_effect':
    case 'sound_effect': {
      const sound = p.soundName ?? p.sound.data.soundName
      const known = data.soundsByName // not listed for every version
      assert(!known || known[sound], `${sound} is not one of the game's sounds`)
      return `sound at ${place(8)} volume ${p.volume} pitch ${protocol < 210 ? p.pitch / 63 : p.pitch}`
    }
    case 'chat':
    case 'system_chat': {
      const click = component(p.message ?? p.content).extra[0][protocol >= 770 ? 'click_event' : 'clickEvent']
      return click && `${click.action} ${protocol >= 770 ? click[click.action === 'open_url' ? 'url' : 'command'] : click.value}`
    }
    case 'set_title_text':
      return `title "${plain(p.text)}"`
    case 'set_title_subtitle':
      return `subtitle "${plain(p.text)}"`
    case 'set_title_time':
      return `times ${p.fadeIn} ${p.stay} ${p.fadeOut}`
  }
}

module.exports = { component, describe }
