package cli

import (
	"context"
	"fmt"
	"net/url"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	awsconfig "github.com/aws/aws-sdk-go-v2/config"

	"k8s-lab.local/awslab/internal/awsapi/calls"
	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/internal/lab/labaws"
	"k8s-lab.local/awslab/internal/live/retained"
)

func (t *target) printRetained(ctx context.Context, client *kube.Client, asJSON bool) error {
	catalog := t.cfg.Compose()
	if catalog == nil {
		return fmt.Errorf("stack %s has no catalog, and --retained lists only what that made", t.stack)
	}
	cfg, err := t.awsReader(ctx, client)
	if err != nil {
		return err
	}
	found, err := retained.Find(ctx, client, cfg, *catalog)
	if err != nil {
		return err
	}
	if len(found.Unproven) > 0 {
		t.ui.Warn(fmt.Sprintf("these are left out, because nothing shows which stack made them, and another cluster may "+
			"be using them. If you know that one is this stack's, give it the tag %s\n  %s",
			found.Tag, strings.Join(found.Unproven, "\n  ")))
	}
	all := found.Retained
	if asJSON {
		return t.printJSON(map[string][]retained.Resource{"retained": append([]retained.Resource{}, all...)})
	}
	fmt.Fprintf(t.Out, "Retained, with no object in this cluster (%d)\n", len(all))
	for _, r := range all {
		fmt.Fprintf(t.Out, "  %s %s  %s\n    adopt:  %s\n    delete: %s\n", r.Kind, r.Name, r.Region, r.Adopt, r.Delete)
	}
	return nil
}

// awsReader leads to the lab's emulator or, with the user's own credentials, to the stack's account.
func (t *target) awsReader(ctx context.Context, client *kube.Client) (aws.Config, error) {
	if t.cfg.Lab() {
		endpoint, err := t.endpoint(ctx, client)
		return labaws.Config(endpoint, t.cfg.Region), err
	}
	want := string(t.cfg.AWS.AccountID)
	cfg, err := awsconfig.LoadDefaultConfig(ctx, awsconfig.WithRegion(t.cfg.Region))
	var pages []any
	if err == nil {
		pages, err = calls.Pages(ctx, cfg, "sts", "GetCallerIdentity", url.Values{})
	}
	if err != nil {
		return cfg, fmt.Errorf("this reads account %s with your own AWS credentials, so log in first: %w", want, err)
	}
	if have := calls.Descend(pages, "Account"); len(have) != 1 || have[0] != want {
		return cfg, fmt.Errorf("your AWS credentials are for account %v, and stack %s is in %s; "+
			"set AWS_PROFILE, in a shell without a lab's exports", have, t.stack, want)
	}
	return cfg, nil
}
