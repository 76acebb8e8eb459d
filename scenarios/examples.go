package scenarios

import _ "embed" // For the example's file.

//go:embed examples/receipt.yaml
var receipt string

// Receipt returns the text of the example that fills in a goods receipt, for Parse or to save as a file.
func Receipt() []byte { return []byte(receipt) }
