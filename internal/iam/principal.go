package iam

import (
	"path"
	"slices"
	"strings"
)

// Caller is the principal's name in AWS's answers: the ARN of its session for a role that has one.
func (p Principal) Caller() string {
	switch {
	case p.isRole() && p.Session != "":
		return p.inAccount("sts", "assumed-role/"+path.Base(p.ARN)+"/"+p.Session)
	case p.ARN != "":
		return p.ARN
	case p.Service != "":
		return p.Service
	}
	return "anonymous"
}

// name is the last part of the ARN, such as role/path/name.
func (p Principal) name() string {
	parts := splitARN(p.ARN)
	if len(parts) < arnParts {
		return ""
	}
	return parts[arnParts-1]
}

func (p Principal) isRole() bool { return strings.HasPrefix(p.name(), "role/") }
func (p Principal) isUser() bool { return strings.HasPrefix(p.name(), "user/") }
func (p Principal) isRoot() bool { return p.name() == "root" }

// inAccount is another ARN in the principal's partition and account.
func (p Principal) inAccount(service, name string) string {
	partition, _, _ := strings.Cut(strings.TrimPrefix(p.ARN, "arn:"), ":")
	return "arn:" + partition + ":" + service + "::" + accountOf(p.ARN) + ":" + name
}

// keys are the condition keys that follow from the principal, in lower case.
func (p Principal) keys() Context {
	if p.Service != "" {
		return Context{
			"aws:principalisawsservice":     {"true"},
			"aws:principalservicename":      {p.Service},
			"aws:principalservicenameslist": {p.Service},
		}
	}
	if p.ARN == "" {
		return Context{"aws:principaltype": {"Anonymous"}, "aws:principalaccount": {"anonymous"}, "aws:userid": {"anonymous"}}
	}
	keys := Context{
		"aws:principalisawsservice": {"false"},
		"aws:principalarn":          {p.ARN},
		"aws:principalaccount":      {accountOf(p.ARN)},
	}
	switch {
	case p.isRole():
		keys["aws:principaltype"] = []string{"AssumedRole"}
	case p.isUser():
		keys["aws:principaltype"] = []string{"User"}
		keys["aws:username"] = []string{path.Base(p.ARN)}
	case p.isRoot():
		keys["aws:principaltype"] = []string{"Account"}
		keys["aws:userid"] = []string{accountOf(p.ARN)}
	}
	return keys
}

// grantee is what a resource's policy names of a caller. A later one needs less of the caller's own policies.
type grantee int

const (
	nobody grantee = iota
	itsAccount
	itsRole
	// itself is a session, a user, a service, or everyone.
	itself
)

// namedIn lists what a Principal element names of the caller.
func (p Principal) namedIn(element Principals) (named []grantee) {
	aws := element["AWS"]
	if slices.Contains(aws, "*") {
		return []grantee{itsAccount, itsRole, itself}
	}
	if p.Service != "" && slices.Contains(element["Service"], p.Service) {
		return []grantee{itself}
	}
	if p.ARN == "" {
		return nil
	}
	if slices.Contains(aws, accountOf(p.ARN)) || slices.Contains(aws, p.inAccount("iam", "root")) {
		named = append(named, itsAccount)
	}
	if p.isRole() && slices.Contains(aws, p.ARN) {
		named = append(named, itsRole)
	}
	hasOwnName := !p.isRole() || p.Session != ""
	if hasOwnName && slices.Contains(aws, p.Caller()) {
		named = append(named, itself)
	}
	return named
}

func (p Principal) grantedBy(allow Statement) grantee {
	if allow.NotPrincipal == nil {
		return slices.Max(append(p.namedIn(allow.Principal), nobody))
	}
	if p.namedIn(allow.NotPrincipal) == nil {
		return itself
	}
	return nobody
}

// deniedBy follows IAM's manual on NotPrincipal. That spares a caller only if it names the account, any role,
// and the caller itself, and never spares one that has a boundary.
func (p Principal) deniedBy(deny Statement, hasBoundary bool) bool {
	if deny.NotPrincipal == nil {
		return p.namedIn(deny.Principal) != nil
	}
	named := p.namedIn(deny.NotPrincipal)
	switch {
	case hasBoundary:
		return true
	case p.ARN != "" && !slices.Contains(named, itsAccount):
		return true
	case p.isRole() && !slices.Contains(named, itsRole):
		return true
	}
	return !slices.Contains(named, itself)
}
