package compose

import (
	"cmp"
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"k8s-lab.local/awslab/components/catalog/engine"
	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/versions"
)

// templates has main.tmpl, and the files that define what it calls.
//
//go:embed template/*.tmpl
var templates embed.FS

// facts are what the templates know of an engine.
type facts struct {
	Service   string                     `json:"service"`
	Network   bool                       `json:"network"`
	Secret    bool                       `json:"secret"`
	MaxName   int                        `json:"maxName"`
	NotStored []string                   `json:"notStored,omitempty"`
	MainKind  string                     `json:"mainKind"`
	HoldsData bool                       `json:"holdsData"`
	Defaults  map[string]json.RawMessage `json:"defaults"`
	ARN       string                     `json:"arn"`
	Sends     *engine.Sends              `json:"sends,omitempty"`
	Images    map[string]string          `json:"images,omitempty"`
	Job       bool                       `json:"job,omitempty"`
	// CA has the authorities that sign the service's certificates on AWS.
	CA string `json:"ca,omitempty"`
	// Extensions are those that a lab's PostgreSQL must let the master user install.
	Extensions []string `json:"extensions,omitempty"`
	// ServerOnly is true if an entry has a server in the cluster and no part in the emulator.
	ServerOnly bool `json:"serverOnly"`
}

func (c Catalog) facts(e engine.Engine) facts {
	f := facts{
		Service: e.Service, Network: e.Network, Secret: e.Secret, MaxName: e.MaxName, Sends: e.Sends,
		Job: e.Job, CA: c.Authorities[e.Service], NotStored: e.NotStored, HoldsData: e.HoldsData, MainKind: mainKind(e),
		ARN:      strings.NewReplacer("{partition}", awsapi.Partition(c.Region), "{account}", c.AccountID).Replace(e.ARN),
		Defaults: map[string]json.RawMessage{}, Images: map[string]string{},
	}
	for name, option := range e.Options {
		if option.Default != nil {
			f.Defaults[name] = option.Default.Raw
		}
	}
	for name, image := range e.Images {
		f.Images[name] = versions.Mirrored(c.RegistryMirror, image)
	}
	if e.Name == "postgres" {
		f.Extensions = awsapi.RDSExtensions
	}
	f.ServerOnly = c.RunsServer(e) && !c.Installed(e.Service)
	return f
}

// mainKind is the kind of the first of an engine's resources, or "" if its service has no such kind.
func mainKind(e engine.Engine) string {
	for _, kind := range awsapi.KindNames(e.Service) {
		if slices.Index(e.Resources, awsapi.PluralOf(e.Service, kind)) == 0 {
			return kind
		}
	}
	return ""
}

// stackFacts are what the templates know of the stack. Another order of the fields would change every Composition.
type stackFacts struct {
	AccountID   string `json:"accountId"`
	NamePrefix  string `json:"namePrefix"`
	Region      string `json:"region"`
	StackID     string `json:"stackId"`
	Endpoint    string `json:"endpoint"`
	PodIdentity bool   `json:"podIdentity"`
	Infrastructure
	DefaultTags  map[string]string    `json:"defaultTags"`
	StorageClass string               `json:"storageClass"`
	Partition    string               `json:"partition"`
	Domain       string               `json:"domain"`
	Owners       map[string]string    `json:"owners"`
	Resets       map[string]fieldTree `json:"resets"`
	// Adoptable has, by team, a pattern for each ENGINE:NAME that it may adopt.
	Adoptable map[string]string `json:"adoptable"`
	Access    accessFacts       `json:"access"`
}

func (c Catalog) stackFacts(engines []engine.Engine) stackFacts {
	f := stackFacts{
		AccountID: c.AccountID, NamePrefix: c.NamePrefix, Region: c.Region, StackID: c.StackID, Endpoint: c.Endpoint,
		PodIdentity: c.PodIdentity, Infrastructure: c.infrastructure, DefaultTags: map[string]string{},
		StorageClass: c.StorageClass, Partition: awsapi.Partition(c.Region), Domain: awsapi.Domain(c.Region),
		Owners: c.owners(), Resets: resetsOf(engines), Access: c.accessFacts(), Adoptable: c.adoptable(true),
	}
	f.OIDCIssuer = cmp.Or(f.OIDCIssuer, "oidc.k8s-lab.local")
	maps.Copy(f.DefaultTags, c.DefaultTags)
	return f
}

// Template is the Go template of a kind's Composition.
func (c Catalog) Template(kind Kind) (string, error) {
	var text strings.Builder
	var engines []engine.Engine
	factsByEngine := map[string]facts{}
	for _, e := range c.Engines {
		if kind.Engine == "" || kind.Engine == e.Name {
			engines = append(engines, e)
			factsByEngine[e.Name] = c.facts(e)
			fmt.Fprintf(&text, "{{- define %q }}\n%s{{ end }}\n", "engine/"+e.Name, e.Template)
		}
	}
	if kind.Fixed == nil {
		kind.Fixed = map[string]bool{}
	}
	for _, variable := range []struct {
		name  string
		value any
	}{{"cfg", c.stackFacts(engines)}, {"kind", kind}, {"engines", factsByEngine}} {
		data, err := json.Marshal(variable.value)
		if err != nil {
			return "", err
		}
		fmt.Fprintf(&text, "{{- $%s := fromJson %q }}\n", variable.name, data)
	}
	names, err := fs.Glob(templates, "template/*")
	for _, name := range names {
		data, _ := templates.ReadFile(name)
		text.Write(data)
	}
	return text.String(), err
}
