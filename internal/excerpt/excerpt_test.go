package excerpt

import "testing"

func TestCutsCountCharacters(t *testing.T) {
	for _, c := range [][2]string{
		{Head("Привет", 6), "Привет"},
		{Head("Привет", 3), "При…"},
		{Tail("Привет", 6), "Привет"},
		{Tail("Привет", 3), "…вет"},
		{Line("  раз\r\n\tдва  ", 7), "раз два"},
		{Line("раз\n\nдва", 5), "раз д…"},
		{Line("a\x1b[2Jb\u009bc\a", 20), "a [2Jb c"},
		{Line(" \n", 5), ""},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}
