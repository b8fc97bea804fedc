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
  async fill ({ from, to, stone }) {
    const state = stone ? server.registry.blocksByName.stone.defaultState : 0
    for (let x = from[0]; x <= to[0]; x++) {
      for (let y = from[1]; y <= to[1]; y++) {
        for (let z = from[2]; z <= to[2]; z++) await server.setBlock(server.overworld, new Vec3(x, y, z), state)
      }
    }
    report('filled')
  },
  // flying-squid's own teleport would send the yaw in the units of another packet.
  teleport ({ player, to, yaw }) {
    Object.assign(server.getPlayer(player), { yaw: yaw ?? 0 }).sendSelfPosition(new Vec3(...to))
  },
  tell: ({ player, text }) => server.getPlayer(player).chat(text)
})
