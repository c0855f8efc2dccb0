package input

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	yamlnode "go.yaml.in/yaml/v3"
	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/api/resource"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/filesys"
	"sigs.k8s.io/yaml"

	"k8s-lab.local/awslab/internal/yamlsafe"
)

var kustomizations = []string{"kustomization.yaml", "kustomization.yml", "Kustomization"}

// MaxKustomized bounds the objects that one kustomization reads. Kustomize compares each with all the others.
const MaxKustomized = 2000

// tracing holds Kustomize to the limits on input, and asks it where each object came from.
type tracing struct {
	filesys.FileSystem
	root   string
	budget *yamlsafe.Budget
	// data has the files that generators read, which need not be YAML.
	data map[string]bool
	// written has the documents of each file that was read, and objects counts them.
	written map[string][]Document
	objects int
	// fault says more than Kustomize's own error does.
	fault *Error
}

func (t *tracing) ReadFile(path string) ([]byte, error) {
	if t.fault != nil {
		return nil, t.fault
	}
	data, err := yamlsafe.ReadFile(path)
	if err != nil {
		return nil, err
	}
	if t.fault = t.check(path, data); t.fault != nil {
		return nil, t.fault
	}
	var k types.Kustomization
	if !slices.Contains(kustomizations, filepath.Base(path)) || k.Unmarshal(data) != nil {
		return data, nil //nolint:nilerr // Kustomize itself says what is wrong with its own file
	}
	t.noteDataFiles(filepath.Dir(path), k)
	if k.Kind == types.ComponentKind || slices.Contains(k.BuildMetadata, types.OriginAnnotations) {
		return data, nil
	}
	k.BuildMetadata = append(k.BuildMetadata, types.OriginAnnotations)
	return yaml.Marshal(k)
}

func (t *tracing) check(path string, data []byte) *Error {
	if t.data[path] {
		return explain(path, t.budget.Text(data), 0)
	}
	documents, faults := parse(t.budget, path, data, false)
	if len(faults) > 0 {
		return faults[0]
	}
	hasPatches := false
	for _, d := range documents {
		if slices.Contains(kustomizations, filepath.Base(path)) || d.GetAPIVersion() == "builtin" {
			hasPatches = true
		} else if d.GetKind() != "" {
			t.objects++
		}
	}
	if hasPatches {
		nodes, _ := new(yamlsafe.Budget).Decode(data)
		for _, n := range nodes {
			if fault := t.checkInline(path, n); fault != nil {
				return fault
			}
		}
	}
	if t.written[path] = documents; t.objects > MaxKustomized {
		return &Error{File: t.root, Line: 1, Message: fmt.Sprintf("it reads more than %d objects, and Kustomize's time grows with the square of "+
			"their number; split it, or check the output of `kubectl kustomize` with - as the path", MaxKustomized)}
	}
	return nil
}

// checkInline holds the YAML inside a kustomization's texts, such as its patches, to the limits.
func (t *tracing) checkInline(path string, n *yamlnode.Node) *Error {
	if strings.ContainsAny(n.Value, "*[{\n") {
		if fault := explain(path, t.budget.Text([]byte(n.Value)), n.Line); fault != nil {
			return fault
		}
		// An inline transformer has a patch inside it in turn.
		inner, _ := new(yamlsafe.Budget).Decode([]byte(n.Value))
		for _, doc := range inner {
			for _, child := range doc.Content[0].Content {
				if fault := t.checkInline(path, child); fault != nil {
					return &Error{File: path, Line: n.Line, Message: fault.Message}
				}
			}
		}
	}
	for _, child := range n.Content {
		if fault := t.checkInline(path, child); fault != nil {
			return fault
		}
	}
	return nil
}

func (t *tracing) noteDataFiles(dir string, k types.Kustomization) {
	var sources []types.KvPairSources
	for _, generator := range k.ConfigMapGenerator {
		sources = append(sources, generator.KvPairSources)
	}
	for _, generator := range k.SecretGenerator {
		sources = append(sources, generator.KvPairSources)
	}
	for _, s := range sources {
		for _, file := range slices.Concat(s.FileSources, s.EnvSources, []string{s.EnvSource}) {
			// An entry may be key=file.
			t.data[resolve(filepath.Join(dir, file[strings.Index(file, "=")+1:]))] = true
		}
	}
}

// resolve returns a path as Kustomize names it.
func resolve(path string) string {
	absolute, _ := filepath.Abs(path)
	resolved, _ := filepath.EvalSymlinks(absolute)
	return cmp.Or(resolved, absolute)
}

// componentKind matches the top-level kind of a component, which need not be within the limits yet.
var componentKind = regexp.MustCompile(`(?m)^kind: *["']?` + types.ComponentKind + `\b`)

// quotedPatch matches where an error of Kustomize repeats a whole patch or generator, which may hold secrets.
var quotedPatch = regexp.MustCompile("(?s) with config: `.*`| from \\[patch: .*\\]")

func (in *Input) build(file string) {
	if data, _ := yamlsafe.ReadFile(file); componentKind.Match(data) {
		// A component is checked through the folders that use it.
		return
	}
	dir := filepath.Dir(file)
	disk := &tracing{
		FileSystem: filesys.MakeFsOnDisk(), root: resolve(file), budget: &in.budget,
		data: map[string]bool{}, written: map[string][]Document{},
	}
	built, err := krusty.MakeKustomizer(krusty.MakeDefaultOptions()).Run(disk, dir)
	for path := range disk.written {
		in.noteListed(path)
	}
	for path := range disk.data {
		in.noteListed(path)
	}
	if fault := disk.fault; fault != nil {
		fault.ofAll = true
		if relative, err := filepath.Rel(resolve(dir), fault.File); err == nil {
			fault.File = filepath.Join(dir, relative)
		}
		in.Faults = append(in.Faults, fault)
		return
	}
	if err != nil {
		message := "cannot be built: " + quotedPatch.ReplaceAllString(err.Error(), "")
		in.Faults = append(in.Faults, &Error{File: file, Line: 1, Message: message, ofAll: true})
		return
	}
	// What was built takes the place of what was read, which has been paid for.
	var output yamlsafe.Budget
	for _, r := range built.Resources() {
		if in.addBuilt(&output, disk, file, r); output.Spent() {
			return
		}
	}
}

func (in *Input) addBuilt(budget *yamlsafe.Budget, disk *tracing, file string, r *resource.Resource) {
	origin, _ := r.GetOrigin()
	err := r.SetOrigin(nil)
	data, marshalErr := r.AsYAML()
	if err := cmp.Or(err, marshalErr); err != nil {
		in.Faults = append(in.Faults, &Error{File: file, Line: 1, Message: err.Error(), ofAll: true})
		return
	}
	documents, faults := parse(budget, file, data, false)
	in.Faults = append(in.Faults, faults...)
	for _, d := range documents {
		if d.Set = file; origin != nil && origin.Repo == "" && origin.Path != "" {
			// Lines are those of the object as it was written, whose name may have gained a prefix or suffix.
			path, kind, built, longest := filepath.Join(filepath.Dir(file), origin.Path), d.GetKind(), d.GetName(), -1
			for _, source := range disk.written[resolve(path)] {
				if name := source.GetName(); len(name) > longest && strings.Contains(built, name) && source.GetKind() == kind {
					d.File, d.outline, longest = path, source.outline, len(name)
				}
			}
		}
		in.Documents = append(in.Documents, d)
	}
}
