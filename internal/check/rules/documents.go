package rules

import (
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/check/input"
	"k8s-lab.local/awslab/internal/iam"
)

// expression is what the provider evaluates as HCL.
var expression = regexp.MustCompile(`\$\{\w+\s*\(`)

// checkDocuments examines the JSON that a managed resource holds as text.
func checkDocuments(o resource) {
	// The keys of these are the user's own, and a reference has a policy of another sort.
	holdsNone := func(key string) bool { return key == "tags" || key == "variables" || awsapi.IsReference(key) }
	for _, path := range []string{"spec.forProvider", "spec.initProvider"} {
		section, _ := o.Get(path).(map[string]any)
		for _, field := range input.Fields(path, section) {
			text, _ := field.Value.(string)
			if text != "" && !slices.ContainsFunc(field.Keys, holdsNone) {
				checkDocument(o, field.Path, text, awsapi.DocumentOf(o.Service, o.GetKind(), field.Name(), text))
			}
		}
	}
}

func checkDocument(o resource, path, text string, sort awsapi.Document) {
	if sort == awsapi.NoDocument || expression.MatchString(text) || o.Full() {
		return
	}
	var document map[string]json.RawMessage
	err := json.Unmarshal([]byte(text), &document)
	switch {
	case err != nil:
		o.Fail(path, "is not a JSON object (%s); correct its quotes and commas", err)
	case sort == awsapi.RedrivePolicy:
		checkRedrive(o, path, document)
	case sort.IsPolicy():
		if err := iam.Check(text, sort); err != nil {
			o.Fail(path, "%s", err)
		} else if o.Service == "sqs" && document["Version"] == nil {
			o.Fail(path, `has no Version; SQS adds one, so the provider never sees the policy that it wrote. `+
				`Add "Version": "2012-10-17"`)
		}
	}
}

func checkRedrive(o resource, path string, policy map[string]json.RawMessage) {
	if policy["deadLetterTargetArn"] == nil {
		o.Fail(path, `lacks deadLetterTargetArn; add the ARN of the dead-letter queue`)
	}
	count, err := strconv.Atoi(strings.Trim(string(policy["maxReceiveCount"]), `"`))
	if o.Service == "sqs" && (err != nil || count < 1 || count > 1000) {
		o.Fail(path, `needs a maxReceiveCount from 1 to 1000, or SQS refuses it; write one such as "maxReceiveCount":5`)
	}
}
