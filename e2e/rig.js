// The script's side of rig.Node: options in the argument, orders on descriptor 3, events on 4.
const fs = require('fs')
const net = require('net')
const readline = require('readline')

const options = JSON.parse(process.argv[2])

function report (event, fields = {}) {
  fs.writeSync(4, JSON.stringify({ event, ...fields }) + '\n')
}

function obey (handlers) {
  readline.createInterface({ input: new net.Socket({ fd: 3, writable: false }) })
    .on('line', line => {
      const order = JSON.parse(line)
      handlers[order.name](order.arguments)
    })
    .on('close', () => process.exit())
}

module.exports = { options, report, obey }
