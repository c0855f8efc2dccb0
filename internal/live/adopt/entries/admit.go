package entries

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"

	"k8s-lab.local/awslab/components/catalog/compose"
	"k8s-lab.local/awslab/components/catalog/engine"
	"k8s-lab.local/awslab/internal/check/input"
	"k8s-lab.local/awslab/internal/check/schema"
	"k8s-lab.local/awslab/internal/finding"
	"k8s-lab.local/awslab/internal/kube"
)

// newBuilder starts with an empty Workload, and fails if its name is not valid.
func newBuilder(ctx context.Context, request Request) (*builder, error) {
	// Result.Say tells what the stack must allow the team.
	open := request.Catalog
	open.AnyNamespace, open.Teams = true, nil
	checker, err := schema.NewChecker(nil, "", &open)
	if err != nil {
		return nil, err
	}
	b := &builder{Request: request, checker: checker, maxEntries: maxEntries(open)}
	b.LeftOut = map[string][]string{}
	b.Workload = Workload{APIVersion: kube.PlatformGroup + "/" + compose.Version, Kind: "Workload"}
	b.Workload.Metadata.Name, b.Workload.Metadata.Namespace = request.Name, request.Namespace
	b.Workload.Spec.Resources = map[string]Entry{}
	if err := b.admit(ctx, b.Workload, "metadata.name"); err != nil {
		return nil, errors.New("--workload" + err.Error())
	}
	return b, nil
}

// set makes an entry that of a draft, if the Workload is still valid with it.
func (b *builder) set(ctx context.Context, d *draft, entry Entry) error {
	next := b.Workload
	next.Spec.Resources = maps.Clone(next.Spec.Resources)
	next.Spec.Resources[d.name] = entry
	if err := b.admit(ctx, next, "spec.resources."+d.name); err != nil {
		return errors.New("the catalog would refuse the entry: " + strings.TrimLeft(err.Error(), ".: "))
	}
	b.Workload, d.Entry = next, entry
	return nil
}

// admit holds a Workload against the schema and the gate. It returns the first fault, less a start of its path.
func (b *builder) admit(ctx context.Context, w Workload, start string) error {
	object, err := w.object()
	if err != nil {
		return err
	}
	if _, err := b.checker.Check(ctx, object); err != nil {
		return err
	}
	for _, f := range object.Findings {
		if !f.Warning {
			// The API server's own findings have an entry's name in brackets.
			f.Path = strings.NewReplacer("[", ".", "]", "").Replace(f.Path)
			return errors.New(strings.TrimPrefix(f.Text(), start))
		}
	}
	return nil
}

func (w Workload) object() (*input.Object, error) {
	data, err := json.Marshal(w)
	if err != nil {
		return nil, err
	}
	documents, faults := input.Parse("", data)
	if len(faults) > 0 {
		return nil, finding.Faults(faults)
	}
	return input.NewObject(documents[0]), nil
}

func maxEntries(c compose.Catalog) int {
	workload := c.Schema(compose.Kinds()[0])
	return int(*workload.Properties["spec"].Properties["resources"].MaxProperties)
}

// team returns the team that has the namespace. Its name is "" if there is none.
func (r Request) team() (string, compose.Team) {
	for name, team := range r.Catalog.Teams {
		if slices.Contains(team.Namespaces, r.Namespace) {
			return name, team
		}
	}
	return "", compose.Team{}
}

// unlisted asks the gate about each entry, for a team that lacks nothing else.
func (b *builder) unlisted() (all []string, _ error) {
	_, team := b.team()
	team.Namespaces, team.AllowedEngines = []string{b.Namespace}, engine.Names()
	catalog := b.Catalog
	catalog.Teams = map[string]compose.Team{"own": team}
	judge, err := catalog.Judge()
	if err != nil {
		return nil, err
	}
	for _, d := range b.drafts {
		alone := b.Workload
		alone.Spec.Resources = map[string]Entry{d.name: d.Entry}
		object, err := alone.object()
		if err != nil {
			return nil, err
		}
		if judge(object.Object, b.Namespace) != nil {
			all = append(all, d.Engine+":"+d.Existing)
		}
	}
	return all, nil
}
