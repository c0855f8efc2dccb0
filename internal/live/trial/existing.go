package trial

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"golang.org/x/sync/errgroup"

	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/check/render"
	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/internal/kube/health"
	"k8s-lab.local/awslab/internal/managed"
)

const neverTouched = "and a test never changes or deletes what it did not make"

// made reports whether the provider has begun to create the member's resource, which AWS did not have before.
func (m member) made() bool {
	created := m.Annotations[meta.AnnotationKeyExternalCreatePending] != ""
	return m.managed() && !m.found && (created || m.inherited)
}

// notCreated reports whether the object would delete a resource that the provider has not created for it.
func (m member) notCreated() bool {
	return m.managed() && m.may(managed.Delete) && !m.setting() && !m.made()
}

// refuseAdopted fails each subject with a resource that someone else has made since refuseExistingInAWS looked.
func (t *Trial) refuseAdopted() (found bool) {
	for _, m := range t.members() {
		owns := m.managed() && (m.may(managed.Delete) || m.may(managed.Create)) && !m.setting()
		if owns && !m.made() && m.Status.AtProvider.ID != "" {
			found = true
			m.subject.fail("%s found %s in AWS, which the test did not make and so leaves there; give it another name",
				m.Ref(), m.Status.AtProvider.ID)
		}
	}
	return found
}

// refuseExistingInAWS refuses a managed resource that would take over or change what AWS has already.
func (t *Trial) refuseExistingInAWS(ctx context.Context, all []foreseen) error {
	if err := t.refuseRetainedVolumes(ctx, all); err != nil {
		return err
	}
	snapshot, err := t.awaitLab(ctx, all)
	if err != nil {
		return err
	}
	if err := t.removeStaleObservers(ctx, snapshot); err != nil {
		return err
	}
	if err := t.poll(ctx, func(ctx context.Context) error { return t.noteQueues(ctx, all) }); err != nil {
		return err
	}
	among := kin{foreseen: all, live: snapshot.Resources}
	problems := make([]error, len(all))
	var group errgroup.Group
	group.SetLimit(16)
	for i, p := range all {
		// A kind that is not served makes nothing.
		if p.Resource == "" {
			continue
		}
		group.Go(func() error {
			problems[i] = t.refuseIfThere(ctx, p, among.dangerOf(p), snapshot)
			return nil
		})
	}
	err = group.Wait()
	return errors.Join(append(problems, err)...)
}

// refuseIfThere asks AWS, if that is what it takes to tell whether an object would touch something of another's.
func (t *Trial) refuseIfThere(ctx context.Context, p foreseen, d danger, lab *health.Snapshot) error {
	if d.name == "" {
		return nil
	}
	if d.lookFor != nil {
		m := member{Object: *d.lookFor}
		ref := p.Spec.ProviderConfigRef
		configNamespace := ""
		if ref.Kind == awsapi.ConfigKind {
			configNamespace = p.Namespace
		}
		inLab := slices.ContainsFunc(slices.Concat(lab.Configs, lab.NamespacedConfigs), func(c health.Object) bool {
			return c.Name == ref.Name && c.Namespace == configNamespace
		})
		// Its own config and namespace may not exist yet. Every config of a trial leads to an emulator.
		if t.ownConfig(p.member) || !inLab {
			m.Spec.ProviderConfigRef.Name, configNamespace = "", ""
		}
		if m.Namespace != "" {
			m.Namespace = cmp.Or(configNamespace, kube.CrossplaneNamespace)
		}
		exists, err := t.exists(ctx, m)
		// The provider acts only after a look of its own, which AWS would refuse in the same way.
		why, refused := errors.AsType[refusal](err)
		// But the catalog changes a part's spec to suit a resource that the provider cannot compare with it.
		maySuit := p.part && strings.Contains(string(why), "cannot compute the instance diff")
		if err != nil && (!refused || maySuit) {
			return p.problem("metadata.name", "cannot tell whether AWS has the %s %s: %s", d.kind, d.name, err)
		}
		if !exists {
			return nil
		}
	}
	if d.field != "" {
		return p.problem("spec.forProvider."+d.field, "this would change %s %s of the lab, %s; "+
			"refer to one that the paths make", d.kind, d.name, neverTouched)
	}
	advice := "give it another name, or delete that one"
	entry := p.Annotations[render.EntryAnnotation]
	if entry != "" {
		advice = "test its entry " + entry + " on a lab that lacks it, where the catalog makes it"
	}
	return p.problem("metadata.name", "AWS already has the %s %s, %s; %s", d.kind, d.name, neverTouched, advice)
}
