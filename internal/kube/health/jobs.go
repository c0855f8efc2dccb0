package health

import (
	"slices"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
)

// jobsOf lists the Jobs that prepare a catalog object's databases. None matters once the object is Ready.
func jobsOf(o *Object) []corev1.ObjectReference {
	return slices.DeleteFunc(o.Parts(), func(part corev1.ObjectReference) bool {
		return !o.Catalog() || part.Kind != "Job" || o.Is("Ready")
	})
}

// jobs diagnoses those of one object that have not finished.
func (s *Snapshot) jobs(o *Object) (items []Item) {
	for _, part := range jobsOf(o) {
		ref := "job.batch/" + part.Name + " -n " + o.Namespace
		i := slices.IndexFunc(s.Pods, func(pod corev1.Pod) bool {
			ours := pod.Namespace == o.Namespace && pod.Labels[batchv1.JobNameLabel] == part.Name
			return ours && pod.Status.Phase != corev1.PodFailed
		})
		if i < 0 {
			items = append(items, Waiting(ref, "it has no pod yet; if this lasts, see `kubectl describe %s`", ref))
			continue
		}
		pod := s.Pods[i]
		if pod.Status.Phase == corev1.PodSucceeded {
			continue
		}
		item := s.pod(Workload{Component: ref, Namespace: o.Namespace}, pod)
		items = append(items, adviseOnPod(item, pod.Name+" -n "+o.Namespace, "it is making the database's users"))
	}
	return items
}
