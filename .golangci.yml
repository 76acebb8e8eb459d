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
      # Who may import whom. In lax mode the longer prefix decides, and other modules are free.
      rules:
        only-leaf-helpers:
          list-mode: lax
          files:
            - "!$test"
            - "${base-path}/{scenarios,desktop,perception,prompt,parser,testclient}/**"
            - &leaves "${base-path}/internal/{about,excerpt,family,imagefile,lang,picture,secret,strictyaml,supervise,terminal,textfile,verdict,wholefile,win32,x11}/**"
          allow:
            - oko/internal/about
            - oko/internal/excerpt
            - oko/internal/family
            - oko/internal/imagefile
            - oko/internal/lang
            - oko/internal/picture
            - oko/internal/secret
            - oko/internal/strictyaml
            - oko/internal/supervise
            - oko/internal/terminal
            - oko/internal/textfile
            - oko/internal/verdict
            - oko/internal/wholefile
            - oko/internal/win32
            - oko/internal/x11
          deny: [{pkg: oko/internal/, desc: only leaf helpers are open to all}]
        nothing-top-level:
          list-mode: lax
          files: ["!$test", "${base-path}/{scenarios,desktop,perception,internal/practice}/**", *leaves]
          allow: [oko/internal/, oko/perception/internal/]
          deny: [{pkg: oko/, desc: this package imports no top-level package}]
        only-scenarios:
          list-mode: lax
          files: ["!$test", "${base-path}/{prompt,parser}/**"]
          allow: [oko/internal/, oko/scenarios]
          deny: [{pkg: oko/, desc: this package imports only scenarios}]
        testclient:
          list-mode: lax
          files: ["!$test", "${base-path}/testclient/**"]
          allow: [oko/internal/, oko/scenarios, oko/testclient]
          deny: [{pkg: oko/, desc: testclient imports only scenarios}]
        executor:
          list-mode: lax
          files: ["!$test", "${base-path}/executor/**"]
          allow: [oko/scenarios, oko/desktop, oko/perception, oko/testclient$, oko/internal/meaning, oko/internal/secret, oko/internal/excerpt, oko/internal/lang]
          deny: [{pkg: oko/, desc: "the executor knows no model, back end or run"}]
        commands-stand-over-the-runner:
          files: ["${base-path}/internal/**", "!$test", "!${base-path}/internal/{plan,explore,jobs}/**"]
          deny:
            - {pkg: oko/internal/runner, desc: imports go downwards only}
            - {pkg: oko/internal/plan, desc: imports go downwards only}
            - {pkg: oko/internal/explore, desc: imports go downwards only}
        servers-stand-on-top:
          files: ["${base-path}/internal/**", "!$test", "!${base-path}/internal/{server,mcp,workbench}/**"]
          deny:
            - {pkg: oko/internal/jobs, desc: imports go downwards only}
            - {pkg: oko/internal/server$, desc: imports go downwards only}
            - {pkg: oko/internal/mcp, desc: imports go downwards only}
            - {pkg: oko/internal/workbench, desc: imports go downwards only}
        practice-stays-apart:
          files: ["$all", "!$test", "!**/cmd/**", "!${base-path}/eval/**", "!**/internal/practice/**"]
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
