// A minecraft-protocol server and its clients for each version, with the sidecar
// between them. It reports what the library made of every packet of ours.
const assert = require('assert')
const { once } = require('events')
const { setTimeout: sleep } = require('timers/promises')
const mc = require('minecraft-protocol')
const minecraftData = require('minecraft-data')
const { report, obey } = require('./rig')
const { component, describe } = require('./versions-scene')

const spawn = { x: 0.5, y: 64, z: 0.5 }
// Validating the channels' schema would cost a third of a second for each connection.
const common = { host: '127.0.0.1', keepAlive: false, validateChannelProtocol: false }
const waitLimit = 40_000
const stride = 0.5
const serversProbe = -7
const ours = ['chat', 'system_chat', 'action_bar', 'transaction', 'ping', 'kick_disconnect', 'disconnect', 'declare_commands', 'tab_complete']
const scenery = /^spawn_entity$|^entity_metadata$|sound_effect$|title/

/** Gives up before the Go side does, so that the failure shows what had arrived. */
async function until (/** @type {() => unknown} */ done) {
  for (const began = performance.now(); !done(); await sleep(10)) {
    assert(performance.now() - began < waitLimit, `gave up waiting for ${done}`)
  }
}

/** @returns {string} */
function plain (/** @type {object} */ text) {
  return text.text + (text.extra ?? []).map(plain).join('')
}

/** @returns {string[]} every path through a command tree, such as "ta top <arguments>" */
function paths (/** @type {object[]} */ nodes, /** @type {number} */ index) {
  return nodes[index].children.flatMap(child => {
    const { name, parser, properties } = nodes[child].extraNodeData
    const word = parser ? `<${parser} ${properties}>` : name
    return [word, ...paths(nodes, child).map(rest => `${word} ${rest}`)]
  })
}

class Stage {
  /** @param {string} version */
  constructor (version) {
    this.data = minecraftData(version)
    this.version = this.data.version.minecraftVersion // the name under which the library caches its codecs
    this.protocol = this.data.version.version
    this.seen = {
      chat: [],
      hovers: [],
      bars: [],
      kicks: {},
      tree: [],
      completions: [],
      scene: [],
      probes: 0,
      serverCommands: [],
      serverAnswers: [],
      serverAcknowledgements: []
    }
    this.teleports = 0
  }

  async listen () {
    // Compiling a protocol takes about a second, which must not fall into anyone's run.
    for (const state of ['handshaking', 'login', 'play', ...(this.protocol >= 764 ? ['configuration'] : [])]) {
      for (const isServer of [true, false]) mc.createSerializer({ state, isServer, version: this.version })
    }
    this.server = mc.createServer({ version: this.version, ...common, port: 0, 'online-mode': false })
    this.server.on('playerJoin', player => this.welcome(player))
    await once(this.server, 'listening')
    return this.server.socketServer.address().port
  }

  welcome (/** @type {mc.Client} */ player) {
    this.player = player
    player.removeAllListeners('message_acknowledgement') // the library would look for the chat that it acknowledges
    player.on('packet', (packet, { name, state }) => {
      if (state !== 'play') return
      if (name === 'chat' || name === 'chat_command') this.seen.serverCommands.push(packet.command ?? packet.message.slice(1))
      if (name === 'transaction' || name === 'pong') this.seen.serverAnswers.push(packet.id ?? packet.action)
      if (name === 'message_acknowledgement') this.seen.serverAcknowledgements.push(packet.count)
    })
    this.enterWorld(player)
  }

  enterWorld (/** @type {mc.Client} */ player) {
    const old = { gameMode: 0, dimension: 0, difficulty: 0, hashedSeed: 0n, maxPlayers: 20, levelType: 'flat', viewDistance: 8 }
    const login = { ...old, ...(this.protocol >= 735 && this.data.loginPacket), entityId: 1, gameMode: 0 }
    if (login.worldState) login.worldState = { ...login.worldState, gamemode: 'survival' }
    player.write('login', login)
    if (this.protocol >= 393) {
      const node = (type, children, extraNodeData) => ({ flags: { command_node_type: type }, children, extraNodeData })
      const word = { name: 'who', parser: 'brigadier:string', properties: 'SINGLE_WORD' }
      player.write('declare_commands', { nodes: [node(0, [1]), node(1, [2], { name: 'tell' }), node(2, [], word)], rootIndex: 0 })
    }
    player.write('position', { ...spawn, dx: 0, dy: 0, dz: 0, yaw: 0, pitch: 0, flags: this.protocol >= 766 ? {} : 0, teleportId: 1 })
  }

  async startConfiguration (/** @type {mc.Client} */ player) {
    player.write('start_configuration', {})
    player.once('configuration_acknowledged', () => { player.state = 'configuration' })
    await once(player, 'settings')
  }

  async reconfigure () {
    await this.startConfiguration(this.player)
    this.player.once('finish_configuration', () => {
      this.player.state = 'play'
      this.enterWorld(this.player)
    })
    this.player.write('finish_configuration', {})
  }

  /** @returns {mc.Client} */
  connect (/** @type {number} */ port, /** @type {string} */ username) {
    const client = mc.createClient({ version: this.version, ...common, port, username, auth: 'offline', clientSettings: { locale: 'ja_jp' } })
    client.on('error', error => {
      // The sidecar may hang up on a client that is still writing.
      if (!['EPIPE', 'ECONNRESET'].includes(error.code)) this.fail(error)
    })
    client.on('packet', (packet, { name, state }, bytes) => {
      try {
        if (ours.includes(name)) this.checkWhole(name, state, packet, bytes)
        if (scenery.test(name)) this.seen.scene.push(this.decode(bytes))
        this.receive(client, name, state, packet)
      } catch (error) {
        this.fail(error)
      }
    })
    return client
  }

  /** Writing a packet again gives the same bytes only if the library read all of it. */
  checkWhole (/** @type {string} */ name, /** @type {string} */ state, /** @type {object} */ params, /** @type {Buffer} */ bytes) {
    const again = mc.createSerializer({ state, isServer: true, version: this.version }).createPacketBuffer({ name, params })
    assert.equal(again.toString('hex'), bytes.toString('hex'), `${name} has bytes that the library does not read`)
  }

  /** @returns {string} the meaning of a scene's packet, or what is wrong with it */
  decode (/** @type {Buffer} */ bytes) {
    try {
      const { data: { name, params }, metadata } = mc.createDeserializer({ state: 'play', isServer: false, version: this.version }).parsePacketBuffer(bytes)
      assert.equal(metadata.size, bytes.length, `${name} has bytes that the library does not read`)
      return describe(this.data, name, params)
    } catch (error) {
      return error.message
    }
  }

  receive (/** @type {mc.Client} */ client, /** @type {string} */ name, /** @type {string} */ state, /** @type {object} */ packet) {
    const { seen, protocol } = this
    switch (name) {
      case 'login':
        if (protocol < 764) client.write('settings', { locale: 'ja_JP', viewDistance: 8, chatFlags: 0, skinParts: 0, mainHand: 1 })
        break
      case 'position':
        if (protocol >= 107 && protocol !== 768) client.write('teleport_confirm', packet)
        client.write('position_look', { ...packet, onGround: false, flags: {} })
        if (protocol === 768) client.write('teleport_confirm', packet)
        this.teleports++
        break
      case 'transaction':
      case 'ping':
        if ((packet.id ?? packet.action) !== serversProbe) seen.probes++
        client.write(name === 'ping' ? 'pong' : name, { ...packet, accepted: true })
        break
      case 'chat':
      case 'system_chat': {
        const text = component(packet.message ?? packet.content)
        seen[packet.position === 2 ? 'bars' : 'chat'].push(plain(text).replace(/§./g, ''))
        const hover = text.extra[0][protocol >= 770 ? 'hover_event' : 'hoverEvent']
        if (hover?.action === 'show_text') seen.hovers.push(plain(hover[protocol >= 735 && protocol < 770 ? 'contents' : 'value']))
        break
      }
      case 'action_bar':
        seen.bars.push(plain(component(packet.text)))
        break
      case 'declare_commands':
        seen.tree = paths(packet.nodes, packet.rootIndex)
        break
      case 'tab_complete':
        seen.completions = packet.matches
        break
      case 'disconnect':
      case 'kick_disconnect':
        seen.kicks[state] = plain(component(packet.reason))
    }
  }

  /** Sends ticks all at once. Getting far ahead of the clock keeps a busy machine from looking like a slow client. */
  run (/** @type {mc.Client} */ client, /** @type {number} */ firstTick, /** @type {number} */ lastTick) {
    for (let tick = firstTick; tick <= lastTick; tick++) {
      client.write('position', { ...spawn, x: spawn.x + stride * tick, onGround: true, flags: { onGround: true } })
      if (this.protocol >= 768) client.write('tick_end', {})
    }
  }

  type (/** @type {mc.Client} */ client, /** @type {string} */ command, /** @type {number} */ messageCount) {
    const unsigned = { timestamp: 1n, salt: 0n, argumentSignatures: [], previousMessages: [], acknowledged: Buffer.alloc(3) }
    client.write(this.protocol >= 759 ? 'chat_command' : 'chat', { ...unsigned, command, message: `/${command}`, messageCount })
  }

  async play (/** @type {number} */ port) {
    const { seen, protocol } = this
    const runner = this.connect(port, 'Runner')
    await until(() => this.teleports === 1)
    if (protocol >= 764) {
      seen.tree = []
      await this.reconfigure()
      await until(() => this.teleports === 2)
    }
    this.player.write(protocol >= 755 ? 'ping' : 'transaction', { id: serversProbe, windowId: 0, action: serversProbe, accepted: false })
    this.run(runner, 1, 20)
    await until(() => seen.bars.length && seen.probes)
    this.run(runner, 21, 300)
    await until(() => seen.hovers.length && seen.scene.some(line => line.includes('自己ベスト')))

    this.type(runner, 'ta top', 3)
    this.type(runner, 'tell me', 0)
    await until(() => seen.serverCommands.length && seen.chat.some(line => line.includes('ランキング')))
    if (protocol < 393) {
      runner.write('tab_complete', { text: '/ta t' })
      await until(() => seen.completions.length)
    }

    // Leave someone in each state that has its own kind of kick.
    if (protocol >= 764) {
      this.connect(port, 'Configuring')
      await until(() => this.teleports === 3)
      await this.startConfiguration(this.player)
    }
    this.server.socketServer.close()
    this.connect(port, 'Refused')
    await until(() => seen.kicks.login)
    report('played')
    await until(() => seen.kicks.play && (protocol < 764 || seen.kicks.configuration))
    report('seen', seen)
  }

  fail (/** @type {Error} */ error) {
    console.error(this.version, error, this.seen)
    process.exit(1)
  }
}

let stage
obey({
  async listen ({ version }) {
    stage = new Stage(version)
    report('listening', { protocol: stage.protocol, port: await stage.listen() })
  },
  decode: ({ hex }) => report('decoded', { meaning: stage.decode(Buffer.from(hex, 'hex')) }),
  play ({ port }) {
    stage.play(port).catch(error => stage.fail(error))
  }
})
report('supported', { versions: mc.supportedVersions.filter(version => minecraftData(version).version.version >= 47) })
