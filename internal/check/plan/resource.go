package plan

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/awsapi/fields"
	"k8s-lab.local/awslab/internal/kube"
)

// resource is a managed resource on one side.
type resource struct {
	*unstructured.Unstructured
	owner *object
	// part is its path in the owner, or "" if it is the owner. Crossplane knows a part by that, whatever its name.
	part                       string
	service, namespace, source string
	// fields is nil for a kind outside the table.
	fields *fields.Field
	// was is the same AWS resource in the base, and isNew is true if AWS has yet to make it.
	was   *resource
	isNew bool
}

func (o *object) addResource(u *unstructured.Unstructured, part, source string) {
	r := &resource{Unstructured: u, owner: o, part: part, source: source, namespace: namespaceOf(u, false)}
	r.service, _ = awsapi.ServiceOf(u.GroupVersionKind().Group)
	r.fields = fields.Of(r.service, u.GetKind())
	o.resources = append(o.resources, r)
}

func (r *resource) label() string {
	label := r.GetKind() + " " + path.Join(r.namespace, r.GetName())
	if r.part != "" {
		label += ", part " + r.part + " of " + r.owner.label
	}
	return label
}

func (r *resource) annotated() string { return r.GetAnnotations()[awsapi.ExternalName] }

// externalName is "" while only AWS can tell it.
func (r *resource) externalName() string {
	switch {
	case r.annotated() != "":
		return r.annotated()
	case r.was != nil:
		return r.was.externalName()
	case r.fields != nil && r.fields.Named:
		return r.GetName()
	}
	return ""
}

// awsName is the name that people know the resource by, or "".
func (r *resource) awsName() string {
	if name, field := awsapi.NameOf(r.Unstructured); strings.HasPrefix(field, "spec.") {
		return name
	}
	return r.externalName()
}

// seen is what the provider last read from AWS. It is nil in files.
func (r *resource) seen() map[string]any {
	if r == nil || !r.owner.side.live {
		return nil
	}
	atProvider, _ := lookUp(r.Object, "status", "atProvider").(map[string]any)
	return atProvider
}

// missing reports whether a cluster has the object, but AWS has never had the resource.
func (r *resource) missing() bool {
	id, _ := r.seen()["id"].(string)
	return r.owner.side.live && id == ""
}

// policies reads managementPolicies and deletionPolicy with Crossplane's own code.
func (r *resource) policies() managed.ManagementPoliciesChecker {
	names, set, _ := unstructured.NestedStringSlice(r.Object, "spec", "managementPolicies")
	if !set {
		names = []string{"*"}
	}
	var policies xpv2.ManagementPolicies
	for _, name := range names {
		policies = append(policies, xpv2.ManagementAction(name))
	}
	deletion, _ := lookUp(r.Object, "spec", "deletionPolicy").(string)
	//nolint:staticcheck // only this resolver reads the deletionPolicy of cluster-scoped kinds
	return managed.NewLegacyManagementPoliciesResolver(true, policies, xpv2.DeletionPolicy(cmp.Or(deletion, "Delete")))
}

// manages reports whether the object may do more than observe.
func (r *resource) manages() bool {
	p := r.policies()
	return p.ShouldCreate() || p.ShouldUpdate() || p.ShouldDelete()
}

func (r *resource) paused() bool { return meta.IsPaused(r) || r.policies().IsPaused() }

// enforces reports whether the provider keeps AWS at the object's settings.
func (r *resource) enforces() bool {
	return r.guarded() || (r.policies().ShouldUpdate() && !r.paused())
}

// account names the provider config, and is "" for the stack's own, which all lead to one account.
func (r *resource) account() string {
	name, _ := lookUp(r.Object, "spec", "providerConfigRef", "name").(string)
	if lookUp(r.Object, "spec", "providerConfigRef", "kind") == awsapi.ConfigKind {
		return r.namespace + "/" + name
	}
	if slices.Contains(kube.ConfigNames(r.owner.side.config.Lab()), name) {
		return ""
	}
	return name
}

// isSetting reports whether the resource is a setting of another, such as a bucket's versioning.
func (r *resource) isSetting() bool {
	parent, _ := awsapi.ParentOf(r.service, r.GetKind())
	return parent.Single
}

// howToKeep says how to make the removal of the object leave its resource in AWS.
func (r *resource) howToKeep() string {
	switch {
	case r.owner.ofCatalog():
		return "spec.deletionPolicy: Retain"
	case r.namespace == "":
		return "spec.deletionPolicy: Orphan"
	}
	return "spec.managementPolicies: [Observe, Create, Update, LateInitialize]"
}
