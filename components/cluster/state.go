package cluster

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"weak"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"k8s.io/client-go/util/retry"

	"k8s-lab.local/awslab/components/arg"
	"k8s-lab.local/awslab/internal/kube"
)

// A cluster is recorded in the stack's state by a resource of one of these
// types, with its ID in this output.
const (
	providerType = "pulumi:providers:kubernetes"
	recordType   = "awslab:index:Cluster"
	idOutput     = "clusterIdentifier"
)

const (
	// connectionType records the cluster of a component that has a provider as its option.
	connectionType = "awslab:index:Connection"
	// twinSuffix ends the name of the twin of a caller's provider.
	twinSuffix = ":objects"
)

// prefixedRecord ends the name of the record of a cluster whose objects have a prefix.
const prefixedRecord = ":cluster"

func (c *Cluster) recordName(name string) string {
	if c.prefix == "" {
		return name
	}
	return name + prefixedRecord
}

// state is what the stack's state held before this update.
type state struct {
	// resources has a key "<type>::<name>" for each resource.
	resources map[string]bool
	// urns has the URN of each resource.
	urns []resource.URN
	// identifiers has the cluster's identifier of each record and provider, by its URN and by "<type>::<name>".
	identifiers map[string]string
	// clusters maps the name of each cluster's record to the cluster's ID.
	clusters map[string]string
	// installed is true if the state has one of awslab's components.
	installed bool
	// hasObjects is true if it has a Kubernetes object of one.
	hasObjects bool
	stackID    string
	// secrets has the values of Secrets, by <resource's name>/<key>.
	secrets map[string]string
}

func (c *Cluster) readState() (state, error) {
	if c.isolated() {
		return state{}, nil
	}
	return readState(c.ctx)
}

func readState(ctx *pulumi.Context) (state, error) {
	s := state{
		resources: map[string]bool{}, identifiers: map[string]string{},
		clusters: map[string]string{}, secrets: map[string]string{},
	}
	request := struct {
		StackName string `pulumi:"stackName"`
	}{ctx.Stack()}
	if ctx.Organization() != "" {
		request.StackName = ctx.Organization() + "/" + ctx.Project() + "/" + ctx.Stack()
	}
	var stored struct {
		Outputs map[string]struct {
			Type    string         `pulumi:"type"`
			Outputs map[string]any `pulumi:"outputs"`
		} `pulumi:"outputs"`
	}
	// A local backend cannot be read while Pulumi saves a resource that the program has made earlier.
	saving := func(err error) bool { return strings.Contains(err.Error(), "failed to load checkpoint") }
	err := retry.OnError(retry.DefaultBackoff, saving, func() error {
		_, err := ctx.InvokePackageRaw("pulumi:pulumi:readStackResourceOutputs", request, &stored, "")
		return err
	})
	if err != nil {
		return s, fmt.Errorf("cannot read the stack's state: %w", err)
	}
	for urn, r := range stored.Outputs {
		name := resource.URN(urn).Name()
		s.resources[r.Type+"::"+name] = true
		s.urns = append(s.urns, resource.URN(urn))
		id, _ := r.Outputs[idOutput].(string)
		s.identifiers[urn], s.identifiers[r.Type+"::"+name] = id, id
		if r.Type == kube.OwnerType {
			s.stackID, _ = r.Outputs[kube.OwnerOutput].(string)
			continue
		}
		s.installed = s.installed || strings.HasPrefix(r.Type, "awslab:")
		s.hasObjects = s.hasObjects || kube.IsStackObject(urn)
		storedSecrets(s.secrets, r.Type, name, r.Outputs)
		// These two settings tell our provider from most others that have an identifier.
		ours := r.Outputs["upsertExistingObjects"] != nil && r.Outputs["enableSecretMutable"] != nil &&
			!strings.HasSuffix(name, twinSuffix)
		if r.Type == recordType || (r.Type == providerType && id != "" && ours) {
			s.clusters[name] = id
		}
	}
	return s, nil
}

// unprefixed holds each running program that has a cluster with no prefix.
// Pulumi has no place for state that a library shares across one run.
var unprefixed sync.Map

// prefixFor keeps the URNs of two clusters apart. Objects are named
// <namespace>/<name> in a program's first cluster, and <cluster>:<namespace>/<name>
// in the others. A cluster that is in the state keeps its form, so clusters can
// be reordered and removed.
func (s state) prefixFor(ctx *pulumi.Context, name string) string {
	prefix := name + ":"
	if _, stored := s.clusters[name+prefixedRecord]; stored {
		return prefix
	}
	_, taken := unprefixed.LoadOrStore(weak.Make(ctx), true)
	_, stored := s.clusters[name]
	if stored || !taken {
		return ""
	}
	return prefix
}

// refuseMove fails if objects of the state would be deleted from their cluster
// only because the program now reaches another, or names it differently.
func (c *Cluster) refuseMove(name, contextName, id string) error {
	was, stored := c.state.clusters[c.recordName(name)]
	others := slices.Sorted(maps.Keys(c.state.clusters))
	for i := 0; i < len(others) && !stored; i++ {
		otherID := c.state.clusters[others[i]]
		otherName, prefixed := strings.CutSuffix(others[i], prefixedRecord)
		switch {
		case otherID == id && (prefixed || c.prefix != ""):
			return fmt.Errorf("this stack has cluster %s under the name %q, not %q; keep that name, "+
				"since another would delete its objects", id, otherName, name)
		case !prefixed && c.prefix == "" && was != id && c.state.installed:
			// A first cluster with a new name takes over the objects that have no prefix.
			was = otherID
		}
	}
	c.moved.Store(was != "" && was != id)
	if was == "" || was == id || c.Confirm == id {
		return nil
	}
	if !stored {
		return fmt.Errorf("this stack is installed in cluster %s, but its first cluster, %q, is now %s; declare a new "+
			"cluster after the others, or confirm the move, which reinstalls everything, with Args.Confirm", was, name, id)
	}
	return arg.Errorf("this stack is installed in cluster %s, but context %q leads to cluster %s; point it back, "+
		"or confirm the move, which reinstalls everything, by setting %s to %[3]s", was, contextName, id, arg.Confirm)
}
