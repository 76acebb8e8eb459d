# scripts/install.sh puts Go and the linter here when the machine lacks them.
export PATH := $(CURDIR)/.cache/go/bin:$(CURDIR)/.cache/lint/bin:$(PATH)
SHELL := bash
# Only the race detector needs cgo. One setting elsewhere lets the checks share their compiled packages.
export CGO_ENABLED := 0

# The race detector makes tests several times slower, so it is for the packages whose own tests are concurrent.
RACE_PACKAGES = oko/desktop oko/perception/internal/tesseract oko/testclient/bridge oko/testclient/clientmcp \
	$(addprefix oko/internal/,heal jobs journal mcp model runner secret server target wholefile x11)
# The other packages are the same code on both systems.
WINDOWS_PACKAGES = $(sort $(dir $(shell find . -name '*_windows*.go' -not -path './.cache/*' -not -path '*/testdata/*')))

.PHONY: build dist test-install demo test test-long faults fuzz lint programs eval bench model

build:
	@scripts/install.sh run
	env go build -o bin/oko ./cmd/oko
	GOOS=windows go build -o bin/oko.exe ./cmd/oko

dist:
	@scripts/install.sh dist
	@scripts/dist.sh

# Installs the package and follows the README in fresh minimal Debians. It needs root and debootstrap.
test-install: dist
	scripts/fresh-debian.sh

demo:
	@scripts/install.sh run
	env go build -o bin/oko ./cmd/oko
	@scripts/demo.sh bin/oko

# Half of the time is compiling and linting, which a lazier garbage collector and no debug data shorten.
test: export GOGC := 400
test: export GOMEMLIMIT := 3GiB
test: export GOFLAGS += -gcflags=all=-dwarf=false
test:
	@scripts/install.sh tools
	@$(MAKE) --no-print-directory -j2 programs lint
	CGO_ENABLED=1 go test -race -vet=off $(RACE_PACKAGES)
	CGO_ENABLED=1 go test -race -vet=off -run FollowsTheLayout ./perception
	env go test -vet=off -parallel 4 -timeout 12m -skip 'TestCorpus$$|TestCorpusTargets$$' $$(go list ./... | grep -vxF $(addprefix -e ,$(RACE_PACKAGES)))
	scripts/wine-test.sh

# The trials behind the figures in docs/. They take about an hour.
test-long: programs
	OKO_LONG=1 go test -timeout 3h ./...
	CGO_ENABLED=1 go test -race -run InOneProcess ./cmd/oko

# The 100 runs and the limits of docs/faults.md. The runs that fill a disk need root, to mount one.
# The limits are tried one at a time, since each has a cap on its time.
faults: programs
	OKO_LONG=1 go test -count 1 -v -parallel 3 -timeout 1h -run '^TestFaults$$' ./cmd/oko
	OKO_LONG=1 go test -count 1 -v -parallel 1 -timeout 1h -run '^TestStatedLimits$$|^TestTheServersLimits$$|^TestTheWorstInputs$$' ./cmd/oko

# Go runs one fuzzer at a time, each for FUZZTIME.
FUZZTIME = 2m
fuzz:
	@scripts/install.sh run
	@set -e; for package in ./scenarios ./parser ./internal/onec; do \
		names=$$(go test -list '^Fuzz' $$package | grep '^Fuzz'); \
		for name in $$names; do \
			echo "$$package $$name"; \
			go test -run '^$$' -fuzz "^$$name\$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 100x -parallel 1 $$package; \
		done; \
	done

lint:
	@scripts/install.sh tools
	env go vet ./...
	env golangci-lint run
	GOOS=windows go vet $(WINDOWS_PACKAGES)
	GOOS=windows golangci-lint run $(WINDOWS_PACKAGES)

programs:
	@scripts/install.sh test

bench:
	@scripts/install.sh bench
	env go test -p 1 -run '^$$' -bench . -benchtime 3x -timeout 1h ./desktop ./perception
	env go test -run '^$$' -bench . -benchtime 1x -timeout 1h ./bench

# Task success, with the model that the environment names. ARGS holds the flags of docs/eval.md.
eval:
	@scripts/install.sh eval
	env go build -o bin/ ./cmd/oko ./eval
	bin/eval $(ARGS)

model:
	@scripts/model.sh
