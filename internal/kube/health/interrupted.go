package health

import (
	"context"
	"fmt"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"

	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/kube"
)

// interruptedMessage is what the provider says of an object that it leaves alone until someone calls Resume.
const interruptedMessage = "cannot determine creation result"

// Interrupted reports whether the provider has begun a create, and has stored no result of it.
func (o *Object) Interrupted() bool { return meta.ExternalCreateIncomplete(o) }

// Repeatable reports whether creating the object's resource again cannot make a second one.
func (o *Object) Repeatable() bool {
	service, _ := awsapi.ServiceOf(o.GroupVersionKind().Group)
	rule, _ := awsapi.NameRuleOf(service, o.Kind)
	parent, _ := awsapi.ParentOf(service, o.Kind)
	_, overwrites := awsapi.OverwriteOf(service, o.Kind)
	return o.Annotations[awsapi.ExternalName] != "" || o.Argument(rule.Field) != "" || parent.Single || overwrites
}

// Resume records an interrupted create as failed, after which the provider looks at AWS again.
func Resume(ctx context.Context, c *kube.Client, o *Object) error {
	return kube.IgnoreNotFound(kube.AnnotateAll(ctx, c.Dynamic.Resource(o.GVR()).Namespace(o.Namespace), o.Name,
		map[string]*string{
			meta.AnnotationKeyExternalCreateFailed: new(o.Annotations[meta.AnnotationKeyExternalCreatePending]),
			// The provider does not notice a change of that one.
			kube.RetryAnnotation: new(time.Now().Format(time.RFC3339Nano)),
		}))
}

// ResumeCreates resumes every interrupted create that is Repeatable, and returns how many there were.
func ResumeCreates(ctx context.Context, c *kube.Client) (count int, _ error) {
	var s Snapshot
	if err := s.ReadResources(ctx, c); err != nil {
		return 0, err
	}
	for _, o := range s.Resources {
		if !o.Interrupted() || !o.Repeatable() {
			continue
		}
		if err := Resume(ctx, c, &o); err != nil {
			return count, fmt.Errorf("cannot resume the create of %s: %w", o.Ref(), err)
		}
		count++
	}
	return count, nil
}
