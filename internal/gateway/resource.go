package gateway

import (
	"errors"
	"path"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws/arn"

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

// questions read what IAM needs to know of a resource. A type that has no such thing lacks the question.
type questions struct {
	service, region string
	// spellings find the ARN of a resource that a request may name in a shorter way. The first answer counts.
	spellings    []question
	policy, tags question
}

func (v *view) questionsAbout(resource, region string) questions {
	a, err := arn.Parse(resource)
	if err != nil {
		return questions{}
	}
	if a.Region != "" {
		region = a.Region
	}
	q := questions{service: a.Service, region: region}
	// The part of an ARN after the account is such as table/NAME/index/INDEX, or function:NAME:VERSION.
	words := append(strings.Split(strings.ReplaceAll(a.Resource, ":", "/"), "/"), "")
	first, second := words[0], words[1]
	switch {
	case a.Service == "s3" && a.AccountID == "":
		q.policy = read("", "/"+first+"?policy")
	case a.Service == "sqs":
		queue := v.endpoint + "/" + a.AccountID + "/" + first
		q.policy = read("Attributes.Policy", "GetQueueAttributes", "QueueUrl", queue, "AttributeNames", `["Policy"]`)
		q.tags = read("Tags", "ListQueueTags", "QueueUrl", queue)
	case a.Service == "sns":
		q.policy = read("Attributes.entry", "GetTopicAttributes", "TopicArn", resource)
		q.tags = read("Tags.member", "ListTagsForResource", "ResourceArn", resource)
	case a.Service == "dynamodb" && first == "table":
		a.Resource = "table/" + second
		q.policy = read("Policy", "GetResourcePolicy", "ResourceArn", a.String())
		q.tags = read("Tags", "ListTagsOfResource", "ResourceArn", a.String())
	case a.Service == "kinesis" && first == "stream":
		q.policy = read("Policy", "GetResourcePolicy", "ResourceARN", resource)
		q.tags = read("Tags", "ListTagsForStream", "StreamName", second)
	case a.Service == "secretsmanager":
		name := strings.TrimPrefix(a.Resource, "secret:")
		q.spellings = []question{
			read("ARN", "DescribeSecret", "SecretId", name), read("ARN", "DescribeSecret", "SecretId", resource),
		}
		q.policy = read("ResourcePolicy", "GetResourcePolicy", "SecretId", resource)
		q.tags = read("Tags", "DescribeSecret", "SecretId", resource)
	case a.Service == "ssm" && first == "parameter":
		name := strings.TrimPrefix(a.Resource, "parameter")
		if len(words) == 3 {
			name = second
		}
		q.tags = read("TagList", "ListTagsForResource", "ResourceType", "Parameter", "ResourceId", name)
	case a.Service == "kms" && first == "alias":
		q.spellings = []question{read("KeyMetadata.Arn", "DescribeKey", "KeyId", a.Resource)}
	case a.Service == "kms":
		q.policy = read("Policy", "GetKeyPolicy", "KeyId", second, "PolicyName", "default")
		q.tags = read("Tags", "ListResourceTags", "KeyId", second)
	case a.Service == "lambda" && first == "function":
		q.policy = read("Policy", "/2015-03-31/functions/"+second+"/policy")
		q.tags = read("Tags", "/2015-03-31/functions/"+second)
	case a.Service == "iam" && first == "role":
		name := path.Base(a.Resource)
		q.spellings = []question{read("Role.Arn", "GetRole", "RoleName", name)}
		q.policy = read("Role.AssumeRolePolicyDocument", "GetRole", "RoleName", name)
		q.tags = read("Role.Tags.member", "GetRole", "RoleName", name)
	}
	return q
}

// answer has no pages if there is no such question, no such resource, or the emulator lacks the call.
func (v *view) answer(about questions, q question) (reply, error) {
	if q.action == "" {
		return nil, nil
	}
	key := strings.Join(append([]string{about.service, about.region, q.action}, q.parameters...), " ")
	return once(v, key, func() (reply, error) {
		found, err := v.ask(about.region, about.service, q.action, q.parameters...)
		if errors.As(err, new(calls.Refusal)) {
			return nil, nil
		}
		return found, err
	})
}

// fullARN is a resource's ARN as policies have it.
func (v *view) fullARN(resource, region string) (string, error) {
	about := v.questionsAbout(resource, region)
	for _, q := range about.spellings {
		found, err := v.answer(about, q)
		if err != nil {
			return "", err
		}
		if found.text(q.path) != "" {
			return found.text(q.path), nil
		}
	}
	if about.service == "secretsmanager" {
		// A secret that does not exist yet will get six random characters.
		return resource + "-XXXXXX", nil
	}
	return resource, nil
}

// resourcePolicy is nil for a resource that has none.
func (v *view) resourcePolicy(resource, region string) (*iam.Policy, error) {
	about := v.questionsAbout(resource, region)
	q := about.policy
	key := strings.Join(append([]string{"parsed", about.service, about.region, q.action}, q.parameters...), " ")
	policies, err := once(v, key, func() ([]iam.Policy, error) {
		found, err := v.answer(about, q)
		if err != nil {
			return nil, err
		}
		if about.service == "sns" {
			return found.entry(q.path, "Policy").policies("value")
		}
		return found.policies(q.path)
	})
	if len(policies) == 0 {
		return nil, err
	}
	return &policies[0], nil
}

func (v *view) resourceTags(resource, region string) (map[string]string, error) {
	about := v.questionsAbout(resource, region)
	found, err := v.answer(about, about.tags)
	return found.tags(about.tags.path), err
}
