package awsapi

import (
	"slices"
	"strings"
)

// Document is a sort of JSON that a field holds as text.
type Document int

// The sorts of documents.
const (
	NoDocument Document = iota
	PlainJSON
	RedrivePolicy
	AnyPolicy
	IdentityPolicy
	TrustPolicy
	ResourcePolicy
)

// IsPolicy reports whether the document is in IAM's policy language.
func (d Document) IsPolicy() bool { return d >= AnyPolicy }

// DocumentOf says what a field of a kind holds, at any depth. Outside Kinds, the text itself decides.
func DocumentOf(service, kind, field, text string) Document {
	_, listed := FindKind(service, kind)
	switch {
	case field == "assumeRolePolicy":
		return TrustPolicy
	case field == "redrivePolicy":
		return RedrivePolicy
	case field == "policy" && service == "iam":
		return IdentityPolicy
	case field == "policy" && listed && kind != "LifecyclePolicy":
		return ResourcePolicy
	case listed && slices.Contains([]string{
		"policy", "filterPolicy", "deliveryPolicy", "archivePolicy", "replayPolicy", "redriveAllowPolicy", "eventPattern",
		"definition", "item",
	}, field):
		return PlainJSON
	case !strings.Contains(strings.ToLower(field), "polic") || !strings.HasPrefix(strings.TrimSpace(text), "{"):
		return NoDocument
	case strings.Contains(text, `"Effect"`):
		return AnyPolicy
	}
	return PlainJSON
}

// InlinePolicyLimit is the number of characters, less white space, that a role's inline policies hold together.
const InlinePolicyLimit = 10240

// ManagedPolicyLimit is that number for one managed policy, such as a permissions boundary.
const ManagedPolicyLimit = 6144
