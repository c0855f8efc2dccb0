package health

import (
	"context"
	"encoding/json"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"

	"k8s-lab.local/awslab/internal/kube"
)

// gracePeriod is how long after the start of a create the provider does not believe that the resource is absent, since
// AWS may not show it yet. Until then it neither repeats a create that has failed, nor confirms a deletion.
const gracePeriod = 30 * time.Second

// InGrace reports whether the provider's grace period is running for the object.
func (o *Object) InGrace(now time.Time) bool {
	return now.Sub(meta.GetExternalCreateSucceeded(o)) < gracePeriod
}

// CreateRefused reports whether AWS has answered the object's create with an error.
// A create that has had no answer may still take effect.
func (o *Object) CreateRefused() bool {
	last := o.Condition("LastAsyncOperation")
	return last.Reason == "AsyncCreateFailure" && o.Status.AtProvider.ID == "" && !transientAnswer.MatchString(last.Message)
}

// GraceIsNeedless reports whether a lab's object is in a grace period that has nothing left to wait for: the emulator
// has shown the resource or refused it. A config other than the stack's own may lead to real AWS.
func (o *Object) GraceIsNeedless(now time.Time, stackConfigs []string) bool {
	answered := o.Status.AtProvider.ID != "" || o.CreateRefused()
	return o.InGrace(now) && answered && !o.Interrupted() && o.Spec.ProviderConfigRef.IsOwn(stackConfigs)
}

// EndGrace ends the object's grace period if that is needless, and so wakes the provider. It is only for a lab.
// An object that has changed since it was read stays as it is, for the caller's next look.
func EndGrace(ctx context.Context, api dynamic.ResourceInterface, o *Object, stackConfigs []string) error {
	if !o.GraceIsNeedless(time.Now(), stackConfigs) {
		return nil
	}
	var patch struct {
		Metadata struct {
			ResourceVersion string             `json:"resourceVersion"`
			Annotations     map[string]*string `json:"annotations"`
		} `json:"metadata"`
	}
	patch.Metadata.ResourceVersion = o.ResourceVersion
	patch.Metadata.Annotations = map[string]*string{
		// The period is counted from this one.
		meta.AnnotationKeyExternalCreateSucceeded: nil,
		// A create with no end on record would look interrupted. The provider reads nothing else from this one.
		meta.AnnotationKeyExternalCreateFailed: new(o.Annotations[meta.AnnotationKeyExternalCreatePending]),
	}
	data, err := json.Marshal(patch)
	if err != nil {
		return err
	}
	_, err = api.Patch(ctx, o.Name, types.MergePatchType, data, metav1.PatchOptions{FieldManager: kube.FieldManager})
	if apierrors.IsConflict(err) {
		return nil
	}
	return kube.IgnoreNotFound(err)
}
