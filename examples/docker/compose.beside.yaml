# The sidecar in a container of its own, beside an unchanged itzg/docker-minecraft-server
# of 1.16 or later. The two share one network, so the server can stay on 127.0.0.1.
services:
  sidecar:
    build: ../.. # tasidecar's source
    ports:
      - "25565:25565"
    configs:
      - source: sidecar
        target: /sidecar/sidecar.toml
    volumes:
      - records:/sidecar
    restart: unless-stopped

  minecraft:
    image: itzg/minecraft-server
    # If the sidecar's container restarts, restart this one too.
    network_mode: service:sidecar
    environment:
      EULA: ${EULA:?read the Minecraft EULA, and set EULA=TRUE if you accept it}
      TYPE: PAPER
      SERVER_IP: 127.0.0.1
      SERVER_PORT: "25566"
      SERVER_HOST: 127.0.0.1 # for the image's health check
      RCON_PASSWORD: ${RCON_PASSWORD:?set RCON_PASSWORD to some 20 random letters and digits}
      BROADCAST_RCON_TO_OPS: "false"
      JVM_OPTS: >-
        -Dminecraft.api.auth.host=http://127.0.0.1:25567
        -Dminecraft.api.account.host=http://127.0.0.1:25567
        -Dminecraft.api.session.host=http://127.0.0.1:25567
        -Dminecraft.api.services.host=http://127.0.0.1:25567
        -Dminecraft.api.profiles.host=http://127.0.0.1:25567
        -Dminecraft.api.discovery.host=http://127.0.0.1:25567/minecraft/client
    volumes:
      - ./data:/data
    tty: true
    stdin_open: true
    stop_grace_period: 2m
    restart: unless-stopped

configs:
  sidecar:
    content: |
      [backend]
      address = "127.0.0.1:25566"
      forwarding = "session"

      [auth]
      mode = "online"

      [rcon]
      password = "${RCON_PASSWORD}"

      [chat]
      #admins = ["YourName"]

volumes:
  records:
