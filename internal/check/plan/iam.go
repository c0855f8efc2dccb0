package plan

import (
	"bytes"
	"encoding/json"

	"k8s-lab.local/awslab/internal/iam"
)

// access is how the actions of one scope of a policy change.
type access struct {
	deny         bool
	gained, lost []string
}

// maxPolicy is twice the longest policy that AWS takes without its spaces. A longer text is compared as JSON.
const maxPolicy = 40_000

// readPolicy takes "" for a policy with no statement. It returns false for any other text that has none.
func readPolicy(text string) (iam.Policy, bool) {
	if text == "" {
		return iam.Policy{}, true
	}
	var compact bytes.Buffer
	if json.Compact(&compact, []byte(text)) != nil || compact.Len() > maxPolicy {
		return iam.Policy{}, false
	}
	policy, err := iam.Parse(text)
	return policy, err == nil && policy.Statement != nil
}

// comparePolicies adds an edit for each scope in which actions are gained or lost. It is false if a text is no policy.
func (d *differ) comparePolicies(at place, before, after string) bool {
	old, wasPolicy := readPolicy(before)
	now, isPolicy := readPolicy(after)
	if !wasPolicy || !isPolicy {
		return false
	}
	for _, difference := range iam.Compare(old, now) {
		here := at
		here.path += "[" + difference.Scope + "]"
		changed := &access{difference.Deny, difference.Gained, difference.Lost}
		d.edits = append(d.edits, edit{here, difference.Before, difference.After, changed})
	}
	return true
}
