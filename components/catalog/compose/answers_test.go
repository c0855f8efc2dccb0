package compose

import "k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

// WithAnswer returns a Renderer for which Crossplane answers one request with these objects.
func (r *Renderer) WithAnswer(request string, objects ...*unstructured.Unstructured) *Renderer {
	var items []any
	for _, o := range objects {
		items = append(items, map[string]any{"resource": o.Object})
	}
	answering := r.With()
	answering.owners[request] = map[string]any{"items": items}
	return answering
}
