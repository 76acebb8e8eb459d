# scripts/install.sh puts Go and the linter here when the machine lacks them.
export PATH := $(CURDIR)/.cache/go/bin:$(CURDIR)/.cache/bin:$(PATH)
SHELL := bash

.PHONY: build demo test lint bench model

build:
	@scripts/install.sh run
	CGO_ENABLED=0 go build -o bin/oko ./cmd/oko

demo: build
	@scripts/demo.sh bin/oko

test: lint
	env go test -race -timeout 12m ./...

lint:
	@scripts/install.sh test
	env go vet ./...
	GOOS=windows go vet ./...
	env golangci-lint run
	GOOS=windows golangci-lint run

bench:
	@scripts/install.sh test
	env go test -p 1 -run '^$$' -bench . ./desktop ./perception

model:
	@scripts/model.sh
