package check

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	apischema "k8s.io/apimachinery/pkg/runtime/schema"

	"k8s-lab.local/awslab/internal/check/input"
	"k8s-lab.local/awslab/internal/check/schema"
	"k8s-lab.local/awslab/internal/finding"
	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/internal/lab"
	"k8s-lab.local/awslab/internal/ui"
	"k8s-lab.local/awslab/platform/config"
	"k8s-lab.local/awslab/platform/provisioner"
)

// Validate checks the job's stack files and manifests. With an error, the result has what was found until then.
func (j Job) Validate(ctx context.Context) (Result, error) {
	j.Input.Unlisted = true
	in, err := j.Read(ctx)
	if err != nil {
		return Result{}, err
	}
	var result Result
	for _, path := range in.StackFiles {
		result.add(j.validateStackFile(path))
	}
	if len(in.Documents)+len(in.Faults)+len(in.Expectations) == 0 {
		return result, nil
	}
	manifests, err := j.validateManifests(ctx, in)
	result.add(manifests)
	return result, err
}

func (j Job) validateStackFile(path string) Result {
	stack, err := j.Open(path)
	if problems, ok := errors.AsType[config.Problems](err); ok {
		return Result{Failed: 1, Findings: problems}
	}
	if err != nil {
		return Result{Failed: 1, Findings: []finding.Finding{{File: path, Message: err.Error()}}}
	}
	result := Result{Passed: 1}
	if lacking := stack.Config.NotEmulated(); len(lacking) > 0 {
		result.Findings = []finding.Finding{{
			File: path, Path: "awslab:services", Warning: true,
			Message: "this LocalStack image does not serve " + strings.Join(lacking, ", ") + ", so `up` refuses this " +
				"unless the lab's emulator does; see LOCALSTACK_AUTH_TOKEN, and --cluster embedded",
		}}
	}
	for _, found := range provisioner.TooLong(stack.Config) {
		result.Findings = append(result.Findings, finding.Finding{File: path, Message: found.Message, Warning: found.Warning})
		if !found.Warning {
			result.Passed, result.Failed = 0, 1
		}
	}
	return result
}

func (j Job) validateManifests(ctx context.Context, in *input.Input) (Result, error) {
	stack, err := j.stackFor(in)
	if err != nil {
		return Result{}, fmt.Errorf("cannot check the manifests, because %w", err)
	}
	checker, err := j.checkerWithSchemas(ctx, stack)
	if err != nil {
		return Result{}, err
	}
	checker.AnyStack = stack.File == ""
	if err := j.Equip(&checker, stack.Mirror); err != nil {
		return Result{}, err
	}
	defer checker.Runner.Close()
	result, err := checker.Check(ctx, in)
	if why := checker.Schemas.Unreachable(); why != nil {
		j.Out.Say("Checked against awslab's own table of fields, since it %s", ui.Line(why.Error()))
	}
	return result, err
}

// checkerWithSchemas takes the provider's schemas from the job's folder, else from the running stack, else from
// the provider's packages. What none of those has is held against awslab's table.
func (j Job) checkerWithSchemas(ctx context.Context, stack Stack) (Checker, error) {
	if j.CRDs != "" {
		schemas, err := schema.FromFolder(j.CRDs)
		return Checker{Config: stack.Config, Schemas: schemas}, err
	}
	schemas := schema.FromPackages(stack.Mirror, stack.Config.Provider.Version, filepath.Join(lab.CacheDir(), "schemas"))
	if client := running(ctx, stack); client != nil {
		checker, err := ForCluster(ctx, stack.Config, client)
		if err == nil {
			checker.Schemas.Or(schemas)
		}
		return checker, err
	}
	return Checker{Config: stack.Config, Schemas: schemas}, nil
}

// running returns a client if the stack's cluster answers and has the provider, or else nil.
func running(ctx context.Context, stack Stack) *kube.Client {
	if !stack.HasCluster {
		return nil
	}
	client, err := stack.Connect(ctx)
	if err != nil {
		return nil
	}
	missing, err := client.Unserved(kube.ProviderConfigs.GroupResource().String())
	if err != nil || len(missing) > 0 {
		return nil
	}
	return client
}

// ForCluster returns a Checker with the schemas and the provider configs of a running stack.
func ForCluster(ctx context.Context, cfg *config.Config, client *kube.Client) (Checker, error) {
	checker := Checker{Config: cfg, Schemas: schema.FromCluster(client)}
	kinds := []apischema.GroupVersionResource{kube.ProviderConfigs, kube.ClusterProviderConfigs, kube.NamespacedConfigs}
	for _, kind := range kinds {
		found, err := kube.List[*unstructured.Unstructured](ctx, client, kind, "")
		if err != nil {
			return Checker{}, err
		}
		checker.Configs = append(checker.Configs, found...)
	}
	return checker, nil
}
