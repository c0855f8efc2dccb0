package trial

import (
	"context"
	"fmt"

	"golang.org/x/sync/errgroup"
	"k8s.io/client-go/dynamic"

	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/kube/health"
)

func (t *Trial) api(m member) dynamic.ResourceInterface {
	return t.Client.Dynamic.Resource(m.GVR()).Namespace(m.Namespace)
}

func (t *Trial) member(o *health.Object, s *subject) member {
	m := member{Object: *o, subject: s}
	q, isQueue := t.queueOf(m)
	m.found = isQueue && t.queues[q]
	return m
}

// ownConfig reports whether a member uses one of the stack's provider configs.
func (t *Trial) ownConfig(m member) bool { return m.Spec.ProviderConfigRef.IsOwn(t.Stack.Configs) }

func (m member) service() string {
	service, _ := awsapi.ServiceOf(m.GroupVersionKind().Group)
	return service
}

func (m member) managed() bool {
	_, ok := awsapi.ServiceOf(m.GroupVersionKind().Group)
	return ok
}

func (m member) may(action string) bool { return m.Policies().May(action) }

// setting reports whether the resource is a setting of another, such as a bucket's versioning.
// AWS may report such a setting for as long as the other exists.
func (m member) setting() bool {
	parent, _ := awsapi.ParentOf(m.service(), m.Kind)
	return parent.Single
}

// checkAWS fails each subject that has left a resource in AWS.
func (t *Trial) checkAWS(ctx context.Context) error {
	members := t.members()
	problems := make([]error, len(members))
	var group errgroup.Group
	group.SetLimit(16)
	for i, m := range members {
		id := m.Status.AtProvider.ID
		if !m.made() || id == "" || m.setting() {
			continue
		}
		group.Go(func() error {
			exists, err := t.exists(ctx, m)
			if exists {
				problems[i] = fmt.Errorf("%s is gone, but AWS still has %s", m.Ref(), id)
			} else if err != nil {
				problems[i] = fmt.Errorf("cannot tell whether AWS still has %s %s: %w", m.Kind, id, err)
			}
			return nil
		})
	}
	err := group.Wait()
	for i, problem := range problems {
		if problem != nil {
			members[i].subject.fail("%s", problem)
			err = errFailed
		}
	}
	return err
}
