package manifest

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/filesys"
	"sigs.k8s.io/yaml"

	"k8s-lab.local/awslab/internal/yamlsafe"
)

var kustomizations = []string{"kustomization.yaml", "kustomization.yml", "Kustomization"}

// tracing holds Kustomize to the limits on input, and asks it where each object came from.
type tracing struct {
	filesys.FileSystem
	// faults say more than Kustomize's own error does.
	faults []*Error
}

func (t *tracing) ReadFile(path string) ([]byte, error) {
	data, err := yamlsafe.ReadFile(path)
	isRoot := slices.Contains(kustomizations, filepath.Base(path))
	if err != nil || (!isRoot && !slices.Contains([]string{".yaml", ".yml"}, filepath.Ext(path))) {
		return data, err
	}
	if _, faults := Parse(path, data); len(faults) > 0 {
		t.faults = append(t.faults, faults...)
		return nil, faults[0]
	}
	var k types.Kustomization
	// Kustomize says itself what is wrong with its own file.
	if readable := isRoot && k.Unmarshal(data) == nil; !readable || k.Kind == types.ComponentKind || slices.Contains(k.BuildMetadata, types.OriginAnnotations) {
		return data, nil
	}
	k.BuildMetadata = append(k.BuildMetadata, types.OriginAnnotations)
	return yaml.Marshal(k)
}

func (in *Input) build(file string) {
	dir, disk := filepath.Dir(file), &tracing{FileSystem: filesys.MakeFsOnDisk()}
	if data, _ := yamlsafe.ReadFile(file); strings.Contains(string(data), "kind: "+types.ComponentKind) {
		// A component is checked through the folders that use it.
		return
	}
	built, err := krusty.MakeKustomizer(krusty.MakeDefaultOptions()).Run(disk, dir)
	if len(disk.faults) > 0 {
		fault := disk.faults[0]
		absolute, _ := filepath.Abs(dir)
		if relative, err := filepath.Rel(absolute, fault.File); err == nil {
			fault.File = filepath.Join(dir, relative)
		}
		in.Faults = append(in.Faults, fault)
		return
	}
	if err != nil {
		in.Faults = append(in.Faults, &Error{file, 1, "cannot be built: " + err.Error()})
		return
	}
	sources := map[string]map[string][]Document{}
	for _, resource := range built.Resources() {
		origin, _ := resource.GetOrigin()
		err := resource.SetOrigin(nil)
		data, marshalErr := resource.AsYAML()
		first := len(in.Documents)
		if in.parse(file, data, cmp.Or(err, marshalErr)); len(in.Documents) == first || origin == nil || origin.Repo != "" || origin.Path == "" {
			continue
		}
		path := filepath.Join(dir, origin.Path)
		if sources[path] == nil {
			sources[path] = byKind(path)
		}
		// Lines are those of the object as it was written, whose name may have gained a prefix or suffix.
		d, longest := &in.Documents[first], -1
		for _, source := range sources[path][d.GetKind()] {
			if name := source.GetName(); len(name) > longest && strings.Contains(d.GetName(), name) {
				d.File, d.node, longest = source.File, source.node, len(name)
			}
		}
	}
}

func byKind(path string) map[string][]Document {
	data, _ := yamlsafe.ReadFile(path)
	documents, _ := Parse(path, data)
	kinds := map[string][]Document{}
	for _, d := range documents {
		kinds[d.GetKind()] = append(kinds[d.GetKind()], d)
	}
	return kinds
}
