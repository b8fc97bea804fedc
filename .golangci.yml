version: "2"
linters:
  default: standard
  enable: [bodyclose, errorlint, misspell, nilerr, rowserrcheck, unconvert]
  exclusions:
    presets: [std-error-handling]
    paths: [e2e/node_modules]
formatters:
  enable: [gofmt]
