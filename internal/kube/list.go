package kube

import (
	"context"
	"encoding/json"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// List decodes a resource's objects in all namespaces. A kind that the cluster lacks has none.
func List[T any](ctx context.Context, c *Client, gvr schema.GroupVersionResource, selector string) ([]T, error) {
	request := c.Discovery().RESTClient().Get().AbsPath("/apis", gvr.Group, gvr.Version, gvr.Resource)
	data, err := request.Param("labelSelector", selector).SetHeader("Accept", "application/json").Do(ctx).Raw()
	if apierrors.IsNotFound(err) {
		return nil, nil
	}
	if err != nil {
		return nil, fmt.Errorf("cannot list %s: %w", gvr.GroupResource(), err)
	}
	var list struct {
		Items []T `json:"items"`
	}
	err = json.Unmarshal(data, &list)
	return list.Items, err
}
