# Read by dist.sh, which sets the variables and stages the config.
name: tasidecar
version: ${VERSION}
version_schema: none
arch: ${ARCH}
section: games
priority: optional
maintainer: tasidecar
description: |
  Time-attack timer in front of a Minecraft Java server
  It counts the player's own ticks, so that lag cannot change a time, and
  writes the times into the server's scoreboard over RCON.
depends:
  - ca-certificates
  - passwd
umask: 0o022
contents:
  - src: ${BINARY}
    dst: /usr/bin/tasidecar
    expand: true
    file_info: {mode: 0o755}
  - src: systemd/tasidecar.service
    dst: /lib/systemd/system/tasidecar.service
  - src: dist/stage/sidecar.toml
    dst: /etc/tasidecar/sidecar.toml
    type: config|noreplace
    file_info: {mode: 0o640}
  - {src: README.md, dst: /usr/share/doc/tasidecar/README.md}
  - {src: CHANGELOG.md, dst: /usr/share/doc/tasidecar/CHANGELOG.md}
  - {src: sidecar.toml, dst: /usr/share/doc/tasidecar/sidecar.toml}
  - {src: systemd/minecraft.service, dst: /usr/share/doc/tasidecar/minecraft.service}
  - {src: docs, dst: /usr/share/doc/tasidecar/docs, type: tree}
  - {src: examples, dst: /usr/share/doc/tasidecar/examples, type: tree}
scripts:
  postinstall: packaging/postinst.sh
  preremove: packaging/prerm.sh
  postremove: packaging/postrm.sh
