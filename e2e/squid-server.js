// A flying-squid server: flat, with the ground's top at y = 5, unless options.worldFolder holds a world.
const { createMCServer } = require('flying-squid')
const { Vec3 } = require('vec3')
const { options, report, obey } = require('./rig')

const server = createMCServer({
  ...require('flying-squid/config/default-settings.json'),
  host: '127.0.0.1',
  port: 0,
  version: options.version,
  'online-mode': false,
  'view-distance': 3,
  logging: false,
  gameMode: 0,
  kickTimeout: 120000,
  worldFolder: options.worldFolder,
  generation: { name: 'superflat', options: {} }
})
server.once('listening', port => report('listening', { port }))
server.once('pluginsReady', () => {
  server.getSpawnPoint = async () => new Vec3(...options.spawn)
  report('ready')
})

obey({
  teleport: ({ player, to }) => server.getPlayer(player).teleport(new Vec3(...to)),
  tell: ({ player, text }) => server.getPlayer(player).chat(text)
})
