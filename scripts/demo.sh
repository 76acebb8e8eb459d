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
cat <<END
That was a replay, with no model. To see the same receipt made from a plain-language task, name a vision model
behind any OpenAI-compatible endpoint, and run this again:

    export OPENAI_BASE_URL=https://…/v1 OPENAI_API_KEY=… OPENAI_MODEL=…
END
