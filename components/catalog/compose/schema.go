package compose

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"k8s-lab.local/awslab/components/catalog/engine"
)

type (
	props  = extv1.JSONSchemaProps
	fields = map[string]props
)

// maxEntries keeps a role's policy within the size that IAM takes.
const maxEntries = 25

func literal(value any) string {
	data, _ := json.Marshal(value) //nolint:errchkjson // only strings, and lists and maps of them
	return string(data)
}

func oneOf(description string, values ...string) props {
	p := props{Type: "string", Description: description}
	for _, value := range values {
		p.Enum = append(p.Enum, extv1.JSON{Raw: []byte(strconv.Quote(value))})
	}
	return p
}

func defaulted(p props, value string) props {
	p.Default = &extv1.JSON{Raw: []byte(strconv.Quote(value))}
	return p
}

func text(description, pattern string, limit int64) props {
	return props{Type: "string", Description: description, Pattern: pattern, MaxLength: &limit}
}

func objectName(description string) props {
	return text(description, `^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$`, 253)
}

var region = text("The AWS region. Unset: the stack's.", `^[a-z0-9-]+$`, 30)

var whenGone = oneOf("What happens when the resource is not in AWS. Unset: Report on real AWS for a bucket, table or "+
	"database and for what was adopted or moved; otherwise StartEmpty.", "Report", "StartEmpty")

func textByEntry(description string) props {
	return props{
		Type: "object", Description: description, XMapType: new("atomic"),
		AdditionalProperties: &extv1.JSONSchemaPropsOrBool{Allows: true, Schema: &props{Type: "string"}},
	}
}

func require(p *props, rule, format string, args ...any) {
	p.XValidations = append(p.XValidations, extv1.ValidationRule{Rule: rule, Message: fmt.Sprintf(format, args...)})
}

func freeze(p *props, names ...string) {
	for _, name := range names {
		rule := fmt.Sprintf("has(self.%s) == has(oldSelf.%[1]s) && (!has(self.%[1]s) || self.%[1]s == oldSelf.%[1]s)", name)
		require(p, rule, "%s cannot be changed; ask for a new resource under another name", name)
	}
}

// Schema is a kind's OpenAPI schema, less what Crossplane adds.
func (c Catalog) Schema(kind Kind) *extv1.JSONSchemaProps {
	spec := props{Type: "object", Default: &extv1.JSON{Raw: []byte("{}")}, Properties: fields{
		"deletionPolicy": defaulted(
			oneOf("With Delete, removing the object deletes its data too.", "Retain", "Delete"), "Retain"),
	}}
	status := fields{
		"deletionPolicy":     {Type: "string", Description: "The deletion policy that is in force, or Changing."},
		"observedGeneration": {Type: "integer", Description: "The metadata.generation that the status describes."},
	}
	status["claims"] = props{
		Type: "array", Description: "The resources that it has taken over or waits for, by their label platform.io/resource.",
		Items: &extv1.JSONSchemaPropsOrArray{Schema: &props{Type: "string"}},
	}
	if kind.Engine == "" {
		spec.Properties["serviceAccount"] = objectName(
			"The ServiceAccount that is made and given the role. Unset: the Workload's name.")
		entries := c.entries()
		// Server-side apply leaves a null when it removes the last entry, and only a default replaces that.
		entries.Default = &extv1.JSON{Raw: []byte("{}")}
		spec.Properties["resources"] = entries
		addUses(&spec)
		c.addWorkloadAccess(&spec, status)
		status["uses"] = props{Type: "integer", Description: "How many uses its role was last composed with."}
		status["entries"] = textByEntry("Owned for each entry, or Waiting while its resource has another owner.")
		status["origins"] = textByEntry("Where the resource of each entry with existing or movedFrom has come from.")
		status["entryPolicies"] = textByEntry("The deletion policies of single entries that it was last composed with.")
		status["roleArn"] = props{Type: "string", Description: "The workload's IAM role."}
	}
	for _, e := range c.Engines {
		if e.Name != kind.Engine {
			continue
		}
		maps.Copy(spec.Properties, e.Options)
		maps.DeleteFunc(spec.Properties, func(name string, _ props) bool { _, fixed := kind.Fixed[name]; return fixed })
		if e.Sends != nil {
			// There is no other entry to send to.
			delete(spec.Properties, e.Sends.Option)
		}
		freeze(&spec, e.Frozen...)
		spec.XValidations = append(spec.XValidations, e.Rules...)
		status["awsName"] = props{Type: "string", Description: "The resource's name in AWS."}
		if e.HoldsData {
			spec.Properties["whenGone"] = whenGone
		}
		if e.Network {
			status["endpoint"] = props{Type: "string", Description: "Its host name."}
		} else {
			spec.Properties["region"] = region
			freeze(&spec, "region")
		}
	}
	if kind.Policy {
		spec.Properties["workloadRef"] = props{
			Type: "object", Description: "The Workload in this namespace whose role gets the policy.",
			Required: []string{"name"}, Properties: fields{"name": objectName("The Workload's name.")},
		}
		status["policyArn"] = props{Type: "string", Description: "The IAM policy that gives access."}
	}
	return &props{
		Type: "object", Description: kind.Summary,
		Properties: fields{"spec": spec, "status": {Type: "object", Properties: status}},
	}
}

func (c Catalog) entries() props {
	var names, kinds, regional []string
	users := map[string][]string{}
	entry := props{Type: "object", Required: []string{"engine"}, Properties: fields{
		"region": region, "whenGone": whenGone,
		"deletionPolicy": oneOf("The deletion policy of this entry. Unset: the Workload's.", "Retain", "Delete"),
	}}
	freeze(&entry, "engine", "region")
	for _, e := range c.Engines {
		names, kinds = append(names, e.Name), append(kinds, e.Kind)
		if !e.Network {
			regional = append(regional, e.Name)
		}
		addOptions(&entry, e, users)
		require(&entry, fmt.Sprintf("self.engine != %q || !has(self.kind) || self.kind == %q", e.Name, e.Kind),
			"the kind of engine %s is %s; write that, or leave kind out", e.Name, e.Kind)
	}
	users["region"] = regional
	for _, option := range slices.Sorted(maps.Keys(users)) {
		require(&entry, fmt.Sprintf("!has(self.%s) || self.engine in %s", option, literal(users[option])),
			"%s is an option of %s only; remove it", option, strings.Join(users[option], ", "))
	}
	c.addAdoption(&entry)
	c.addAccess(&entry)
	c.addGrants(&entry)
	slices.Sort(kinds)
	entry.Properties["engine"] = oneOf("What to make.", names...)
	entry.Properties["kind"] = oneOf("If given, it must match the engine.", slices.Compact(kinds)...)

	all := props{
		Type: "object", Description: "The resources, by a name that also starts their variables.",
		MaxProperties:        new(int64(maxEntries)),
		AdditionalProperties: &extv1.JSONSchemaPropsOrBool{Allows: true, Schema: &entry},
	}
	requireEntryNames(&all)
	for _, e := range c.Engines {
		if e.Sends != nil {
			all.XValidations = append(all.XValidations, c.wiringRules(*e.Sends)...)
		}
	}
	return all
}

const (
	entryName     = `^[a-z](-?[a-z0-9])*$`
	namespaceName = `^[a-z0-9]([-a-z0-9]*[a-z0-9])?$`
)

func requireEntryNames(entries *props) {
	require(entries, "self.all(name, size(name) <= 63 && name.matches('"+entryName+"'))",
		"name each resource with up to 63 lower-case letters, digits and single hyphens, such as uploads")
}

func addOptions(entry *props, e engine.Engine, users map[string][]string) {
	for name, option := range e.Options {
		// Engines share one schema, so the template applies the defaults.
		option.Default = nil
		users[name] = append(users[name], e.Name)
		other, shared := entry.Properties[name]
		if shared && other.Description != option.Description {
			option.Description = "See the engine."
		}
		entry.Properties[name] = option
	}
	freeze(entry, e.Frozen...)
	for _, rule := range e.Rules {
		if !slices.Contains(entry.XValidations, rule) {
			entry.XValidations = append(entry.XValidations, rule)
		}
	}
}
