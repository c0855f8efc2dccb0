package adopt

import (
	"cmp"
	"context"

	"github.com/aws/aws-sdk-go-v2/aws"

	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/awsapi/calls"
)

// Listed is a resource as a list shows it.
type Listed struct{ Name, ExternalName string }

// List makes the one call that lists a kind. listable is false for a kind that has no such call.
func List(ctx context.Context, cfg aws.Config, kind awsapi.Kind) (all []Listed, listable bool, _ error) {
	l := kind.Listing
	if l.LeftOut != "" || l.Parent != "" || l.Through != nil || l.Detail != "" {
		return nil, false, nil
	}
	f := finder{Importer: Importer{AWS: cfg}}
	pages, err := f.ask(ctx, kind.Service, l.Call, &record{})
	for _, value := range calls.Descend(pages, l.Items) {
		r := &record{value: value}
		if !r.matches(l.None) {
			all = append(all, Listed{r.expand(cmp.Or(l.Label, l.Name)), r.expand(l.Name)})
		}
	}
	return all, true, err
}
