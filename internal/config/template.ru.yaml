# Настройки Oko. Флаги важнее переменных окружения, а те важнее этого файла.
# Всё необязательно; здесь показаны значения по умолчанию или примеры.
# Пишите ${env:NAME} вместо ключа или пароля, и файл можно будет хранить в репозитории.

# Модели со зрением за OpenAI-совместимым API, в порядке предпочтения: если одна
# окончательно откажет, задачу продолжит следующая. OPENAI_BASE_URL, OPENAI_API_KEY и
# OPENAI_MODEL заменяют этот список. `oko doctor` проверяет меткость каждой модели.
# providers:
#   - model: qwen3-vl-plus
#     baseUrl: https://models.example.com/v1
#     apiKey: ${env:MODEL_KEY}
#     family: qwen3-vl        # язык действий; определяется по имени
#     coordinates: grid       # pixels, grid или qwen; по умолчанию как у семейства
#     image: 1280x768         # снимки экрана уменьшаются до этого размера
#     timeout: 3m             # на один запрос
#     maxTokens: 2048         # на один ответ
#     body: {enable_thinking: false}   # дополнительные поля каждого запроса
#   - model: qwen3-vl:8b
#     baseUrl: http://127.0.0.1:11434/v1

# Размер скрытого рабочего стола. В Windows он всегда такой же, как у основного монитора.
screen: 1280x768

# В Windows режим current запускает приложение на вашем экране, с вашими мышью и клавиатурой.
# desktop: hidden

# Язык сообщений и отчётов, ru или en. По умолчанию язык системы.
# lang: ru

# Каждый запуск получает свою папку внутри этой, если в --out не указана другая.
runs: oko-runs

# Лимиты одной задачи или сценария. Запуск, превысивший любой из них, не пройден.
limits:
  steps: 50     # ответов модели
  time: 15m
  tokens: 0     # 0: без лимита

# При false модель не просят пересматривать план перед действием.
# stepBack: true

# waits:
#   startup: 30s    # ожидание первого окна; для 1С 2m
#   quiet: 150ms    # сколько экран должен не меняться после ввода; при смене окна вдвое дольше
#   reaction: 6s    # ожидание нужного текста и пауза перед повтором действия
#   busy: 30s       # ожидание приложения, которое не отвечает или ничего не показывает
#   keyPause: 0s    # пауза между набираемыми символами

# Приложению достаётся лишь малая часть переменных окружения Oko. Нужные добавьте здесь.
# env:
#   LANG: ru_RU.UTF-8

# Только если Tesseract нет в PATH. В Linux с этим ключом текст читается медленнее.
# tesseract: [tesseract]

# Возвращает данные в исходное состояние, чтобы `oko do --save` мог воспроизвести запуск,
# который что-то записал. Программа и её аргументы; оболочка не используется.
# reset: [./restore-base.sh, trade]

# Базы 1С для --base ИМЯ. Имя, которого здесь нет, ищется в test-databases.json моста
# и в списке баз самой 1С. Используйте только тестовые базы.
# bases:
#   trade:
#     server: srv.example.com\trade_test   # или file: /srv/bases/trade, или web: https://...
#     user: Тестировщик
#     password: ${env:TRADE_PASSWORD}
#     platform: 8.3.27
#     bridge:
#       url: http://srv.example.com/trade_test/hs/codex-test
# databases: test-databases.json

# При false менеджер тестирования не ждёт, пока сценарий работает с экраном: каждая серия шагов
# TestClient запускает свой. Попробуйте, если воспроизведение зависает на настоящей базе.
# barriers: true

# Что предлагают `oko serve` и `oko mcp`. Если целей здесь нет: базы из списка выше и учебную базу.
# server:
#   addr: 127.0.0.1:8765
#   hosts: [oko.example.com]              # другие имена, по которым обращаются к серверу
#   tls: {cert: oko.crt, key: oko.key}    # обязательно для любого адреса, кроме локального
#   limits: {queue: 256, cases: 200, desktops: 2, body: 16777216, idle: 10m, keep: 0s}
#   targets:
#     trade: {base: trade}
#     editor: {app: mousepad}
#     practice: {practice: built-in}
#   tokens:                               # каждый видит только свои задания
#     - name: platform
#       token: ${env:PLATFORM_TOKEN}
#       targets: [trade]                  # по умолчанию все
#       secrets: [TESTER_PASSWORD]        # переменные, доступные его задачам
#       folder: tests/ui                  # только эти файлы он читает и записывает
#       allow: reads                      # или writes, или deletes
#       attended: false                   # true позволяет владельцу разрешать запись и брать управление
#       callback: https://tms.example.com/oko
