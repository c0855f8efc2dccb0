package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"k8s-lab.local/awslab/internal/cli/automation"
	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/internal/lab"
	"k8s-lab.local/awslab/internal/lab/driver"
	"k8s-lab.local/awslab/internal/suggest"
	"k8s-lab.local/awslab/platform/config"
)

// target is the stack that a command is about.
type target struct {
	*app
	lab  *lab.Lab
	file automation.File
	// kind is the sort of cluster, and driver is nil for an existing one.
	kind   string
	driver driver.Driver

	// The rest is set by load.
	cfg    *config.Config
	needs  driver.Needs
	values driver.Values
}

func (a *app) open() (*target, error) {
	l, err := lab.Open(a.stack)
	if err != nil {
		return nil, err
	}
	file, err := automation.FindFile(a.stack)
	if err != nil {
		return nil, err
	}
	if file.Path == "" && !l.Exists() && a.stack != "lab" {
		return nil, fmt.Errorf("there is no Pulumi.%s.yaml here; check --stack, or make that file, which may be empty", a.stack)
	}
	t := &target{app: a, lab: l, file: file}
	t.use(l.Cluster)
	return t, nil
}

// lock is open for a command that changes the stack.
func (a *app) lock() (t *target, unlock func(), err error) {
	if t, err = a.open(); err != nil {
		return nil, nil, err
	}
	unlock, err = t.lab.Lock()
	t.use(t.lab.Cluster)
	return t, unlock, err
}

func (t *target) use(kind string) {
	t.kind, t.driver = kind, map[string]driver.Driver{driver.Kind: driver.KindDriver{}, driver.Embedded: t.Embedded}[kind]
}

// choose settles the sort of cluster, and loads the config for it.
func (t *target) choose(ctx context.Context, kind string) error {
	if valid := []string{driver.Auto, driver.Kind, driver.Embedded, driver.Existing}; !slices.Contains(valid, kind) {
		return fmt.Errorf("--cluster: %q is not a sort of cluster; %s", kind, suggest.Hint(kind, valid))
	}
	switch {
	case t.lab.Exists() && kind != driver.Auto && kind != t.lab.Cluster:
		return fmt.Errorf("--cluster: stack %s keeps to its %s cluster; leave the flag out, or run `%s` first", t.stack, t.lab.Cluster, t.command("down"))
	case t.lab.Exists():
	case kind != driver.Auto:
		t.use(kind)
	case t.file.Layer().Has("kubeContext") || t.file.Layer().Has("aws"):
		t.use(driver.Existing)
	default:
		t.use(driver.Kind)
		if _, err := driver.DockerMemory(ctx); err != nil {
			t.use(driver.Embedded)
		}
	}
	if err := t.load(); err != nil {
		return err
	}
	if t.cfg.KubeContext == "" {
		return fmt.Errorf("%s: awslab:kubeContext: is missing; name a context from `kubectl config get-contexts`, since the current one is never used", t.file.Layer().File)
	}
	return nil
}

// load validates the config together with what the cluster adds to it.
func (t *target) load() (err error) {
	if t.driver == nil {
		t.cfg, err = config.Load(t.stack, t.file.Layer())
		return err
	}
	if err := t.loadAt(config.DefaultPort); err != nil || t.needs.Port == config.DefaultPort {
		return err
	}
	// The values depend on the config's port, which none of them changes.
	return t.loadAt(t.needs.Port)
}

func (t *target) loadAt(port int) error {
	t.values = t.driver.Values(t.lab, port)
	data, err := t.values.File()
	if err != nil {
		return err
	}
	if t.cfg, err = config.Load(t.stack, t.file.Layer(), config.Parse(t.lab.ClusterFile(), data)); err != nil {
		return err
	}
	t.needs = driver.Needs{Services: len(t.cfg.Packages()), ArgoCD: t.cfg.GitOps != nil}
	if t.cfg.Lab() {
		t.needs.Port = t.cfg.LocalStack.Ingress.Port
	}
	return nil
}

// clusterFile is the path that the program gets.
func (t *target) clusterFile() string {
	if t.driver == nil {
		return ""
	}
	return t.lab.ClusterFile()
}

var errNoLab = errors.New("does not exist yet")

// connect reaches the stack's cluster, and no other.
func (t *target) connect(ctx context.Context) (*kube.Client, error) {
	if t.cfg == nil {
		if err := t.load(); err != nil {
			return nil, err
		}
	}
	switch {
	case t.cfg.KubeContext == "" && t.lab.Exists():
		return nil, fmt.Errorf("%s: awslab:kubeContext: is missing, and stack %s is on a cluster of yours; run this where its stack file is", t.file.Layer().File, t.stack)
	case t.cfg.KubeContext == "":
		return nil, fmt.Errorf("stack %s %w; run `%s`", t.stack, errNoLab, t.command("up"))
	case t.driver != nil && !t.driver.Running(ctx, t.lab):
		return nil, fmt.Errorf("the %s cluster of stack %s is stopped; run `%s`", t.kind, t.stack, t.command("up"))
	}
	client, err := kube.Connect(t.cfg.Kubeconfig, t.cfg.KubeContext)
	if err != nil {
		return nil, err
	}
	t.ui.Say("stack %s, context %s", t.stack, client.Context)
	id, err := client.ID(ctx)
	if err != nil {
		return nil, err
	}
	if was := cmp.Or(t.lab.ClusterID, id); was != id && t.cfg.ConfirmCluster != id {
		return nil, fmt.Errorf("stack %s is installed in cluster %s, but context %q leads to cluster %s; point it back, or confirm the move by setting awslab:confirmCluster to %[4]s", t.stack, was, client.Context, id)
	}
	t.lab.ClusterID = id
	return client, nil
}

// reach opens a stack and connects to it, for a command that only reads.
func (a *app) reach(ctx context.Context) (*target, *kube.Client, error) {
	t, err := a.open()
	if err != nil {
		return nil, nil, err
	}
	client, err := t.connect(ctx)
	return t, client, err
}

// pulumi opens the Pulumi stack, with its files in the folder of l.
func (t *target) pulumi(ctx context.Context, l *lab.Lab) (*automation.Stack, error) {
	if t.kind != driver.Kind {
		if err := t.Toolchain(ctx, t.ui, l, automation.HasPulumi(), t.kind == driver.Embedded); err != nil {
			return nil, err
		}
	}
	return automation.Open(ctx, t.ui, l, t.file, !t.cfg.Lab())
}
