package plan

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"

	"k8s-lab.local/awslab/internal/check/render"
)

// checkSource says what is wrong with the movedFrom of an entry whose resource no entry of the base has, or "".
func (e *entry) checkSource(base *Side) string {
	if !e.IsMoved() || e.MovedFrom == e.Address {
		return ""
	}
	workload := base.workloadNear(e.MovedFrom, e.owner)
	if workload == nil || workload.opaque {
		return ""
	}
	i := slices.IndexFunc(workload.entries, func(old *entry) bool { return old.Address == e.MovedFrom })
	dropsOne := slices.ContainsFunc(workload.entries, func(old *entry) bool { return !old.goesOn() })
	if i < 0 && (slices.Contains(base.staying, workload) || !dropsOne) {
		// An earlier change may have let go of the resource.
		return ""
	}
	if i < 0 {
		return fmt.Sprintf("movedFrom names %s, which has no such entry before this change; correct the name. If an "+
			"earlier change removed it, drop that Workload's other entries in a change of their own", e.MovedFrom)
	}
	switch old := workload.entries[i]; {
	case old.Claim() == e.Claim():
		return ""
	case old.Engine != e.Engine:
		return fmt.Sprintf("%s has engine %s, and a move cannot change that; write engine: %[2]s",
			old.Label(), old.Engine)
	case old.Region != e.Region:
		return fmt.Sprintf("%s is in %s, and a move cannot change that; write region: %[2]s", old.Label(), old.Region)
	default:
		return fmt.Sprintf("this names another resource than %s has; write %s in place of what it has now",
			old.Label(), e.lineToTake(old))
	}
}

// workloadNear returns the Workload of an address, or nil. Of several, it prefers the one in an object's folder.
func (s *Side) workloadNear(at render.Address, near *object) (found *object) {
	for _, o := range slices.Concat(s.objects, s.staying) {
		named := o.ofCatalog() && o.Kind == "Workload" && o.namespace == at.Namespace && o.name == at.Workload
		if named && (found == nil || o.folder() == near.folder()) {
			found = o
		}
	}
	return found
}

// lineToTake is what the entry needs in order to have the resource of another.
func (e *entry) lineToTake(old *entry) string {
	switch {
	case old.Existing != "":
		return "existing: " + inYAML(old.Existing)
	case !old.InWorkload():
		return "existing: " + inYAML(old.main().awsName())
	}
	from := cmp.Or(old.MovedFrom, old.Address)
	line := "movedFrom: {resource: " + inYAML(from.Resource)
	if from.Workload != e.Workload {
		line += ", workload: " + inYAML(from.Workload)
	}
	if from.Namespace != e.Namespace {
		line += ", namespace: " + inYAML(from.Namespace)
	}
	return line + "}"
}

// inYAML quotes a name that YAML would read as something else, such as no or 2024.
func inYAML(name string) string {
	text, _ := yaml.Marshal(name)
	return strings.TrimSpace(string(text))
}
