package compose

// These are for the tests.
var (
	Parse  = parse
	Resets = resets
)
