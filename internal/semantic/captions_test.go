package semantic

import "testing"

func TestAnElementInAnotherStateIsNotMissing(t *testing.T) {
	for reason, missing := range map[string]bool{
		`UI object was not found: title="А"`:                           true,
		`Element state was not reached: {"exists":false}`:              true,
		`Element state was not reached: {"exists": true}`:              false,
		`Element state was not reached: map[enabled:true exists:true]`: false,
	} {
		if ElementMissing(reason) != missing {
			t.Errorf("%s: missing is not %v", reason, missing)
		}
	}
}
