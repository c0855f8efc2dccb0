package health

import (
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"k8s-lab.local/awslab/internal/kube"
)

// serversOf lists the databases and caches that a lab runs for a catalog object.
func serversOf(o *Object) []corev1.ObjectReference {
	return slices.DeleteFunc(o.Parts(), func(part corev1.ObjectReference) bool {
		return !o.Catalog() || part.Kind != "StatefulSet"
	})
}

func (s *Snapshot) readServers(ctx context.Context, c *kube.Client) error {
	done := map[string]bool{}
	for i := range s.Composites {
		o := &s.Composites[i]
		if len(serversOf(o))+len(jobsOf(o)) > 0 && !done[o.Namespace] {
			if err := s.ReadWorkloads(ctx, c, o.Namespace); err != nil {
				return err
			}
			done[o.Namespace] = true
		}
	}
	return nil
}

// servers diagnoses those of one object that the snapshot has.
func (s *Snapshot) servers(o *Object) (items []Item) {
	for _, part := range serversOf(o) {
		ref := "statefulset.apps/" + part.Name + " -n " + o.Namespace
		item := s.Workload(Workload{Component: ref, Namespace: o.Namespace, Name: part.Name})
		if item.Code != CodeMissing {
			items = append(items, adviseOnPod(item, part.Name+"-0 -n "+o.Namespace, "its pod is starting"))
		}
	}
	return items
}

// adviseOnPod replaces the advice for the stack's components: no setting of the stack is for the catalog's pods.
func adviseOnPod(item Item, pod, progress string) Item {
	switch item.Code {
	case CodeCrash, CodeOutOfMemory:
		item.Next = "kubectl logs " + item.Name + " --all-containers"
	case CodeImagePull:
		item.Next = "check awslab:registryMirror, then run `awslab up`"
	case CodeUnschedulable, CodePodRefused:
		item.Next = "kubectl describe pod " + pod
	case "":
		if item.State == Progressing {
			item.Cause = progress
		}
	}
	return item
}
