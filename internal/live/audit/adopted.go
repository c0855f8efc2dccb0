package audit

import (
	"maps"
	"strings"

	"k8s-lab.local/awslab/components/catalog/compose"
	"k8s-lab.local/awslab/internal/iam"
	"k8s-lab.local/awslab/platform/config"
)

// A lab's open namespace may adopt a name that no team lists. On AWS, the catalog admits only a name that is listed,
// and the provisioner's policy then covers it.

// adoptedBy lists, as ENGINE:NAME, what the catalog's entries have taken over from outside the stack.
func adoptedBy(tested []*resource, lab *config.Config) (items []string) {
	for _, r := range tested {
		isMain := strings.HasSuffix(r.Annotations[compose.PartAnnotation], ".main")
		isMoved := strings.HasPrefix(strings.TrimPrefix(r.nameInAWS(), "/catalog/"), lab.NamePrefix+"-")
		if !isMain || r.Annotations["platform.io/entry"] == "" || isMoved {
			continue
		}
		for _, e := range lab.Engines() {
			if strings.HasPrefix(r.kind, e.Service+"/") {
				items = append(items, e.Name+":"+r.nameInAWS())
			}
		}
	}
	return iam.Unique(items)
}

// listing returns a lab like this one, in which some team may adopt the items.
func listing(lab *config.Config, items []string) *config.Config {
	like := *lab
	like.Teams = map[string]config.Team{"": {AllowedEngines: lab.Catalog.Engines, Adoptable: items}}
	maps.Copy(like.Teams, lab.Teams)
	return &like
}
