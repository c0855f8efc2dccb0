package plan

import (
	"path"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/check/render"
	"k8s-lab.local/awslab/internal/managed"
)

// resource is a managed resource on one side.
type resource struct {
	managed.Resource
	owner *object
	// part is its path in the owner, or "" if it is the owner. Crossplane knows a part by that, whatever its name.
	part   string
	source string
	// was is the same AWS resource in the base, and isNew is true if AWS has yet to make it.
	was   *resource
	isNew bool
	// entry is the catalog's entry that it is a part of, or nil. Its role there is a word such as main.
	entry *entry
	role  string
	// handedOver is true for a part of the base that goes on as a part of another object.
	handedOver bool
}

// controller is the composite at a path of an object.
type controller struct {
	owner *object
	path  string
}

func (o *object) addResource(u *unstructured.Unstructured, part, source string) {
	if render.IsPeek(u) {
		return
	}
	r := &resource{Resource: managed.Of(u), owner: o, part: part, source: source}
	r.Set = o.set
	if part != "" {
		r.Controller = controller{o, path.Dir(part)}
	}
	o.resources = append(o.resources, r)
}

// asResource lets a change be about an object that is no managed resource, such as a lab's server.
func (o *object) asResource(u *unstructured.Unstructured, part, source string) *resource {
	return &resource{Resource: managed.Resource{Unstructured: u, Namespace: o.namespace}, owner: o, part: part, source: source}
}

func (r *resource) label() string {
	label := r.GetKind() + " " + path.Join(r.Namespace, r.GetName())
	if r.part != "" {
		label += ", part " + r.shownPart() + " of " + r.owner.label
	}
	return label
}

// shownPart is the part's path with its entry's name, which the path itself lacks after a rename.
func (r *resource) shownPart() string {
	if r.entry == nil {
		return r.part
	}
	return path.Join(r.entry.composite.Path, r.entry.Resource+"."+r.role)
}

func (r *resource) annotated() string { return r.GetAnnotations()[awsapi.ExternalName] }

// externalName is "" while only AWS can tell it.
func (r *resource) externalName() string {
	switch {
	case r.annotated() != "":
		return r.annotated()
	case r.was != nil:
		return r.was.externalName()
	case r.NamedByUser():
		return r.GetName()
	}
	return ""
}

// awsName is the name that people know the resource by, or "".
func (r *resource) awsName() string {
	if name, field := r.Name(); strings.HasPrefix(field, "spec.") {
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

// manages is false for an object that only observes. A part of an entry may have no other policy for a time, since
// the catalog gives Create and Update only when they are needed.
func (r *resource) manages() bool {
	if r.entry != nil {
		return !r.isHeld()
	}
	return r.Policies().Manages()
}

// deletes reports whether the resource goes with its object. While the catalog writes to a part that the provider
// may not create, it takes the policy Delete away, and a part that is gone has no policy but Observe.
func (r *resource) deletes() bool {
	writing := r.guarded() && r.Policies().May(managed.Update) && !r.Policies().May(managed.Create)
	if r.role == "main" && (writing || r.entry.isMissed()) {
		return r.entry.policy() == "Delete"
	}
	return r.Policies().May(managed.Delete)
}

func (r *resource) paused() bool { return meta.IsPaused(r) || r.Policies().Paused() }

// enforces reports whether the provider keeps AWS at the object's settings.
func (r *resource) enforces() bool {
	return r.guarded() || (r.Policies().May(managed.Update) && !r.paused())
}

func (r *resource) account() string {
	return r.Config().Account(r.Namespace, r.owner.side.config.ConfigNames())
}

// isSetting reports whether the resource is a setting of another, such as a bucket's versioning.
func (r *resource) isSetting() bool {
	parent, _ := awsapi.ParentOf(r.Service, r.GetKind())
	return parent.Single
}

// howToKeep says how to make the removal of the object leave its resource in AWS.
func (r *resource) howToKeep() string {
	switch {
	case r.owner.ofCatalog() && r.entry.ownPolicy() != "":
		return r.entry.Path() + ".deletionPolicy: Retain"
	case r.owner.ofCatalog():
		return "spec.deletionPolicy: Retain"
	case r.Namespace == "":
		return "spec.deletionPolicy: Orphan"
	}
	return "spec.managementPolicies: [Observe, Create, Update, LateInitialize]"
}
