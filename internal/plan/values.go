package plan

import (
	"go/ast"
	"go/parser"
	"go/token"
	"math/big"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"oko/internal/lang"
)

var (
	word = regexp.MustCompile(`[\pL\pN]+`)
	// A space joins digits only into groups of three.
	numeral      = regexp.MustCompile(`(\d{1,3}([ \x{a0}\x{202f}]\d{3})+\b|\d+)([.,]\d+)?`)
	plainNumeral = regexp.MustCompile(`^-?` + numeral.String() + `$`)
	notation     = strings.NewReplacer(" ", "", "\u00a0", "", "\u202f", "", ",", ".")
)

func wordsOf(text string) []string {
	return word.FindAllString(strings.ReplaceAll(strings.ToLower(text), "ё", "е"), -1)
}

// sameWord lets words of letters differ in their endings, as Russian cases make them.
func sameWord(a, b string) bool {
	const ending, shortestStem = 2, 4
	x, y := []rune(a), []rune(b)
	common := 0
	for common < min(len(x), len(y)) && x[common] == y[common] {
		common++
	}
	return a == b || common >= max(shortestStem, max(len(x), len(y))-ending) && !strings.ContainsFunc(a+b, unicode.IsDigit)
}

// hasPhrase reports whether a text has the words of a phrase in a row, whatever stands between them.
func hasPhrase(text, phrase string) bool {
	words, wanted := wordsOf(text), wordsOf(phrase)
	for i := 0; len(wanted) > 0 && i+len(wanted) <= len(words); i++ {
		if slices.EqualFunc(words[i:i+len(wanted)], wanted, sameWord) {
			return true
		}
	}
	return false
}

// numberOf returns nil for a text that is not one number.
func numberOf(text string) *big.Rat {
	if text = strings.TrimSpace(text); !plainNumeral.MatchString(text) {
		return nil
	}
	number, _ := new(big.Rat).SetString(notation.Replace(text))
	return number
}

// holds reports whether a text has a value: a number in any notation, or a phrase.
func holds(text, value string) bool {
	wanted := numberOf(value)
	if wanted == nil {
		return hasPhrase(text, value)
	}
	return slices.ContainsFunc(numeral.FindAllStringIndex(text, -1), func(at []int) bool {
		signed := strings.HasSuffix(text[:at[0]], "-") || strings.HasSuffix(text[:at[0]], "−")
		return (wanted.Sign() >= 0 || signed) && numberOf(text[at[0]:at[1]]).Cmp(new(big.Rat).Abs(wanted)) == 0
	})
}

func sameValue(a, b string) bool { return holds(a, b) && holds(b, a) }

// evaluate computes a formula exactly. Admit may refuse a number in it.
func evaluate(formula string, admit func(number string) error) (*big.Rat, error) {
	// What follows an equals sign is the model's own arithmetic.
	formula, _, _ = strings.Cut(formula, "=")
	formula = numeral.ReplaceAllStringFunc(strings.ReplaceAll(formula, "×", "*"), notation.Replace)
	tree, err := parser.ParseExpr(formula)
	if err != nil {
		return nil, errNotArithmetic
	}
	return compute(tree, admit)
}

var errNotArithmetic = lang.Errorf("it may hold only numbers and + - * / ( )")

func compute(tree ast.Expr, admit func(string) error) (*big.Rat, error) {
	switch node := tree.(type) {
	case *ast.ParenExpr:
		return compute(node.X, admit)
	case *ast.BasicLit:
		if number := numberOf(node.Value); number != nil {
			return number, admit(node.Value)
		}
	case *ast.BinaryExpr:
		x, errX := compute(node.X, admit)
		y, errY := compute(node.Y, admit)
		operation := map[token.Token]func(x, y *big.Rat) *big.Rat{token.ADD: x.Add, token.SUB: x.Sub, token.MUL: x.Mul, token.QUO: x.Quo}[node.Op]
		switch {
		case errX != nil:
			return nil, errX
		case errY != nil:
			return nil, errY
		case node.Op == token.QUO && y.Sign() == 0:
			return nil, lang.Errorf("it divides by zero")
		case operation != nil:
			return operation(x, y), nil
		}
	}
	return nil, errNotArithmetic
}

// gives reports whether a result is a written number, exactly or rounded to its two or more decimals.
func gives(result *big.Rat, written string) bool {
	number := numberOf(written)
	if number == nil {
		return false
	}
	_, decimals, _ := strings.Cut(notation.Replace(written), ".")
	return numberOf(result.FloatString(max(2, len(decimals)))).Cmp(number) == 0
}
