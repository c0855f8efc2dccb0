// Package replacement makes the cluster refuse an edit that AWS could only make by replacing the resource.
//
// The provider never replaces a resource, so without this the edit is admitted and the object stays unsynced.
package replacement

import (
	"cmp"
	"fmt"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"k8s-lab.local/awslab/components/cluster"
	"k8s-lab.local/awslab/components/internal/admission"
	"k8s-lab.local/awslab/internal/awsapi/fields"
	"k8s-lab.local/awslab/internal/kube"
)

// Mode is what the cluster does with such an edit.
type Mode string

// The modes.
const (
	Refuse Mode = "refuse"
	Warn   Mode = "warn"
)

// Args configure the policy. Only Cluster is required.
type Args struct {
	Cluster *cluster.Cluster
	// Mode defaults to Refuse.
	Mode Mode
}

// Policy is the installed admission policy.
type Policy struct {
	pulumi.ResourceState
	cluster.Usable
	// Ready resolves when the policy and its binding exist.
	Ready pulumi.ResourceArrayOutput
	Mode  Mode
}

// New installs the policy. It depends on no other component.
func New(ctx *pulumi.Context, name string, args Args, opts ...pulumi.ResourceOption) (*Policy, error) {
	if args.Mode != "" && args.Mode != Refuse && args.Mode != Warn {
		return nil, fmt.Errorf("replacement: Args.Mode is %q; write %q or %q", args.Mode, Refuse, Warn)
	}
	r := &Policy{Mode: cmp.Or(args.Mode, Refuse)}
	self, err := args.Cluster.NewPart(ctx, "awslab:index:ReplacementPolicy", name, &r.ResourceState, opts...)
	if err != nil {
		return nil, err
	}
	rules := fields.Admission("system:serviceaccount:" + kube.CrossplaneNamespace + ":" + kube.ProviderAccount)
	created, err := admission.NewPolicy(ctx, self, admission.Policy{
		Name: "awslab-replacements", Operations: []string{"UPDATE"}, Groups: rules.Groups, Resources: []string{"*"},
		Conditions: rules.Conditions, Variables: rules.Variables, Validations: rules.Validations,
		// An edit that the policy cannot judge is left to the provider.
		FailOpen: true,
		Warn:     r.Mode == Warn,
	}, self.Child())
	if err != nil {
		return nil, err
	}
	r.Ready = cluster.Join(created)
	r.Usable, err = self.Finish(r.Ready, pulumi.Map{"mode": pulumi.String(r.Mode)})
	return r, err
}

// URN resolves when the component is usable, so that pulumi.DependsOn waits for that.
func (r *Policy) URN() pulumi.URNOutput { return r.Usable.URN() }
