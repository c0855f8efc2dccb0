package audit

import (
	"encoding/json"
	"strings"

	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/gateway/trace"
	"k8s-lab.local/awslab/internal/permit"
)

// anything stands for a wildcard until the policy is written, since trace.Policy takes a * for part of a name.
const anything = "∗"

// policyFor writes a policy that allows some attempts, with a line for each statement. It is "" for none.
func (a *auditor) policyFor(attempts []permit.Attempt) string {
	var checks []trace.Check
	for _, attempt := range attempts {
		checks = append(checks, trace.Check{Action: attempt.Action, Resource: a.forAnyStack(attempt.Resource)})
	}
	var lines []string
	// A terminal folds long lines at spaces, where that does the JSON no harm.
	readable := strings.NewReplacer(anything, "*", `","`, `", "`, `],"`, `], "`)
	for _, statement := range trace.Policy(checks).Statement {
		data, _ := json.Marshal(statement) //nolint:errchkjson // only strings
		lines = append(lines, readable.Replace(string(data)))
	}
	if lines == nil {
		return ""
	}
	return `{"Version": "2012-10-17", "Statement": [` + "\n" + strings.Join(lines, ",\n") + "\n]}"
}

// forAnyStack takes out of an ARN all that would be different in another stack or another run.
func (a *auditor) forAnyStack(resource string) string {
	arn, ok := awsapi.ParseARN(resource)
	if !ok {
		return resource
	}
	known := a.standingFor(arn)
	// The prefix may follow a folder, as in a log group's name.
	folder, _, hasPrefix := strings.Cut("/"+arn.Name, "/"+a.prefix+"-")
	switch {
	case hasPrefix:
		arn.Name = strings.TrimPrefix(folder+"/{prefix}-"+anything, "/")
	case arn.Name == "" && arn.Type != "":
		arn.Name, arn.Within = anything, ""
	case arn.Name == "*" || (known != nil && known.isNamedByAWS()):
		arn.Name = anything
	case known != nil && known.kind == "secretsmanager/Secret":
		arn.Name = known.Argument("name") + "-" + anything
	}
	arn.Partition = "{partition}"
	arn.Path = strings.Replace(arn.Path, "/awslab/"+a.prefix+"/", "/awslab/{prefix}/", 1)
	if arn.Region != "" {
		arn.Region = anything
	}
	if arn.Account == awsapi.LabAccountID {
		arn.Account = "{account}"
	}
	// Such as a version or a subscription. The keys of a bucket's objects are the user's.
	if arn.Name != "" && arn.Within != "" && arn.Service != "s3" {
		arn.Within = arn.Within[:1] + anything
	}
	return arn.String()
}
