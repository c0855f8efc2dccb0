package catalog

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s-lab.local/awslab/components/arg"
	"k8s-lab.local/awslab/components/catalog/compose"
	"k8s-lab.local/awslab/internal/kube"
)

// refuseStranding fails if an entry has adopted a name that next would not let it adopt. The provisioner's policy
// and the boundary would stop covering that name, and another team could be given it.
func refuseStranding(ctx context.Context, client *kube.Client, next *compose.Catalog) error {
	workloads, err := kube.List[object](ctx, client, kube.Workloads, "")
	if err != nil {
		return err
	}
	judge, err := next.Judge()
	if err != nil {
		return err
	}
	var stranded []string
	for _, w := range workloads {
		for _, name := range slices.Sorted(maps.Keys(w.Spec.Resources)) {
			entry := w.Spec.Resources[name]
			if entry.Existing == "" {
				continue
			}
			resources := map[string]any{name: map[string]any{"engine": entry.Engine, "existing": entry.Existing}}
			alone := map[string]any{
				"kind": "Workload", "metadata": map[string]any{"name": w.Name}, "spec": map[string]any{"resources": resources},
			}
			if judge(alone, w.Namespace) != nil {
				stranded = append(stranded,
					fmt.Sprintf("%s:%s in Workload %s/%s", entry.Engine, entry.Existing, w.Namespace, w.Name))
			}
		}
	}
	if stranded == nil {
		return nil
	}
	return arg.Errorf("%s: cannot take %d adopted resources from their teams: %s; remove those entries first, "+
		"or undo the change", arg.Teams, len(stranded), strings.Join(stranded[:min(len(stranded), 10)], ", "))
}
