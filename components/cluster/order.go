package cluster

import (
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

// Created resolves to resources once Pulumi has applied them all.
func Created(resources ...pulumi.Resource) pulumi.ResourceArrayOutput {
	urns := make([]any, len(resources))
	for i, r := range resources {
		urns[i] = r.URN()
	}
	return pulumi.All(urns...).ApplyT(func([]any) []pulumi.Resource { return resources }).(pulumi.ResourceArrayOutput)
}

// Join resolves to the resources of all its inputs. It skips those that are not set.
func Join(inputs ...pulumi.ResourceArrayInput) pulumi.ResourceArrayOutput {
	var lists []any
	for _, input := range inputs {
		switch input := input.(type) {
		case nil:
		case pulumi.ResourceArrayOutput:
			if input.OutputState != nil {
				lists = append(lists, input)
			}
		default:
			lists = append(lists, input.ToResourceArrayOutput())
		}
	}
	joined := pulumi.All(lists...).ApplyT(func(lists []any) (all []pulumi.Resource) {
		for _, list := range lists {
			resources, _ := list.([]pulumi.Resource)
			all = append(all, resources...)
		}
		return all
	})
	// A list of resources holds no secret, even if one was used to compute it.
	return pulumi.Unsecret(joined).(pulumi.ResourceArrayOutput)
}

// When resolves to value once ready has, so that whatever uses the value also waits.
func When(ready pulumi.ResourceArrayOutput, value string) pulumi.StringOutput {
	return ready.ApplyT(func([]pulumi.Resource) string { return value }).(pulumi.StringOutput)
}

// Usable makes a plain pulumi.DependsOn wait until a component is usable.
//
// For a component, the SDK waits only until the children that exist so far have
// been created. For a custom resource, it waits for the URN. So a component
// registers its embedded ResourceState, also embeds Usable, which makes it a
// pulumi.CustomResource to the SDK, and returns Usable's URN as its own.
// Pulumi itself still sees an ordinary component.
type Usable struct {
	*pulumi.CustomResourceState
	urn pulumi.URNOutput
}

// URN is that of the component. It resolves when the component is usable.
func (u Usable) URN() pulumi.URNOutput { return u.urn }

// ID is empty, because a component has none.
func (Usable) ID() pulumi.IDOutput { return pulumi.ID("").ToIDOutput() }
