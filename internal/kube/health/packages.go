package health

import (
	"slices"
	"strings"

	imagename "github.com/google/go-containerregistry/pkg/name"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"k8s-lab.local/awslab/internal/kube"
)

// ComponentOf is the short name of a Provider or Function object.
func ComponentOf(name string) string {
	switch name {
	case kube.FamilyProvider:
		return "family"
	case kube.Function:
		return "function"
	}
	return strings.TrimPrefix(name, kube.ProviderName(""))
}

// tag is an image's tag, or its name if it has none.
func tag(image string) string {
	// The library drops the tag of a reference that also has a digest.
	image, _, _ = strings.Cut(image, "@")
	ref, err := imagename.NewTag(image, imagename.WithDefaultTag(""))
	if err != nil || ref.TagStr() == "" {
		return image
	}
	return ref.TagStr()
}

// Package diagnoses a provider or function. Its own Healthy condition is not
// enough: a provider with no pod has that too.
func (s *Snapshot) Package(name string) Item {
	i := slices.IndexFunc(s.Packages, func(o Object) bool { return o.Name == name })
	if i < 0 {
		return failed(name, CodeMissing, "the package object does not exist", "awslab up --refresh")
	}
	pkg := &s.Packages[i]
	var revisions []string
	var active *Object
	for n, revision := range s.Revisions {
		if revision.Labels[kube.PackageLabel] != name {
			continue
		}
		revisions = append(revisions, tag(revision.Spec.Image)+" "+strings.ToLower(revision.Spec.DesiredState))
		if revision.Spec.DesiredState == "Active" {
			active = &s.Revisions[n]
		}
	}
	slices.Sort(revisions)
	item := s.packageState(pkg, active)
	item.Name, item.Detail = name, strings.Join(revisions, ", ")
	return item
}

// ExtraPackage is Package for one that is not the stack's own. Crossplane rightly gives it
// no pod if it is a provider with no active kind.
func (s *Snapshot) ExtraPackage(name string) Item {
	item := s.Package(name)
	installed := func(o Object) bool { return o.Name == name && o.Is("Installed", "Healthy") }
	if item.idle && slices.ContainsFunc(s.Packages, installed) {
		item.State, item.Cause = Healthy, "no kind of it is active"
	}
	return item
}

func (s *Snapshot) packageState(pkg, active *Object) Item {
	key := "provider"
	if pkg.Kind == "Function" {
		key = "catalog"
	}
	installed := pkg.Condition("Installed")
	if installed.Status == metav1.ConditionFalse && containsAny(installed.Message, "cannot") {
		// Crossplane asks the registry at every reconcile, but a package that has its pod works with no network.
		if active != nil && active.Spec.Image == pkg.Spec.Package && !refusedByRegistry(installed.Message) {
			pod := s.podOf(pkg, active, key)
			if !pod.Code.Rule().NoPod {
				return pod
			}
		}
		cause := "package " + pkg.Spec.Package + " cannot be pulled: " + installed.Message
		if active != nil && active.Spec.Image != pkg.Spec.Package {
			cause += "; " + tag(active.Spec.Image) + " keeps serving"
		}
		item := failed("", CodePackagePull, cause,
			"correct awslab:provider.version or awslab:registryMirror, then run `awslab up`")
		if refusedByRegistry(installed.Message) {
			return item.hopeless()
		}
		return item
	}
	if active == nil || active.Spec.Image != pkg.Spec.Package || active.Name != pkg.Status.CurrentRevision {
		return Waiting("", "fetching %s", pkg.Spec.Package)
	}
	pod := s.podOf(pkg, active, key)
	if pod.Code.Rule().NoPod {
		// Crossplane starts the pod once the package is unpacked and a kind is active.
		message := active.Condition("RevisionHealthy").Message
		if message != "" && !containsAny(message, "waiting for") {
			return failed("", CodePackageUnhealthy, message, "kubectl describe "+active.Ref())
		}
		return Item{State: Progressing, Cause: "its pod is not started yet", idle: true}
	}
	if pod.Code == CodeCrash || pod.Code == CodeImagePull {
		pod.Cause += "; reconciliation of its resources is paused"
		pod.Next += "; after an upgrade, set awslab:provider.version back and run `awslab up`"
	}
	if pod.State == Healthy && !pkg.Is("Installed", "Healthy") {
		return Waiting("", "Crossplane has not called it healthy yet. %s", pkg.Condition("Healthy").Message)
	}
	return pod
}

func (s *Snapshot) podOf(pkg, revision *Object, key string) Item {
	return s.Workload(Workload{
		Component: ComponentOf(pkg.Name), Namespace: kube.CrossplaneNamespace, Name: revision.Name, Key: key,
	})
}
