package iam

import "strings"

// Message is what AWS says when it denies the request for this reason. It is empty for Allowed.
func (d Decision) Message(r Request) string {
	if d == Allowed {
		return ""
	}
	message := "User: " + r.Principal.Caller() + " is not authorized to perform: " + r.Action
	switch {
	case r.Resource == "":
	case strings.HasPrefix(r.Action, "s3:"):
		message += ` on resource: "` + r.Resource + `"`
	default:
		message += " on resource: " + r.Resource
	}
	return message + " " + d.reason(r.Action)
}

func (d Decision) reason(action string) string {
	noneAllows := func(policy string) string { return "because no " + policy + " allows the " + action + " action" }
	assumesRole := strings.HasPrefix(action, "sts:AssumeRole")
	switch {
	case d == IdentityDenies:
		return "with an explicit deny in an identity-based policy"
	case d == BoundaryDenies:
		return "with an explicit deny in a permissions boundary"
	case d == ResourceDenies && assumesRole:
		return "with an explicit deny in the role trust policy"
	case d == ResourceDenies:
		return "with an explicit deny in a resource-based policy"
	case d == NoBoundaryAllows:
		return noneAllows("permissions boundary")
	case d == NoResourceAllows && assumesRole:
		return noneAllows("role trust policy")
	case d == NoResourceAllows:
		return noneAllows("resource-based policy")
	}
	return noneAllows("identity-based policy")
}
