package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/check/input"
	"k8s-lab.local/awslab/internal/defaults"
	"k8s-lab.local/awslab/internal/live/adopt"
	"k8s-lab.local/awslab/internal/live/adopt/entries"
	"k8s-lab.local/awslab/internal/live/adopt/tfstate"
	"k8s-lab.local/awslab/internal/live/unmanaged"
	"k8s-lab.local/awslab/internal/stack"
)

func (a *app) adopt() *cobra.Command {
	var importer adopt.Importer
	var request entries.Request
	var state string
	cmd := &cobra.Command{
		Use: "import", Short: "Print manifests that adopt the resources of a lab or of a Terraform state",
		Example: "  aws s3 mb s3://made-by-hand\n  awslab import | kubectl apply -f -\n" +
			"  terraform state pull | awslab import --stack prod -n shop --workload orders --terraform-state -",
	}
	flags := cmd.Flags()
	flags.BoolVar(&importer.Managed, "managed", false,
		"let Kubernetes change and delete them, rather than only observe them")
	flags.BoolVar(&importer.ShowSecrets, "show-secrets", false,
		"with --managed, also manage functions that have environment variables, whose values are then printed")
	flags.StringVarP(&request.Namespace, "namespace", "n", "default", "the namespace of the manifests")
	flags.StringVar(&request.Region, "region", "", "the region to look in; unset: the stack's, or all of a state")
	flags.StringVar(&request.Name, "workload", "", "print one Workload of this name, with an entry for each resource")
	flags.StringVar(&state, "terraform-state", "",
		"with --workload, read this Terraform state, or - for standard input, rather than a lab")
	flags.StringArrayVar(&request.Only, "only", nil,
		"with --workload, take only the resources with this name in AWS or Terraform address; * stands for any text")
	cmd.MarkFlagsMutuallyExclusive("workload", "managed")
	cmd.MarkFlagsMutuallyExclusive("workload", "show-secrets")
	return action(cmd, func(ctx context.Context) error {
		if err := checkNamespace(request.Namespace); err != nil {
			return err
		}
		if err := awsapi.CheckRegion(cmp.Or(request.Region, defaults.Region)); err != nil {
			return fmt.Errorf("--region: %q %w", request.Region, err)
		}
		request.Terraform = flags.Changed("terraform-state")
		if request.Name != "" {
			return a.importWorkload(ctx, request, state)
		}
		if request.Terraform || request.Only != nil || flags.Changed("workload") {
			return errors.New("--workload: is missing; name the Workload to print, such as --workload orders")
		}
		running, err := stack.ReachLab(ctx, a.options(),
			"import reads only a lab; write observe-only manifests as docs/adopting.md shows")
		if err != nil {
			return err
		}
		importer.Namespace = request.Namespace
		objects, err := unmanaged.Import(ctx, running, importer, request.Region)
		if err != nil {
			return err
		}
		return printYAML(a, objects)
	})
}

func (a *app) importWorkload(ctx context.Context, request entries.Request, state string) error {
	opened, err := stack.OpenToCheck(a.options(), "")
	if err != nil {
		return err
	}
	catalog := opened.Config.Compose()
	if catalog == nil {
		return fmt.Errorf("stack %s has no catalog, and so no Workloads; set awslab:catalog.enabled to true", a.stack)
	}
	if opened.File == "" {
		// As for `validate`, no stack file rules an engine out.
		catalog.Unavailable = nil
	}
	request.Catalog = *catalog
	var resources []tfstate.Resource
	if request.Terraform {
		resources, err = a.readState(ctx, state)
	} else {
		resources, err = a.readLab(ctx, request.Region)
		// A lab's buckets of every region are found.
		request.Region = ""
	}
	if err != nil {
		return err
	}
	result, err := entries.Build(ctx, request, resources)
	if err != nil {
		return err
	}
	result.Say(a.ui, request)
	if len(result.Workload.Spec.Resources) == 0 {
		return fmt.Errorf("there is no entry to print: %d resources were found, and none became one", len(resources))
	}
	return printYAML(a, []entries.Workload{result.Workload})
}

func (a *app) readLab(ctx context.Context, region string) ([]tfstate.Resource, error) {
	running, err := stack.ReachLab(ctx, a.options(), "import lists only a lab; pass --terraform-state")
	if err != nil {
		return nil, err
	}
	return unmanaged.Resources(ctx, running, region)
}

func (a *app) readState(ctx context.Context, path string) ([]tfstate.Resource, error) {
	source := a.In
	if path == "-" {
		path = input.Stdin
	} else {
		file, err := os.Open(path)
		if err != nil {
			return nil, fmt.Errorf("--terraform-state: %w; name a file, or - for standard input", err)
		}
		defer file.Close()
		source = file
	}
	// Through a pipe, Ctrl-C ends a read that waits for a terminal.
	reader, writer := io.Pipe()
	defer reader.Close()
	go func() {
		_, err := io.Copy(writer, source)
		writer.CloseWithError(err)
	}()
	stop := context.AfterFunc(ctx, func() { writer.CloseWithError(ctx.Err()) })
	defer stop()
	resources, err := tfstate.Read(reader)
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", path, err)
	}
	return resources, nil
}
