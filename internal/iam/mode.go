package iam

// What a lab does with a call that AWS would deny.
const (
	// Enforce denies it.
	Enforce = "enforce"
	// Report lets it through, and records the denial.
	Report = "report"
	// Off asks no policy.
	Off = "off"
)

// Modes lists those three.
func Modes() []string { return []string{Enforce, Report, Off} }
