GOLANGCI_LINT_VERSION := v2.15.0
GOLANGCI_LINT := .tools/golangci-lint
NODE_MODULES := e2e/node_modules/.package-lock.json
FUZZTIME ?= 5m

.PHONY: quick test lint soak bench fuzz minestom dist

quick:
	scripts/need.sh postgres pgbouncer systemd-analyze
	go test -short -p 4 $$(go list ./... | grep -v /e2e)

# Three packages at a time: several start servers, browsers and bots of their own.
# No caching: Go cannot see that the end-to-end tests depend on the binary that they build.
# SQLite's translated C runs several times slower under the race detector, which cannot see its memory anyway.
# Leave the Go around it instrumented: its copies of generic code serve the whole program.
test: $(NODE_MODULES)
	scripts/need.sh gcc postgres pgbouncer chromium systemd-analyze
	GORACE=atexit_sleep_ms=0 go test -race -gcflags='modernc.org/sqlite/lib=-race=false -d=checkptr=0' -count 1 -p 3 -timeout 30m $$(go list ./... | grep -v /sim/accuracy)
	go test ./internal/sim/accuracy # only arithmetic, which the race detector makes ten times slower
	go test ./internal/proxy ./internal/config -run 'AllocatesNothing|FillsTheMemory' # not under the race detector, which allocates

lint: $(GOLANGCI_LINT) $(NODE_MODULES)
	go mod tidy -diff
	go vet ./...
	GOOS=windows go build ./...
	$(GOLANGCI_LINT) run --build-tags minestom ./...
	e2e/node_modules/.bin/standard

soak:
	go test ./e2e/soak -count 1 -timeout 30m -v -faults 200

bench:
	scripts/need.sh haproxy
	go run ./bench

fuzz:
	scripts/fuzz.sh $(FUZZTIME)

minestom: $(NODE_MODULES)
	go test -tags minestom ./e2e -run Minestom -count 1 -timeout 30m -v

dist:
	scripts/need.sh zip
	packaging/dist.sh

$(GOLANGCI_LINT):
	GOBIN=$(CURDIR)/.tools go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(GOLANGCI_LINT_VERSION)

$(NODE_MODULES): e2e/package-lock.json
	scripts/need.sh node npm
	cd e2e && npm ci --ignore-scripts
