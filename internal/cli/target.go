package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/internal/lab"
	"k8s-lab.local/awslab/internal/lab/driver"
	"k8s-lab.local/awslab/internal/stack/automation"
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
	// noEngine says why auto has chosen the embedded cluster.
	noEngine error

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
	if file, err = file.OrInstalled(l); err != nil {
		return nil, err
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

func (t *target) use(kind string) { t.kind, t.driver = kind, t.driverOf(kind) }

func (a *app) driverOf(kind string) driver.Driver {
	return map[string]driver.Driver{driver.Kind: driver.KindDriver{}, driver.Embedded: a.Embedded}[kind]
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
	case kind != driver.Auto && kind != driver.Kind:
		t.use(kind)
	case kind == driver.Auto && (t.file.Layer().Has("kubeContext") || t.file.Layer().Has("aws")):
		t.use(driver.Existing)
	default:
		t.use(driver.Kind)
		engine, err := driver.FindEngine(ctx, "")
		if t.lab.Engine, t.lab.Rootless = engine.Name, engine.Rootless; err != nil && kind == driver.Auto {
			t.noEngine = err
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
	own := t.file.Layer()
	own.Stored = automation.StoredSecrets(t.lab)
	if t.driver == nil {
		if t.cfg, err = config.Load(t.stack, own); err != nil {
			return err
		}
		// The program runs in the project's folder, which need not be the current one.
		if path := t.cfg.Kubeconfig; path != "" && !filepath.IsAbs(path) && !strings.HasPrefix(path, "~/") {
			t.cfg.Kubeconfig = filepath.Join(t.file.Dir, path)
		}
		return nil
	}
	// The cluster's values depend on the config, and a few of the config's defaults on those values.
	t.needs = driver.Needs{Port: config.DefaultPort}
	for range 3 {
		assumed := t.needs
		if err := t.loadWithValues(own); err != nil || reflect.DeepEqual(assumed, t.needs) {
			return err
		}
	}
	return nil
}

func (t *target) loadWithValues(own config.Layer) error {
	t.values = t.driver.Values(t.lab, t.needs)
	data, err := t.values.File()
	if err != nil {
		return err
	}
	if t.cfg, err = config.Load(t.stack, own, config.Parse(t.lab.ClusterFile(), data)); err != nil {
		return err
	}
	t.needs = driver.Needs{Services: t.cfg.Packages(), ProviderVersion: t.cfg.Provider.Version, ArgoCD: t.cfg.GitOps != nil}
	for _, p := range t.cfg.ExtraPackages() {
		if p.Kind == "Function" {
			t.needs.Functions = append(t.needs.Functions, p.Source)
		}
	}
	if l := t.cfg.LocalStack; l != nil {
		t.needs.Port, t.needs.LocalStackImage = l.Ingress.Port, l.Image
	}
	if catalog := t.cfg.Compose(); catalog != nil {
		for _, e := range catalog.Offered() {
			if catalog.RunsServer(e) {
				t.needs.Servers = append(t.needs.Servers, slices.Sorted(maps.Values(e.Images))...)
			}
		}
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
		if t.kind == driver.Kind {
			if _, err := driver.FindEngine(ctx, cmp.Or(t.lab.Engine, "docker")); err != nil {
				return nil, fmt.Errorf("cannot reach the kind cluster of stack %s: %w", t.stack, err)
			}
		}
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

// labOrScratch returns the stack's folder. A stack that has none gets one that cleanup removes.
func (t *target) labOrScratch() (l *lab.Lab, cleanup func(), err error) {
	if t.lab.Exists() {
		return t.lab, func() {}, nil
	}
	dir, err := os.MkdirTemp("", "awslab-scratch-")
	return &lab.Lab{Stack: t.stack, Dir: dir}, func() { _ = os.RemoveAll(dir) }, err
}

// pulumi opens the Pulumi stack, with its files in the folder of l. Only `up` builds tools that nobody asked for.
func (t *target) pulumi(ctx context.Context, l *lab.Lab, ownBackend bool) (*automation.Stack, error) {
	build := t.kind == driver.Embedded && t.noEngine == nil
	if t.kind != driver.Kind {
		if err := t.Toolchain(ctx, t.ui, l, automation.HasPulumi(), build); err != nil {
			return nil, err
		}
	}
	if t.noEngine != nil && !automation.HasPlugin(l) {
		return nil, fmt.Errorf("%w. To plan for the embedded cluster instead, pass --cluster embedded, "+
			"which first builds Pulumi from source", t.noEngine)
	}
	if t.driver != nil {
		// The program and Pulumi's provider find the cluster as they do after `awslab env`, so the state is the same.
		if err := os.Setenv("KUBECONFIG", t.lab.Kubeconfig()); err != nil {
			return nil, err
		}
	}
	return automation.Open(ctx, t.ui, l, t.file, ownBackend)
}
