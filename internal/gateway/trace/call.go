// Package trace keeps a record of the calls that pass a gateway.
package trace

import (
	"slices"
	"time"

	"k8s-lab.local/awslab/internal/iam"
)

// The callers that have no ARN of their own.
const (
	Administrator = "administrator"
	Provider      = "provider"
	Anonymous     = "anonymous"
)

// Call is the record of one request. It has no body, no header and no key.
type Call struct {
	Time time.Time `json:"time"`
	// Caller is the ARN of a role or user, or one of the names above.
	Caller    string  `json:"caller"`
	Region    string  `json:"region"`
	Service   string  `json:"service"`
	Operation string  `json:"operation"`
	Checks    []Check `json:"checks"`
	// Status is that of the answer, and Error the code of a failure, such as NoSuchKey.
	Status int    `json:"status"`
	Error  string `json:"error,omitempty"`
}

// Check is one action that a call needs, with its verdict.
type Check struct {
	Action string `json:"action"`
	// Resource is empty if it was not checked.
	Resource string `json:"resource,omitempty"`
	// Verdict is empty if no policy was asked, as for an administrator.
	Verdict iam.Decision `json:"verdict,omitempty"`
	// Context is kept only for the provider, whose calls are judged later.
	Context iam.Context `json:"context,omitempty"`
}

// Denied reports whether a policy said no. The call was still made if the lab only reports that.
func (c Check) Denied() bool { return c.Verdict != "" && c.Verdict != iam.Allowed }

// String is such as "s3:GetObject on arn:aws:s3:::bucket/key".
func (c Check) String() string {
	if c.Resource == "" {
		return c.Action + " (resource not checked)"
	}
	return c.Action + " on " + c.Resource
}

// Denied reports whether a policy said no to any of its checks.
func (c Call) Denied() bool { return slices.ContainsFunc(c.Checks, Check.Denied) }
