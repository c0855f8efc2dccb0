// Package engine lists what the catalog can make. Each engine is one YAML file
// in this folder, which docs/catalog.md explains.
package engine

import (
	"embed"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"sync"

	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/yaml"
)

// Engine is one sort of resource that teams can ask for.
type Engine struct {
	// Name is that of its file.
	Name    string `json:"-"`
	Summary string `json:"summary"`
	// Kind is the word for it that an entry may give, such as "stream".
	Kind string `json:"kind"`
	// Service is its provider package, and Resources the plural kinds that it composes there, that of main first.
	Service   string   `json:"service"`
	Resources []string `json:"resources"`
	// OptIn is true for an engine that a stack offers only if it names the service or the engine.
	OptIn bool `json:"optIn"`
	// Network is true for an engine that lives in subnets, and so in the stack's own region.
	Network bool `json:"network"`
	// Secret is true for an engine whose template has a `secret`.
	Secret bool `json:"secret"`
	// MaxName is the longest name that the service takes.
	MaxName int `json:"maxName"`
	// Read and Write are the IAM actions of `access: read`, and those that
	// readwrite adds. With no Read, the engine takes only readwrite.
	Read  []string `json:"read"`
	Write []string `json:"write"`
	// WriteOnly are the actions of `access: write`. With none, the engine does not take that access.
	WriteOnly []string `json:"writeOnly"`
	// Actions are those on data that an entry may add to its access.
	Actions []string `json:"actions"`
	// ExistingARNs match a resource that is adopted under {name}, and what is in it.
	ExistingARNs []string `json:"existingArns"`
	// ExistingName is a pattern for `existing`. An old resource may have a name that AWS would refuse for a new one.
	ExistingName string `json:"existingName"`
	// NotStored are the fields of the main part that only steer the provider, so adopting a resource replaces none.
	NotStored []string `json:"notStored"`
	// HoldsData is true for an engine whose resource is not made again, empty, when it has gone from AWS.
	HoldsData bool `json:"holdsData"`
	// Options are its own fields. Those in Frozen cannot change.
	Options map[string]extv1.JSONSchemaProps `json:"options"`
	Frozen  []string                         `json:"frozen"`
	// Rules are about several options of an entry. Entries of every engine are held against them.
	Rules []extv1.ValidationRule `json:"rules"`
	// ARN is that of an entry, with {partition}, {region}, {account} and {name}. A sender and its targets need it.
	ARN string `json:"arn"`
	// Sends is set for an engine whose entries can send to others of their Workload.
	Sends *Sends `json:"sends"`
	// AsTarget is what else an entry needs when another sends to it.
	AsTarget *Extra `json:"asTarget"`
	// Images are set for an engine whose template has a `server`, which a lab runs in the cluster.
	Images map[string]string `json:"images"`
	// Job is true for an engine whose template has a `job`, which prepares an entry on AWS as in a lab.
	Job bool `json:"job"`
	// Observed stands in, where there is no cluster, for what only AWS knows.
	Observed map[string]string `json:"observed"`
	// Echoed are the fields of forProvider that the template waits to see in a part's status.
	// Where there is no cluster, AWS is taken to show them at once.
	Echoed []string `json:"echoed"`
	// Provisioner is what the provider must be allowed to do.
	Provisioner []Permission `json:"provisioner"`
	// Template turns an entry into parts, ARNs and variables.
	Template string `json:"template"`
}

// Composed has the plural kinds that the engine composes, by their service.
func (e Engine) Composed() map[string][]string {
	plurals := map[string][]string{e.Service: e.Resources}
	if e.AsTarget != nil {
		plurals[e.AsTarget.Service] = slices.Concat(plurals[e.AsTarget.Service], e.AsTarget.Resources)
	}
	return plurals
}

// Sends describes an option that lists other entries.
type Sends struct {
	// Option is a list of entries' names or, if Key is set, of objects that have the name under that key.
	Option string `json:"option"`
	Key    string `json:"key"`
	// To are the engines that a target may have.
	To []string `json:"to"`
	// Service is the principal that a target's policy must allow, such as s3.amazonaws.com.
	Service string `json:"service"`
}

// Extra is a second service that an engine composes kinds of. A stack has it only if it names that service.
type Extra struct {
	// Because gives the reason, for the refusal in a stack that lacks it.
	Because     string       `json:"because"`
	Service     string       `json:"service"`
	Resources   []string     `json:"resources"`
	Provisioner []Permission `json:"provisioner"`
}

// Permission is a statement of the provisioner's policy. In Resources and Condition,
// {partition}, {account} and {prefix} are filled in.
type Permission struct {
	Actions   []string `json:"actions"`
	Resources []string `json:"resources"`
	// NotResources, in the place of Resources, allows the actions on all but these.
	NotResources []string `json:"notResources"`
	// Condition has values by operator and key, as in IAM.
	Condition map[string]map[string][]string `json:"condition"`
}

//go:embed *.yaml
var files embed.FS

// Parse reads one engine's file.
func Parse(name string, data []byte) (Engine, error) {
	e := Engine{Name: name}
	if err := yaml.UnmarshalStrict(data, &e); err != nil {
		return e, fmt.Errorf("engine %s: %w", name, err)
	}
	return e, nil
}

var all = sync.OnceValue(func() []Engine {
	var engines []Engine
	names, _ := fs.Glob(files, "*.yaml")
	for _, name := range names {
		data, _ := files.ReadFile(name)
		e, err := Parse(strings.TrimSuffix(name, ".yaml"), data)
		if err != nil {
			panic(err) // The files are part of the program, and every test reads them.
		}
		engines = append(engines, e)
	}
	return engines
})

// All lists the engines by name.
func All() []Engine { return append([]Engine{}, all()...) }

// Names lists the engines' names.
func Names() []string {
	var names []string
	for _, e := range all() {
		names = append(names, e.Name)
	}
	return names
}
