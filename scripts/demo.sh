#!/usr/bin/env bash
# Replays the receipt on the practice base; then, if a model is set, makes it from a plain-language task.
set -euo pipefail

oko=$1
task='Создай приходную накладную с номером AI-TEST-2608 от поставщика Банк, добавь две строки товаров, проверь итог и закрой без записи'

"$oko" demo
echo
if [[ -n ${OPENAI_MODEL:-} ]] || grep -qs '^providers:' oko.yaml; then
	exec "$oko" do "$task" --practice
fi
if [[ ${LC_ALL:-${LC_MESSAGES:-${LANG:-}}} == ru* ]]; then
	cat <<END
Это было воспроизведение сценария, без модели. Чтобы ту же накладную создала модель по задаче на обычном языке, укажите
любую модель со зрением и API, как у OpenAI, и повторите команду:
END
else
	cat <<END
That was a replay, with no model. To see the same receipt made from a plain-language task, name a vision model
behind any OpenAI-compatible endpoint, and run this again:
END
fi
printf '\n    export OPENAI_BASE_URL=https://…/v1 OPENAI_API_KEY=… OPENAI_MODEL=…\n'
