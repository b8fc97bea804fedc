GOLANGCI_LINT_VERSION := v2.15.0
GOLANGCI_LINT := .tools/golangci-lint
ACTIONLINT_VERSION := v1.7.12
ACTIONLINT := .tools/actionlint
NODE_MODULES := e2e/node_modules/.package-lock.json
FUZZTIME ?= 5m

.PHONY: tasidecar jar dist quick test lint soak bench fuzz minestom

# The program for this system. It knows its commit, also where Go is set not to record that.
tasidecar:
	. packaging/build.sh && build "$$(go env GOOS)/$$(go env GOARCH)" .

jar:
	scripts/need.sh javac
	packaging/jar.sh

dist:
	scripts/need.sh javac zip
	packaging/dist.sh

quick:
	scripts/need.sh postgres pgbouncer systemd-analyze
	go test -short -p 4 $$(go list ./... | grep -v /e2e)

# Three packages at a time: several start servers, browsers and bots of their own.
# No caching: Go cannot see that the end-to-end tests depend on the binary that they build.
# SQLite's translated C runs several times slower under the race detector, which cannot see its memory anyway.
# Leave the Go around it instrumented: its copies of generic code serve the whole program.
test: $(NODE_MODULES)
	scripts/need.sh gcc javac postgres pgbouncer chromium japanese-font systemd-analyze
	GORACE=atexit_sleep_ms=0 go test -race -gcflags='modernc.org/sqlite/lib=-race=false -d=checkptr=0' -count 1 -p 3 -timeout 30m $$(go list ./... | grep -v /sim/accuracy)
	go test ./internal/sim/accuracy # only arithmetic, which the race detector makes ten times slower
	go test ./internal/proxy ./internal/config -run 'AllocatesNothing|FillsTheMemory' # not under the race detector, which allocates

lint: $(GOLANGCI_LINT) $(ACTIONLINT) $(NODE_MODULES)
	scripts/need.sh javac checkstyle shellcheck
	go mod tidy -diff
	go vet ./...
	GOOS=windows go build ./...
	$(GOLANGCI_LINT) run --build-tags minestom ./...
	e2e/node_modules/.bin/standard
	checkstyle -c launcher/checkstyle.xml launcher e2e/minestom e2e/wrap
	javac --release 8 -encoding UTF-8 -Xlint:all,-options -Werror -d .tools/classes launcher/tasidecar/*.java
	shellcheck -x .ci/run packaging/*.sh scripts/*.sh
	$(ACTIONLINT) .github/workflows/*.yml

soak:
	go test ./e2e/soak -count 1 -timeout 30m -v -faults 200

bench:
	scripts/need.sh haproxy
	go run ./bench

fuzz:
	scripts/fuzz.sh $(FUZZTIME)

minestom: $(NODE_MODULES)
	go test -tags minestom ./e2e -run Minestom -count 1 -timeout 30m -v

$(GOLANGCI_LINT):
	GOBIN=$(CURDIR)/.tools go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(GOLANGCI_LINT_VERSION)

$(ACTIONLINT):
	GOBIN=$(CURDIR)/.tools go install github.com/rhysd/actionlint/cmd/actionlint@$(ACTIONLINT_VERSION)

$(NODE_MODULES): e2e/package-lock.json
	scripts/need.sh node npm
	cd e2e && npm ci --ignore-scripts
