package adopt

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"

	"k8s-lab.local/awslab/internal/awsapi/calls"
)

// Listed is a resource as a list shows it.
type Listed struct{ Name, ExternalName string }

// List makes the one call that lists a kind, such as sqs/Queue. listable is false for a kind
// that has no such call, or that is a part of another.
func List(ctx context.Context, cfg aws.Config, kind string) (all []Listed, listable bool, _ error) {
	i := slices.IndexFunc(sources, func(s source) bool { return s.kind == kind && s.parent == "" && s.detail == "" })
	if i < 0 {
		return nil, false, nil
	}
	s, f := sources[i], finder{Importer: Importer{AWS: cfg}}
	service, _, _ := strings.Cut(kind, "/")
	pages, err := f.ask(ctx, service, s.call, &record{})
	for _, value := range calls.Descend(pages, s.items) {
		if r := (&record{value: value}); !r.matches(s.none) {
			all = append(all, Listed{r.expand(cmp.Or(s.label, s.name)), r.expand(s.name)})
		}
	}
	return all, true, err
}
