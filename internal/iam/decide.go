package iam

// Request asks for one action on one resource.
type Request struct {
	Principal Principal
	Action    string
	// Resource is an ARN, or "*" for an action that names none. If it is empty the resource is not known:
	// any statement that allows the action then counts, and only one that denies it on every resource.
	Resource string
	Context  Context
}

// Principal makes a request. With no field set, it is anonymous.
type Principal struct {
	// ARN is that of a role, with its path, of a user, or of an account's root.
	ARN string
	// Session is the name of a role's session.
	Session string
	// Service is one such as sns.amazonaws.com.
	Service string
}

// Context has the values of condition keys. Those that follow from the principal need not be in it.
type Context map[string][]string

// Policies are all that bear on a request.
type Policies struct {
	Identity []Policy
	// Boundary and Resource are nil if there is none. The Resource of sts:AssumeRole is the role's trust policy.
	Boundary, Resource *Policy
}

// Decision is Allowed, or the reason for a denial as AWS names it.
type Decision string

// The decisions.
const (
	Allowed          Decision = "allowed"
	NoIdentityAllows Decision = "no identity-based policy allows it"
	NoBoundaryAllows Decision = "no permissions boundary allows it"
	NoResourceAllows Decision = "no resource-based policy allows it"
	IdentityDenies   Decision = "an identity-based policy denies it"
	BoundaryDenies   Decision = "a permissions boundary denies it"
	ResourceDenies   Decision = "a resource-based policy denies it"
)
