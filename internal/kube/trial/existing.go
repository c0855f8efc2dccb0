package trial

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"golang.org/x/sync/errgroup"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/internal/kube/health"
)

const neverTouched = "and a test never changes or deletes what it did not make"

// notCreated reports whether the object would delete a resource that the provider has not created for it.
func (m member) notCreated() bool {
	return m.managed() && m.deletes() && !m.setting() &&
		(m.found || m.Annotations["crossplane.io/external-create-pending"] == "")
}

// refuseAdopted fails each subject with a resource that AWS had before the trial.
func (t *Trial) refuseAdopted() (found bool) {
	for _, m := range t.members() {
		if m.notCreated() && m.Status.AtProvider.ID != "" {
			found = true
			m.subject.fail("%s found %s in AWS, which the test did not make and so leaves there; give it another name",
				m.Ref(), m.Status.AtProvider.ID)
		}
	}
	return found
}

// byArguments has the kinds that the provider finds by these arguments, and whose creation overwrites what exists.
var byArguments = map[string][]string{
	"s3/Object":                {"bucket", "key"},
	"dynamodb/TableItem":       {"tableName", "item"},
	"iam/RolePolicyAttachment": {"role", "policyArn"},
	"iam/UserPolicyAttachment": {"user", "policyArn"},
}

// nameToLookFor is the external name under which AWS may have a subject's resource already, or "".
func (m member) nameToLookFor() string {
	rule, named := awsapi.NameRuleOf(m.service(), m.Kind)
	parent, child := awsapi.ParentOf(m.service(), m.Kind)
	arguments := byArguments[m.service()+"/"+m.Kind]
	switch {
	case parent.Single:
		return m.Argument(parent.Field)
	case child && m.Argument(parent.Field) == "",
		slices.ContainsFunc(arguments, func(field string) bool { return m.Argument(field) == "" }):
		return ""
	case m.Annotations[awsapi.ExternalName] != "":
		return m.Annotations[awsapi.ExternalName]
	case arguments != nil || (named && rule.Field == ""):
		return m.Name
	}
	return ""
}

// refuseExistingInAWS refuses a managed resource that AWS has already. The provider would take that one over.
func (t *Trial) refuseExistingInAWS(ctx context.Context) error {
	if err := cmp.Or(t.refuseRetainedVolumes(ctx), t.noteQueues(ctx)); err != nil {
		return err
	}
	problems := make([]error, len(t.subjects))
	var group errgroup.Group
	group.SetLimit(16)
	for i, s := range t.subjects {
		m := t.member(health.View(s.Unstructured), s)
		if !m.managed() || !m.deletes() || !t.ownConfig(m) {
			continue
		}
		refusal := func(name string) error {
			return s.problem("metadata.name", "AWS already has the %s %s, %s; give it another name", m.Kind, name, neverTouched)
		}
		name := m.nameToLookFor()
		if problems[i] = t.refuseForeignParent(ctx, m); m.found {
			q, _ := t.queueOf(m)
			problems[i] = refusal(q.name)
		}
		if name == "" || problems[i] != nil {
			continue
		}
		metav1.SetMetaDataAnnotation(&m.ObjectMeta, awsapi.ExternalName, name)
		m.Resource, m.Spec.ProviderConfigRef.Name = awsapi.PluralOf(m.service(), m.Kind), ""
		if m.Namespace != "" {
			// Its own may not exist yet.
			m.Namespace = kube.CrossplaneNamespace
		}
		group.Go(func() error {
			// Any other fault shows again once the object itself is there.
			if exists, err := t.exists(ctx, m, 0); exists {
				problems[i] = refusal(name)
			} else if err != nil && ctx.Err() != nil {
				problems[i] = s.problem("metadata.name", "cannot tell in time whether AWS has the %s %s: %s", m.Kind, name, err)
			}
			return nil
		})
	}
	return errors.Join(append(problems, group.Wait())...)
}

// refuseForeignParent refuses a setting whose reference leads to an object that the lab had before the trial.
func (t *Trial) refuseForeignParent(ctx context.Context, m member) error {
	parent, _ := awsapi.ParentOf(m.service(), m.Kind)
	name, _, _ := unstructured.NestedString(m.Spec.ForProvider, parent.Field+"Ref", "name")
	kind, served := awsapi.FindKind(m.service(), parent.Kind)
	if !parent.Single || name == "" || !served {
		return nil
	}
	api := t.Client.Dynamic.Resource(kind.GVR(m.Namespace != "")).Namespace(m.Namespace)
	if _, err := api.Get(ctx, name, metav1.GetOptions{}); err != nil {
		return kube.IgnoreNotFound(err)
	}
	return m.subject.problem("spec.forProvider."+parent.Field+"Ref", "this would change %s %s of the lab, %s; "+
		"refer to one among the paths", parent.Kind, name, neverTouched)
}
