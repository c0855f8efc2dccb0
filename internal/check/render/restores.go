package render

import (
	"strings"

	"k8s-lab.local/awslab/components/catalog/compose"
	"k8s-lab.local/awslab/internal/check/schema"
)

// warnOfRestores tells of a restoreFrom that the cluster would refuse. It only warns, since that field does nothing
// while the resource exists, and files do not show whether it does.
func warnOfRestores(o *schema.Object, templates *compose.Renderer) {
	for _, e := range EntriesOf(o.Unstructured, "") {
		if e.Options["restoreFrom"] == nil {
			continue
		}
		alone := o.DeepCopy()
		if e.InWorkload() {
			entries := map[string]any{e.Resource: e.Options}
			alone.Object["spec"] = map[string]any{"deletionPolicy": "Retain", "resources": entries}
		}
		parts, err := templates.Render(alone)
		if err != nil {
			continue
		}
		// These parts have no status, so the templates take their resources to be missing.
		result, err := templates.Step(alone, parts.Objects)
		if _, why, refused := strings.Cut(result.Error, "because restoreFrom "); err == nil && refused {
			o.Warn(e.Path()+".restoreFrom", "nothing would be restored, because it %s", why)
		}
	}
}
