package gateway

import (
	"cmp"
	"errors"
	"strings"

	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/awsapi/calls"
	"k8s-lab.local/awslab/internal/iam"
)

// question is a call that reads one fact about a resource, and the path of that fact in its answer.
type question struct {
	path, action string
	parameters   []string
}

func read(path, action string, parameters ...string) question {
	return question{path, action, parameters}
}

// target is the resource of a check, with the questions that read what IAM needs to know of it.
// A type that has no such thing lacks the question.
type target struct {
	// text is as in a request.Need. If it is no ARN, arn is empty.
	text   string
	arn    awsapi.ARN
	region string
	// spellings find the ARN of a resource that a request may name in a shorter way. The first answer counts.
	spellings    []question
	policy, tags question
}

func (v *view) target(resource, region string) target {
	a, _ := awsapi.ParseARN(resource)
	t := target{text: resource, arn: a, region: cmp.Or(a.Region, region)}
	switch {
	case a.Service == "s3" && a.Account == "":
		t.policy = read("", "/"+a.Name+"?policy")
	case a.Service == "sqs":
		queue := v.endpoint + "/" + a.Account + "/" + a.Name
		t.policy = read("Attributes.Policy", "GetQueueAttributes", "QueueUrl", queue, "AttributeNames", `["Policy"]`)
		t.tags = read("Tags", "ListQueueTags", "QueueUrl", queue)
	case a.Service == "sns":
		t.policy = read("Attributes.entry", "GetTopicAttributes", "TopicArn", resource)
		t.tags = read("Tags.member", "ListTagsForResource", "ResourceArn", resource)
	case a.Service == "dynamodb" && a.Type == "table":
		a.Within = ""
		t.policy = read("Policy", "GetResourcePolicy", "ResourceArn", a.String())
		t.tags = read("Tags", "ListTagsOfResource", "ResourceArn", a.String())
	case a.Service == "kinesis" && a.Type == "stream":
		t.policy = read("Policy", "GetResourcePolicy", "ResourceARN", resource)
		t.tags = read("Tags", "ListTagsForStream", "StreamName", a.Name)
	case a.Service == "secretsmanager":
		t.spellings = []question{
			read("ARN", "DescribeSecret", "SecretId", a.Name), read("ARN", "DescribeSecret", "SecretId", resource),
		}
		t.policy = read("ResourcePolicy", "GetResourcePolicy", "SecretId", resource)
		t.tags = read("Tags", "DescribeSecret", "SecretId", resource)
	case a.Service == "ssm" && a.Type == "parameter":
		name := a.Name
		if strings.Contains(name, "/") {
			name = "/" + name
		}
		t.tags = read("TagList", "ListTagsForResource", "ResourceType", "Parameter", "ResourceId", name)
	case a.Service == "kms" && a.Type == "alias":
		t.spellings = []question{read("KeyMetadata.Arn", "DescribeKey", "KeyId", "alias/"+a.Name)}
	case a.Service == "kms":
		t.policy = read("Policy", "GetKeyPolicy", "KeyId", a.Name, "PolicyName", "default")
		t.tags = read("Tags", "ListResourceTags", "KeyId", a.Name)
	case a.Service == "lambda" && a.Type == "function":
		t.policy = read("Policy", "/2015-03-31/functions/"+a.Name+"/policy")
		t.tags = read("Tags", "/2015-03-31/functions/"+a.Name)
	case a.Service == "iam" && a.Type == "role":
		t.spellings = []question{read("Role.Arn", "GetRole", "RoleName", a.Name)}
		t.policy = read("Role.AssumeRolePolicyDocument", "GetRole", "RoleName", a.Name)
		t.tags = read("Role.Tags.member", "GetRole", "RoleName", a.Name)
	}
	return t
}

// key names a question about the target in a view.
func (t target) key(q question) string {
	return t.arn.Service + " " + t.region + " " + q.action + " " + strings.Join(q.parameters, " ")
}

// answer has no pages if there is no such question, no such resource, or the emulator lacks the call.
func (v *view) answer(t target, q question) (reply, error) {
	if q.action == "" {
		return nil, nil
	}
	return once(v, t.key(q), func() (reply, error) {
		found, err := v.ask(t.region, t.arn.Service, q.action, q.parameters...)
		if errors.As(err, new(calls.Refusal)) {
			return nil, nil
		}
		return found, err
	})
}

// spelledOut is the target with its ARN as policies have it.
func (v *view) spelledOut(t target) (target, error) {
	for _, q := range t.spellings {
		found, err := v.answer(t, q)
		if err != nil {
			return t, err
		}
		full := found.text(q.path)
		if full != "" {
			return v.target(full, t.region), nil
		}
	}
	if t.arn.Service == "secretsmanager" {
		// A secret that does not exist yet will get six random characters.
		t.text += "-XXXXXX"
	}
	return t, nil
}

// guard is a resource's own policy, which is nil if it has none.
type guard struct {
	policy    *iam.Policy
	testsTags bool
}

func (v *view) guardOf(t target) (guard, error) {
	return once(v, "parsed "+t.key(t.policy), func() (guard, error) {
		found, err := v.answer(t, t.policy)
		if err != nil {
			return guard{}, err
		}
		path := t.policy.path
		if t.arn.Service == "sns" {
			found, path = found.entry(path, "Policy"), "value"
		}
		policies, err := found.policies(path)
		if len(policies) == 0 {
			return guard{}, err
		}
		return guard{&policies[0], testsResourceTags(policies)}, nil
	})
}

func (v *view) tagsOf(t target) (map[string]string, error) {
	found, err := v.answer(t, t.tags)
	return found.tags(t.tags.path), err
}
