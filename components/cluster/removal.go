package cluster

import (
	"context"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi/internals"

	"k8s-lab.local/awslab/components/internal/inuse"
	"k8s-lab.local/awslab/internal/kube"
)

// removalChecks has, for each type of component that users' objects need, the check that none does.
// They are here because a program that drops a component also drops its package.
var removalChecks = map[string]Check{
	"awslab:index:Catalog":        inuse.NoCatalogObjects,
	"awslab:index:Crossplane":     inuse.NoResourcesOrComposites,
	"awslab:index:AWSProvider":    inuse.NoResources,
	"awslab:index:ProviderConfig": inuse.NoResources,
	"awslab:index:LocalStack":     inuse.NoResources,
	"awslab:index:Packages":       inuse.NoObjectsOfProvidersBut(nil),
}

// declared collects the components of one cluster as the program declares them.
type declared struct {
	// refused is set when a refusal has stopped the program from declaring the rest.
	refused atomic.Bool

	mu     sync.Mutex
	tokens []string
	// connections are those that the components use.
	connections []*connection
	ready       pulumi.ResourceArrayOutput
}

func (d *declared) declare(token string, through *connection) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.tokens = append(d.tokens, token)
	if !slices.Contains(d.connections, through) {
		d.connections = append(d.connections, through)
	}
}

func (d *declared) finish(ready pulumi.ResourceArrayOutput) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.ready = Join(d.ready, ready)
}

// Declared resolves when every component that has been declared on the cluster so far is usable.
func (c *Cluster) Declared() pulumi.ResourceArrayOutput {
	c.declared.mu.Lock()
	defer c.declared.mu.Unlock()
	return Join(c.declared.ready)
}

// storedAs returns the start of the URNs of this cluster's objects in a component of the type
// token, up to and with that token. It is empty if the state has no such object.
func (c *Cluster) storedAs(token string) string {
	for _, urn := range c.state.urns {
		before, _, found := strings.Cut(string(urn), token+"$kubernetes:")
		if found && c.state.prefixOf(urn.Name()) == c.prefix {
			return before + token
		}
	}
	return ""
}

// prefixOf returns the prefix of the cluster that an object of this Pulumi name is in.
func (s state) prefixOf(object string) string {
	name, _, _ := strings.Cut(object, ":")
	if _, stored := s.clusters[name+prefixedRecord]; stored {
		return name + ":"
	}
	return ""
}

// keepObjects lets a component get another parent. That changes the URNs of its objects,
// so without an alias Pulumi would apply each under the new one and then delete it under the old.
func (c *Cluster) keepObjects(token, name string) pulumi.ResourceOption {
	was := resource.URN(c.storedAs(token) + "::" + name)
	if removalChecks[token] == nil || !slices.Contains(c.state.urns, was) {
		return pulumi.Composite()
	}
	return pulumi.Aliases([]pulumi.Alias{{URN: pulumi.URN(was)}})
}

// TakesOver is an option for a child that another component may have declared in an earlier update, as both the
// catalog and a list of packages can one function. Without it, Pulumi would apply the object under its new URN and
// then delete it under the old.
func (p *Part) TakesOver(apiVersion, kind, name string) pulumi.ResourceOption {
	var aliases []pulumi.Alias
	for _, urn := range p.cluster.state.urns {
		if string(urn.Type()) == "kubernetes:"+apiVersion+":"+kind && urn.Name() == p.Name("", name) &&
			kube.IsStackObject(string(urn)) {
			aliases = append(aliases, pulumi.Alias{URN: pulumi.URN(urn)})
		}
	}
	return pulumi.Aliases(aliases)
}

// dropped lists the types in removalChecks that the state has and the program has not declared.
func (c *Cluster) dropped() []string {
	c.declared.mu.Lock()
	defer c.declared.mu.Unlock()
	return slices.DeleteFunc(slices.Sorted(maps.Keys(removalChecks)), func(token string) bool {
		return slices.Contains(c.declared.tokens, token) || c.storedAs(token) == ""
	})
}

// guardRemovals runs refuseRemovals when the program's function has returned.
// Pulumi deletes only after that, and only if the program has not failed.
func (c *Cluster) guardRemovals(name string) {
	if len(c.dropped()) > 0 {
		c.ctx.Export("awslab:"+name, &atEnd{run: c.refuseRemovals})
	}
}

// refuseRemovals fails if the program has dropped a component that users' objects need.
func (c *Cluster) refuseRemovals() error {
	if len(c.dropped()) == 0 || c.declared.refused.Load() {
		return nil
	}
	// The program may yet declare the component, once the output of another is known.
	if !c.await(c.Declared()) {
		return nil
	}
	c.declared.mu.Lock()
	connections := append([]*connection{c.connection}, c.declared.connections...)
	c.declared.mu.Unlock()
	for _, through := range slices.Compact(connections) {
		if !c.await(through.settled) {
			return nil
		}
		client := through.clients().reader
		if client == nil {
			continue
		}
		for _, token := range c.dropped() {
			if err := removalChecks[token](c.ctx.Context(), client); err != nil {
				return fmt.Errorf("cannot remove %s, which this run of the program did not declare: %w; "+
					"nothing was deleted", token, err)
			}
		}
	}
	return nil
}

// await waits for an output, and reports whether the update has met no error. If it has, that one is to be shown.
func (c *Cluster) await(output pulumi.Output) bool {
	_, err := internals.UnsafeAwaitOutput(c.ctx.Context(), output)
	return err == nil && context.Cause(c.waits) == nil
}

// atEnd is a stack output with no value. The SDK has no hook for the end of a program's
// function, but it first looks at the stack's outputs then, and it fails the update if one fails.
type atEnd struct {
	pulumi.AnyOutput
	run  func() error
	once sync.Once
}

// ElementType implements pulumi.Input. The SDK calls it before it waits for the value.
func (e *atEnd) ElementType() reflect.Type {
	e.once.Do(func() {
		e.AnyOutput = pulumi.Any(true).ApplyT(func(any) (any, error) { return nil, e.run() }).(pulumi.AnyOutput)
	})
	return e.AnyOutput.ElementType()
}
