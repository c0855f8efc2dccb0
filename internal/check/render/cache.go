package render

import (
	"context"
	"reflect"
	"sync"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"k8s-lab.local/awslab/components/catalog/compose"
	"k8s-lab.local/awslab/internal/check/schema"
)

// Cache keeps what each catalog object becomes, for as long as the stack's catalog is the same.
type Cache struct {
	offer *compose.Catalog
	// byJSON has a function that renders once, under the JSON of each object.
	byJSON sync.Map
}

// useFor forgets what another catalog has rendered.
func (c *Cache) useFor(offer *compose.Catalog) {
	if !reflect.DeepEqual(c.offer, offer) {
		c.byJSON.Clear()
	}
	c.offer = offer
}

// render is safe for concurrent use.
func (c *Cache) render(object *unstructured.Unstructured, renderer *compose.Renderer) (compose.Result, error) {
	key, err := object.MarshalJSON()
	if err != nil {
		return compose.Result{}, err
	}
	once := sync.OnceValues(func() (compose.Result, error) { return renderer.Render(object) })
	first, _ := c.byJSON.LoadOrStore(string(key), once)
	return first.(func() (compose.Result, error))()
}

// renderAhead fills the cache on another core, while this one checks the parts. stop ends it.
func (c *catalog) renderAhead(ctx context.Context, documents []*schema.Object) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	var running sync.WaitGroup
	running.Go(func() {
		for _, o := range documents {
			if ctx.Err() == nil && o.Class == schema.CatalogObject && o.Valid && !usesOthers(o) {
				_, _ = c.cache.render(o.Unstructured, c.renderer)
			}
		}
	})
	return func() {
		cancel()
		running.Wait()
	}
}
