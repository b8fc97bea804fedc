version: "2"
linters:
  default: standard
  enable: [bodyclose, errorlint, forbidigo, misspell, nilerr, rowserrcheck, unconvert]
  settings:
    forbidigo:
      forbid:
        - pattern: ^rapid\.Check$
          msg: use property.Check, which is seeded
  exclusions:
    presets: [std-error-handling]
    paths: [e2e/node_modules]
formatters:
  enable: [gofmt]
