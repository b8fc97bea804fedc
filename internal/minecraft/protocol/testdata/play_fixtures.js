// Writes play.hex: packets as minecraft-protocol serializes them, so that our
// codecs are checked against bytes that they had no part in.
const fs = require('fs')
const path = require('path')
const e2e = require('module').createRequire(path.join(__dirname, '../../../../e2e/package.json'))
const mc = e2e('minecraft-protocol')
const minecraftData = e2e('minecraft-data')
const nbt = e2e('prismarine-nbt')

const place = { x: 1.5, y: 64, z: -2.25 }
const registry = nbt.comp({ list: nbt.list(nbt.comp([{ id: nbt.int(1), scale: nbt.double(8) }])), bits: nbt.longArray([[1, 2]]) }, '')
const signing = { timestamp: 1n, salt: 2n, signedPreview: false, previousMessages: [], acknowledged: Buffer.alloc(3), messageCount: 3 }

/** @returns {object[]} a [name, direction, packet names, fields] for each fixture */
function fixtures (data) {
  const protocol = data.version.version
  const world = 'minecraft:the_nether'
  const spawn = {
    gameMode: 2,
    gamemode: protocol >= 766 ? 'adventure' : 2,
    previousGameMode: 1,
    previousGamemode: 1,
    dimension: protocol < 735 ? -1 : protocol >= 766 ? 3 : protocol >= 751 && protocol < 759 ? registry : 'a:type',
    worldType: 'a:type',
    worldName: world,
    name: world,
    hashedSeed: -1n,
    difficulty: 1,
    levelType: 'flat',
    portalCooldown: 0,
    seaLevel: 63
  }
  const joining = { entityId: 300, worldNames: ['a:b', world], dimensionCodec: registry, maxPlayers: 200, viewDistance: 10, simulationDistance: 10 }
  const flags = protocol >= 766 ? { y: true, yaw: true } : 0x0A
  const moving = { ...place, yaw: 90, pitch: 10, onGround: true, flags: { onGround: true, hasHorizontalCollision: true } }
  const [event, field] = protocol >= 770 ? ['hover_event', 'value'] : ['hoverEvent', protocol >= 735 ? 'contents' : 'value']
  const json = spans => ({ text: '', extra: spans })
  const tags = spans => nbt.comp({ text: nbt.string(''), extra: nbt.list(nbt.comp(spans)) })
  const message = protocol < 765
    ? JSON.stringify(json([{ text: '記録', color: 'gold', bold: true, [event]: { action: 'show_text', [field]: json([{ text: 'why' }]) } }]))
    : tags([{
      text: nbt.string('記録'),
      color: nbt.string('gold'),
      bold: nbt.byte(1),
      [event]: nbt.comp({ action: nbt.string('show_text'), [field]: tags([{ text: nbt.string('why') }]) })
    }])
  const bar = protocol < 765 ? JSON.stringify(json([{ text: '0:01', color: 'gold' }])) : tags([{ text: nbt.string('0:01'), color: nbt.string('gold') }])
  const oldBar = { message: JSON.stringify(json([{ text: '§60:01' }])), position: 2 }
  const nobody = '00000000-0000-0000-0000-000000000000'
  const blast = { ...place, center: place, radius: 4, blockCount: 1, affectedBlockOffsets: [{ x: 1, y: 1, z: 1 }] }
  const effects = { block_interaction_type: 0, sound: { soundId: 1 }, blockParticles: [] }
  for (const particle of ['small_explosion_particle', 'large_explosion_particle', 'explosionParticle']) effects[particle] = { type: 'explosion' }
  const knockback = { playerMotionX: 0, playerMotionY: 0, playerMotionZ: 1, playerKnockback: { x: 0, y: 0, z: 1 } }
  const signature = { argumentName: 'message', signature: Buffer.alloc(256) }
  return [
    ['join', 'toClient', 'login', { ...spawn, ...joining, worldState: spawn }],
    ['respawn', 'toClient', 'respawn', { ...spawn, worldState: spawn, copyMetadata: 0 }],
    ['teleport', 'toClient', 'position', { ...place, dx: 0, dy: 0, dz: 0, yaw: 90, pitch: 10, flags, teleportId: 300 }],
    ['rotate', 'toClient', 'player_rotation', { yaw: 90, pitch: 10, relativeYaw: true }],
    ['explosion', 'toClient', 'explosion', { ...blast, ...effects, ...knockback }],
    ['effect', 'toClient', 'remove_entity_effect', { entityId: 300, effectId: data.effectsByName.JumpBoost.id }],
    ['remove', 'toClient', 'entity_destroy destroy_entity', { entityIds: [5, 300], entityId: 300 }],
    ['probe', 'toClient', 'transaction ping', { windowId: 0, action: 20000, accepted: false, id: 20000 }],
    ['chat', 'toClient', 'chat system_chat', { message, content: message, position: 1, type: 1, sender: nobody }],
    ['bar', 'toClient', protocol < 755 ? 'chat' : 'action_bar', { ...oldBar, sender: nobody, text: bar }],
    ['kick', 'toClient', 'kick_disconnect', { reason: message }],
    ['move', 'toServer', 'position_look', moving],
    ['glide', 'toServer', protocol >= 107 ? 'entity_action' : '', { entityId: 300, actionId: 'start_fall_flying', jumpBoost: 0 }],
    ['answer', 'toServer', 'transaction pong', { windowId: 0, action: 20000, accepted: true, id: 20000 }],
    ['command', 'toServer', 'chat chat_command', { ...signing, message: '/ta top', command: 'ta top', argumentSignatures: [] }],
    ['signed', 'toServer', protocol === 759 || protocol === 765 ? 'chat_command' : '', { ...signing, command: 'ta top', argumentSignatures: [signature] }],
    ['acknowledge', 'toServer', protocol >= 761 && protocol < 766 ? 'message_acknowledgement' : '', { count: 3 }]
  ]
}

let lines = '# Made by play_fixtures.js with minecraft-protocol. Each line: protocol, name, payload.\n'
const seen = new Set()
for (const version of mc.supportedVersions) {
  const data = minecraftData(version)
  const protocol = data.version.version
  if (protocol < 47 || seen.has(protocol)) continue
  seen.add(protocol)
  for (const [fixture, direction, names, params] of fixtures(data)) {
    const name = names.split(' ').find(name => data.protocol.play[direction].types.packet[1][1].type[1].fields[name])
    if (!name) continue
    const serializer = mc.createSerializer({ state: 'play', isServer: direction === 'toClient', version })
    lines += `${protocol} ${fixture} ${serializer.createPacketBuffer({ name, params }).toString('hex')}\n`
  }
}
fs.writeFileSync(path.join(__dirname, 'play.hex'), lines)
