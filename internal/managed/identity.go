package managed

import (
	"cmp"
	"slices"
	"strings"

	"k8s-lab.local/awslab/internal/awsapi"
)

// ConfigRef is a resource's providerConfigRef. What it leaves out has the provider's default.
type ConfigRef struct {
	Kind string `json:"kind,omitempty"`
	Name string `json:"name,omitempty"`
}

// Account is the same for two resources that are known to be in one AWS account. It is "" for the stack's own
// configs, which all lead to one account, however a resource spells its reference.
func (c ConfigRef) Account(namespace string, stackConfigs []string) string {
	name := cmp.Or(c.Name, awsapi.DefaultConfig)
	switch {
	case c.Kind == awsapi.ConfigKind:
		return namespace + "/" + name
	case name == awsapi.DefaultConfig || slices.Contains(stackConfigs, name):
		return ""
	}
	return name
}

// IsOwn reports whether it names one of the stack's own configs.
func (c ConfigRef) IsOwn(stackConfigs []string) bool { return c.Account("", stackConfigs) == "" }

// Facts are what files, a cluster or AWS tell of one resource.
type Facts struct {
	Service, Kind string
	// Account is that of ConfigRef.
	Account string
	// Name is its name or ID in AWS. It and ARN are "" if they are not known.
	Name, ARN string
	// Argument returns a field of spec.forProvider: "" if it is not set, and Unknown if only AWS can tell its value.
	Argument func(field string) string
}

// Identity is equal for two objects that stand for one AWS resource.
type Identity struct {
	kind, account, region, arn string
	// parent is the resource under which the name is unique, and qualifier the version of it, if it is a function.
	parent, qualifier, name string
}

// Identity returns false if the facts do not tell which resource it is.
func (f Facts) Identity() (Identity, bool) {
	id := Identity{kind: f.Service + "/" + f.Kind, arn: f.ARN, name: f.plainName()}
	if f.ARN != "" {
		return id, true
	}
	// A bucket's name is unique across regions and accounts.
	if f.Service != "s3" {
		id.account, id.region = f.Account, f.Argument("region")
	}
	parent, hasParent := awsapi.ParentOf(f.Service, f.Kind)
	if parent.Single {
		// A setting, such as a bucket's policy, goes by the name of what it belongs to.
		id.name = cmp.Or(f.Argument(parent.Field), f.Name)
	} else if hasParent {
		id.parent, id.qualifier = f.Argument(parent.Field), f.Argument("qualifier")
	}
	return id, id.name != "" && !strings.Contains(id.parent+id.qualifier+id.name, Unknown)
}

// plainName is one spelling of a name that has several.
func (f Facts) plainName() string {
	switch f.Service {
	case "kms":
		return strings.TrimPrefix(f.Name, "alias/")
	case "route53":
		// A record's name is <zone>_<domain>_<type>, and the domain may end in a dot.
		return strings.ReplaceAll(f.Name, "._", "_")
	}
	return f.Name
}
