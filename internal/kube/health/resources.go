package health

import (
	"cmp"
	"slices"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/kube"
)

// Resource diagnoses a managed resource or composite by its own status.
func Resource(o *Object) Item {
	ref := o.Ref()
	synced := o.Condition("Synced")
	message := synced.Message
	async := o.Condition("LastAsyncOperation")
	// A create that was cut short may have made the resource all the same. Its error stays until the next operation.
	made := async.Reason == "AsyncCreateFailure" && o.Is("Ready", "Synced")
	if synced.Status != metav1.ConditionFalse && async.Status == metav1.ConditionFalse && !made {
		// The real provider reports success while it retries in the background.
		synced.Status, message = metav1.ConditionFalse, async.Message
	}
	parts := o.Condition("PartsSynced")
	if synced.Status != metav1.ConditionFalse && parts.Status == metav1.ConditionFalse {
		synced.Status, message = metav1.ConditionFalse, parts.Message
	}
	switch {
	case meta.IsPaused(o):
		return failed(ref, CodePaused, "reconciliation is paused", "kubectl annotate "+ref+" crossplane.io/paused-")
	case synced.Status == metav1.ConditionFalse && o.peeks() && strings.Contains(message, absentAnswer):
		return Item{Name: ref, State: Healthy, Detail: "it only looks, and finds nothing"}
	case synced.Status == metav1.ConditionFalse && o.DeletionTimestamp == nil && busyCache.MatchString(message):
		return cacheIsBusy(o)
	case synced.Status == metav1.ConditionFalse:
		return refused(o, message)
	case o.DeletionTimestamp != nil:
		return Waiting(ref, "being deleted")
	case synced.Status == "":
		return Waiting(ref, "not reconciled yet")
	case o.Catalog() && o.Status.DeletionPolicy != "" && o.Status.DeletionPolicy != o.Spec.DeletionPolicy:
		return Waiting(ref, "deletionPolicy %s is not in force yet, so it cannot be deleted", o.Spec.DeletionPolicy)
	case o.Is("Ready") && synced.Status == metav1.ConditionTrue:
		return Item{Name: ref, State: Healthy, Detail: cmp.Or(o.Status.AtProvider.ARN, o.Status.AtProvider.ID)}
	}
	return Waiting(ref, "%s", cmp.Or(o.Condition("Ready").Message, "being created"))
}

// cacheIsBusy is for a cache that the provider cannot read until AWS has finished something, such as a snapshot.
func cacheIsBusy(o *Object) Item {
	const busy = "AWS is working on it, as for a snapshot"
	if o.Is("Ready") {
		return Item{Name: o.Ref(), State: Healthy, Detail: busy}
	}
	return Waiting(o.Ref(), busy)
}

// editable is the object that a user changes to change o: a composite reverts an edit of its part.
func editable(o *Object) string {
	owner := metav1.GetControllerOf(o)
	if owner == nil {
		return o.Ref()
	}
	composite := Object{}
	composite.APIVersion, composite.Kind = owner.APIVersion, owner.Kind
	composite.Name, composite.Namespace = owner.Name, o.Namespace
	return composite.Ref()
}

// What the catalog's template says of a fault that it has found. Its condition has one reason for all of them.
const (
	heldMessage    = "it is left as it is, because "
	foreignMessage = "policies that no object declares"
	grantMessage   = " has not granted "
	publicMessage  = "its policy in AWS allows anyone"
)

// refused diagnoses an object by the message of its failure.
func refused(o *Object, message string) Item {
	ref := o.Ref()
	edit, describe := "kubectl edit "+editable(o), "kubectl describe "+ref
	if item, found := aboutOwning(o, message); found {
		return item
	}
	switch {
	case strings.Contains(message, heldMessage) || strings.Contains(message, movedTwiceMessage):
		return failed(ref, CodeConflict, message, "make the change that the message names: "+edit)
	case strings.Contains(message, foreignMessage) || strings.Contains(message, publicMessage):
		return failed(ref, CodeUnsafe, message,
			"find out who changed it in AWS; if this lasts beyond two polls, undo that there")
	case o.Catalog() && strings.Contains(message, grantMessage):
		return failed(ref, CodeNotGranted, message, "get that grant, or correct spec.uses: "+edit)
	case strings.Contains(message, "awslab-catalog-seed"):
		return failed(ref, CodeMissingSecret, message, "awslab up")
	case strings.Contains(message, interruptedMessage) && o.DeletionTimestamp == nil && o.ofCatalog():
		return Waiting(ref, "a create was interrupted, and the catalog resumes it")
	case strings.Contains(message, interruptedMessage):
		// The provider does not notice the removal by itself, so the command changes another annotation too.
		return failed(ref, CodeCreateInterrupted, "a create was interrupted, so the resource may or may not exist",
			"look for it in AWS; if it exists under an id that AWS chose, put that id in the crossplane.io/external-name "+
				"annotation; then run `kubectl annotate --overwrite "+ref+" "+meta.AnnotationKeyExternalCreatePending+"- "+
				kube.RetryAnnotation+"="+o.ResourceVersion+"`")
	case strings.Contains(message, "referenced field was empty"):
		return Waiting(ref, "waits for an object that it refers to")
	case strings.Contains(message, "cannot resolve references"):
		return failed(ref, CodeReference, message, "create the object that it refers to, or correct the reference: "+edit)
	case containsAny(message, "providerconfig") && containsAny(message, "not found"):
		return noConfig(o, message)
	case deniedAnswer.MatchString(message) && strings.Contains(message, "STS: AssumeRole"):
		return failed(ref, CodeAccessDenied, message, "give the provider's role the trust policy that `awslab iam trust` "+
			"prints for this stack, and let each role of a chain assume the next")
	case deniedAnswer.MatchString(message):
		return failed(ref, CodeAccessDenied, message, "give the provider's role what `awslab iam policy` prints for this "+
			"stack; if it has that, `awslab validate` the manifest with the same --stack")
	case o.DeletionTimestamp != nil && strings.Contains(message, "BucketNotEmpty"):
		// `aws s3 rm` would leave the old versions of a versioned bucket.
		return failed(ref, CodeDeleteFailed, message, "to delete every object and version in it, run `kubectl patch "+ref+
			` --type merge --patch '{"spec":{"forProvider":{"forceDestroy":true}}}'`+"`")
	case o.DeletionTimestamp != nil:
		return failed(ref, CodeDeleteFailed, message, "remove the cause in AWS; the delete is retried by itself. "+describe)
	case strings.Contains(message, "DBInstanceAlreadyExists") && o.Argument("identifier") != "":
		return failed(ref, CodeCreateFailed, message, "choose another identifier, or adopt that database with "+
			"`kubectl annotate --overwrite "+ref+" "+awsapi.ExternalName+"="+o.Argument("identifier")+"`")
	case strings.Contains(message, "requires replacing it"):
		return failed(ref, CodeUpdateFailed, message,
			"change that field back, or ask for a new one under another name: "+edit)
	case strings.Contains(message, "update failed"):
		return failed(ref, CodeUpdateFailed, message, "correct the spec: "+edit)
	case strings.Contains(message, "create failed"):
		return failed(ref, CodeCreateFailed, message, "correct the spec: "+edit)
	}
	return failed(ref, CodeSyncFailed, message, describe)
}

func noConfig(o *Object, cause string) Item {
	// The API server then fills in the default.
	return failed(o.Ref(), CodeNoProviderConfig, cause, "make that config, or use the stack's own with `kubectl patch "+
		o.Ref()+` --type merge --patch '{"spec":{"providerConfigRef":null}}'`+"`")
}

// guarded reports whether the object is a part whose policy Update the catalog gives and takes as it writes.
func (o *Object) guarded() bool { return o.Annotations[kube.WrittenAnnotation] != "" }

// Catalog reports whether the object is of one of the catalog's kinds.
func (o *Object) Catalog() bool {
	return slices.Contains(kube.CatalogGroups, o.GroupVersionKind().Group)
}

// ofCatalog reports whether the object is a catalog object or a part of one.
func (o *Object) ofCatalog() bool {
	owner := metav1.GetControllerOf(o)
	if owner == nil {
		return o.Catalog()
	}
	group, _, _ := strings.Cut(owner.APIVersion, "/")
	return o.Catalog() || slices.Contains(kube.CatalogGroups, group)
}

// Observer reports whether the object is one with which `awslab test` looks into AWS. It stands for nothing.
func (o *Object) Observer() bool {
	return o.GenerateName == kube.ObserverPrefix && o.Policies().OnlyObserves()
}

// Config diagnoses a provider config by the Ready condition that the prober sets.
func Config(o *Object, probed bool) Item {
	ready := o.Condition("Ready")
	switch {
	case o.DeletionTimestamp != nil:
		return failed(o.Ref(), CodeConfigTerminating, "it is being deleted, and stays only while resources use it",
			"delete those resources, then run `awslab up --refresh`")
	case ready.Status == metav1.ConditionFalse:
		return failed(o.Ref(), CodeCannotConnect, ready.Message, "awslab up --refresh")
	case probed && (ready.Status == "" || ready.ObservedGeneration < o.Generation):
		return Waiting(o.Ref(), "not probed yet")
	}
	return Item{Name: o.Ref(), State: Healthy}
}
