// Package awsapi holds facts about AWS and about the kinds of its Crossplane
// provider: what exists, and which names and values AWS accepts.
package awsapi

import (
	"cmp"
	"maps"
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

// service has the records of one service.
type service struct {
	name  string
	kinds []Kind
}

// supported takes a new service at its end. Its order is part of the key under which Terraform's schemas are cached.
var supported = []service{
	s3Kinds, iamKinds, dynamodbKinds, lambdaKinds, apigatewayKinds, sqsKinds, snsKinds, kinesisKinds, rdsKinds,
	elasticacheKinds, eksKinds, ec2Kinds, kmsKinds, secretsmanagerKinds, ssmKinds, cloudwatchKinds,
	cloudwatcheventsKinds, cloudwatchlogsKinds, ecrKinds, route53Kinds, sfnKinds,
}

// records has every Kind, by "<service>/<Kind>".
var records = func() map[string]Kind {
	all := map[string]Kind{}
	for _, name := range SupportedServices() {
		for _, k := range KindsOf(name) {
			all[k.String()] = k
		}
	}
	return all
}()

// SupportedServices lists the services that have records.
func SupportedServices() (names []string) {
	for _, s := range supported {
		names = append(names, s.name)
	}
	return names
}

// KindsOf lists the records of one service, each after the Parent of its Listing.
func KindsOf(service string) (all []Kind) {
	for _, s := range supported {
		if s.name == service {
			all = slices.Clone(s.kinds)
		}
	}
	for i := range all {
		all[i].Service = service
	}
	return all
}

// Kinds lists the kinds that a stack serves once it names their service, by service and name.
func Kinds() []Kind { return Sorted(slices.Collect(maps.Values(records))) }

// Sorted orders kinds by service and name, and returns them.
func Sorted(kinds []Kind) []Kind {
	slices.SortFunc(kinds, func(a, b Kind) int { return strings.Compare(a.String(), b.String()) })
	return kinds
}

// FindKind looks a record up. That of any other kind is empty.
func FindKind(service, name string) (Kind, bool) {
	k, found := records[service+"/"+name]
	return k, found
}

// ProbeKinds are those that can be looked up by a name alone.
func ProbeKinds() []Kind { return slices.DeleteFunc(Kinds(), func(k Kind) bool { return !k.Probe }) }

// ParentOf returns the parent of a kind whose name is unique only under that parent.
func ParentOf(service, kind string) (Parent, bool) {
	k, _ := FindKind(service, kind)
	return k.Parent, k.Parent.Kind != ""
}

// OverwriteOf tells how a kind's creation takes the place of a resource that exists, if it does.
func OverwriteOf(service, kind string) (Overwrite, bool) {
	k, _ := FindKind(service, kind)
	return k.Overwrite, k.Overwrite.Parent.Kind != ""
}

// NamedTargetOf returns a kind's target, if it has one.
func NamedTargetOf(service, kind string) (NamedTarget, bool) {
	k, _ := FindKind(service, kind)
	// Every setting of a bucket has one, with or without a record.
	if k.Target.Kind == "" && service == "s3" && kind != "Bucket" && strings.HasPrefix(kind, "Bucket") {
		return NamedTarget{Field: "bucket", Kind: "Bucket"}, true
	}
	return k.Target, k.Target.Kind != ""
}

// ValueRulesOf returns a kind's rules, which may be empty.
func ValueRulesOf(service, kind string) ValueRules {
	k, _ := FindKind(service, kind)
	return k.Values
}

// String is "<service>/<Kind>".
func (k Kind) String() string { return k.Service + "/" + k.Name }

// Plural is the kind's resource name.
func (k Kind) Plural() string {
	return cmp.Or(PluralOf(k.Service, k.Name), regularPlural(strings.ToLower(k.Name)))
}

// GVK is the kind's latest version in one API scope.
func (k Kind) GVK(namespaced bool) schema.GroupVersionKind {
	if namespaced {
		return schema.GroupVersionKind{Group: k.Service + "." + NamespacedGroup, Version: "v1beta1", Kind: k.Name}
	}
	latest := k.Versions[len(k.Versions)-1]
	return schema.GroupVersionKind{Group: k.Service + "." + ClusterGroup, Version: latest, Kind: k.Name}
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

// IsReference reports whether a field of spec.forProvider names or selects other objects.
func IsReference(field string) bool {
	return strings.HasSuffix(field, "Ref") || strings.HasSuffix(field, "Refs") || strings.HasSuffix(field, "Selector")
}
