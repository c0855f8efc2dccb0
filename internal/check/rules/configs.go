package rules

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	apischema "k8s.io/apimachinery/pkg/runtime/schema"

	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/check/input"
	"k8s-lab.local/awslab/internal/check/schema"
	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/internal/suggest"
	"k8s-lab.local/awslab/platform/config"
)

type configKey struct{ group, kind, namespace, name string }

// configs has the definitions of each provider config that a resource may name.
type configs struct {
	stack *config.Config
	// own are those that the stack makes.
	own map[configKey]bool
	// defined has those of a cluster and those among the objects. A later one replaces an earlier.
	defined map[configKey][]*input.Object
}

func keyOf(gk apischema.GroupKind, namespace, name string) configKey {
	if gk.Group == awsapi.NamespacedGroup && gk.Kind == awsapi.ConfigKind {
		return configKey{gk.Group, gk.Kind, cmp.Or(namespace, "default"), name}
	}
	return configKey{gk.Group, gk.Kind, "", name}
}

func configKeyOf(o *input.Object) configKey {
	return keyOf(o.GroupVersionKind().GroupKind(), o.GetNamespace(), o.GetName())
}

func newConfigs(stack *config.Config, live []*unstructured.Unstructured, objects []*schema.Object) *configs {
	c := &configs{stack: stack, own: map[configKey]bool{}, defined: map[configKey][]*input.Object{}}
	for _, name := range kube.ConfigNames(stack.Lab()) {
		for _, kind := range awsapi.ClusterWideConfigs() {
			c.own[keyOf(kind.GroupKind(), "", name)] = true
		}
	}
	for _, u := range live {
		o := input.NewObject(input.Document{Unstructured: u})
		if key := configKeyOf(o); !c.own[key] {
			c.defined[key] = []*input.Object{o}
		}
	}
	for _, o := range objects {
		if o.Class == schema.ProviderConfig {
			key := configKeyOf(o.Object)
			c.defined[key] = append(c.defined[key], o.Object)
		}
	}
	return c
}

// leak says why a config sends calls to real AWS, or returns "". It must redirect each of keys.
func leak(o *input.Object, keys ...string) string {
	services, _ := o.Get("spec.endpoint.services").([]any)
	missing := slices.DeleteFunc(slices.Clone(keys), func(key string) bool { return slices.Contains(services, any(key)) })
	switch {
	case o.Get("spec.endpoint") == nil:
		return "has no endpoint"
	case !kube.Redirects(o.Unstructured):
		return "has no endpoint with url.type Static and a URL outside AWS"
	case len(missing) > 0:
		return "lacks " + strings.Join(missing, ", ") + " in endpoint.services"
	}
	return ""
}

// check examines a provider config among the objects.
func (c *configs) check(o *input.Object) {
	if services, _ := o.Get("spec.endpoint.services").([]any); kube.LeadsToEmulator(o.Unstructured) && len(services) == 0 {
		o.Fail("spec.endpoint.services",
			"is missing, so every call goes to real AWS; list the services, such as [iam, s3, s3control, sts]")
	}
	if o.Text("spec.credentials.source") == "None" {
		o.Fail("spec.credentials.source", "None is admitted but cannot connect; use Secret, even for LocalStack")
	}
	if !c.stack.Lab() || !strings.HasSuffix(o.GetKind(), awsapi.ConfigKind) {
		return
	}
	if !c.own[configKeyOf(o)] {
		if why := leak(o); why != "" {
			o.Warn("spec.endpoint", "this config %s, so no resource of a lab may use it", why)
		}
	} else if why := c.leakOfReplacement(o); why != "" {
		o.Fail("spec.endpoint", "this config %s, and replaces the lab's own, so the lab's calls would go to real AWS; "+
			"leave it out, since every stack has a config named default, or check it with the --stack that it is for", why)
	}
}

// leakOfReplacement is leak for a config that takes the place of the lab's own, and so serves all its services.
func (c *configs) leakOfReplacement(o *input.Object) string {
	return leak(o, awsapi.EndpointKeys(c.stack.Packages())...)
}

// checkRef looks for the config that a managed resource names.
func (c *configs) checkRef(o resource) {
	ref := o.Config()
	gk := apischema.GroupKind{Group: awsapi.ClusterGroup, Kind: awsapi.ConfigKind}
	if o.Namespace != "" {
		gk = apischema.GroupKind{Group: awsapi.NamespacedGroup, Kind: cmp.Or(ref.Kind, awsapi.ClusterConfigKind)}
	}
	want := keyOf(gk, o.Namespace, cmp.Or(ref.Name, awsapi.DefaultConfig))
	if c.own[want] || c.defined[want] != nil {
		c.checkLeak(o, want)
		return
	}
	var names []string
	for _, key := range slices.AppendSeq(slices.Collect(maps.Keys(c.own)), maps.Keys(c.defined)) {
		if key.group == want.group && key.kind == want.kind && key.namespace == want.namespace {
			names = append(names, key.name)
		}
	}
	names = slices.Compact(slices.Sorted(slices.Values(names)))
	if len(names) == 0 {
		o.Fail("spec.providerConfigRef.kind",
			"the stack has no %s %q; write ClusterProviderConfig, or leave providerConfigRef out", gk.Kind, want.name)
		return
	}
	o.Fail("spec.providerConfigRef.name", "the stack has no %s %q; %s", gk.Kind, want.name, suggest.Hint(want.name, names))
}

// checkLeak refuses a lab's resource whose config leads to real AWS.
func (c *configs) checkLeak(o resource, key configKey) {
	definitions := c.defined[key]
	if !c.stack.Lab() || definitions == nil {
		return
	}
	used := definitions[len(definitions)-1]
	for _, d := range definitions {
		if d.Source.File != "" && d.Source.Set == o.Set {
			used = d
		}
	}
	// A config that replaces the lab's own and leaks is refused itself.
	if c.own[key] && c.leakOfReplacement(used) != "" {
		return
	}
	keys := []string{awsapi.EndpointKey(o.Service)}
	if o.Kind() == "s3/Bucket" {
		// The provider reads a bucket's tags there.
		keys = append(keys, "s3control")
	}
	if why := leak(used, keys...); why != "" {
		o.Fail("spec.providerConfigRef", "%s %q %s, so in a lab this resource would go to real AWS; leave "+
			"providerConfigRef out, or give that config the endpoint of the lab's own", used.GetKind(), used.GetName(), why)
	}
}
