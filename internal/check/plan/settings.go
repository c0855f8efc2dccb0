package plan

import (
	"cmp"
	"encoding/json"
	"maps"
	"strings"

	"k8s-lab.local/awslab/internal/awsapi/fields"
	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/internal/managed"
)

// settings are the fields under spec.forProvider in one form, whatever the API version. A single block is a
// mapping, every number is a float64, and a field may hold a *reference or a *secret.
type settings = map[string]any

// secret is a field whose value is in a Secret.
type secret struct {
	// name is <namespace>/<name>/<key>, and value is "" unless the Secret is in the files.
	name, value string
}

func (r *resource) section(keys ...string) settings {
	block, _ := lookUp(r.Object, keys...).(map[string]any)
	return r.settingsOf(block)
}

func (r *resource) settingsOf(raw map[string]any) settings {
	all := r.block(r.Fields, raw)
	if tags, ok := all["tags"].(settings); ok && r.owner.ofCatalog() {
		// That tag is on each part in a cluster, and on none that is rendered without one.
		delete(tags, kube.StackTag)
	}
	return all
}

// wanted is what the provider keeps AWS at.
func (r *resource) wanted() settings {
	return withInitial(r.Fields, r.section("spec", "forProvider"), r.initProvider())
}

// initProvider leaves out that of a guarded part, which only mirrors what others have set in AWS.
func (r *resource) initProvider() settings {
	if r.guarded() {
		return settings{}
	}
	return r.section("spec", "initProvider")
}

// withInitial adds the fields of initProvider that are inside a block which forProvider has too.
// The provider means to ignore those after the creation, but enforces them (provider-upjet-aws issue 1907).
func withInitial(f *fields.Field, wanted, initial settings) settings {
	for name, value := range initial {
		under, isBlock := value.(settings)
		over, shared := wanted[name].(settings)
		if isBlock && shared && f.Child(name).Is(fields.Block) {
			wanted[name] = merged(under, over)
		}
	}
	return wanted
}

// initial is what the resource is created with.
func (r *resource) initial() settings {
	return merged(r.initProvider(), r.section("spec", "forProvider"))
}

// observed is what AWS has. It is empty in files.
func (r *resource) observed() settings { return r.settingsOf(r.seen()) }

func merged(under, over settings) settings {
	all := maps.Clone(under)
	for name, value := range over {
		a, isBlock := all[name].(settings)
		if b, ok := value.(settings); ok && isBlock {
			value = merged(a, b)
		}
		all[name] = value
	}
	return all
}

func (r *resource) block(f *fields.Field, raw map[string]any) settings {
	out := settings{}
	for name, value := range raw {
		if filled := managed.FilledBy(f, name); filled != "" {
			out[filled] = r.referring(f.Child(filled), raw)
			continue
		}
		value = r.value(f.Child(name), value)
		if value != nil && out[name] == nil {
			out[name] = value
		}
	}
	return out
}

func (r *resource) value(f *fields.Field, raw any) any {
	switch v := raw.(type) {
	case int64:
		return float64(v)
	case map[string]any:
		if f.Is(fields.Secret) {
			name, _ := v["name"].(string)
			key, _ := v["key"].(string)
			namespace, _ := v["namespace"].(string)
			s := &secret{name: strings.TrimSuffix(cmp.Or(namespace, r.Namespace)+"/"+name+"/"+key, "/")}
			s.value = r.owner.side.secrets[s.name]
			return s
		}
		return r.block(f, v)
	case []any:
		if len(v) == 0 {
			return nil
		}
		if f.Is(fields.Block) {
			return r.value(f, v[0])
		}
		items := make([]any, len(v))
		for i, item := range v {
			items[i] = r.value(f, item)
		}
		return items
	}
	return raw
}

// plain is a value with each reference replaced by what it leads to.
func plain(value any) any {
	switch v := value.(type) {
	case *reference:
		return v.value
	case *secret:
		return "the value in Secret " + v.name
	case settings:
		out := make(settings, len(v))
		for name, child := range v {
			out[name] = plain(child)
		}
		return out
	case []any:
		out := make([]any, len(v))
		for i, item := range v {
			out[i] = plain(item)
		}
		return out
	}
	return value
}

// canonical is the same text for equal values.
func canonical(value any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(plain(value)) //nolint:errchkjson // it came from JSON
	return strings.TrimSuffix(text.String(), "\n")
}
