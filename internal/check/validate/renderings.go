package validate

import (
	"cmp"
	"context"
	"sync"

	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"k8s-lab.local/awslab/components/catalog/compose"
)

// renderings keeps what each catalog object becomes, by its JSON. It is safe for concurrent use.
type renderings struct{ byJSON sync.Map }

func (r *renderings) of(object *unstructured.Unstructured, renderer *compose.Renderer) (compose.Result, error) {
	key, err := object.MarshalJSON()
	if err != nil {
		return compose.Result{}, err
	}
	render, _ := r.byJSON.LoadOrStore(string(key), sync.OnceValues(func() (compose.Result, error) { return renderer.Render(object) }))
	return render.(func() (compose.Result, error))()
}

// largestAhead keeps an object that its schema would refuse from costing much. Any larger is rendered after its check.
const largestAhead = 16 << 10

// renderAhead renders copies of the catalog objects on another core, while the checks work through the originals.
// stop ends it.
func (c *catalog) renderAhead(ctx context.Context, objects []object) (stop func()) {
	var copies []*unstructured.Unstructured
	for _, o := range objects {
		if _, ours := compose.FindKind(o.GroupVersionKind().GroupKind()); ours && c.offer != nil && o.get("spec.uses") == nil {
			if text, err := o.MarshalJSON(); err == nil && len(text) <= largestAhead {
				copies = append(copies, o.DeepCopy())
			}
		}
	}
	ctx, cancel := context.WithCancel(ctx)
	var running sync.WaitGroup
	running.Go(func() {
		for i := 0; i < len(copies) && ctx.Err() == nil; i++ {
			u := copies[i]
			defaulting.Default(u.Object, c.schemas[u.GetKind()].root)
			u.SetNamespace(cmp.Or(u.GetNamespace(), "default"))
			_, _ = c.rendered.of(u, c.renderer)
		}
	})
	return func() {
		cancel()
		running.Wait()
	}
}
