package images

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"k8s-lab.local/awslab/internal/offline/provider"
	"k8s-lab.local/awslab/internal/offline/provider/table"
	"k8s-lab.local/awslab/internal/offline/provider/terraform"
	"k8s-lab.local/awslab/internal/offline/tools"
	"k8s-lab.local/awslab/internal/versions"
)

// More tags of the provider stand-in, with which upgrades can be rehearsed.
const (
	// NextVersion works as the pinned one does.
	NextVersion = "v2.6.1-stand-in"
	// CrashingVersion exits as it starts.
	CrashingVersion = "v2.6.2-crashes"
)

const family = versions.FamilyName

var separator = []byte("\n---\n")

// packageOf returns one of our packages. If there is none of that name, the image has no name.
func packageOf(name, tag string) (image, error) {
	if _, version := tools.Package(name); version != "" {
		return builtPackage(name, tag)
	}
	service, isService := strings.CutPrefix(name, "provider-aws-")
	rows := table.Rows(service)
	switch {
	case name == family:
		return providerPackage(provider.Family, tag, table.ConfigCRDs())
	case !isService || service == "" || len(rows) == 0:
		return image{}, nil
	}
	schemas, err := terraform.ReadSchemas(tools.Schemas.Path(tools.SchemaFile))
	if err != nil {
		return image{}, err
	}
	var crds []*extv1.CustomResourceDefinition
	for _, row := range rows {
		fields := row.Fields(schemas.Resource(row.TerraformType()))
		crds = append(crds, row.CRD(fields, false), row.CRD(fields, true))
	}
	return providerPackage(service, tag, crds)
}

func providerPackage(service, version string, crds []*extv1.CustomResourceDefinition) (image, error) {
	name, spec := family, map[string]any{"capabilities": []string{"SafeStart"}}
	if service != provider.Family {
		name = "provider-aws-" + service
		spec["dependsOn"] = []any{map[string]any{"provider": versions.PackageSource + family, "version": version}}
	}
	objects := []any{map[string]any{
		"apiVersion": "meta.pkg.crossplane.io/v1", "kind": "Provider", "spec": spec,
		"metadata": map[string]any{
			"name": name, "labels": map[string]string{"pkg.crossplane.io/provider-family": family},
			"annotations": map[string]string{"meta.crossplane.io/description": "awslab's stand-in for " + name + " " + version},
		},
	}}
	for _, crd := range crds {
		objects = append(objects, crd)
	}
	i := image{name: versions.PackageSource + name + ":" + version, config: command(SelfMount, provider.Command)}
	for _, object := range objects {
		data, err := json.Marshal(object)
		if err != nil {
			return i, err
		}
		i.manifest = slices.Concat(i.manifest, separator[1:], data, separator[:1])
	}
	i.config.Env = []string{
		provider.EnvService + "=" + service, provider.EnvTerraform + "=" + mounted(tools.TerraformBinary()),
		provider.EnvSchemas + "=" + mounted(tools.Schemas.Path(tools.SchemaFile)),
		// A lab has ten of these pods.
		"GOGC=70",
	}
	if version == CrashingVersion {
		i.config = command("sh", "-c", "echo this version of the stand-in crashes on purpose; exit 1", "sh")
	}
	return i, nil
}

const autoReadyManifest = `apiVersion: meta.pkg.crossplane.io/v1
kind: Function
metadata:
  name: function-auto-ready
  annotations: {meta.crossplane.io/description: awslab's stand-in for function-auto-ready}
spec: {capabilities: [composition]}
`

func builtPackage(name, tag string) (image, error) {
	tool, _ := tools.Package(name)
	if !tool.Cached() {
		return image{}, fmt.Errorf("%s is not built yet; run `awslab up`", name)
	}
	i := image{name: versions.PackageSource + name + ":" + tag, config: command(mounted(tool.Path(tool.Name)))}
	if name == versions.AutoReadyName {
		i.manifest = []byte(autoReadyManifest)
		return i, nil
	}
	// A function has its CRDs in input, and a provider in crds.
	files, _ := filepath.Glob(tool.Path("package/*/*.yaml"))
	var documents [][]byte
	for _, file := range append([]string{tool.Path("package/crossplane.yaml")}, files...) {
		data, err := os.ReadFile(file)
		if err != nil {
			return image{}, err
		}
		documents = append(documents, bytes.TrimPrefix(data, separator[1:]))
	}
	i.manifest = bytes.Join(documents, separator)
	return i, nil
}
