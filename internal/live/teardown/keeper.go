package teardown

import (
	"context"
	"fmt"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/internal/kube/health"
)

// ofKeeper reports whether an object is switching off the expiry of a retained table. Such an object goes by itself.
func ofKeeper(o *health.Object) bool {
	owner := metav1.GetControllerOf(o)
	return owner != nil && owner.APIVersion == kube.Keepers.GroupVersion().String()
}

// keeper has the tables whose expiry is still on.
type keeper struct {
	Status struct {
		Tables []struct {
			Name string `json:"name"`
		} `json:"tables"`
	} `json:"status"`
}

// waitForKeeper returns once no retained table expires items.
// The keeper notices a moment after a table's part has gone.
func (t Teardown) waitForKeeper(ctx context.Context) error {
	return kube.Poll(ctx, t.Timeout, func(ctx context.Context) error {
		keepers, err := kube.List[keeper](ctx, t.Client, kube.Keepers, "")
		if err != nil {
			return err
		}
		busy := slices.IndexFunc(keepers, func(k keeper) bool { return len(k.Status.Tables) > 0 })
		if busy < 0 {
			return nil
		}
		table := keepers[busy].Status.Tables[0].Name
		t.Out.Waiting(step, "the expiry of table "+table+" is being switched off")
		return fmt.Errorf("the expiry of the retained table %s is still on; `awslab status` says why", table)
	})
}
