package compose

import (
	"cmp"
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"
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
	Service  string                     `json:"service"`
	Network  bool                       `json:"network"`
	Secret   bool                       `json:"secret"`
	MaxName  int                        `json:"maxName"`
	Read     []string                   `json:"read"`
	Write    []string                   `json:"write"`
	Defaults map[string]json.RawMessage `json:"defaults"`
	ARN      string                     `json:"arn"`
	Sends    *engine.Sends              `json:"sends,omitempty"`
	Images   map[string]string          `json:"images,omitempty"`
	// ServerOnly is true if an entry has a server in the cluster and no part in the emulator.
	ServerOnly bool `json:"serverOnly"`
}

func (c Catalog) facts(e engine.Engine) facts {
	f := facts{
		Service: e.Service, Network: e.Network, Secret: e.Secret, MaxName: e.MaxName, Sends: e.Sends,
		Read: append([]string{}, e.Read...), Write: append([]string{}, e.Write...),
		ARN:      strings.NewReplacer("{partition}", awsapi.Partition(c.Region), "{account}", c.AccountID).Replace(e.ARN),
		Defaults: map[string]json.RawMessage{}, Images: map[string]string{},
	}
	for name, option := range e.Options {
		if option.Default != nil {
			f.Defaults[name] = option.Default.Raw
		}
	}
	if c.RunsServer(e) {
		f.ServerOnly = !c.Installed(e.Service)
		for name, image := range e.Images {
			f.Images[name] = versions.Mirrored(c.RegistryMirror, image)
		}
	}
	return f
}

// Template is the Go template of a kind's Composition.
func (c Catalog) Template(kind Kind) (string, error) {
	var text strings.Builder
	engines := map[string]facts{}
	for _, e := range c.Engines {
		if kind.Engine == "" || kind.Engine == e.Name {
			engines[e.Name] = c.facts(e)
			fmt.Fprintf(&text, "{{- define %q }}\n%s{{ end }}\n", "engine/"+e.Name, e.Template)
		}
	}

	stack := struct {
		Catalog
		Partition string               `json:"partition"`
		Domain    string               `json:"domain"`
		Owners    map[string]string    `json:"owners"`
		Resets    map[string]fieldTree `json:"resets"`
	}{c, awsapi.Partition(c.Region), awsapi.Domain(c.Region), c.owners(), resetsOf(kind, c.Engines)}
	stack.OIDCIssuer = cmp.Or(c.OIDCIssuer, "oidc.k8s-lab.local")
	if c.DefaultTags == nil {
		stack.DefaultTags = map[string]string{}
	}
	if kind.Fixed == nil {
		kind.Fixed = map[string]bool{}
	}
	for i, value := range []any{stack, kind, engines} {
		data, err := json.Marshal(value)
		if err != nil {
			return "", err
		}
		fmt.Fprintf(&text, "{{- $%s := fromJson %q }}\n", []string{"cfg", "kind", "engines"}[i], data)
	}
	names, err := fs.Glob(templates, "template/*")
	for _, name := range names {
		data, _ := templates.ReadFile(name)
		text.Write(data)
	}
	return text.String(), err
}
