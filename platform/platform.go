// Package platform is the Pulumi program: it reads a stack's configuration and
// wires the components together.
package platform

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"k8s-lab.local/awslab/components/cluster"
	"k8s-lab.local/awslab/internal/lab"
	"k8s-lab.local/awslab/internal/ui"
	"k8s-lab.local/awslab/platform/config"
)

// Run is the program.
func Run(ctx *pulumi.Context) error {
	// Pulumi prints an error as it is.
	return ui.Error(run(ctx, Options{ClusterFile: os.Getenv(config.ClusterFileEnv)}, checkSetup))
}

// checkSetup has the checks of what Pulumi was started with.
func checkSetup(ctx *pulumi.Context, cfg *config.Config) error {
	if err := refuseExposedSecrets(ctx, cfg); err != nil {
		return err
	}
	// After `awslab env`, Pulumi's home is in a lab's folder, and has the provider for that lab's cluster.
	home := os.Getenv("PULUMI_HOME")
	owner := lab.Lab{Dir: filepath.Dir(home)}
	isOwner := cfg.Lab() && cfg.Kubeconfig == owner.Kubeconfig()
	if isOwner || cfg.KubeContext == "" {
		return nil
	}
	return lab.RefuseBuiltPlugin(ctx.Stack(), home)
}

// Options are what the Automation API cannot pass through the environment.
type Options struct {
	// ClusterFile is the path of the cluster file, if there is one.
	ClusterFile string
	Observer    cluster.Observer
	// Dir is the folder that relative paths in the config start in. Unset: the current one.
	Dir string
}

// Program is Run for the Automation API, whose caller hands Pulumi the stack file and answers for it.
func Program(opts Options) pulumi.RunFunc {
	return func(ctx *pulumi.Context) error {
		return run(ctx, opts, func(*pulumi.Context, *config.Config) error { return nil })
	}
}

func run(ctx *pulumi.Context, opts Options, checkFile func(*pulumi.Context, *config.Config) error) error {
	cfg, err := load(ctx, opts.ClusterFile, opts.Dir)
	if err != nil {
		return err
	}
	if err := checkFile(ctx, cfg); err != nil {
		return err
	}
	if cfg.KubeContext == "" && !cfg.PlanOnly {
		return errors.New("this stack names no cluster: either run `awslab up` and then " +
			"`eval \"$(awslab env)\"`, which sets " + config.ClusterFileEnv +
			", or name a cluster of your own with `pulumi config set awslab:kubeContext NAME`")
	}
	s, err := deploy(ctx, cfg, opts)
	if err != nil {
		return err
	}
	s.export()
	return nil
}

func load(ctx *pulumi.Context, clusterFile, dir string) (*config.Config, error) {
	// The SDK cannot list keys, and a misspelt one must be seen to be refused.
	values := map[string]string{}
	all := os.Getenv(pulumi.EnvConfig)
	if all != "" {
		if err := json.Unmarshal([]byte(all), &values); err != nil {
			return nil, fmt.Errorf("cannot read %s: %w", pulumi.EnvConfig, err)
		}
	}
	for _, key := range config.Keys() {
		value, ok := ctx.GetConfig(config.Namespace + ":" + key)
		if ok {
			values[config.Namespace+":"+key] = value
		}
	}
	own := config.FromPulumi("Pulumi."+ctx.Stack()+".yaml", values)
	own.Dir, own.Getenv = dir, os.Getenv
	if !own.Has("aws") {
		var err error
		own.Stored, err = cluster.StoredSecrets(ctx)
		if err != nil {
			return nil, err
		}
	}
	if clusterFile == "" {
		return config.Load(ctx.Stack(), own)
	}
	layer, err := config.ReadFile(clusterFile)
	if err != nil {
		return nil, fmt.Errorf("cannot use %s: %w; run `awslab up`, or unset it", config.ClusterFileEnv, err)
	}
	return config.Load(ctx.Stack(), own, layer)
}
