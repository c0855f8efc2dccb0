package retained

import (
	"context"
	"fmt"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"k8s-lab.local/awslab/components/catalog/compose"
	"k8s-lab.local/awslab/internal/kube"
)

// volumes lists the claims of a lab's databases and caches that have no server.
func (f *finder) volumes(ctx context.Context) (all []Resource, _ error) {
	volumes, err := f.client.Volumes(ctx)
	if err != nil {
		return nil, err
	}
	for _, v := range volumes {
		_, err := f.client.AppsV1().StatefulSets(v.Namespace).Get(ctx, v.Server, metav1.GetOptions{})
		if kube.IgnoreNotFound(err) != nil {
			return nil, err
		}
		if err == nil || v.Deleting {
			continue
		}
		all = append(all, Resource{
			Engine: v.Engine, Kind: "volume", Name: v.Claim, Adopt: f.howToAdoptVolume(v),
			Delete: "kubectl delete pvc " + v.Claim + " -n " + v.Namespace,
		})
	}
	return all, nil
}

// howToAdoptVolume goes by the entry that made the volume, unless that had existing or movedFrom.
func (f *finder) howToAdoptVolume(v kube.Volume) string {
	maker := compose.Entry{Region: f.catalog.Region, Kind: v.Kind, Namespace: v.Namespace, Name: v.Name, Entry: v.Entry}
	if strings.HasSuffix(v.Server, f.catalog.NameHash(maker)) {
		return howToAdopt(maker, v.Engine, nil)
	}
	return fmt.Sprintf("add the entry %s back to %s %s/%s, with the existing or movedFrom that it had",
		v.Entry, v.Kind, v.Namespace, v.Name)
}
