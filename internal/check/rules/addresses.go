package rules

import (
	"path"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws/arn"

	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/check/input"
	"k8s-lab.local/awslab/internal/managed"
)

// The kinds that have a part in a delivery.
const (
	bucketKind, topicKind, queueKind = "s3/Bucket", "sns/Topic", "sqs/Queue"
	functionKind                     = "lambda/Function"
	keyKind, keyAliasKind            = "kms/Key", "kms/Alias"
)

// address is what the files tell of a resource's ARN. A part that they do not tell is "".
type address struct {
	kind, region, account, name string
	// qualifier is a function's version or alias, and "" for the function itself.
	qualifier string
}

// isSettled reports whether a text has neither a placeholder nor a variable with no value.
func isSettled(text string) bool {
	return !strings.Contains(text, managed.Unknown) && input.VariableIn(text) == ""
}

// readAddress reads an ARN, a queue's URL or a name. The last two are in the given region.
func readAddress(kind, text, region string) address {
	a := address{kind: kind, region: region, name: text}
	if !isSettled(text + region) {
		return address{kind: kind}
	}
	if parts, err := arn.Parse(text); err == nil {
		a.region, a.account, a.name = parts.Region, parts.AccountID, parts.Resource
	}
	switch kind {
	case queueKind:
		if strings.Contains(a.name, "/") {
			a.name = path.Base(a.name)
		}
	case functionKind:
		if _, name, long := strings.Cut(":"+a.name, ":function:"); long {
			a.name = name
		}
		a.name, a.qualifier, _ = strings.Cut(a.name, ":")
	case keyKind:
		a.name = strings.TrimPrefix(a.name, "key/")
	case keyAliasKind:
		a.name = strings.TrimPrefix(a.name, "alias/")
	}
	return a
}

func addressOf(r resource) address {
	name, _ := r.Name()
	return readAddress(r.Kind(), name, r.Text(forProvider+"region"))
}

// arnIn is "" for a key, and if the name is not known.
func (a address) arnIn(account string) string {
	service := path.Dir(a.kind)
	parts := arn.ARN{Partition: awsapi.Partition(a.region), Service: service, Region: a.region, AccountID: account}
	switch {
	case a.name == "" || a.kind == keyKind:
		return ""
	case a.kind == bucketKind:
		parts.Region, parts.AccountID, parts.Resource = "", "", a.name
	case a.kind == functionKind:
		parts.Resource = strings.TrimSuffix("function:"+a.name+":"+a.qualifier, ":")
	default:
		parts.Resource = a.name
	}
	return parts.String()
}
