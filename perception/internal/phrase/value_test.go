package phrase

import "testing"

func TestValues(t *testing.T) {
	for _, c := range []struct {
		shown, value string
		same, could  bool
	}{
		{"1 500,00", "1500", true, true},
		{"2,000", "2", true, true},
		{"$1,234.50", "1234,5", true, true},
		{"1,56", "1.555", false, true},
		{"1,000", "1000", false, true},
		{"130,01", "130", false, false},
		{"-5", "5", false, false},
		{"000000012", "12", false, true},
		{"01.10.2021", "01.10.2021 0:00:00", true, true},
		{"01.10.2021 9:05:00", "2021-10-01T09:05:00", true, true},
		{"01.10.2021 9:05:00", "01.10.2021 9:06:00", false, false},
		{"01.10.2021", "011021", false, true},
		{"+7 (900) 123-45-67", "79001234567", false, true},
		{"Да", "true", false, true},
		{"Нет", "Да", false, false},
		{"Банк", "Банк Северный", false, false},
	} {
		if same, could := SameValue(c.shown, c.value), CouldBeValue(c.shown, c.value); same != c.same || could != c.could {
			t.Errorf("%q against %q: same %t, could be %t", c.shown, c.value, same, could)
		}
	}
}
