package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/internal/kube/health"
	"k8s-lab.local/awslab/internal/stack/automation"
)

func (a *app) status() *cobra.Command {
	var asJSON, all, watch, retained bool
	cmd := &cobra.Command{
		Use: "status", Short: "Show every part and resource, with the cause of each fault",
		Example: "  awslab status\n  awslab status --watch --timeout 10m\n  awslab status --retained\n" +
			"  awslab status --json | jq '.resources[] | select(.state != \"healthy\")'",
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	cmd.Flags().BoolVar(&all, "all", false, "list every resource, however many are healthy")
	cmd.Flags().BoolVarP(&watch, "watch", "w", false, "print each change until everything is healthy")
	timeout := cmd.Flags().Duration("timeout", 0, "with --watch, fail after this long; unset: never")
	cmd.Flags().BoolVar(&retained, "retained", false, "list the resources that the catalog made and no object owns any more")
	cmd.MarkFlagsMutuallyExclusive("watch", "retained")
	return action(cmd, func(ctx context.Context) error {
		if *timeout < 0 || (*timeout > 0 && !watch) {
			return errors.New("--timeout: limits --watch; pass that too, and a time such as 10m")
		}
		t, client, err := a.reach(ctx)
		if err != nil {
			return err
		}
		if retained {
			return t.printRetained(ctx, client, asJSON)
		}
		report, err := t.diagnose(ctx, client)
		if err != nil {
			return err
		}
		t.sayStandIns()
		t.warnAboutRepository(ctx)
		if watch && !report.Healthy {
			if report, err = t.watch(ctx, client, report, all, *timeout); err != nil {
				return err
			}
		}
		if asJSON {
			err = a.printJSON(report)
		} else {
			_, err = fmt.Fprint(a.Out, report.Tree(all))
		}
		switch {
		case err != nil || report.Healthy:
			return err
		case watch:
			return fmt.Errorf("not everything is healthy after %s", *timeout)
		case len(report.Faults()) == 0:
			return errors.New("nothing has failed, but not everything is ready yet")
		}
		return errors.New("not everything is healthy; docs/troubleshooting.md has an entry for each code in brackets")
	})
}

func (a *app) printJSON(value any) error {
	encoder := json.NewEncoder(a.Out)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

func (t *target) diagnose(ctx context.Context, client *kube.Client) (report health.Report, _ error) {
	want, err := t.expected(ctx, client)
	if err != nil {
		return report, err
	}
	snapshot, err := health.Collect(ctx, client, want)
	if err != nil {
		return report, err
	}
	report = health.Diagnose(snapshot, want)
	for i := range report.Applications {
		t.locate(ctx, client, &report.Applications[i])
	}
	return report, nil
}

// watch shows a report and then its changes, as progress. It returns the last report, which is healthy unless the time is up.
func (t *target) watch(
	ctx context.Context, client *kube.Client, report health.Report, all bool, timeout time.Duration,
) (health.Report, error) {
	fmt.Fprint(t.Err, report.Tree(all))
	err := kube.Poll(ctx, cmp.Or(timeout, math.MaxInt64), func(ctx context.Context) error {
		next, err := t.diagnose(ctx, client)
		if ctx.Err() != nil {
			return ctx.Err()
		} else if err != nil {
			// The cluster may be restarting.
			t.ui.SayOnce("! " + err.Error())
			return err
		}
		for line := range strings.Lines(next.Changes(report)) {
			fmt.Fprint(t.Err, time.Now().Format(time.TimeOnly), " ", line)
		}
		if report = next; !report.Healthy {
			return errors.New("not healthy yet")
		}
		return nil
	})
	if errors.As(err, new(*kube.TimeoutError)) {
		err = nil
	}
	return report, err
}

func (t *target) sayStandIns() {
	if len(t.cfg.StandIns) > 0 {
		t.ui.Say("stand-ins: %s", strings.Join(t.cfg.StandIns, ", "))
	}
}

// expected is what the stack's cluster should have: its own Traefik unless it
// uses the cluster's class, and an endpoint only where one is known.
func (t *target) expected(ctx context.Context, client *kube.Client) (health.Expected, error) {
	want := automation.Expect(t.cfg.Outputs())
	for _, p := range t.cfg.ExtraPackages() {
		want.Packages = append(want.Packages, p.Name)
	}
	if !t.cfg.Lab() {
		return want, nil
	}
	// If the lab's port is another's, its Stages get no URL.
	want.Endpoint, _ = t.endpoint(ctx, client)
	own, err := t.usesOwnTraefik(ctx, client)
	if !own {
		want.IngressNamespace = ""
	}
	if t.cfg.LocalStack.Ingress.URL == "" && (t.driver == nil || !own) {
		want.URL = ""
	}
	return want, err
}
