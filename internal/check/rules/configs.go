package rules

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	apischema "k8s.io/apimachinery/pkg/runtime/schema"

	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/check/input"
	"k8s-lab.local/awslab/internal/check/schema"
	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/internal/suggest"
)

type configKey struct{ group, kind, namespace, name string }

// configs has the definitions of each provider config that a resource may name.
type configs struct {
	stack Stack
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

func newConfigs(stack Stack, objects []*schema.Object) *configs {
	c := &configs{stack: stack, own: map[configKey]bool{}, defined: map[configKey][]*input.Object{}}
	for _, name := range stack.ConfigNames() {
		for _, kind := range awsapi.ClusterWideConfigs() {
			c.own[keyOf(kind.GroupKind(), "", name)] = true
		}
	}
	for _, u := range stack.Live {
		o := input.NewObject(input.Document{Unstructured: u})
		if key := configKeyOf(o); !c.own[key] {
			c.defined[key] = []*input.Object{o}
		}
	}
	for _, o := range objects {
		if o.Class == schema.ProviderConfig && !c.isReplaced(o.Object) {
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

// isReplaced is true for a config whose name the lab's stack file has taken for the lab's own.
func (c *configs) isReplaced(o *input.Object) bool {
	return c.stack.Lab() && slices.Contains(c.stack.ProviderConfigs, o.GetName())
}

// check examines a provider config among the objects.
func (c *configs) check(o *input.Object) {
	if c.isReplaced(o) {
		o.Skipped = o.Skipped || o.Composite == nil
		return
	}
	report := o.Fail
	if c.stack.Any {
		// The provider may be of any version.
		report = o.Warn
	}
	if services, _ := o.Get("spec.endpoint.services").([]any); kube.LeadsToEmulator(o.Unstructured) && len(services) == 0 {
		report("spec.endpoint.services",
			"is missing, so every call goes to real AWS; list the services, such as [iam, s3, s3control, sts]")
		return
	}
	if o.Text("spec.credentials.source") == "None" {
		report("spec.credentials.source", "None is admitted but cannot connect; use Secret, even for LocalStack")
	}
	if c.stack.Any || !c.stack.Lab() || !strings.HasSuffix(o.GetKind(), awsapi.ConfigKind) {
		return
	}
	if why := leak(o, awsapi.EndpointKeys(c.stack.Packages())...); why != "" {
		o.FailAnyway("spec.endpoint", "this config %s, so calls would go to real AWS, and a lab refuses it; list %s in "+
			"awslab:providerConfigs to lead that name to the lab, or check it with the --stack that it is for", why, o.GetName())
	}
}

// checkRef looks for the config that a managed resource names.
func (c *configs) checkRef(o resource) {
	ref := o.Config()
	gk := apischema.GroupKind{Group: awsapi.ClusterGroup, Kind: awsapi.ConfigKind}
	if o.Namespace != "" {
		gk = apischema.GroupKind{Group: awsapi.NamespacedGroup, Kind: cmp.Or(ref.Kind, awsapi.ClusterConfigKind)}
	}
	want := keyOf(gk, o.Namespace, cmp.Or(ref.Name, awsapi.DefaultConfig))
	// A test gives a namespace its own copy of the lab's config.
	if c.own[want] || c.defined[want] != nil || (c.stack.Lab() && slices.Contains(c.stack.ProviderConfigs, want.name)) {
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
	o.Fail("spec.providerConfigRef.name", "the stack has no %s %q; %s (awslab:providerConfigs adds names)",
		gk.Kind, want.name, suggest.Hint(want.name, names))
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
	// A config among the objects is refused itself.
	if used.Source.File != "" && leak(used, awsapi.EndpointKeys(c.stack.Packages())...) != "" {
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
