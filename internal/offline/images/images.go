// Package images packs the embedded cluster's programs into images under their
// real names. An image holds little more than links: every container has the
// tools mounted read-only, so nothing large is ever copied or unpacked.
package images

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path"
	"runtime"
	"slices"
	"strings"

	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/remote"

	"k8s-lab.local/awslab/internal/gateway"
	"k8s-lab.local/awslab/internal/lab/xpkg"
	"k8s-lab.local/awslab/internal/offline/emulator"
	"k8s-lab.local/awslab/internal/offline/tools"
	"k8s-lab.local/awslab/internal/versions"
)

// Where containers find the tools, and the awslab binary.
const (
	ToolsMount = "/opt/awslab/tools"
	SelfMount  = "/opt/awslab/awslab"
)

// Writer starts the user agent with which images are pushed.
const Writer = "awslab-images"

// Shell is an image with a shell, whose command sleeps.
const Shell = "awslab/shell:1"

// Gateway is the image of the gateway in front of the emulator.
const Gateway = "awslab/gateway:1"

const crossplaneImage = versions.CrossplaneImage + ":v" + versions.Crossplane

type image struct {
	name   string
	config v1.Config
	files  *layer
	// manifest is the /package.yaml of a Crossplane package.
	manifest []byte
}

// mounted is the path in a container of a tool's file.
func mounted(file string) string { return ToolsMount + strings.TrimPrefix(file, tools.Root()) }

func command(args ...string) v1.Config { return v1.Config{Entrypoint: args} }

// Store puts our images into the node's registry.
type Store struct {
	registry string
	base     v1.Layer
}

// Push makes the images of the platform's programs. Packages are made when they are first asked for.
// installedTools is the tools' folder outside the node.
func Push(ctx context.Context, registry, installedTools string, argoCD bool) (*Store, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	base, err := newLayer().dir("/tmp", 0o1777).
		file("/etc/passwd", []byte("root:x:0:0::/root:/bin/sh\nargocd:x:999:999::/home/argocd:/bin/sh\n")).
		programs(ctx, "sh", "sleep", "cat", "rm", "mkdir", "ls", "cp", "ln").libraries(ctx, self).finish()
	if err != nil {
		return nil, err
	}
	all := append(programs(), servers(ctx, installedTools)...)
	if argoCD {
		all = append(all, gitOps(ctx)...)
	}
	for _, i := range all {
		if err := i.push(ctx, registry, base); err != nil {
			return nil, fmt.Errorf("cannot make image %s: %w", i.name, err)
		}
	}
	return &Store{registry, base}, nil
}

// Versions lists the tags of a package such as provider-aws-s3, the pinned one first.
func Versions(name string) []string {
	if _, version := tools.Package(name); version != "" {
		return []string{version}
	}
	return []string{versions.Provider, NextVersion, CrashingVersion}
}

// PushPackage makes one of a package's Versions. It does nothing if we have no such package.
func (s *Store) PushPackage(ctx context.Context, name, tag string) error {
	i, err := packageOf(name, tag)
	if err != nil || i.name == "" {
		return err
	}
	return i.push(ctx, s.registry, s.base)
}

// Names lists the images that Push can make.
func Names() []string {
	names := []string{
		Shell, Gateway, versions.TraefikImage, crossplaneImage, versions.LocalStackImage, versions.LocalStackProImage,
		versions.ArgoCDImage, versions.RedisImage,
	}
	return slices.AppendSeq(names, maps.Keys(tools.Servers))
}

func programs() []image {
	crossplane := func(folder string) string { return tools.Crossplane.Path("cluster", folder) }
	return []image{
		{name: Shell, config: v1.Config{Cmd: []string{"sleep", "infinity"}}},
		{name: Gateway, config: command(SelfMount, gateway.Command)},
		{name: versions.TraefikImage, config: command(mounted(tools.Kubernetes.Path("bin/traefik")))},
		{
			name: crossplaneImage, config: command("crossplane"),
			files: newLayer().link("/bin/crossplane", mounted(tools.Crossplane.Path("crossplane"))).
				tree("/crds", os.DirFS(crossplane("crds"))).
				tree("/webhookconfigurations", os.DirFS(crossplane("webhookconfigurations"))),
		},
		// LOCALSTACK_AUTH_TOKEN selects the Pro image, and people have it set for other work.
		emulatorAs(versions.LocalStackImage), emulatorAs(versions.LocalStackProImage),
	}
}

// emulatorAs is the stand-in for LocalStack under an image's name.
func emulatorAs(name string) image {
	return image{
		name: name, files: newLayer().tree("/app", emulator.Source),
		config: v1.Config{
			Cmd: []string{"python3", "-u", "-m", emulator.Module},
			Env: []string{
				"PATH=" + mounted(tools.Python.Path("bin")) + ":/bin", "PYTHONPATH=/app", "AWS_EC2_METADATA_DISABLED=true",
				// Sets then have the same order when the journal's steps run again.
				"PYTHONHASHSEED=0",
			},
		},
	}
}

// servers are the catalog's databases and caches, with the other programs that their scripts call.
func servers(ctx context.Context, installedTools string) (all []image) {
	for name, tool := range tools.Servers {
		all = append(all, image{
			name: name,
			// conda-forge's programs look for their files where they were installed.
			files: newLayer().programs(ctx, "mv", "chmod", "sed").link(installedTools, ToolsMount),
			// SIGTERM would make PostgreSQL wait for its clients.
			config: v1.Config{Env: []string{"PATH=" + mounted(tool.Path("bin")) + ":/bin"}, StopSignal: "SIGINT"},
		})
	}
	return all
}

func gitOps(ctx context.Context) []image {
	argo := newLayer().programs(ctx, "git").dir("/home/argocd", 0o777).link("/bin/git-upload-pack", "git")
	for _, helper := range []string{"git-daemon", "git-remote-http", "git-remote-https"} {
		source := path.Join("/usr/lib/git-core", helper)
		argo.file(source, argo.read(source)).libraries(ctx, source)
	}
	argo.link("/usr/lib/git-core/git", "/bin/git").link("/usr/bin/git", "/bin/git").link("/bin/kustomize", SelfMount)
	for _, suffix := range []string{"", "-application-controller", "-applicationset-controller", "-repo-server"} {
		argo.link("/usr/local/bin/argocd"+suffix, mounted(tools.ArgoCD.Path("argocd")))
	}
	return []image{
		{
			name: versions.ArgoCDImage, files: argo,
			config: v1.Config{User: "999", Env: []string{"ARGOCD_GPG_ENABLED=false", "HOME=/home/argocd"}},
		},
		{name: versions.RedisImage, config: command(mounted(tools.Redis.Path("bin/redis-server")))},
	}
}

func (i image) push(ctx context.Context, registry string, base v1.Layer) error {
	layers := []mutate.Addendum{{Layer: base}}
	var annotations map[string]string
	if i.manifest != nil {
		i.files = newLayer().file(xpkg.File, i.manifest)
		annotations = map[string]string{xpkg.LayerKey: xpkg.BaseLayer}
	}
	if i.files != nil {
		own, err := i.files.finish()
		if err != nil {
			return err
		}
		layers = append(layers, mutate.Addendum{Layer: own, Annotations: annotations})
	}
	if len(i.config.Env) == 0 || !strings.HasPrefix(i.config.Env[0], "PATH=") {
		i.config.Env = append(i.config.Env, "PATH=/usr/local/bin:/bin")
	}
	built, err := mutate.ConfigFile(empty.Image, &v1.ConfigFile{
		OS: "linux", Architecture: runtime.GOARCH, Config: i.config, RootFS: v1.RootFS{Type: "layers"},
	})
	if err != nil {
		return err
	}
	built, err = mutate.Append(built, layers...)
	if err != nil {
		return err
	}
	ref, err := name.ParseReference(versions.Mirrored(registry, i.name))
	if err != nil {
		return err
	}
	return remote.Write(ref, built, remote.WithContext(ctx), remote.WithUserAgent(Writer))
}
