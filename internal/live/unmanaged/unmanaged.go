// Package unmanaged finds the AWS resources of a running stack that no object manages: those made outside
// Kubernetes, and those that the catalog has retained.
package unmanaged

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	awsconfig "github.com/aws/aws-sdk-go-v2/config"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"k8s-lab.local/awslab/internal/awsapi/calls"
	"k8s-lab.local/awslab/internal/live"
	"k8s-lab.local/awslab/internal/live/adopt"
	"k8s-lab.local/awslab/internal/live/adopt/entries"
	"k8s-lab.local/awslab/internal/live/adopt/tfstate"
	"k8s-lab.local/awslab/internal/live/retained"
)

// Import returns manifests that adopt what was made outside Kubernetes in a region of a lab, or with "" in the
// stack's. The importer needs only the user's choices.
func Import(
	ctx context.Context, s *live.Stack, importer adopt.Importer, region string,
) ([]*unstructured.Unstructured, error) {
	if err := equip(ctx, s, &importer, region); err != nil {
		return nil, err
	}
	objects, omitted, err := importer.Manifests(ctx)
	if err != nil {
		return nil, err
	}
	s.Out.Say("resources that Kubernetes does not manage: %d", len(objects))
	for _, line := range omitted {
		s.Out.Say("left out: %s", line)
	}
	return objects, nil
}

// Resources returns what Import finds, with the attributes of those that a Workload's entry can take.
func Resources(ctx context.Context, s *live.Stack, region string) ([]tfstate.Resource, error) {
	var importer adopt.Importer
	if err := equip(ctx, s, &importer, region); err != nil {
		return nil, err
	}
	resources, omitted, err := importer.Resources(ctx, entries.Reads)
	for _, line := range omitted {
		s.Out.Say("left out: %s", line)
	}
	return resources, err
}

func equip(ctx context.Context, s *live.Stack, importer *adopt.Importer, region string) error {
	cfg, err := s.AWS(ctx)
	if err != nil {
		return err
	}
	cfg.Region = cmp.Or(region, cfg.Region)
	out := s.Config.Outputs()
	importer.AWS, importer.Client, importer.Warn = cfg, s.Client, s.Out.Warn
	importer.Services, importer.MissingKinds = out.Services, out.Capabilities.MissingKinds
	importer.Timeout = s.Config.Timeout
	return nil
}

// Retained lists the resources that the catalog made or adopted, and no object owns any more.
func Retained(ctx context.Context, s *live.Stack) ([]retained.Resource, error) {
	catalog := s.Config.Compose()
	if catalog == nil {
		return nil, fmt.Errorf("stack %s has no catalog, and --retained lists only what that made", s.Name)
	}
	cfg, err := awsReader(ctx, s)
	if err != nil {
		return nil, err
	}
	found, err := retained.Find(ctx, s.Client, cfg, *catalog)
	if err != nil {
		return nil, err
	}
	if len(found.Unproven) > 0 {
		s.Out.Warn(fmt.Sprintf("these are left out, because nothing shows which stack made them, and another cluster may "+
			"be using them. If you know that one is this stack's, give it the tag %s\n  %s",
			found.Tag, strings.Join(found.Unproven, "\n  ")))
	}
	if len(found.Unread) > 0 {
		s.Out.Warn(fmt.Sprintf("an entry may once have adopted some of %d other resources, whose tags cannot be read, "+
			"such as %s", len(found.Unread), found.Unread[0]))
	}
	return found.Retained, nil
}

// awsReader leads to the lab's emulator or, with the user's own credentials, to the stack's account.
func awsReader(ctx context.Context, s *live.Stack) (aws.Config, error) {
	if s.Config.Lab() {
		return s.AWS(ctx)
	}
	want := string(s.Config.AWS.AccountID)
	const logIn = "this reads account %s with your own AWS credentials, so log in first: %w"
	cfg, err := awsconfig.LoadDefaultConfig(ctx, awsconfig.WithRegion(s.Config.Region))
	if err != nil {
		return cfg, fmt.Errorf(logIn, want, err)
	}
	pages, err := calls.Pages(ctx, cfg, "sts", "GetCallerIdentity", url.Values{})
	if err != nil {
		return cfg, fmt.Errorf(logIn, want, err)
	}
	have := calls.Descend(pages, "Account")
	if len(have) != 1 || have[0] != want {
		return cfg, fmt.Errorf("your AWS credentials are for account %v, and stack %s is in %s; "+
			"set AWS_PROFILE, in a shell without a lab's exports", have, s.Name, want)
	}
	return cfg, nil
}
