# itzg/docker-minecraft-server with `tasidecar wrap` inside. To add the timer to your
# own file, put this `build` in place of its `image`, and add `stop_grace_period` and the volume.
services:
  minecraft:
    build:
      context: ../.. # tasidecar's source
      target: server
    environment:
      EULA: ${EULA:?read the Minecraft EULA, and set EULA=TRUE if you accept it}
      TYPE: PAPER
    ports:
      - "25565:25565"
    volumes:
      - ./data:/data
      # SQLite is not safe on a folder that Docker Desktop shares with the host.
      - records:/data/sidecar-data
    tty: true
    stdin_open: true
    # Docker's own 10 seconds may not be enough to save the world.
    stop_grace_period: 2m
    restart: unless-stopped

volumes:
  records:
