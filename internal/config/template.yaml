# Oko's settings. Flags beat the environment, which beats this file.
# Everything is optional; the values shown are the defaults or examples.
# Write ${env:NAME} in place of a key or a password, and the file is safe to commit.

# Vision models behind OpenAI-compatible endpoints, in order of preference: when one
# fails for good, the task goes on with the next. OPENAI_BASE_URL, OPENAI_API_KEY and
# OPENAI_MODEL replace this list. `oko doctor` checks each model's aim.
# providers:
#   - model: qwen3-vl-plus
#     baseUrl: https://models.example.com/v1
#     apiKey: ${env:MODEL_KEY}
#     family: qwen3-vl        # the action language; guessed from the name
#     coordinates: grid       # pixels, grid or qwen; the family's own by default
#     image: 1280x768         # screenshots are shrunk to fit this
#     timeout: 3m             # for one request
#     maxTokens: 2048         # for one reply
#     body: {enable_thinking: false}   # extra fields of each request
#   - model: qwen3-vl:8b
#     baseUrl: http://127.0.0.1:11434/v1

# The size of the hidden desktop. On Windows it is always that of the primary monitor.
screen: 1280x768

# On Windows, current runs the application on your real screen, with your mouse and keyboard.
# desktop: hidden

# The language of messages and reports, ru or en. By default, the locale's.
# lang: ru

# Each run gets a folder under this one, unless --out names another.
runs: oko-runs

# The budgets of one task or scenario. A run that exceeds one has failed.
limits:
  steps: 50     # replies of the model
  time: 15m
  tokens: 0     # 0 is no limit

# With false, the model is never asked to review its plan before it acts.
# stepBack: true

# waits:
#   startup: 30s    # for the first window; 2m for 1C
#   quiet: 150ms    # of a still screen after input; doubled if a window has changed
#   reaction: 6s    # for an expected text, and before an action is repeated
#   busy: 30s       # for an application that does not answer, or shows nothing
#   keyPause: 0s    # between typed characters

# The application gets little of Oko's environment. Add what it needs here.
# env:
#   LANG: ru_RU.UTF-8

# Only if Tesseract is not on PATH. On Linux, naming it here makes reading slower.
# tesseract: [tesseract]

# Brings the data back to its starting state, so that `oko do --save` can replay a run
# that wrote something. A program and its arguments; no shell is involved.
# reset: [./restore-base.sh, trade]

# 1C bases for --base NAME. A name that is not here is looked for in the bridge's
# test-databases.json and in 1C's own list. Use test bases only.
# bases:
#   trade:
#     server: srv.example.com\trade_test   # or file: /srv/bases/trade, or web: https://...
#     user: Тестировщик
#     password: ${env:TRADE_PASSWORD}
#     platform: 8.3.27
#     bridge:
#       url: http://srv.example.com/trade_test/hs/codex-test
# databases: test-databases.json

# With false, no test manager waits while a scenario works on the screen: each stretch of
# TestClient steps starts one of its own. Try it if a replay stalls on a real base.
# barriers: true

# What `oko serve` and `oko mcp` offer. With no targets here: the bases above and the practice base.
# server:
#   addr: 127.0.0.1:8765
#   hosts: [oko.example.com]              # other names by which it is reached
#   tls: {cert: oko.crt, key: oko.key}    # required for any address but loopback
#   limits: {queue: 256, cases: 200, desktops: 2, body: 16777216, idle: 10m, keep: 0s}
#   targets:
#     trade: {base: trade}
#     editor: {app: mousepad}
#     practice: {practice: built-in}
#   tokens:                               # each sees only its own jobs
#     - name: platform
#       token: ${env:PLATFORM_TOKEN}
#       targets: [trade]                  # all of them by default
#       secrets: [TESTER_PASSWORD]        # the variables that its tasks may use
#       folder: tests/ui                  # the only files that it reads and writes
#       allow: reads                      # or writes, or deletes
#       attended: false                   # true lets its holder allow a write and take over
#       callback: https://tms.example.com/oko
