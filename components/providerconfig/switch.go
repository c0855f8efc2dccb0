package providerconfig

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"k8s-lab.local/awslab/components/arg"
	"k8s-lab.local/awslab/components/cluster"
	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/kube"
)

// RefuseSwitch fails if a lab would become real AWS, or the other way round:
// every existing resource would be created again in the other place.
// New checks this too. Call it first, to refuse before any component changes anything.
func RefuseSwitch(ctx context.Context, c *cluster.Cluster, lab bool) error {
	return c.Guard(ctx, refuseSwitch(lab))
}

func refuseSwitch(lab bool) cluster.Check {
	return func(ctx context.Context, client *cluster.Client) error {
		config, err := client.Dynamic.Resource(kube.ProviderConfigs).Get(ctx, awsapi.DefaultConfig, metav1.GetOptions{})
		if err != nil {
			return kube.IgnoreNotFound(err)
		}
		if kube.LeadsToEmulator(config) != lab {
			return arg.Errorf("%s: this cluster has an installation that cannot switch between LocalStack and "+
				"real AWS; use another stack and cluster, or run `awslab down` first", arg.AWS)
		}
		return nil
	}
}
