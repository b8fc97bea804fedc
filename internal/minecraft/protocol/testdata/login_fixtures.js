// Writes login.hex with minecraft-protocol's encoder. In this folder: node login_fixtures.js > login.hex
const mc = require('../../../../e2e/node_modules/minecraft-protocol')
const data = require('../../../../e2e/node_modules/minecraft-data')

const uuid = '11111111-2222-4333-8444-555555555555'
const key = { timestamp: 7n, publicKey: Buffer.from('der'), signature: Buffer.from('mojang') }
const [sharedSecret, verifyToken] = [Buffer.from('secret'), Buffer.from('tokn')]

console.log('# protocol, case, payload. Written by login_fixtures.js with minecraft-protocol 1.68.0.')
for (const version of ['1.8.8', '1.12.2', '1.16.5', '1.19', '1.19.2', '1.19.3', '1.20.2', '1.20.6', '1.21.1', '1.21.3', '26.1']) {
  const protocol = data(version).version.version
  const print = (label, state, isServer, name, params) =>
    console.log(protocol, label, mc.createSerializer({ state, isServer, version }).createPacketBuffer({ name, params }).toString('hex'))
  print('handshake', 'handshaking', false, 'set_protocol', { protocolVersion: protocol, serverHost: 'example.org', serverPort: 65000, nextState: 2 })
  print('start', 'login', false, 'login_start', { username: 'Alex', playerUUID: uuid })
  print('request', 'login', true, 'encryption_begin', { serverId: 'id', publicKey: key.publicKey, verifyToken, shouldAuthenticate: true })
  print('response', 'login', false, 'encryption_begin', { sharedSecret, verifyToken, hasVerifyToken: true, crypto: { verifyToken } })
  print('success', 'login', true, 'success', { uuid, username: 'Alex', properties: [], strictErrorHandling: true })
  if (protocol >= 760 && protocol <= 763) print('start-bare', 'login', false, 'login_start', { username: 'Alex' })
  if (protocol === 759 || protocol === 760) {
    print('start-keyed', 'login', false, 'login_start', { username: 'Alex', playerUUID: uuid, signature: key })
    print('response-signed', 'login', false, 'encryption_begin', { sharedSecret, hasVerifyToken: false, crypto: { salt: 9n, messageSignature: Buffer.from('player') } })
  }
}
