package iam

import (
	"slices"
	"strings"
)

// Request asks for one action on one resource.
type Request struct {
	Principal Principal
	Action    string
	// Resource is an ARN, or "*" for an action that names none. If it is empty the resource is not known:
	// any statement that allows the action then counts, and only one that denies it on every resource.
	// A condition on a key that Context lacks is then not known either, and is taken in the caller's favour.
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
// A resource whose ARN has no account is in the principal's, unless aws:ResourceAccount names another.
type Context map[string][]string

// Policies are all that bear on a request.
type Policies struct {
	Identity []Policy
	// Boundary and Resource are nil if there is none. The Resource of sts:AssumeRole is the role's trust policy.
	// Every key and role has a policy, so for those a nil Resource stands for one that trusts the account.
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

// Decide judges a request as AWS does where no policy of an organization or a session applies.
func Decide(r Request, p Policies) Decision {
	q := newQuestion(r)
	identity := q.askOwn(p.Identity...)
	boundary := answer{allows: true}
	if p.Boundary != nil {
		boundary = q.askOwn(*p.Boundary)
	}
	granted, resourceDenies := q.askResource(p)
	switch {
	case identity.denies:
		return IdentityDenies
	case resourceDenies:
		return ResourceDenies
	case boundary.denies:
		return BoundaryDenies
	case granted == nobody && q.needsResourcePolicy(p):
		return NoResourceAllows
	case r.Principal.ARN == "", r.Principal.isRoot():
		return Allowed
	}
	// Within an account, a grant to the caller itself needs nothing more, and one to its role only the boundary.
	if q.crossesAccounts() {
		granted = itsAccount
	}
	switch {
	case granted == itself:
		return Allowed
	case granted != itsRole && !identity.allows:
		return NoIdentityAllows
	case !boundary.allows:
		return NoBoundaryAllows
	}
	return Allowed
}

// question is a request that is ready to be put to policies. Its action and the names of its keys are in lower case.
type question struct {
	principal        Principal
	action, resource string
	keys             Context
}

func newQuestion(r Request) question {
	keys := r.Principal.keys()
	if account := accountOf(r.Resource); account != "" {
		keys["aws:resourceaccount"] = []string{account}
	}
	for key, values := range r.Context {
		keys[strings.ToLower(key)] = values
	}
	return question{principal: r.Principal, action: strings.ToLower(r.Action), resource: r.Resource, keys: keys}
}

func (q question) isFor(service string) bool { return strings.HasPrefix(q.action, service+":") }

func (q question) crossesAccounts() bool {
	owner := q.keys["aws:resourceaccount"]
	return len(owner) > 0 && owner[0] != accountOf(q.principal.ARN)
}

// needsResourcePolicy says whether the principal's own policies are not enough.
func (q question) needsResourcePolicy(p Policies) bool {
	if q.principal.ARN == "" || q.crossesAccounts() {
		return true
	}
	return p.Resource != nil && (q.isFor("kms") || q.isFor("sts"))
}

type answer struct{ allows, denies bool }

// askOwn puts the question to policies that are attached to the principal.
func (q question) askOwn(policies ...Policy) (a answer) {
	for _, policy := range policies {
		for _, s := range policy.Statement {
			if s.hasResource() && q.meets(s, policy.Version) {
				a.allows = a.allows || s.Effect == "Allow"
				a.denies = a.denies || s.Effect == "Deny"
			}
		}
	}
	return a
}

// askResource puts the question to the resource's policy.
func (q question) askResource(p Policies) (granted grantee, denies bool) {
	if p.Resource == nil {
		return nobody, false
	}
	for _, s := range p.Resource.Statement {
		// KMS takes a statement without a Resource, and ignores it.
		if q.isFor("kms") && !s.hasResource() {
			continue
		}
		if !q.meets(s, p.Resource.Version) {
			continue
		}
		switch s.Effect {
		case "Allow":
			granted = max(granted, q.principal.grantedBy(s))
		case "Deny":
			denies = denies || q.principal.deniedBy(s, p.Boundary != nil)
		}
	}
	return granted, denies
}

func (s Statement) hasResource() bool { return s.Resource != nil || s.NotResource != nil }

// meets says whether the statement's action, resource and condition all fit.
func (q question) meets(s Statement, version string) bool {
	if !q.meetsAction(s) {
		return false
	}
	v := variables{keys: q.keys, off: version == firstVersion}
	return q.meetsResource(s, v) && q.meetsCondition(s, v)
}

func (q question) meetsAction(s Statement) bool {
	matches := func(pattern string) bool { return Match(strings.ToLower(pattern), q.action) }
	if s.NotAction != nil {
		return !slices.ContainsFunc(s.NotAction, matches)
	}
	return slices.ContainsFunc(s.Action, matches)
}

func (q question) meetsResource(s Statement, v variables) bool {
	matches := func(text string) bool {
		pattern, ok := v.resourcePattern(text)
		return ok && matchResource(pattern, q.resource)
	}
	switch {
	case !s.hasResource():
		// As in a trust policy, it is about what the policy is attached to.
		return true
	case q.resource == "" && s.Effect == "Deny":
		return slices.Contains(s.Resource, "*")
	case q.resource == "":
		return !slices.Contains(s.NotResource, "*")
	case s.NotResource != nil:
		return !slices.ContainsFunc(s.NotResource, matches)
	}
	return slices.ContainsFunc(s.Resource, matches)
}
