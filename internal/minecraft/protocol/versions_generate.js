// Writes versions_table.go from minecraft-data. Run it with `go generate
// ./internal/minecraft/protocol`, after `npm ci` in e2e. With --print it writes to stdout.
const fs = require('fs')
const path = require('path')
const e2e = require('module').createRequire(path.join(__dirname, '../../../e2e/package.json'))
const minecraftData = e2e('minecraft-data')
const dataPaths = e2e('minecraft-data/minecraft-data/data/dataPaths.json').pc

// Releases that minecraft-data names but does not describe. Each has the ids of
// the protocol it is `like`, except for the play packets it inserts (by their
// new ids) or removes (by their old ids), and the numbers that it gives.
const undescribed = {
  108: { like: 107 },
  485: { like: 480 },
  776: { like: 775, numbers: { dust: 21 } },
  777: {
    like: 776,
    toServer: { inserted: [0x2e], removed: [0x3f] },
    toClient: { inserted: [0x25, 0x53, 0x7b], removed: [] }
  }
}

// For each Kind, its names in minecraft-data (the first that a version has
// counts), the protocols in which it matters if those are not all that have it,
// and its `reading` in kinds.go if that is not readWhole.
const kinds = {
  'play.toServer': {
    AcceptTeleport: 'teleport_confirm',
    MovePos: 'position',
    MovePosRot: 'position_look',
    MoveRot: 'look',
    MoveStatus: 'flying',
    MoveVehicle: 'vehicle_move',
    TickEnd: 'tick_end',
    PlayerInput: { names: 'player_input', from: 768 },
    PlayerLoaded: 'player_loaded',
    UseItem: 'use_item',
    UseBlock: 'block_place',
    HoldSlot: 'held_item_slot',
    CloseContainer: 'close_window',
    PlayerCommand: 'entity_action',
    ClientAbilities: 'abilities',
    ProbeAnswer: 'transaction pong',
    Settings: 'settings',
    PluginMessage: 'custom_payload',
    Command: 'chat chat_command',
    SignedCommand: 'chat_command_signed',
    ChatAcknowledgement: 'message_acknowledgement',
    ChatSessionUpdate: 'chat_session_update',
    TabRequest: { names: 'tab_complete', to: 340 },
    Interact: 'use_entity',
    Attack: 'attack',
    PickEntity: 'pick_item_from_entity',
    SpectateEntity: 'spectate_entity',
    QueryEntity: 'query_entity_nbt',
    AcknowledgeConfiguration: 'configuration_acknowledged'
  },
  'play.toClient': {
    BundleDelimiter: 'bundle_delimiter',
    JoinGame: 'login',
    Respawn: 'respawn',
    Teleport: 'position',
    Rotate: 'player_rotation',
    VehicleTeleport: 'vehicle_move',
    EntityTeleport: { names: 'entity_teleport', from: 768 },
    Velocity: { names: 'entity_velocity', reading: 'readHead' },
    Explosion: 'explosion',
    Abilities: 'abilities',
    Health: 'update_health',
    GameEvent: 'game_state_change',
    AttachEntity: { names: 'attach_entity', to: 47 },
    Passengers: 'set_passengers',
    SpawnEntity: 'spawn_entity',
    SpawnMob: 'spawn_entity_living',
    RemoveEntities: 'entity_destroy destroy_entity',
    EntityData: { names: 'entity_metadata', from: 107 },
    AddEffect: 'entity_effect',
    RemoveEffect: 'remove_entity_effect',
    TickRate: 'set_ticking_state',
    Probe: 'transaction ping',
    SystemChat: 'chat system_chat',
    ActionBar: 'action_bar',
    TabReply: { names: 'tab_complete', to: 340 },
    CommandTree: 'declare_commands',
    Disconnect: 'kick_disconnect',
    Transfer: 'transfer',
    ServerPluginMessage: { names: 'custom_payload', reading: 'readHead' },
    StartConfiguration: 'start_configuration',
    PlayCompression: 'set_compression',
    Chunk: { names: 'map_chunk', reading: 'readHead' },
    ChunkBulk: { names: 'map_chunk_bulk', reading: 'readHead' },
    EntityStep: { names: 'rel_entity_move', reading: 'readWhileRiding' },
    EntityStepAndTurn: { names: 'entity_move_look', reading: 'readWhileRiding' },
    EntityPosition: { names: 'sync_entity_position entity_teleport', reading: 'readWhileRiding' },
    MinecartPath: { names: 'move_minecart', reading: 'readWhileRiding' },
    moveEntity: { names: 'entity_teleport', reading: 'readNever' },
    setEntityData: { names: 'entity_metadata', reading: 'readNever' },
    particles: { names: 'world_particles', reading: 'readNever' },
    namedSound: { names: 'named_sound_effect sound_effect', reading: 'readNever' },
    setTitle: { names: 'title set_title_text', reading: 'readNever' },
    setSubtitle: { names: 'title set_title_subtitle', reading: 'readNever' },
    setTitleTimes: { names: 'title set_title_time', reading: 'readNever' }
  },
  'configuration.toServer': {
    ConfigurationSettings: 'settings',
    ConfigurationPluginMessage: 'custom_payload',
    AcknowledgeFinish: 'finish_configuration'
  },
  'configuration.toClient': {
    ConfigurationDisconnect: 'disconnect',
    ConfigurationServerMessage: 'custom_payload',
    FinishConfiguration: 'finish_configuration'
  }
}

// gofmt lines the rows' values up.
const keyWidth = Math.max(...Object.values(kinds).flatMap(Object.keys).map(kind => kind.length)) + 1

/** @returns {Map<number, string[]>} the releases of each protocol, oldest first */
function releases () {
  const byProtocol = new Map()
  const all = minecraftData.versions.pc
    .filter(v => v.usesNetty && v.version >= 47 && /^\d+(\.\d+)+$/.test(v.minecraftVersion))
    .sort((a, b) => a.version - b.version || a.minecraftVersion.localeCompare(b.minecraftVersion, 'en', { numeric: true }))
  for (const v of all) byProtocol.set(v.version, [...byProtocol.get(v.version) ?? [], v.minecraftVersion])
  return byProtocol
}

/**
 * @param {number} protocol
 * @param {string} section a key of kinds
 * @returns {string[]} the packets' names, indexed by id
 */
function packetNames (protocol, section) {
  const [state, direction] = section.split('.')
  const release = releases().get(protocol).find(name => dataPaths[name]?.protocol)
  if (release) {
    const description = e2e(`minecraft-data/minecraft-data/data/${dataPaths[release].protocol}/protocol.json`)
    const mappings = description[state]?.[direction].types.packet[1][0].type[1].mappings ?? {}
    const names = []
    for (const [id, name] of Object.entries(mappings)) names[Number(id)] = name
    return names
  }
  const row = undescribed[protocol]
  if (!row) throw new Error(`minecraft-data does not describe protocol ${protocol}: add a row to undescribed`)
  const { inserted = [], removed = [] } = (state === 'play' && row[direction]) || {}
  const names = packetNames(row.like, section).filter((_, id) => !removed.includes(id))
  for (const id of inserted) names.splice(id, 0, '')
  return names
}

/**
 * @param {string} section a key of kinds
 * @returns {string[]} one line of Go for each of its kinds, with each id at the protocol where it changes
 */
function packetRows (section) {
  const direction = section.replace(/\.to(\w+)/, '$1bound')
  const known = [...releases().keys()].map(protocol => [protocol, packetNames(protocol, section)])
  return Object.entries(kinds[section]).map(([kind, rule]) => {
    const { names, from = 0, to = Infinity, reading = 'readWhole' } = typeof rule === 'string' ? { names: rule } : rule
    const changes = []
    let last = -1
    for (const [protocol, packets] of known) {
      const ids = protocol < from || protocol > to ? [] : names.split(' ').map(name => packets.indexOf(name))
      const id = ids.find(id => id >= 0) ?? -1
      if (id !== last) changes.push(`{${protocol}, ${id < 0 ? id : '0x' + id.toString(16).toUpperCase().padStart(2, '0')}}`)
      last = id
    }
    return `${(kind + ':').padEnd(keyWidth)} {${direction}, ${reading}, []idChange{${changes.join(', ')}}},`
  })
}

/**
 * @param {number} protocol
 * @returns {{armorStand: number, dust: number}} as the spawn and particle packets name them
 */
function numbers (protocol) {
  if (protocol in undescribed) return { ...numbers(undescribed[protocol].like), ...undescribed[protocol].numbers }
  const paths = dataPaths[releases().get(protocol).find(name => dataPaths[name]?.protocol)]
  const find = (list, name) => e2e(`minecraft-data/minecraft-data/data/${paths[list]}/${list}.json`).find(entry => name.test(entry.name)).id
  // Until 1.14 the spawn packet had a list of its own.
  return { armorStand: protocol < 477 ? 78 : find('entities', /^armor_stand$/), dust: find('particles', /^(red)?dust$/) }
}

let source = '// Code generated by versions_generate.js; DO NOT EDIT.\n\npackage protocol\n\nvar versions = []*Version{\n'
for (const [protocol, names] of releases()) {
  const { armorStand, dust } = numbers(protocol)
  source += `\tnewVersion(${protocol}, "${names[0]}", "${names.at(-1)}", ${armorStand}, ${dust}),\n`
}
source += '}\n\nvar packets = [kindCount]packet{\n'
source += Object.keys(kinds).flatMap(packetRows).map(row => `\t${row}\n`).join('') + '}\n'
if (process.argv.includes('--print')) process.stdout.write(source)
else fs.writeFileSync(path.join(__dirname, 'versions_table.go'), source)
