package validate

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"k8s-lab.local/awslab/components/catalog/compose"
	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/suggest"
)

// checkStack looks for what a managed resource needs and this stack lacks.
func (c *Checker) checkStack(o object, s *kindSchema) {
	gvk := o.GroupVersionKind()
	service, _ := awsapi.ServiceOf(gvk.Group)
	_, supported := awsapi.FindKind(service, gvk.Kind)
	activated := func(pattern string) bool {
		ok, _ := path.Match(pattern, s.resource)
		return ok
	}
	switch {
	case !slices.Contains(c.Config.Packages(), service):
		o.warn("apiVersion", "the stack does not install %s; add it to awslab:services", service)
	case !supported && o.part == "" && !slices.ContainsFunc(c.Config.Provider.Activate, activated):
		o.warn("kind", "the stack does not serve this kind; add %s to awslab:provider.activate", s.resource)
	case c.Config.Lab() && slices.Contains(c.Config.LocalStack.Capabilities.MissingKinds, service+"/"+gvk.Kind):
		o.warn("kind", "this lab's LocalStack cannot make a %s", gvk.Kind)
	}

	gk := schema.GroupKind{Group: awsapi.ClusterGroup, Kind: awsapi.ConfigKind}
	if s.namespaced {
		gk = schema.GroupKind{Group: awsapi.NamespacedGroup,
			Kind: cmp.Or(o.text("spec.providerConfigRef.kind"), awsapi.ClusterConfigKind)}
	}
	want := keyOf(gk, o.GetNamespace(), cmp.Or(o.text("spec.providerConfigRef.name"), awsapi.DefaultConfig))
	if c.known[want] {
		return
	}
	var names []string
	for key := range c.known {
		if key.group == want.group && key.kind == want.kind && key.namespace == want.namespace {
			names = append(names, key.name)
		}
	}
	if len(names) == 0 {
		o.fail("spec.providerConfigRef.kind",
			"the stack has no %s %q; write ClusterProviderConfig, or leave providerConfigRef out", gk.Kind, want.name)
		return
	}
	o.fail("spec.providerConfigRef.name", "the stack has no %s %q; %s", gk.Kind, want.name, suggest.Hint(want.name, names))
}

func checkConfig(o object) {
	if services, _ := o.get("spec.endpoint.services").([]any); o.get("spec.endpoint") != nil && len(services) == 0 {
		o.fail("spec.endpoint.services",
			"is missing, so every call goes to real AWS; list the services, such as [iam, s3, s3control, sts]")
	}
	if o.text("spec.credentials.source") == "None" {
		o.fail("spec.credentials.source", "None is admitted but cannot connect; use Secret, even for LocalStack")
	}
}

// checkStranger looks at an object of no group of ours, in case it was meant as one.
func checkStranger(o object) {
	gvk := o.GroupVersionKind()
	service, rest, _ := strings.Cut(gvk.Group, ".")
	var catalogKinds []string
	for _, kind := range compose.Kinds() {
		if kind.Group == gvk.Group {
			catalogKinds = append(catalogKinds, kind.Name)
		}
		if kind.Name == gvk.Kind && (kind.Engine != "" && kind.Name != "PostgresInstance" ||
			suggest.Nearest(gvk.Group, []string{kind.Group}) != "" || strings.HasSuffix(gvk.Group, "platform.io")) {
			o.fail("apiVersion", "%q has no %s; write %s", o.GetAPIVersion(), kind.Name, kind.GVR().GroupVersion())
			return
		}
	}
	switch {
	case suggest.Nearest(gvk.Kind, catalogKinds) != "":
		o.fail("kind", "%q is not a kind of %s; %s", gvk.Kind, gvk.Group, suggest.Hint(gvk.Kind, catalogKinds))
	case o.get("spec.forProvider") != nil && (gvk.Group == "" || gvk.Kind == ""):
		o.fail("apiVersion", "a managed resource needs apiVersion and kind, such as s3.aws.m.upbound.io/v1beta1 and Bucket")
	case o.get("spec.forProvider") != nil && slices.Contains(awsapi.Services(), service) &&
		(strings.Contains(rest, "aws") || strings.HasPrefix(rest, "upbound")):
		o.fail("apiVersion", "%q is not a group of the AWS provider; write %s.%s/v1beta1",
			gvk.Group, service, awsapi.NamespacedGroup)
	case gvk.Group != "pkg.crossplane.io":
	case gvk.Kind == "ControllerConfig":
		o.fail("kind", "Crossplane 2 has no ControllerConfig; write a DeploymentRuntimeConfig in pkg.crossplane.io/v1beta1")
	default:
		if o.get("spec.controllerConfigRef") != nil {
			o.fail("spec.controllerConfigRef",
				"Crossplane 2 has no such field; write runtimeConfigRef, which names a DeploymentRuntimeConfig")
		}
		if name, _, _ := strings.Cut(path.Base(o.text("spec.package")), ":"); name == "provider-aws" {
			o.fail("spec.package", "the monolithic provider is gone; use the family's packages, such as provider-aws-s3, "+
				"which awslab:services installs")
		}
	}
}
