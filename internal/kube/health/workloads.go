package health

import (
	"fmt"
	"slices"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
)

// Workload names a Deployment or StatefulSet, and how to act on it.
type Workload struct {
	// Component is the name that users know it by, and that `awslab logs` takes.
	Component       string
	Namespace, Name string
	// Key is the component's key in the stack file.
	Key string
}

// Workload diagnoses one Deployment or StatefulSet.
func (s *Snapshot) Workload(w Workload) Item {
	for _, d := range s.Deployments {
		if d.Namespace != w.Namespace || d.Name != w.Name {
			continue
		}
		for _, c := range d.Status.Conditions {
			if c.Type == appsv1.DeploymentReplicaFailure && c.Status == corev1.ConditionTrue {
				return failed(w.Component, CodePodRefused, "its pod is refused: "+c.Message,
					"kubectl describe deployment -n "+w.Namespace+" "+w.Name).hopeless()
			}
		}
		want := *d.Spec.Replicas
		rolledOut := d.Status.ObservedGeneration >= d.Generation && d.Status.UpdatedReplicas == want &&
			d.Status.Replicas == want
		return s.replicas(w, "deployment", d.Spec.Selector, want, rolledOut && d.Status.ReadyReplicas == want)
	}
	for _, set := range s.StatefulSets {
		if set.Namespace == w.Namespace && set.Name == w.Name {
			want := *set.Spec.Replicas
			rolledOut := set.Status.ObservedGeneration >= set.Generation && set.Status.UpdatedReplicas == want
			return s.replicas(w, "statefulset", set.Spec.Selector, want, rolledOut)
		}
	}
	return failed(w.Component, CodeMissing, fmt.Sprintf("%s/%s does not exist", w.Namespace, w.Name),
		"awslab up --refresh")
}

func (s *Snapshot) replicas(w Workload, kind string, selector *metav1.LabelSelector, want int32, rolledOut bool) Item {
	if want == 0 {
		return failed(w.Component, CodeScaledToZero, "it is scaled to zero",
			fmt.Sprintf("kubectl scale %s -n %s %s --replicas=1", kind, w.Namespace, w.Name))
	}
	var ready int32
	var unready []corev1.Pod
	for _, pod := range s.Pods {
		selected := labels.SelectorFromSet(selector.MatchLabels).Matches(labels.Set(pod.Labels))
		if !selected || pod.Namespace != w.Namespace || pod.DeletionTimestamp != nil {
			continue
		}
		if slices.ContainsFunc(pod.Status.Conditions, isReady) {
			ready++
		} else {
			unready = append(unready, pod)
		}
	}
	switch {
	case rolledOut && ready >= want:
		return Item{Name: w.Component, State: Healthy}
	case len(unready) == 0:
		return Waiting(w.Component, "%d of %d pods are up to date and ready", min(ready, want-1), want)
	}
	// During a rollout the newest pod is the one that matters.
	byAge := func(a, b corev1.Pod) int { return a.CreationTimestamp.Compare(b.CreationTimestamp.Time) }
	return s.pod(w, slices.MaxFunc(unready, byAge))
}

func isReady(c corev1.PodCondition) bool {
	return c.Type == corev1.PodReady && c.Status == corev1.ConditionTrue
}

func (s *Snapshot) pod(w Workload, pod corev1.Pod) Item {
	for _, volume := range pod.Spec.Volumes {
		if volume.PersistentVolumeClaim != nil {
			item := s.claim(w, volume.PersistentVolumeClaim.ClaimName)
			if item.State == Failed {
				return item
			}
		}
	}
	for _, c := range pod.Status.Conditions {
		if c.Type == corev1.PodScheduled && c.Reason == corev1.PodReasonUnschedulable {
			item := failed(w.Component, CodeUnschedulable, "its pod cannot be scheduled: "+c.Message,
				"give the cluster more room, or lower awslab:"+w.Key+".resources.requests; see `kubectl describe nodes`")
			if containsAny(c.Message, "insufficient", "didn't match") {
				return item.hopeless()
			}
			return item
		}
	}
	for _, c := range slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses) {
		item := s.container(w, c)
		if item.State == Failed {
			return item
		}
	}
	name := Holding(&pod)
	if len(pod.Spec.Containers) > 0 && name != pod.Spec.Containers[0].Name {
		return Waiting(w.Component, "pod %s waits for its container %s; see `awslab logs %s`", pod.Name, name, w.Component)
	}
	return Waiting(w.Component, "pod %s is starting", pod.Name)
}

// Holding names a pod's main container, or the init container or sidecar that keeps it from starting.
func Holding(pod *corev1.Pod) string {
	for i, c := range pod.Status.InitContainerStatuses {
		sidecar := i < len(pod.Spec.InitContainers) && pod.Spec.InitContainers[i].RestartPolicy != nil
		done := c.State.Terminated != nil && c.State.Terminated.ExitCode == 0
		started := c.Started != nil && *c.Started
		if (sidecar && !started) || (!sidecar && !done) {
			return c.Name
		}
	}
	if len(pod.Spec.Containers) == 0 {
		return ""
	}
	return pod.Spec.Containers[0].Name
}

func (s *Snapshot) container(w Workload, c corev1.ContainerStatus) Item {
	waiting := c.State.Waiting
	if waiting != nil {
		switch waiting.Reason {
		case "ErrImagePull", "ImagePullBackOff", "InvalidImageName":
			item := failed(w.Component, CodeImagePull, "image "+c.Image+" cannot be pulled: "+waiting.Message,
				"check awslab:"+w.Key+" and awslab:registryMirror, then run `awslab up`")
			if waiting.Reason == "InvalidImageName" || refusedByRegistry(waiting.Message) {
				return item.hopeless()
			}
			return item
		case "CreateContainerConfigError":
			return failed(w.Component, CodePodRefused, "its container cannot be made: "+waiting.Message, "awslab up --refresh")
		}
	}
	// A sidecar that fails its startup probe is stopped, and may then exit with 0.
	if c.Name == "docker" && c.RestartCount > 0 && (c.Started == nil || !*c.Started) {
		return failed(w.Component, CodeSidecar, "its container runtime, which only functions need, does not start; "+
			"rootless Docker and Podman often refuse it, and `awslab logs "+w.Component+" --previous` says why",
			"set awslab:localstack.dockerSidecar to false, then run `awslab up`").hopeless()
	}
	end := c.State.Terminated
	if end == nil {
		end = c.LastTerminationState.Terminated
	}
	// A container that has been running for a while is past its last exit.
	steady := c.State.Running != nil && s.Time.Sub(c.State.Running.StartedAt.Time) > time.Minute
	if end == nil || end.ExitCode == 0 || c.Ready || steady {
		return Item{State: Progressing}
	}
	cause := fmt.Sprintf("container %s exits with code %d (%d restarts)", c.Name, end.ExitCode, c.RestartCount)
	if end.Message != "" {
		cause += ": " + end.Message[max(0, len(end.Message)-400):]
	}
	item := failed(w.Component, CodeCrash, cause, "awslab logs "+w.Component+" --previous")
	if end.Reason == "OOMKilled" || containsAny(end.Message, "oom-killed") {
		item = failed(w.Component, CodeOutOfMemory, "container "+c.Name+" is killed for using too much memory",
			"raise awslab:"+w.Key+".resources.limits.memory, then run `awslab up`")
	}
	if c.RestartCount >= 2 && c.State.Running == nil {
		return item.hopeless()
	}
	return item
}

func (s *Snapshot) claim(w Workload, name string) Item {
	i := slices.IndexFunc(s.Claims, func(c corev1.PersistentVolumeClaim) bool {
		return c.Namespace == w.Namespace && c.Name == name
	})
	if i < 0 {
		return failed(w.Component, CodeUnboundClaim, "its claim "+name+" does not exist", "awslab up --refresh")
	}
	if s.Claims[i].Status.Phase == corev1.ClaimBound {
		return Item{State: Healthy}
	}
	for _, event := range s.Events {
		failure := event.Reason == "ProvisioningFailed" || event.Reason == "FailedBinding"
		if !failure || event.InvolvedObject.UID != s.Claims[i].UID {
			continue
		}
		item := failed(w.Component, CodeUnboundClaim, "its claim "+name+" is not bound: "+event.Message,
			"set awslab:localstack.persistence.storageClass to a class from `kubectl get storageclass`, then run `awslab up`")
		if containsAny(event.Message, "not found", "no storage class") {
			return item.hopeless()
		}
		return item
	}
	return Item{State: Progressing}
}
