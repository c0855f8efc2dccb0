package input

import (
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"helm.sh/helm/v3/pkg/chart"
	"helm.sh/helm/v3/pkg/chart/loader"
	"helm.sh/helm/v3/pkg/chartutil"
	"helm.sh/helm/v3/pkg/engine"

	"k8s-lab.local/awslab/internal/finding"
	"k8s-lab.local/awslab/internal/yamlsafe"
)

const chartFile = "Chart.yaml"

// release is what `helm template` assumes.
var release = chartutil.ReleaseOptions{Name: "release-name", Namespace: "default", Revision: 1, IsInstall: true}

// chartOf returns the folder of the outermost Helm chart that a file is part of, or "". Other files in that folder,
// such as those in crds, are plain manifests.
func chartOf(file string) (found string) {
	name := filepath.Base(file)
	if (name == chartFile || strings.HasPrefix(name, "values")) && exists(filepath.Join(filepath.Dir(file), chartFile)) {
		found = filepath.Dir(file)
	}
	// The relative path is for messages, and the full one has the names of the folders above.
	dir, shown := filepath.Dir(full(file)), filepath.Dir(file)
	for ; dir != filepath.Dir(dir); dir, shown = filepath.Dir(dir), filepath.Join(shown, "..") {
		name := filepath.Base(dir)
		if slices.Contains([]string{"templates", "charts", "files"}, name) && exists(filepath.Join(filepath.Dir(dir), chartFile)) {
			found = filepath.Join(shown, "..")
		}
	}
	return found
}

// renderChart adds the objects of the chart that has this Chart.yaml, as `helm template` prints them.
func (in *Input) renderChart(file string) {
	dir := filepath.Dir(file)
	values, fault := in.values()
	if fault != nil {
		in.failWidely(*fault)
		return
	}
	c, err := in.loadChart(dir, 0)
	if err == nil && c.Metadata.Type == "library" {
		return
	}
	var rendered map[string]string
	if err == nil {
		rendered, err = renderTemplates(c, values)
	}
	if err != nil {
		in.failUnlessForeign(file, explainChart(file, err))
		return
	}
	before := len(in.Documents) + len(in.Faults)
	for _, name := range slices.Sorted(maps.Keys(rendered)) {
		if path.Base(name) == "NOTES.txt" || in.budget.Spent() {
			continue
		}
		// A name starts with that of the chart.
		_, rest, _ := strings.Cut(name, "/")
		if template := filepath.Join(dir, rest); !in.ignorer.leavesOut(dir, template, false) {
			in.addRendered(file, template, rendered[name])
		}
	}
	if len(in.Documents)+len(in.Faults) == before {
		in.LeftOut.add(EmptyChart, dir)
	}
}

// values merges the files of values. As for Helm, a later one wins.
func (in *Input) values() (map[string]any, *finding.Finding) {
	merged := map[string]any{}
	for _, file := range in.options.Values {
		data, err := yamlsafe.ReadFile(file)
		if err != nil {
			return nil, &finding.Finding{File: file, Line: 1, Message: "--values: " + err.Error()}
		}
		documents, faults := parse(new(yamlsafe.Budget), file, data, true)
		if len(faults) > 0 {
			return nil, &faults[0]
		}
		if len(documents) == 0 {
			continue
		}
		// Helm's own reader gives numbers the types that templates expect.
		text, _ := documents[0].MarshalJSON()
		values, err := chartutil.ReadValues(text)
		if err != nil || documents[0].Object == nil {
			return nil, &finding.Finding{File: file, Line: 1, Message: "--values: must be a mapping of names to values"}
		}
		merged = chartutil.MergeTables(values, merged)
	}
	return merged, nil
}

// maxChartDepth ends a circle of charts that depend on each other.
const maxChartDepth = 8

// loadChart also loads the dependencies that are folders on this machine. It fetches none.
func (in *Input) loadChart(dir string, depth int) (*chart.Chart, error) {
	if depth > maxChartDepth {
		return nil, fmt.Errorf("its dependencies are nested more than %d deep", maxChartDepth)
	}
	c, err := loader.LoadDir(dir)
	if err != nil {
		return nil, err
	}
	for _, wanted := range c.Metadata.Dependencies {
		if slices.ContainsFunc(c.Dependencies(), func(have *chart.Chart) bool { return have.Name() == wanted.Name }) {
			continue
		}
		folder, isLocal := strings.CutPrefix(wanted.Repository, "file://")
		var dependency *chart.Chart
		if isLocal {
			dependency, err = in.loadChart(filepath.Join(dir, folder), depth+1)
		} else if in.options.Old != nil {
			dependency, err = fetchedSince(in.options.Old.Now(dir), wanted)
		}
		switch {
		case err != nil:
			return nil, err
		case dependency == nil:
			in.LeftOut.add(NotFetched, filepath.Join(dir, "charts", wanted.Name))
		default:
			c.AddDependency(dependency)
		}
	}
	return c, nil
}

// fetchedSince returns a dependency of an old chart from the folder of the new one, where Git does not track it.
// It is nil if that lacks it too.
func fetchedSince(dir string, wanted *chart.Dependency) (found *chart.Chart, _ error) {
	if !isFolder(filepath.Join(dir, "charts")) {
		return found, nil
	}
	now, err := loader.LoadDir(dir)
	if err != nil {
		return nil, err
	}
	for _, have := range now.Dependencies() {
		if have.Name() == wanted.Name {
			found = have
		}
	}
	if found != nil && !chartutil.IsCompatibleRange(wanted.Version, found.Metadata.Version) {
		return nil, fmt.Errorf("it needs %s %s, and only %s has been fetched", wanted.Name, wanted.Version, found.Metadata.Version)
	}
	return found, nil
}

func renderTemplates(c *chart.Chart, values map[string]any) (map[string]string, error) {
	if err := chartutil.ProcessDependenciesWithMerge(c, values); err != nil {
		return nil, err
	}
	all, err := chartutil.ToRenderValues(c, values, release, nil)
	if err != nil {
		return nil, err
	}
	return engine.Render(c, all)
}

// templatePlace matches where Helm says that a template has failed.
var templatePlace = regexp.MustCompile(`[^/\s(]+/((?:charts/\S+/)?templates/[^:\s]+):(\d+)`)

func explainChart(file string, err error) finding.Finding {
	fault := finding.Finding{File: file, Line: 1, Message: "Helm cannot render the chart: " +
		strings.Join(strings.Fields(err.Error()), " ") + "; if it needs values, pass --values"}
	if place := templatePlace.FindStringSubmatch(err.Error()); place != nil {
		if template := filepath.Join(filepath.Dir(file), place[1]); exists(template) {
			fault.File = template
			fault.Line, _ = strconv.Atoi(place[2])
		}
	}
	return fault
}

// addRendered adds the objects that one template has given, with that template's lines.
func (in *Input) addRendered(chart, template, text string) {
	// Helm too takes the last of a key that is set twice.
	documents, faults := parse(&in.budget, template, []byte(text), true)
	source, _ := yamlsafe.ReadFile(template)
	lines := sourceLines(string(source), text)
	for _, fault := range faults {
		fault.Line = int(lines.of(int32(fault.Line)))
		fault.Message = "as Helm renders it: " + fault.Message
		in.failUnlessForeign(chart, fault)
	}
	for _, d := range documents {
		d.Set = chart
		d.outline.renumber(lines)
		in.Documents = append(in.Documents, d)
	}
}
