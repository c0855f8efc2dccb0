package adopt

import (
	"cmp"
	"context"

	"golang.org/x/sync/errgroup"

	"k8s-lab.local/awslab/internal/live/adopt/tfstate"
)

// Resources returns the resources that Manifests would, as a Terraform state would have them. Only those of the
// wanted types have their attributes.
func (i Importer) Resources(
	ctx context.Context, wanted func(resourceType string) bool,
) (resources []tfstate.Resource, omitted []string, _ error) {
	all, omitted, err := i.search(ctx)
	if err != nil {
		return nil, nil, err
	}
	resources = make([]tfstate.Resource, len(all))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(16)
	for n, f := range all {
		name := f.expand(cmp.Or(f.kind.Listing.Label, f.kind.Listing.Name))
		resources[n] = tfstate.Resource{Address: f.kind.String() + " " + name, Type: "aws_" + f.kind.Terraform.Type}
		if !wanted(resources[n].Type) {
			continue
		}
		group.Go(func() error {
			attributes, err := i.observe(ctx, f)
			if err != nil {
				return err
			}
			// The provider has a name as the external name, and may leave it out here.
			attributes["name"], attributes["region"] = name, f.region
			resources[n].Attributes = attributes
			return nil
		})
	}
	return resources, omitted, group.Wait()
}
