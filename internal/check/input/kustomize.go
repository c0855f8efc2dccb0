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

	"k8s-lab.local/awslab/internal/finding"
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
	fault *finding.Finding
}

func (t *tracing) ReadFile(path string) ([]byte, error) {
	if t.fault != nil {
		return nil, t.fault
	}
	data, err := yamlsafe.ReadFile(path)
	if err != nil {
		return nil, err
	}
	t.fault = t.check(path, data)
	if t.fault != nil {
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
	// This gives deprecated fields their new names, so that Kustomize does not print a warning for each file.
	k.FixKustomization()
	k.BuildMetadata = append(k.BuildMetadata, types.OriginAnnotations)
	return yaml.Marshal(k)
}

func (t *tracing) check(path string, data []byte) *finding.Finding {
	if t.data[path] {
		if err := t.budget.Text(data); err != nil {
			return new(explain(path, err))
		}
		return nil
	}
	documents, faults := parse(t.budget, path, data, false)
	if len(faults) > 0 {
		return &faults[0]
	}
	t.written[path] = documents
	for _, d := range documents {
		if slices.Contains(kustomizations, filepath.Base(path)) || d.GetAPIVersion() == "builtin" {
			if fault := t.checkInline(d); fault != nil {
				return fault
			}
		} else if d.GetKind() != "" {
			t.objects++
		}
	}
	if t.objects > MaxKustomized {
		return &finding.Finding{File: t.root, Line: 1, Message: fmt.Sprintf("it reads more than %d objects, and "+
			"Kustomize's time grows with the square of their number; split it, or check the output of "+
			"`kubectl kustomize` with - as the path", MaxKustomized)}
	}
	return nil
}

// checkInline holds the YAML inside a kustomization's texts, such as its patches, to the limits.
func (t *tracing) checkInline(d Document) *finding.Finding {
	for _, field := range Fields("", d.Object) {
		text, _ := field.Value.(string)
		if err := t.checkText(text); err != nil {
			fault := explain(d.File, err)
			fault.Line = d.Line(field.Path)
			return &fault
		}
	}
	return nil
}

// checkText also looks at the texts inside a text, since an inline transformer has a patch inside it in turn.
func (t *tracing) checkText(text string) error {
	if !strings.ContainsAny(text, "*[{\n") {
		return nil
	}
	var inner []string
	err := t.budget.Each([]byte(text), func(doc *yamlnode.Node) { inner = append(inner, textsBelow(doc.Content[0])...) })
	if yamlsafe.IsLimit(err) {
		return err
	}
	for _, text := range inner {
		if err := t.checkText(text); err != nil {
			return err
		}
	}
	return nil
}

func textsBelow(n *yamlnode.Node) (texts []string) {
	for _, child := range n.Content {
		texts = append(append(texts, child.Value), textsBelow(child)...)
	}
	return texts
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

// missingFile matches the cause at the end of Kustomize's long error for a path that does not exist.
var missingFile = regexp.MustCompile(`lstat (/[^:']+): no such file`)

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
		if relative, err := filepath.Rel(resolve(dir), fault.File); err == nil {
			fault.File = filepath.Join(dir, relative)
		}
		in.failUnlessForeign(file, *fault)
		return
	}
	if err != nil {
		message := "cannot be built: " + quotedPatch.ReplaceAllString(err.Error(), "")
		if missing := missingFile.FindAllStringSubmatch(message, -1); missing != nil {
			name, _ := filepath.Rel(resolve(dir), missing[len(missing)-1][1])
			message = "cannot be built: it needs " + name + ", which does not exist; add that, or take it off the list"
		}
		in.failUnlessForeign(file, finding.Finding{File: file, Line: 1, Message: message})
		return
	}
	// What was built takes the place of what was read, which has been paid for.
	var output yamlsafe.Budget
	for _, r := range built.Resources() {
		if err := in.addBuilt(&output, disk, file, r); err != nil {
			in.failWidely(finding.Finding{File: file, Line: 1, Message: err.Error()})
		}
		if output.Spent() {
			return
		}
	}
}

func (in *Input) addBuilt(budget *yamlsafe.Budget, disk *tracing, file string, r *resource.Resource) error {
	origin, _ := r.GetOrigin()
	if err := r.SetOrigin(nil); err != nil {
		return err
	}
	data, err := r.AsYAML()
	if err != nil {
		return err
	}
	documents, faults := parse(budget, file, data, false)
	in.Faults = append(in.Faults, faults...)
	for _, d := range documents {
		d.Set = file
		if origin != nil && origin.Repo == "" && origin.Path != "" {
			path := filepath.Join(filepath.Dir(file), origin.Path)
			d.takeLines(path, disk.written[resolve(path)])
		}
		in.Documents = append(in.Documents, d)
	}
	return nil
}

// takeLines gives a built object the file and lines at which it was written. Its name may have gained a prefix or
// a suffix since, so it is the candidate with the longest name that fits.
func (d *Document) takeLines(file string, candidates []Document) {
	longest := -1
	for _, written := range candidates {
		name := written.GetName()
		if len(name) > longest && strings.Contains(d.GetName(), name) && written.GetKind() == d.GetKind() {
			d.File, d.outline, longest = file, written.outline, len(name)
		}
	}
}
