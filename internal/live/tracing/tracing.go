// Package tracing reads the calls that have reached a lab, from its cluster and from this machine.
package tracing

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"k8s-lab.local/awslab/internal/gateway"
	"k8s-lab.local/awslab/internal/gateway/trace"
	"k8s-lab.local/awslab/internal/iam"
	"k8s-lab.local/awslab/internal/live"
	"k8s-lab.local/awslab/internal/live/workload"
	"k8s-lab.local/awslab/internal/suggest"
)

// Filter chooses calls.
type Filter struct {
	// Workload, if set, keeps only the calls of its role. Namespace is needed if several have that name.
	Workload, Namespace string
	// Denied keeps only the calls that a policy said no to.
	Denied bool
	// Provider adds the provider's calls.
	Provider bool
}

// Trace reads a lab's calls.
type Trace struct {
	stack    *live.Stack
	filter   Filter
	endpoint string
	advisor  workload.Advisor
	// role is the ARN of the filter's Workload.
	role  string
	local trace.Reader
	// after is the number of the last call from the cluster, and 0 before the first.
	after uint64
}

// Open finds the filter's Workload.
func Open(ctx context.Context, s *live.Stack, filter Filter) (*Trace, error) {
	endpoint, err := s.Endpoint(ctx)
	if err != nil {
		return nil, err
	}
	t := &Trace{stack: s, filter: filter, endpoint: endpoint, local: trace.Reader{Folder: trace.FolderOf(s.Lab.ClusterID)}}
	t.advisor = workload.Advisor{Stack: s.Config.Outputs(), Engines: s.Config.Engines(), Catalog: s.Config.Compose()}
	if err := t.readWorkloads(ctx); err != nil {
		return nil, err
	}
	if filter.Workload != "" {
		t.role, err = roleOf(t.advisor.Workloads, filter)
	}
	return t, err
}

func (t *Trace) readWorkloads(ctx context.Context) (err error) {
	if t.stack.Config.Compose() != nil {
		t.advisor.Workloads, err = workload.List(ctx, t.stack.Client)
	}
	return err
}

func roleOf(all []workload.Workload, filter Filter) (string, error) {
	var names, namespaces, roles []string
	for _, w := range all {
		if filter.Namespace != "" && w.Namespace != filter.Namespace {
			continue
		}
		names = append(names, w.Name)
		if w.Name == filter.Workload {
			namespaces, roles = append(namespaces, w.Namespace), append(roles, w.Status.RoleARN)
		}
	}
	switch {
	case len(roles) == 0:
		return "", fmt.Errorf("there is no Workload %q; %s", filter.Workload, suggest.Hint(filter.Workload, names))
	case len(roles) > 1:
		return "", fmt.Errorf("the namespaces %s each have a Workload %s; name one with -n",
			strings.Join(namespaces, " and "), filter.Workload)
	case roles[0] == "":
		return "", fmt.Errorf("the Workload %s has no role yet; `awslab status --watch` waits for it", filter.Workload)
	}
	return roles[0], nil
}

// Next returns the calls since it was last called, oldest first.
func (t *Trace) Next(ctx context.Context) ([]trace.Call, error) {
	page, err := trace.Fetch(ctx, t.endpoint, t.after)
	switch {
	case errors.Is(err, trace.ErrNoGateway):
		t.stack.Out.SayOnce("! these are only the calls of `awslab run` and labtest, because " + err.Error())
	case err != nil:
		return nil, fmt.Errorf("cannot read the calls from the cluster: %w", err)
	case page.Lost && t.after != 0:
		t.stack.Out.Warn("some calls are missing here, because the gateway has restarted or had too many")
	}
	local, err := t.local.Next()
	if err != nil {
		return nil, err
	}
	t.after = page.Last
	calls := slices.DeleteFunc(append(page.Calls, local...), func(call trace.Call) bool { return !t.keeps(call) })
	slices.SortStableFunc(calls, func(a, b trace.Call) int { return a.Time.Compare(b.Time) })
	if slices.ContainsFunc(calls, trace.Call.Denied) {
		// The advice is for the Workloads as they are now.
		err = t.readWorkloads(ctx)
	}
	return calls, err
}

func (t *Trace) keeps(call trace.Call) bool {
	switch {
	case t.filter.Denied && !call.Denied():
		return false
	case t.role != "":
		return call.Caller == t.role
	}
	return call.Caller != trace.Provider || t.filter.Provider
}

// Follow gives show each call as it comes, until ctx ends. It waits for a gateway that restarts.
func (t *Trace) Follow(ctx context.Context, show func([]trace.Call) error) error {
	failing := false
	for ctx.Err() == nil {
		calls, err := t.Next(ctx)
		if err != nil && !failing && ctx.Err() == nil {
			t.stack.Out.Warn(err.Error() + "; trying again")
		}
		failing = err != nil
		if err := show(calls); err != nil {
			return err
		}
		select {
		case <-ctx.Done():
		case <-time.After(500 * time.Millisecond):
		}
	}
	return nil
}

// CallerName is a Workload's name for its role, and else the name of the role or user.
func (t *Trace) CallerName(caller string) string {
	for _, w := range t.advisor.Workloads {
		if w.Status.RoleARN == caller {
			return w.Namespace + "/" + w.Name
		}
	}
	return path.Base(caller)
}

// Advice is the edit that would allow a denied check.
func (t *Trace) Advice(call trace.Call, check trace.Check) string {
	return t.advisor.Advise(call.Caller, check)
}

// Policy is the smallest policy that allows some calls, and what the filter's Workload has and they did not use.
// It says what in that Workload's manifest would allow the calls.
func (t *Trace) Policy(calls []trace.Call) (iam.Policy, []trace.Grant, error) {
	var checks []trace.Check
	for _, call := range calls {
		checks = append(checks, call.Checks...)
	}
	if len(checks) == 0 {
		return iam.Policy{}, nil, errors.New("no call that needs a permission has been seen; run the program first")
	}
	// The denied calls alone say nothing of what is used.
	if t.role == "" || t.filter.Denied {
		return trace.Policy(checks), nil, nil
	}
	for _, line := range t.advisor.Fit(t.role, checks) {
		t.stack.Out.Say("%s", line)
	}
	policies, err := gateway.RolePolicies(t.endpoint, t.stack.Config.Region, path.Base(t.role))
	return trace.Policy(checks), trace.Unused(policies, checks), err
}
