// Package snapshot saves a lab's objects and data in an archive, and restores them. It needs only the Kubernetes API.
package snapshot

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/internal/kube/health"
	"k8s-lab.local/awslab/internal/live/teardown"
	"k8s-lab.local/awslab/internal/ui"
	"k8s-lab.local/awslab/platform/outputs"
)

// OnlyLabs ends the sentence that refuses a stack on real AWS.
const OnlyLabs = "snapshots are only for a lab"

// Lab is a running lab.
type Lab struct {
	Client *kube.Client
	Out    *ui.Printer
	Stack  outputs.Outputs
	// Expected is what the lab has when it is healthy.
	Expected health.Expected
	// Timeout bounds each wait.
	Timeout time.Duration
	// Confirm asks the user a question, and fails unless the answer is yes. If it is nil, nothing is asked.
	Confirm func(ctx context.Context, question string) error
}

func (l *Lab) confirm(ctx context.Context, question string) error {
	if l.Confirm == nil {
		return nil
	}
	return l.Confirm(ctx, question)
}

func (l *Lab) teardown() teardown.Teardown {
	return teardown.Teardown{
		Client: l.Client, Out: l.Out, Timeout: l.Timeout, Lab: true, Configs: l.Stack.ProviderConfigs,
	}
}

// refuseStack fails if the stack can have no snapshots.
func (l *Lab) refuseStack() error {
	if !l.Stack.Lab {
		return errors.New("this stack uses real AWS, and " + OnlyLabs)
	}
	if len(l.Stack.Capabilities.Persisted) == 0 {
		return fmt.Errorf("%s keeps no data on its volume, so it can have no snapshots; "+
			"set awslab:localstack.image to one that does, or list what it keeps in "+
			"awslab:localstack.capabilities.persisted", l.Stack.Versions.LocalStackImage)
	}
	return nil
}

// begin keeps other saves and restores of this machine out of the lab, until end is called.
func (l *Lab) begin(ctx context.Context) (end func(), _ error) {
	id, err := l.Client.ID(ctx)
	if err != nil {
		return nil, err
	}
	path, err := lockPath(id)
	if err != nil {
		return nil, err
	}
	lock := flock.New(path)
	locked, err := lock.TryLock()
	if err != nil {
		return nil, err
	}
	if !locked {
		return nil, errors.New("a snapshot of this lab is being saved or restored; wait for that to end")
	}
	end = func() {
		last, cancel := cleanupContext(ctx)
		defer cancel()
		if err := kube.DeleteCopiers(last, l.Client); err != nil {
			l.Out.Warn(err.Error())
		}
		_ = lock.Unlock()
	}
	// A command that was killed has left its own.
	if err := kube.DeleteCopiers(ctx, l.Client); err != nil {
		_ = lock.Unlock()
		return nil, err
	}
	return end, nil
}

// cleanupContext is for what must be done also after Ctrl-C.
func cleanupContext(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeout(context.WithoutCancel(ctx), 15*time.Second)
}

// waitUntilReady returns when the platform and every resource are healthy.
// It gives up when a fault, rather than progress, has lasted for as long as patience.
func (l *Lab) waitUntilReady(ctx context.Context, step string, patience time.Duration) error {
	woken, faultless := false, time.Now()
	return kube.Poll(ctx, l.Timeout, kube.Paced(func(ctx context.Context) error {
		seen, err := health.Collect(ctx, l.Client, l.Expected)
		if err != nil {
			return err
		}
		if !woken {
			if err := l.wake(ctx, seen.Resources); err != nil {
				return err
			}
			woken = true
		}
		report := health.Diagnose(seen, l.Expected)
		worst := health.Worst(slices.Concat(report.Platform, report.Resources)...).RootCause()
		if worst.State == health.Healthy {
			return nil
		}
		l.Out.Waiting(step, worst.Name+": "+worst.Cause)
		if worst.State != health.Failed {
			faultless = time.Now()
		}
		if time.Since(faultless) > patience {
			return kube.Final(worst.Err())
		}
		return worst.Err()
	}))
}

// wake ends the backoff of the resources that the provider could not read while the emulator was stopped.
func (l *Lab) wake(ctx context.Context, resources []health.Object) error {
	now := time.Now().Format(time.RFC3339Nano)
	return kube.Each(resources, func(o health.Object) error {
		if o.Condition("Synced").Reason != "ReconcileError" {
			return nil
		}
		api := l.Client.Dynamic.Resource(o.GVR()).Namespace(o.Namespace)
		return kube.IgnoreNotFound(kube.Annotate(ctx, api, o.Name, kube.RetryAnnotation, &now))
	})
}
