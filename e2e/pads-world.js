// Writes a flat world with pads through prismarine-provider-anvil.
// Usage: node pads-world.js VERSION FOLDER PADS
// PADS is JSON: [{ "block": "jukebox" or "note_block", "at": [x, y, z], "text": "...", "dimension": "" or "DIM-1" }]
const fs = require('fs')
const path = require('path')
const nbt = require('prismarine-nbt')
const { Vec3 } = require('vec3')
const { Anvil, level } = require('prismarine-provider-anvil')

const [version, folder, padsJSON] = process.argv.slice(2)
const pads = JSON.parse(padsJSON)
const registry = require('prismarine-registry')(version)
const Chunk = require('prismarine-chunk')(registry)

const groundY = 4
// Enough kinds of block for five bits an index, which the formats pack differently.
const clutter = ['cobblestone', 'bedrock', 'gold_ore', 'iron_ore', 'coal_ore', 'sponge', 'glass', 'lapis_ore', 'lapis_block', 'sandstone',
  'gold_block', 'iron_block', 'bookshelf', 'obsidian', 'diamond_ore', 'diamond_block', 'clay', 'netherrack', 'glowstone']

function setBlock (chunk, x, y, z, name) {
  const block = registry.blocksByName[name] ?? registry.blocksByName[name.replace('_', '')] // "noteblock" up to 1.12
  const at = new Vec3(x & 15, y, z & 15)
  if (registry.version['<']('1.13')) chunk.setBlockType(at, block.id)
  else chunk.setBlockStateId(at, block.defaultState)
}

function commandEntity ({ at: [x, y, z], text }) {
  const id = registry.version['<']('1.11') ? 'Control' : 'minecraft:command_block'
  return { id: nbt.string(id), x: nbt.int(x), y: nbt.int(y - 1), z: nbt.int(z), Command: nbt.string(text) }
}

async function writeChunk (anvil, chunkX, chunkZ, padsHere) {
  const chunk = new Chunk()
  for (let i = 0; i < 256; i++) setBlock(chunk, i & 15, groundY, i >> 4, 'stone')
  clutter.forEach((name, i) => setBlock(chunk, i & 15, 0, i >> 4, name))
  for (const { block, at: [x, y, z] } of padsHere) {
    setBlock(chunk, x, y - 1, z, 'command_block')
    setBlock(chunk, x, y, z, block)
  }
  await anvil.save(chunkX, chunkZ, chunk)

  // Before 1.18 the library keeps no block entities, so they go into the saved NBT.
  const saved = await anvil.loadRaw(chunkX, chunkZ)
  const entities = nbt.list(nbt.comp(padsHere.map(commandEntity)))
  if (saved.value.Level) saved.value.Level.value.TileEntities = entities
  else saved.value.block_entities = entities
  await anvil.saveRaw(chunkX, chunkZ, saved)
}

async function writeDimension (dimension) {
  const regionFolder = path.join(folder, dimension, 'region')
  fs.mkdirSync(regionFolder, { recursive: true })
  const chunks = new Map()
  for (const pad of pads.filter(pad => (pad.dimension ?? '') === dimension)) {
    const key = [pad.at[0] >> 4, pad.at[2] >> 4].join()
    chunks.set(key, [...chunks.get(key) ?? [], pad])
  }
  const anvil = new (Anvil(version))(regionFolder)
  for (const [key, padsHere] of chunks) await writeChunk(anvil, ...key.split(',').map(Number), padsHere)
  await anvil.close()
}

async function main () {
  for (const dimension of new Set(pads.map(pad => pad.dimension ?? ''))) await writeDimension(dimension)
  await level.writeLevel(path.join(folder, 'level.dat'), { RandomSeed: [0, 1], Version: { Name: version }, LevelName: 'world', generatorName: 'flat' })
}

main()
