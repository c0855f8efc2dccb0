package health

import (
	"cmp"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/kube"
)

// Resource diagnoses a managed resource or composite by its own status.
func Resource(o *Object) Item {
	ref := o.Ref()
	synced := o.Condition("Synced")
	message := synced.Message
	if async := o.Condition("LastAsyncOperation"); synced.Status != metav1.ConditionFalse &&
		async.Status == metav1.ConditionFalse {
		// The real provider reports success while it retries in the background.
		synced.Status, message = metav1.ConditionFalse, async.Message
	}
	if parts := o.Condition("PartsSynced"); synced.Status != metav1.ConditionFalse &&
		parts.Status == metav1.ConditionFalse {
		synced.Status, message = metav1.ConditionFalse, parts.Message
	}
	describe := "kubectl describe " + ref
	switch {
	case o.Annotations["crossplane.io/paused"] == "true":
		return failed(ref, "paused", "reconciliation is paused", "kubectl annotate "+ref+" crossplane.io/paused-")
	case synced.Status != metav1.ConditionFalse && o.DeletionTimestamp != nil:
		return Waiting(ref, "being deleted")
	case o.Is("Ready") && synced.Status == metav1.ConditionTrue:
		return Item{Name: ref, State: Healthy, Detail: cmp.Or(o.Status.AtProvider.ARN, o.Status.AtProvider.ID)}
	case synced.Status == "":
		return Waiting(ref, "not reconciled yet")
	case synced.Status != metav1.ConditionFalse:
		return Waiting(ref, "%s", cmp.Or(o.Condition("Ready").Message, "being created"))
	case strings.Contains(message, "cannot determine creation result"):
		// The provider does not notice the removal by itself, so the command changes another annotation too.
		const pending = "crossplane.io/external-create-pending"
		return failed(ref, "create-interrupted", "a create was interrupted, so the resource may or may not exist",
			"look for it in AWS; if it exists under an id that AWS chose, put that id in the crossplane.io/external-name annotation; then run `kubectl annotate --overwrite "+
				ref+" "+pending+"- "+kube.RetryAnnotation+"="+o.ResourceVersion+"`")
	case strings.Contains(message, "cannot resolve references"):
		return failed(ref, "reference", message,
			"create the object that it refers to, or correct the reference: kubectl edit "+ref)
	case containsAny(message, "providerconfig") && containsAny(message, "not found"):
		return failed(ref, "no-provider-config", message, "set spec.providerConfigRef.name to default: kubectl edit "+ref)
	case o.DeletionTimestamp != nil && strings.Contains(message, "BucketNotEmpty"):
		return failed(ref, "delete-failed", message, "aws s3 rm --recursive s3://"+o.Annotations[awsapi.ExternalName])
	case o.DeletionTimestamp != nil:
		return failed(ref, "delete-failed", message, "remove the cause in AWS; the delete is retried by itself. "+describe)
	case strings.Contains(message, "requires replacing it"):
		return failed(ref, "update-failed", message,
			"change that field back, or make a new object under another name: kubectl edit "+ref)
	case strings.Contains(message, "update failed"):
		return failed(ref, "update-failed", message, "correct the spec: kubectl edit "+ref)
	case strings.Contains(message, "create failed"):
		return failed(ref, "create-failed", message, "correct the spec: kubectl edit "+ref)
	}
	return failed(ref, "sync-failed", message, describe)
}

// Config diagnoses a provider config by the Ready condition that the prober sets.
func Config(o *Object, probed bool) Item {
	ready := o.Condition("Ready")
	switch {
	case o.DeletionTimestamp != nil:
		return failed(o.Ref(), "config-terminating", "it is being deleted, and stays only while resources use it",
			"delete those resources, then run `awslab up --refresh`")
	case ready.Status == metav1.ConditionFalse:
		return failed(o.Ref(), "cannot-connect", ready.Message, "awslab up --refresh")
	case probed && (ready.Status == "" || ready.ObservedGeneration < o.Generation):
		return Waiting(o.Ref(), "not probed yet")
	}
	return Item{Name: o.Ref(), State: Healthy}
}
