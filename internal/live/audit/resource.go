package audit

import (
	"cmp"
	"path"
	"strings"

	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/kube/health"
)

// Resource is the last view of a managed resource in the lab.
type Resource struct {
	health.Object
	// Owner is the tested object that it is, or is a part of. It is "" for any other resource.
	Owner string
}

// resource is a Resource with what IAM knows of it.
type resource struct {
	Resource
	// kind is <service>/<Kind>, and service the start of its actions.
	kind, service string
	// arn has no Name for a setting of another resource, and for one that has no ARN.
	arn awsapi.ARN
}

func newResource(given Resource) *resource {
	service, _ := awsapi.ServiceOf(given.GroupVersionKind().Group)
	r := &resource{Resource: given, kind: service + "/" + given.Kind, service: awsapi.ActionPrefix(service)}
	if arn, ok := awsapi.ParseARN(r.Status.AtProvider.ARN); ok {
		r.service = arn.Service
		r.arn = arn
	}
	rights, _ := awsapi.RightsOf(r.kind)
	switch {
	case rights.Of.Field != "" && r.arn.Type != "event-source-mapping":
		// What its status shows is the ARN of the resource that it belongs to.
		r.arn = awsapi.ARN{}
	case r.arn.Name == "":
		r.arn, _ = awsapi.ARNOf(r.kind, r.nameInAWS(), r.Argument("region"), awsapi.LabAccountID)
		if service == "iam" {
			r.arn.Path = cmp.Or(r.Argument("path"), "/")
		}
	}
	return r
}

func (r *resource) nameInAWS() string {
	service, _, _ := strings.Cut(r.kind, "/")
	rule, _ := awsapi.NameRuleOf(service, r.Kind)
	return cmp.Or(r.Argument(rule.Field), r.Annotations[awsapi.ExternalName], r.Name)
}

// is reports whether an ARN leads to or into the resource.
func (r *resource) is(arn awsapi.ARN) bool {
	if arn.Service != r.service {
		return false
	}
	// A secret also goes by its name, which lacks the random end of its ARN.
	if r.kind == "secretsmanager/Secret" && arn.Region == r.arn.Region && arn.Name == r.Argument("name") {
		return true
	}
	_, hasRights := awsapi.RightsOf(r.kind)
	byID := !hasRights || r.isNamedByAWS()
	return r.arn.Same(arn) || (byID && arn.Name == r.Status.AtProvider.ID)
}

// names reports whether one of the resource's fields has an ARN, or the name or URL of its resource.
func (r *resource) names(arn awsapi.ARN) bool {
	for field := range r.Spec.ForProvider {
		value := r.Argument(field)
		if written, isARN := awsapi.ParseARN(value); isARN && written.Same(arn) {
			return true
		}
		if strings.HasPrefix(value, "http") {
			value = path.Base(value)
		}
		if value == arn.Name && (arn.Region == "" || arn.Region == r.Argument("region")) {
			return true
		}
	}
	return false
}

// tags are those that the resource has, or was to get.
func (r *resource) tags() map[string]string {
	tags := map[string]string{}
	seen := r.Status.AtProvider.All
	for _, source := range []any{seen["tagsAll"], seen["tags"], r.Spec.InitProvider["tags"], r.Spec.ForProvider["tags"]} {
		entries, _ := source.(map[string]any)
		for key, value := range entries {
			tags[key], _ = value.(string)
		}
	}
	return tags
}

func where(all []*resource, fits func(*resource) bool) (found []*resource) {
	for _, r := range all {
		if fits(r) {
			found = append(found, r)
		}
	}
	return found
}

// isNamedByAWS reports whether the name in the resource's ARN is an ID that AWS has made up.
func (r *resource) isNamedByAWS() bool {
	service, _, _ := strings.Cut(r.kind, "/")
	rules := awsapi.ValueRulesOf(service, r.Kind)
	_, hasName := awsapi.NameRuleOf(service, r.Kind)
	return !hasName && (rules.RandomID || rules.IDPrefix != "")
}
