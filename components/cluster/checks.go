package cluster

import (
	"context"
	"fmt"
)

// Check returns nil once something holds, and until then an error that says why
// not. It only reads: its client refuses every write.
type Check func(context.Context, *Client) error

// Serving is a Check that the cluster serves kinds, each <plural>.<group>.
func Serving(names ...string) Check {
	return func(_ context.Context, client *Client) error {
		missing, err := client.Unserved(names...)
		if err == nil && len(missing) > 0 {
			return fmt.Errorf("%d kinds are not served yet, such as %s", len(missing), missing[0])
		}
		return err
	}
}

// All is a Check that each of checks holds.
func All(checks ...Check) Check {
	return func(ctx context.Context, client *Client) error {
		for _, check := range checks {
			if err := check(ctx, client); err != nil {
				return err
			}
		}
		return nil
	}
}
