package kube

import (
	"context"

	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// ServerLabel has the name of a lab's database or cache, on its pod and on the claim of its volume.
const ServerLabel = "platform.io/server"

// Volume is the claim that holds the data of a lab's database or cache.
type Volume struct {
	Namespace, Claim string
	// Server is the StatefulSet that it was made for.
	Server string
	// Kind and Name are those of the catalog object. A single-purpose kind has no Entry.
	Kind, Name, Entry, Engine string
	Deleting                  bool
	Size                      resource.Quantity
	Annotations               map[string]string
}

// Volumes lists them in all namespaces.
func (c *Client) Volumes(ctx context.Context) (all []Volume, _ error) {
	claims, err := c.CoreV1().PersistentVolumeClaims("").List(ctx, metav1.ListOptions{LabelSelector: ServerLabel})
	if err != nil {
		return nil, err
	}
	for _, claim := range claims.Items {
		owner := func(key string) string { return claim.Annotations["platform.io/"+key] }
		all = append(all, Volume{
			Namespace: claim.Namespace, Claim: claim.Name, Server: claim.Labels[ServerLabel],
			Kind: owner("kind"), Name: owner("name"), Entry: owner("entry"), Engine: owner("engine"),
			Deleting: claim.DeletionTimestamp != nil, Size: *claim.Spec.Resources.Requests.Storage(),
			Annotations: claim.Annotations,
		})
	}
	return all, nil
}
