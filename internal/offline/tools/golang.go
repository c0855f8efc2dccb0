package tools

import (
	"context"
	"crypto/sha256"
	"embed"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"k8s-lab.local/awslab/internal/run"
	"k8s-lab.local/awslab/internal/versions"
)

// Each tool has a module of its own, because their dependencies clash. The
// suffix keeps the go command from taking these for nested modules.
//
//go:embed modules
var modules embed.FS

// The programs that are built from their Go modules.
var (
	Pulumi = goTool{
		name: "pulumi", takes: "5 min", title: "Pulumi " + versions.Pulumi,
		pkg: "github.com/pulumi/pulumi/pkg/v3/cmd/pulumi",
		set: "github.com/pulumi/pulumi/sdk/v3/go/common/version.Version=" + versions.Pulumi, shared: true,
	}.tool()
	PulumiKubernetes = goTool{
		name: "pulumi-resource-kubernetes", takes: "5 min", pkg: ".",
		title: "Pulumi's Kubernetes provider at " + versions.BuiltPulumiKubernetes,
		set:   "main.version=" + versions.PulumiKubernetes, shared: true,
		generated: "github.com/pulumi/pulumi-kubernetes/sdk/v4/...",
		// The provider's schema generator predates a change of one field's type in Pulumi. awslab does not use it.
		patch: patch{
			pkg: "github.com/pulumi/pulumi-kubernetes/provider/v4/pkg/gen", file: "pkg/gen/schema.go",
			old: "Provider: pschema.ResourceSpec{", new: "Provider: &pschema.ResourceSpec{",
		},
	}.tool()
	Crossplane = goTool{
		name: "crossplane", takes: "5 min", title: "Crossplane " + versions.Crossplane,
		pkg:     "github.com/crossplane/crossplane/v2/cmd/crossplane",
		set:     "github.com/crossplane/crossplane-runtime/v2/pkg/version.version=v" + versions.Crossplane,
		folders: []string{"cluster/crds", "cluster/webhookconfigurations", "cluster/charts/crossplane"},
	}.tool()
	Etcd      = goTool{name: "etcd", takes: "1 min", title: "etcd " + versions.Etcd, pkg: "go.etcd.io/etcd/server/v3"}.tool()
	LocalPath = goTool{
		name: "local-path-provisioner", takes: "10 s", title: "local-path-provisioner",
		pkg: "github.com/rancher/local-path-provisioner", shared: true,
	}.tool()
	KubernetesProvider = goTool{
		name: versions.KubernetesProviderName, takes: "4 min", title: versions.KubernetesProviderName + " " + versions.KubernetesProvider,
		pkg: "github.com/crossplane-contrib/provider-kubernetes/cmd/provider", folders: []string{"package"},
	}.tool()
	ArgoCD = goTool{
		name: "argocd", takes: "5 min", title: "Argo CD " + versions.ArgoCD, pkg: "github.com/argoproj/argo-cd/v3/cmd",
		set: "github.com/argoproj/argo-cd/v3/common.version=" + versions.ArgoCD[1:], folders: []string{"manifests"},
	}.tool()
)

// Functions has the composition functions, by the names of their packages.
var Functions = func() map[string]Tool {
	all := map[string]Tool{}
	for name := range versions.Functions {
		g := goTool{
			name: "function", takes: "1 min", title: name + " " + versions.BuiltFunction(name),
			pkg: "github.com/crossplane-contrib/" + name, folders: []string{"package"},
			// `awslab render` runs functions on this machine, where each would open port 8080 to the network.
			patch: patch{
				pkg: "github.com/crossplane/function-sdk-go", file: "sdk.go",
				old: "var metrics *", new: `if so.Network == "unix" { so.MetricsAddress = "" }; var metrics *`,
			},
		}
		if name == versions.ExtraResourcesName {
			// It needs an older runtime than Crossplane has, and so a module of its own.
			g.name, g.takes = name, "4 min"
		}
		if name == versions.AutoReadyName {
			g.title, g.pkg, g.folders = "the stand-in for "+name, ".", nil
		}
		all[name] = g.tool()
	}
	return all
}()

type goTool struct {
	name, title, pkg, takes string
	// set is a variable for the linker to set.
	set string
	// folders are copied from the package's module.
	folders []string
	patch   patch
	// generated matches packages with much code that hardly runs. Without inlining they compile in half the time.
	generated string
	// shared tools use the module versions, toolchain and flags of a plain `go run`
	// of awslab, so that Go's build cache already has Pulumi's SDKs and client-go.
	// They run outside containers, and need not be static. The others need a newer Go.
	shared bool
}

// settings returns the environment and the flags of the tool's build.
func (g goTool) settings() (env, flags []string) {
	env = []string{"GOWORK=off", "GOFLAGS=-buildvcs=false", "GOOS=", "GOARCH="}
	if g.shared {
		return env, nil
	}
	env = append(env, "GOTOOLCHAIN="+versions.GoToolchain, "CGO_ENABLED=0")
	return env, []string{"-trimpath", "-gcflags=all=-dwarf=false"}
}

func (g goTool) files() map[string][]byte {
	files := map[string][]byte{}
	names, _ := fs.Glob(modules, "modules/"+g.name+"/*.txt")
	for _, name := range names {
		files[strings.TrimSuffix(path.Base(name), ".txt")], _ = modules.ReadFile(name)
	}
	return files
}

func (g goTool) tool() Tool {
	env, flags := g.settings()
	// Every process of awslab keeps the recipe, so it has only the files' sums.
	sums := map[string][sha256.Size]byte{}
	for name, data := range g.files() {
		sums[name] = sha256.Sum256(data)
	}
	return Tool{
		Name: g.name, Step: "build " + g.title, Takes: g.takes, Needs: "go", Get: g.build,
		Recipe: fmt.Sprint(env, flags, g.pkg, " ", g.set, g.folders, g.patch, sums), queue: fmt.Sprint(env, flags),
	}
}

func (g goTool) build(ctx context.Context, dir string) error {
	source := filepath.Join(dir, "module")
	if err := os.MkdirAll(source, 0o755); err != nil {
		return err
	}
	for name, data := range g.files() {
		if err := os.WriteFile(filepath.Join(source, name), data, 0o644); err != nil {
			return err
		}
	}
	env, flags := g.settings()
	in := run.Options{Dir: source, Env: env}
	linker := "-s -w"
	if g.set != "" {
		linker += " -X " + g.set
	}
	// Fetching is bound by the network, and the go command fetches one module for each core.
	fetch := run.Options{Dir: source, Env: append([]string{"GOMAXPROCS=16"}, in.Env...)}
	module, err := fetch.Output(ctx, "go", "list", "-f", "{{.Module.Dir}}", g.pkg)
	if err != nil {
		return err
	}
	if err := g.patch.apply(ctx, in); err != nil {
		return err
	}
	if g.generated != "" {
		flags = append(flags, "-gcflags="+g.generated+"=-dwarf=false -l")
	}
	args := slices.Concat([]string{"build"}, flags, []string{"-ldflags", linker, "-o", filepath.Join(dir, g.name), g.pkg})
	// The compiler takes a fifth less time if it collects garbage less often. The limit is about its usual peak.
	compile := run.Options{Dir: source, Env: append([]string{"GOGC=400", "GOMEMLIMIT=3GiB"}, in.Env...)}
	if _, err := compile.Output(ctx, "go", args...); err != nil {
		return err
	}
	for _, folder := range g.folders {
		from := os.DirFS(filepath.Join(strings.TrimSpace(module), folder))
		if err := os.CopyFS(filepath.Join(dir, folder), from); err != nil {
			return err
		}
	}
	return nil
}

// Package returns the tool and the version of a function or provider that is built from source, by its name.
func Package(name string) (tool Tool, version string) {
	if name == versions.KubernetesProviderName {
		return KubernetesProvider, versions.KubernetesProvider
	}
	return Functions[name], versions.Functions[name]
}
