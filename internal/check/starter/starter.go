// Package starter is `awslab init`: it works out what a lab needs for some manifests, and writes that as a stack file.
package starter

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"

	"k8s-lab.local/awslab/internal/ui"
	"k8s-lab.local/awslab/platform/config"
)

// File is one that init writes.
type File struct{ Path, Text string }

// Files returns a project's file and a lab's stack file.
func Files(stack string, needs Needs) ([]File, error) {
	settings := stackConfig{
		Region: needs.Region, Services: sorted(needs.Services), Providers: sorted(needs.Providers),
		ProviderConfigs: sorted(needs.Configs),
	}
	for _, name := range sorted(needs.Functions) {
		settings.Functions = append(settings.Functions, function{Name: name, Package: needs.Functions[name]})
	}
	if len(needs.Activate) > 0 {
		settings.Provider = &provider{Activate: sorted(needs.Activate)}
	}
	if len(needs.Engines) == 0 {
		settings.Catalog = &catalog{Enabled: false}
	} else {
		settings.Catalog = &catalog{Enabled: true, Engines: sorted(needs.allEngines())}
		settings.Teams = map[string]team{}
	}
	for namespace, engines := range needs.Engines {
		settings.Teams[namespace] = team{Namespaces: []string{namespace}, AllowedEngines: sorted(engines)}
	}
	text, err := ui.YAML(struct {
		Config stackConfig `json:"config"`
		// Without one, Pulumi would add its own to the file.
		Salt string `json:"encryptionsalt"`
	}{settings, config.PublicSalt})
	return []File{
		{"Pulumi.yaml", "name: " + config.Namespace + "\nruntime: go\n"},
		{"Pulumi." + stack + ".yaml", text},
	}, err
}

// stackConfig has the keys of a stack file that init sets.
type stackConfig struct {
	Region          string          `json:"awslab:region,omitempty"`
	Services        []string        `json:"awslab:services,omitempty"`
	Provider        *provider       `json:"awslab:provider,omitempty"`
	ProviderConfigs []string        `json:"awslab:providerConfigs,omitempty"`
	Functions       []function      `json:"awslab:functions,omitempty"`
	Providers       []string        `json:"awslab:providers,omitempty"`
	Catalog         *catalog        `json:"awslab:catalog,omitempty"`
	Teams           map[string]team `json:"awslab:teams,omitempty"`
}

type provider struct {
	Activate []string `json:"activate"`
}

type function struct {
	Name    string `json:"name"`
	Package string `json:"package,omitempty"`
}

type catalog struct {
	Enabled bool     `json:"enabled"`
	Engines []string `json:"engines,omitempty"`
}

type team struct {
	Namespaces     []string `json:"namespaces"`
	AllowedEngines []string `json:"allowedEngines"`
}

func sorted[T any](set map[string]T) []string { return slices.Sorted(maps.Keys(set)) }

// Write makes a file, and reports false if there is one of its name, which it leaves as it is.
func (f File) Write() (written bool, _ error) {
	file, err := os.OpenFile(f.Path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if errors.Is(err, fs.ErrExist) {
		return false, nil
	}
	if err != nil {
		return false, err
	}
	_, err = fmt.Fprint(file, f.Text)
	return true, errors.Join(err, file.Close())
}
