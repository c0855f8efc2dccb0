package kube

import (
	"context"
	"encoding/json"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/rest"
)

// firstPage is how many objects List asks for before it takes a kind for one that has many.
const firstPage = "50"

type page[T any] struct {
	Metadata metav1.ListMeta `json:"metadata"`
	Items    []T             `json:"items"`
}

// List decodes a resource's objects in all namespaces, as they are now. A kind that the cluster lacks has none.
func List[T any](ctx context.Context, c *Client, gvr schema.GroupVersionResource, selector string) ([]T, error) {
	request := func() *rest.Request {
		return c.Discovery().RESTClient().Get().AbsPath("/apis", gvr.Group, gvr.Version, gvr.Resource).
			Param("labelSelector", selector).SetHeader("Accept", "application/json")
	}
	data, err := readAll(ctx, request)
	if apierrors.IsNotFound(err) {
		return nil, nil
	}
	if err != nil {
		return nil, fmt.Errorf("cannot list %s: %w", gvr.GroupResource(), err)
	}
	var list page[T]
	err = json.Unmarshal(data, &list)
	return list.Items, err
}

// readAll returns a whole list. With an etcd older than 3.5.13, an API server answers a plain request from there,
// which takes six times as long as from its cache. So a long list comes from the cache, once that has caught up with
// the version of the list's first page.
func readAll(ctx context.Context, request func() *rest.Request) ([]byte, error) {
	data, err := request().Param("limit", firstPage).Do(ctx).Raw()
	if err != nil {
		return nil, err
	}
	var first page[struct{}]
	if err := json.Unmarshal(data, &first); err != nil {
		return nil, err
	}
	if first.Metadata.Continue == "" {
		return data, nil
	}
	data, err = request().Param("resourceVersion", first.Metadata.ResourceVersion).
		Param("resourceVersionMatch", string(metav1.ResourceVersionMatchNotOlderThan)).MaxRetries(0).Do(ctx).Raw()
	if err == nil {
		return data, nil
	}
	// The server gives its cache three seconds.
	return request().Do(ctx).Raw()
}
