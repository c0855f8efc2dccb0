package catalog

import (
	"context"
	"fmt"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"k8s-lab.local/awslab/components/arg"
	"k8s-lab.local/awslab/components/catalog/compose"
	"k8s-lab.local/awslab/components/cluster"
	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/internal/kube/health"
)

// namingAnnotation records what the stack puts into every AWS name.
const namingAnnotation = "k8s-lab.local/naming"

func established(ctx context.Context, client *kube.Client) error {
	definitions, err := kube.List[health.Object](ctx, client, kube.XRDs, kube.PartLabel)
	for _, d := range definitions {
		if !d.Is("Established") {
			return fmt.Errorf("%s is not established yet; see `kubectl describe xrd %[1]s`", d.Name)
		}
	}
	return err
}

// refuseNewSeed fails if the catalog is installed, since a new seed would change every password.
func refuseNewSeed(c *cluster.Cluster) cluster.Check {
	return func(ctx context.Context, client *kube.Client) error {
		definitions, err := kube.List[health.Object](ctx, client, kube.XRDs, kube.PartLabel)
		if err != nil || len(definitions) == 0 {
			return err
		}
		if err := c.RefuseForeign("the catalog", definitions[0].Annotations, false); err != nil {
			return err
		}
		return fmt.Errorf("neither the cluster nor the stack's state has Secret %s/%s, from which every database "+
			"password is derived; restore it from a backup. With no copy, make one whose key %q is random text, and "+
			"annotate it with %s=%s; a database that is adopted later then gets a new password",
			namespace, seedSecret, seedKey, kube.StackIDAnnotation, c.Owner()[kube.StackIDAnnotation])
	}
}

type object struct {
	metav1.ObjectMeta `json:"metadata"`
	Spec              struct {
		Resources map[string]struct {
			Engine   string `json:"engine"`
			Existing string `json:"existing"`
		} `json:"resources"`
	} `json:"spec"`
}

// RefuseLoss fails if objects exist that would lose their kind, their engine, their names
// or what they have adopted under next. A nil next is a stack without the catalog.
// New checks this too. Call it first, to refuse before any component changes anything.
func RefuseLoss(ctx context.Context, c *cluster.Cluster, next *compose.Catalog) error {
	return c.Guard(ctx, refuseLoss(next))
}

func refuseLoss(next *compose.Catalog) cluster.Check {
	return func(ctx context.Context, client *cluster.Client) error {
		definitions, err := kube.List[health.Object](ctx, client, kube.XRDs, kube.PartLabel)
		if err != nil || len(definitions) == 0 {
			return err
		}
		users := map[string][]string{}
		for _, kind := range compose.Kinds() {
			objects, err := kube.List[object](ctx, client, kind.GVR(), "")
			if err != nil {
				return err
			}
			for _, o := range objects {
				engines := map[string]bool{"": true, kind.Engine: true}
				for _, entry := range o.Spec.Resources {
					engines[entry.Engine] = true
				}
				for name := range engines {
					users[name] = append(users[name], kind.Name+" "+o.Namespace+"/"+o.Name)
				}
			}
		}
		refuse := func(what error, names []string) error {
			if len(names) == 0 {
				return nil
			}
			return arg.Errorf("%w while %d catalog objects are in use: %s; delete them first, or undo the change",
				what, len(names), strings.Join(names[:min(len(names), 10)], ", "))
		}
		if next == nil {
			return refuse(arg.Errorf("%s: cannot remove the catalog", arg.Catalog), users[""])
		}
		was := definitions[0].Annotations[namingAnnotation]
		if was != next.Naming() && len(users[""]) > 0 {
			return refuse(fmt.Errorf("AWS names come from %s, which cannot change", was), users[""])
		}
		for _, e := range next.Engines {
			if next.Unavailable[e.Name] != "" && len(users[e.Name]) > 0 {
				return refuse(arg.Errorf("%s: cannot remove %s", arg.Engines, e.Name), users[e.Name])
			}
		}
		return refuseStranding(ctx, client, next)
	}
}
