package health

import (
	"context"
	"fmt"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/kubernetes"

	"k8s-lab.local/awslab/internal/kube"
)

// An update that does not bring AWS to the spec is followed by the next as soon as it ends.
const (
	// firstUpdate is how soon after a resource is Ready a loop shows its first update.
	firstUpdate = 3 * time.Second
	// slowUpdate is longer than the provider takes for an update, as of a queue.
	slowUpdate = 35 * time.Second
	// loopUpdates is how many updates in a row, with no edit, make a loop.
	loopUpdates = 3
)

// Restless is the error for a resource that the provider keeps updating.
type Restless struct {
	UID     types.UID
	Message string
}

func (r *Restless) Error() string { return r.Message }

// Rests returns when the provider has stopped updating some Ready resources, whose names it has by their UIDs.
// It takes a few seconds, or half a minute after an update.
func Rests(ctx context.Context, c kubernetes.Interface, limit time.Duration, names map[types.UID]string) error {
	if len(names) == 0 {
		return nil
	}
	start := time.Now()
	before, err := listUpdates(ctx, c)
	if err != nil {
		return err
	}
	return kube.Poll(ctx, limit, kube.Paced(func(ctx context.Context) error {
		if time.Since(start) < firstUpdate {
			return fmt.Errorf("%d resources may not be at rest yet", len(names))
		}
		all, err := listUpdates(ctx, c)
		for uid, name := range names {
			u := all[uid]
			switch {
			case u.Count >= EventBurst || u.Count >= before[uid].Count+loopUpdates:
				return kube.Final(&Restless{uid, fmt.Sprintf("%s does not come to rest: %d updates, one every %s; "+
					"`awslab status` names the field", name, u.Count, u.interval().Round(time.Millisecond))})
			case time.Since(u.Last) < slowUpdate:
				err = &Restless{uid, fmt.Sprintf("%s was last updated at %s", name, u.Last.Format(time.TimeOnly))}
			}
		}
		return err
	}))
}

// Loop is the fault of a resource that is known not to come to rest.
func (s *Snapshot) Loop(o *Object) Item { return loop(o, s.Updates[o.UID]) }
