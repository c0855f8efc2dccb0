// Package awsapi holds facts about AWS and about the kinds of its Crossplane
// provider: what exists, and which names and values AWS accepts.
package awsapi

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"
)

// The provider serves every kind in two API scopes.
const (
	ClusterGroup    = "aws.upbound.io"
	NamespacedGroup = "aws.m.upbound.io"
)

// LabAccountID is the account that LocalStack answers as.
const LabAccountID = "000000000000"

// Kind is a managed resource kind that awslab supports.
type Kind struct {
	Service string
	Name    string
	// Versions are those of the cluster-scoped group, oldest first.
	Versions []string
}

var (
	b1 = []string{"v1beta1"}
	b2 = []string{"v1beta1", "v1beta2"}
	b3 = []string{"v1beta1", "v1beta2", "v1beta3"}
)

// Kinds lists the supported kinds.
func Kinds() []Kind {
	return []Kind{
		{"apigateway", "Deployment", b1},
		{"apigateway", "Integration", b2},
		{"apigateway", "Method", b1},
		{"apigateway", "Resource", b1},
		{"apigateway", "RestAPI", b2},
		{"apigateway", "Stage", b2},
		{"dynamodb", "GlobalTable", b1},
		{"dynamodb", "Table", b2},
		{"eks", "PodIdentityAssociation", b1},
		{"elasticache", "ReplicationGroup", b2},
		{"elasticache", "SubnetGroup", b1},
		{"iam", "Policy", b1},
		{"iam", "Role", b1},
		{"iam", "RolePolicy", b1},
		{"iam", "RolePolicyAttachment", b1},
		{"kinesis", "Stream", b2},
		{"lambda", "EventSourceMapping", b2},
		{"lambda", "Function", b2},
		{"lambda", "Permission", b1},
		{"rds", "Instance", b3},
		{"rds", "SubnetGroup", b1},
		{"s3", "Bucket", b2},
		{"s3", "BucketCorsConfiguration", b1},
		{"s3", "BucketLifecycleConfiguration", b2},
		{"s3", "BucketOwnershipControls", b2},
		{"s3", "BucketPolicy", b1},
		{"s3", "BucketPublicAccessBlock", b1},
		{"s3", "BucketServerSideEncryptionConfiguration", b2},
		{"s3", "BucketVersioning", b2},
		{"s3", "Object", b2},
		{"sns", "Topic", b1},
		{"sns", "TopicSubscription", b1},
		{"sqs", "Queue", b1},
		{"sqs", "QueuePolicy", b1},
	}
}

// FindKind looks a kind up by service and name.
func FindKind(service, name string) (Kind, bool) {
	for _, k := range Kinds() {
		if k.Service == service && k.Name == name {
			return k, true
		}
	}
	return Kind{}, false
}

// ProbeKinds are those that can be looked up by a name alone.
func ProbeKinds() []Kind {
	names := []string{"Role", "Table", "Topic", "Stream", "Function", "RestAPI", "Queue", "SubnetGroup"}
	return slices.DeleteFunc(Kinds(), func(k Kind) bool { return !slices.Contains(names, k.Name) })
}

// Plural is the kind's resource name.
func (k Kind) Plural() string {
	name := strings.ToLower(k.Name)
	switch {
	case strings.HasSuffix(name, "y"):
		return name[:len(name)-1] + "ies"
	case strings.HasSuffix(name, "s"):
		return name
	}
	return name + "s"
}

// GVK is the kind's latest version in one API scope.
func (k Kind) GVK(namespaced bool) schema.GroupVersionKind {
	if namespaced {
		return schema.GroupVersionKind{Group: k.Service + "." + NamespacedGroup, Version: "v1beta1", Kind: k.Name}
	}
	return schema.GroupVersionKind{Group: k.Service + "." + ClusterGroup, Version: k.Versions[len(k.Versions)-1], Kind: k.Name}
}

// GVR is the resource of GVK.
func (k Kind) GVR(namespaced bool) schema.GroupVersionResource {
	return k.GVK(namespaced).GroupVersion().WithResource(k.Plural())
}

// ServiceOf returns the service of a managed resource's API group.
func ServiceOf(group string) (service string, ok bool) {
	service, rest, _ := strings.Cut(group, ".")
	return service, rest == ClusterGroup || rest == NamespacedGroup
}

// DefaultServices are installed when a stack names none.
func DefaultServices() []string {
	return []string{"apigateway", "dynamodb", "iam", "kinesis", "lambda", "s3", "sns", "sqs"}
}

// Services lists the provider packages whose endpoint key is known. A lab
// installs no other, since a call that its endpoint list misses goes to real AWS.
func Services() []string {
	services := []string{"cloudwatch", "cloudwatchevents", "cloudwatchlogs", "ec2", "kms", "secretsmanager", "sfn", "ssm"}
	for _, k := range Kinds() {
		services = append(services, k.Service)
	}
	slices.Sort(services)
	return slices.Compact(services)
}

// EndpointKey is the name by which a ProviderConfig redirects a service. The
// provider ignores any other spelling without an error.
func EndpointKey(service string) string {
	switch service {
	case "cloudwatchlogs":
		return "logs"
	case "cloudwatchevents":
		return "events"
	}
	return service
}

// EmulatorName is LocalStack's name for a service.
func EmulatorName(service string) string {
	if service == "sfn" {
		return "stepfunctions"
	}
	return EndpointKey(service)
}

// EndpointKeys lists what must be redirected for services to stay in the lab:
// themselves, and those that their kinds call on the side.
func EndpointKeys(services []string) []string {
	keys := []string{"iam", "kms", "logs", "s3control", "sts"}
	for _, s := range services {
		keys = append(keys, EndpointKey(s))
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}
