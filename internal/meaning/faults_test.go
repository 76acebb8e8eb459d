package meaning

import "testing"

func TestWhatAReviewCallsAFaultFailsARunToo(t *testing.T) {
	for _, text := range []string{"Индекс находится за границами массива", "Невосстановимая ошибка", "Unhandled exception", "Переменная не определена (Итог)"} {
		if !message(text, "OK").IsFault() {
			t.Errorf("%q is no fault", text)
		}
	}
}
