version: "2"
linters:
  default: standard
  enable: [bodyclose, depguard, errorlint, forbidigo, misspell, nilerr, rowserrcheck, unconvert]
  settings:
    forbidigo:
      forbid:
        - pattern: ^rapid\.Check$
          msg: use property.Check, which is seeded
    # The layers, lowest first. Each may import what it lists of internal/, and timing, rcon and scoreboard.
    # Tests and simulators may import anything.
    depguard:
      rules:
        public:
          files: ["**/timing/*.go", "**/rcon/*.go", "**/scoreboard/*.go", "!$test"]
          list-mode: lax
          deny: &internal [{ pkg: tasidecar/internal, desc: "the layers in .golangci.yml do not allow it" }]
        minecraft:
          files: ["**/internal/minecraft/**", "!$test"]
          list-mode: lax
          deny: [{ pkg: tasidecar/, desc: "the formats of the game know nothing of timers" }]
          allow:
            - tasidecar/internal/minecraft
            - tasidecar/internal/i18n/input
        i18n:
          files: ["**/internal/i18n/**", "!$test"]
          list-mode: lax
          deny: *internal
          allow:
            - tasidecar/internal/i18n
            - tasidecar/internal/minecraft/text
        proxy:
          files: ["**/internal/proxy/**", "!$test"]
          list-mode: lax
          deny: *internal
          allow:
            - tasidecar/internal/proxy
            - tasidecar/internal/minecraft
            - tasidecar/internal/i18n
        course:
          files: ["**/internal/course/**", "!$test"]
          list-mode: lax
          deny: *internal
          allow:
            - tasidecar/internal/course
            - tasidecar/internal/minecraft
            - tasidecar/internal/i18n
        config:
          files: ["**/internal/config/**", "!$test"]
          list-mode: lax
          deny: *internal
          allow:
            - tasidecar/internal/course
            - tasidecar/internal/minecraft
            - tasidecar/internal/i18n
        records:
          files: ["**/internal/records/**", "!$test"]
          list-mode: lax
          deny: *internal
          allow:
            - tasidecar/internal/records
            - tasidecar/internal/course
            - tasidecar/internal/minecraft/anvil
            - tasidecar/internal/i18n
        gameserver:
          files: ["**/internal/gameserver/**", "!$test"]
          list-mode: lax
          deny: *internal
          allow:
            - tasidecar/internal/gameserver
            - tasidecar/internal/records
            - tasidecar/internal/course
            - tasidecar/internal/minecraft
            - tasidecar/internal/i18n
        session:
          files: ["**/internal/session/**", "!$test"]
          list-mode: lax
          deny: *internal
          allow:
            - tasidecar/internal/session
            - tasidecar/internal/proxy
            - tasidecar/internal/config
            - tasidecar/internal/records
            - tasidecar/internal/course
            - tasidecar/internal/minecraft
            - tasidecar/internal/i18n
            - tasidecar/internal/sidecar/metrics
        task:
          files: ["**/internal/task/**", "!$test"]
          list-mode: lax
          deny: *internal
          allow:
            - tasidecar/internal/install/detect
            - tasidecar/internal/install/doctor
            - tasidecar/internal/gameserver
            - tasidecar/internal/config
            - tasidecar/internal/records
            - tasidecar/internal/course
            - tasidecar/internal/minecraft
            - tasidecar/internal/i18n
        feature:
          files: ["**/internal/feature/**", "!$test"]
          list-mode: lax
          deny: *internal
          allow:
            - tasidecar/internal/feature$
            - tasidecar/internal/feature/editor/outline
            - tasidecar/internal/task
            - tasidecar/internal/session
            - tasidecar/internal/gameserver/console
            - tasidecar/internal/config
            - tasidecar/internal/records
            - tasidecar/internal/course
            - tasidecar/internal/minecraft
            - tasidecar/internal/i18n
        web:
          files: ["**/internal/web/**", "!$test"]
          list-mode: lax
          deny: *internal
          allow:
            - tasidecar/internal/records
            - tasidecar/internal/course
            - tasidecar/internal/minecraft
            - tasidecar/internal/i18n
        sidecar:
          files: ["**/internal/sidecar/**", "!$test"]
          list-mode: lax
          deny: *internal
          allow:
            - tasidecar/internal/sidecar
            - tasidecar/internal/feature
            - tasidecar/internal/task
            - tasidecar/internal/web
            - tasidecar/internal/session
            - tasidecar/internal/gameserver
            - tasidecar/internal/proxy
            - tasidecar/internal/config
            - tasidecar/internal/records
            - tasidecar/internal/course
            - tasidecar/internal/minecraft
            - tasidecar/internal/i18n
        install:
          files: ["**/internal/install/**", "!$test"]
          list-mode: lax
          deny: *internal
          allow:
            - tasidecar/internal/install
            - tasidecar/internal/proxy
            - tasidecar/internal/sidecar
            - tasidecar/internal/gameserver
            - tasidecar/internal/config
            - tasidecar/internal/records
            - tasidecar/internal/course
            - tasidecar/internal/minecraft
            - tasidecar/internal/i18n
  exclusions:
    presets: [std-error-handling]
    paths: [e2e/node_modules]
formatters:
  enable: [gofmt]
