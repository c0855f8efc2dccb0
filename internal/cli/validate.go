package cli

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"k8s-lab.local/awslab/internal/check/input"
	"k8s-lab.local/awslab/internal/check/render/pipeline"
	"k8s-lab.local/awslab/internal/check/validate"
	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/internal/lab"
	"k8s-lab.local/awslab/internal/stack"
	"k8s-lab.local/awslab/internal/ui"
	"k8s-lab.local/awslab/platform/config"
)

func stackFileFlag(cmd *cobra.Command, path *string) {
	cmd.Flags().StringVar(path, "stack-file", "", "the Pulumi.<stack>.yaml to use, such as that of the base branch")
}

func (a *app) validate() *cobra.Command {
	var crds, stackFile, format string
	cmd := &cobra.Command{
		Use: "validate PATH...", Short: "Check stack files and manifests: files, folders, Kustomize folders, or - for standard input",
		Example: "  awslab validate Pulumi.lab.yaml examples/quickstart\n  helm template . | awslab validate --stack prod -",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, paths []string) error {
			if format != "text" && format != "github" {
				return fmt.Errorf("--format: %q is not a format; write text or github", format)
			}
			return a.withRunner(cmd.Context(), func(runner *pipeline.Runner) error {
				in, err := a.read(paths)
				if err != nil {
					return err
				}
				var result validate.Result
				for _, path := range in.StackFiles {
					a.checkStackFile(path, &result)
				}
				if len(in.Documents)+len(in.Faults) > 0 {
					err = a.checkManifests(cmd.Context(), in, crds, stackFile, runner, &result)
				}
				for _, f := range result.Findings {
					a.printFinding(f, format)
				}
				if err != nil {
					return err
				}
				return a.summarize(result)
			})
		},
	}
	cmd.Flags().StringVar(&crds, "crds", "", "a folder with the provider's CRDs; otherwise they come from the running stack, else from its packages")
	cmd.Flags().StringVar(&format, "format", "text", "text, or github for annotations")
	stackFileFlag(cmd, &stackFile)
	return cmd
}

func (a *app) summarize(result validate.Result) error {
	summary := fmt.Sprintf("%d passed, %d failed, %d skipped", result.Passed, result.Failed, result.Skipped)
	switch {
	case result.Failed > 0:
		return errors.New(summary)
	case result.Passed == 0:
		a.ui.Warn("nothing was checked (" + summary + "); awslab checks stack files, AWS resources, provider configs, " +
			"catalog objects, XRDs, Compositions, and composites that come with their XRD")
	default:
		a.ui.Say("✔ %s", summary)
	}
	return nil
}

func (a *app) printFinding(f validate.Finding, format string) {
	if format == "text" {
		fmt.Fprintln(a.Out, f)
		return
	}
	level := "error"
	if f.Warning {
		level = "warning"
	}
	ui.Annotate(a.Out, level, f.File, f.Line, f.Text())
}

func (a *app) checkStackFile(path string, result *validate.Result) {
	t, err := stack.Open(a.options(), path)
	if err == nil {
		result.Passed++
		if lacking := t.Config.NotEmulated(); len(lacking) > 0 {
			result.Findings = append(result.Findings, validate.Finding{
				File: path, Path: "awslab:services", Warning: true,
				Message: "this LocalStack image does not serve " + strings.Join(lacking, ", ") + ", so `up` refuses this " +
					"unless the lab's emulator does; see LOCALSTACK_AUTH_TOKEN, and --cluster embedded",
			})
		}
		return
	}
	result.Failed++
	problems, ok := errors.AsType[config.Problems](err)
	if !ok {
		problems = config.Problems{{File: path, Message: err.Error()}}
	}
	for _, p := range problems {
		result.Findings = append(result.Findings, validate.Finding{File: p.File, Line: p.Line, Path: p.Key, Message: p.Message})
	}
}

func (a *app) checkManifests(
	ctx context.Context, in *input.Input, crds, stackFile string, runner *pipeline.Runner, result *validate.Result,
) error {
	t, err := stack.Open(a.options(), stackFile)
	if err != nil {
		return fmt.Errorf("cannot check the manifests, because %w", err)
	}
	checker, err := newChecker(ctx, t, crds)
	if err != nil {
		return err
	}
	checker.Runner = runner
	found, err := checker.Check(ctx, in)
	result.Findings = append(result.Findings, found.Findings...)
	result.Passed, result.Failed, result.Skipped = result.Passed+found.Passed, result.Failed+found.Failed, found.Skipped
	if found.Unrendered > 0 {
		a.ui.Say("What %d catalog objects render to was not checked, for want of the provider's schemas; pass --crds for that.", found.Unrendered)
	}
	return err
}

func newChecker(ctx context.Context, t *stack.Stack, crds string) (c *validate.Checker, err error) {
	c = &validate.Checker{Config: t.Config}
	if crds != "" {
		c.Schemas, err = validate.FromFolder(crds)
		return c, err
	}
	if t.Lab.Exists() || t.Config.KubeContext != "" {
		// Any error means only that the stack is not running.
		if client, err := t.Connect(ctx); err == nil {
			if missing, err := client.Unserved(kube.ProviderConfigs.GroupResource().String()); err == nil && len(missing) == 0 {
				c.Schemas = validate.FromCluster(client)
				c.Configs, err = liveConfigs(ctx, client)
				return c, err
			}
		}
	}
	mirror := t.Config.RegistryMirror
	if t.MirrorIsOwn() {
		// That one is inside the stopped cluster.
		mirror = ""
	}
	c.Schemas = validate.FromPackages(mirror, t.Config.Provider.Version, filepath.Join(lab.CacheDir(), "schemas"))
	return c, nil
}

func liveConfigs(ctx context.Context, client *kube.Client) (all []*unstructured.Unstructured, err error) {
	for _, gvr := range []schema.GroupVersionResource{kube.ProviderConfigs, kube.ClusterProviderConfigs, kube.NamespacedConfigs} {
		found, err := kube.List[*unstructured.Unstructured](ctx, client, gvr, "")
		if err != nil {
			return nil, err
		}
		all = append(all, found...)
	}
	return all, nil
}
