version: "2"
run:
  allow-parallel-runners: true
linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - gocognit
    - gocritic
    - misspell
    - nilerr
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usestdlibvars
  settings:
    gocognit:
      min-complexity: 30
    misspell:
      mode: default
    nolintlint:
      require-explanation: true
      require-specific: true
    depguard:
      rules:
        practice-stays-apart:
          files: ["$all", "!$test", "!**/cmd/**", "!**/internal/practice/**"]
          deny:
            - pkg: oko/internal/practice
              desc: the product reaches the practice base only as it reaches 1C
formatters:
  enable:
    - gofmt
    - goimports
  settings:
    goimports:
      local-prefixes: [oko]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
