// A session server, game servers and clients from minecraft-protocol, all on loopback.
const crypto = require('crypto')
const http = require('http')
const { report, obey } = require('./rig')

// Chat keys are signed by an authority of our own, which the library takes for Mojang's.
const authority = crypto.generateKeyPairSync('rsa', { modulusLength: 2048 })
require('minecraft-protocol/src/server/constants').mojangPublicKeyPem = authority.publicKey.export({ type: 'spki', format: 'pem' })

// The library's server has no option for its session server, so every use is sent to loopback here.
const yggdrasil = require('yggdrasil')
const sessionClient = yggdrasil.server
let serverAsks
yggdrasil.server = given => sessionClient({ host: given.host ?? serverAsks })

const mc = require('minecraft-protocol')
const minecraftData = require('minecraft-data')
const { concat } = require('minecraft-protocol/src/transforms/binaryStream')

const alex = { id: '11111111222243338444555555555555', name: 'Alex', properties: [{ name: 'textures', value: 'skin', signature: 'signed' }] }
const dashed = id => id.replace(/(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-')

const announced = new Map()
const sessions = http.createServer(async (request, response) => {
  const query = new URL(request.url, 'http://127.0.0.1').searchParams
  if (request.method === 'POST') {
    const { serverId, accessToken } = JSON.parse(Buffer.concat(await request.toArray()))
    announced.set(serverId, accessToken)
  } else if (announced.get(query.get('serverId')) === query.get('username')) {
    return response.end(JSON.stringify(alex))
  }
  response.writeHead(204).end()
})
const sessionURL = () => `http://127.0.0.1:${sessions.address().port}`
sessions.listen(0, '127.0.0.1', () => report('sessions', { url: sessionURL() }))

const chatKey = crypto.generateKeyPairSync('rsa', { modulusLength: 2048 })
function profileKeys () {
  const expiresOn = new Date(Date.now() + 3600_000)
  const der = chatKey.publicKey.export({ type: 'spki', format: 'der' })
  const signature = crypto.sign('RSA-SHA1', concat('UUID', dashed(alex.id), 'i64', BigInt(expiresOn.getTime()), 'buffer', der), authority.privateKey)
  return { public: chatKey.publicKey, private: chatKey.privateKey, expiresOn, signature, signatureV2: signature }
}

function serve ({ version, ownSessions }) {
  serverAsks = ownSessions || sessionURL()
  const server = mc.createServer({
    host: '127.0.0.1',
    port: '0',
    version,
    'online-mode': Boolean(ownSessions),
    beforeLogin (client) {
      const [, , id, properties] = client.serverHost.split('\0')
      if (id) Object.assign(client, { uuid: dashed(id), profile: { properties: JSON.parse(properties) } })
    }
  })
  server.on('listening', () => report('serving', { address: `127.0.0.1:${server.socketServer.address().port}` }))
  server.on('connection', () => report('connection'))
  server.on('playerJoin', client => {
    client.write('login', minecraftData(version).loginPacket ??
      { entityId: 1, gameMode: 0, dimension: 0, difficulty: 0, maxPlayers: 9, levelType: 'flat', reducedDebugInfo: false })
    const heard = ({ message }) => {
      report('heard', { message, uuid: client.uuid, skin: client.profile?.properties[0].value ?? '', chatSession: Boolean(client._session) })
      client.end('goodbye')
    }
    client.on('chat', heard).on('chat_message', heard)
  })
}

function join ({ version, address, accessToken }) {
  const client = mc.createClient({
    host: '127.0.0.1',
    port: Number(address.split(':')[1]),
    username: alex.name,
    version,
    sessionServer: sessionURL(),
    auth (client, options) {
      Object.assign(client, { username: alex.name, uuid: dashed(alex.id), session: { selectedProfile: { id: alex.id } } })
      if (minecraftData(version).supportFeature('signedChat')) client.profileKeys = profileKeys()
      Object.assign(options, { haveCredentials: true, accessToken })
      options.connect(client)
    }
  })
  client.once('login', () => setImmediate(() => {
    // The library keeps its key back from a server with another UUID. The game does not.
    if (minecraftData(version).supportFeature('useChatSessions') && !client._session) {
      const { expiresOn, signature } = client.profileKeys
      const publicKey = chatKey.publicKey.export({ type: 'spki', format: 'der' })
      client.write('chat_session_update', { sessionUUID: crypto.randomUUID(), expireTime: BigInt(expiresOn.getTime()), publicKey, signature })
    }
    client.chat('hello')
  }))
  const left = ({ reason }) => report('left', { reason: JSON.stringify(reason) })
  client.on('disconnect', left).on('kick_disconnect', left).on('error', error => left({ reason: error.stack }))
}

obey({ serve, join })
