package plan

import (
	"maps"
	"slices"
	"strings"

	"k8s-lab.local/awslab/components/catalog/compose"
)

// servers has, for each entry of an object that a lab runs in the cluster, whether its volume goes with it.
func (o *object) servers() map[string]bool {
	all := map[string]bool{}
	if o == nil || !o.ofCatalog() {
		return all
	}
	for _, composite := range o.composites {
		for _, part := range composite.Objects {
			if entry, ok := strings.CutSuffix(part.GetAnnotations()[compose.PartAnnotation], ".server"); ok {
				all[entry] = lookUp(part.Object, "spec", "persistentVolumeClaimRetentionPolicy", "whenDeleted") == "Delete"
			}
		}
	}
	return all
}

// warnOfLostVolumes names the data that a change deletes in a lab's cluster, which no change in AWS shows.
func (p *Plan) warnOfLostVolumes(objects pair[object]) {
	before, after := objects.was.servers(), objects.now.servers()
	for _, entry := range slices.Sorted(maps.Keys(before)) {
		if _, stays := after[entry]; before[entry] && !stays && (objects.now == nil || !objects.now.invalid) {
			p.warn("%s: the lab's server for %s is removed, and ITS DATA IS DELETED WITH IT", objects.was.label, entry)
		}
	}
}
