package awsapi

import (
	"slices"
	"strings"
)

// ARN is a resource's ARN, taken apart around the resource's name.
type ARN struct {
	Partition, Service, Region, Account string
	// Type is a word such as "role", and Path is what stands between that and the name, such as ":" or "/team/".
	// Both are empty for a bucket, a queue and a topic.
	Type, Path string
	Name       string
	// Within leads on to something inside the resource, such as "/index/byDate" or ":live".
	Within string
}

// slashEndsName has the services in whose ARNs a slash leads to something inside a resource.
var slashEndsName = []string{"apigateway", "dynamodb", "kinesis", "s3"}

// ParseARN returns false for a text that is no ARN.
func ParseARN(text string) (ARN, bool) {
	parts := strings.SplitN(text, ":", 6)
	if len(parts) < 6 || parts[0] != "arn" {
		return ARN{}, false
	}
	a, rest := ARN{Partition: parts[1], Service: parts[2], Region: parts[3], Account: parts[4]}, parts[5]
	typeEnd := strings.IndexAny(strings.TrimPrefix(rest, "/"), "/:")
	if typeEnd >= 0 && a.Service != "s3" && a.Service != "sns" {
		if strings.HasPrefix(rest, "/") {
			typeEnd++
		}
		pathEnd := typeEnd + 1
		if a.Service == "iam" {
			pathEnd = max(pathEnd, strings.LastIndex(rest, "/")+1)
		}
		a.Type, a.Path, rest = rest[:typeEnd], rest[typeEnd:pathEnd], rest[pathEnd:]
	}
	ends := ":"
	if slices.Contains(slashEndsName, a.Service) {
		ends = ":/"
	}
	a.Name = rest
	if end := strings.IndexAny(rest, ends); end >= 0 {
		a.Name, a.Within = rest[:end], rest[end:]
	}
	return a, true
}

func (a ARN) String() string {
	resource := a.Type + a.Path + a.Name + a.Within
	return strings.Join([]string{"arn", a.Partition, a.Service, a.Region, a.Account, resource}, ":")
}

// Same reports whether two ARNs lead to or into one resource, whatever path they give it.
func (a ARN) Same(b ARN) bool {
	return a.Service == b.Service && a.Region == b.Region && a.Type == b.Type && a.Name == b.Name
}
