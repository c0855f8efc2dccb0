package tools

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/mod/modfile"

	"k8s-lab.local/awslab/internal/testutil"
	"k8s-lab.local/awslab/internal/ui"
	"k8s-lab.local/awslab/internal/versions"
)

func TestModulesBuildThePinnedVersions(t *testing.T) {
	for tool, want := range map[*Tool]string{
		&Pulumi: "pulumi/pkg/v3 v" + versions.Pulumi, &Crossplane: "crossplane/crossplane/v2 v" + versions.Crossplane,
		&ArgoCD: "argo-cd/v3 " + versions.ArgoCD, &KubernetesProvider: "provider-kubernetes " + versions.KubernetesProvider,
		&Etcd: "etcd/server/v3 v" + versions.Etcd, &PulumiKubernetes: "-" + strings.Fields(versions.BuiltPulumiKubernetes)[1],
	} {
		assert.Contains(t, string(goTool{name: tool.Name}.files()["go.mod"]), want)
	}
	for name := range versions.Functions {
		if name != versions.AutoReadyName {
			assert.Contains(t, string(goTool{name: Functions[name].Name}.files()["go.mod"]), name+" "+versions.BuiltFunction(name))
		}
	}
}

func TestAnInterruptedToolIsMadeAfreshAndThenKept(t *testing.T) {
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	t.Setenv("HOME", t.TempDir())
	runs := 0
	tool := Tool{Name: "test", Get: func(_ context.Context, dir string) error {
		require.NoError(t, os.Mkdir(dir, 0o700))
		if runs++; runs == 1 {
			return errors.New("interrupted")
		}
		return nil
	}}
	require.Error(t, Ensure(t.Context(), ui.New(io.Discard), tool))
	require.NoError(t, Ensure(t.Context(), ui.New(io.Discard), tool, tool))
	assert.Equal(t, 2, runs)
	tool.Recipe = "another"
	assert.False(t, tool.Cached())
}

func TestBuildsThatShareLibrariesRunInOrderAndTheRestBesideThem(t *testing.T) {
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	t.Setenv("HOME", t.TempDir())
	var meeting sync.WaitGroup
	meeting.Add(3)
	// None of these ends before all three have begun.
	meet := func(_ context.Context, dir string) error {
		meeting.Done()
		meeting.Wait()
		return os.Mkdir(dir, 0o700)
	}
	first := Tool{Name: "first", Step: "build first", queue: "a", Get: meet}
	second := Tool{Name: "second", Step: "build second", Takes: "3 min", queue: "a", Get: func(_ context.Context, dir string) error {
		assert.True(t, first.Cached())
		return os.Mkdir(dir, 0o700)
	}}
	var log strings.Builder
	require.NoError(t, Ensure(t.Context(), ui.New(&log), first, second, Tool{Name: "other", queue: "b", Get: meet}, Tool{Name: "fetch", Get: meet}))
	assert.Contains(t, log.String(), "build second, 4 of 4, about 3 min")
}

// Go's build cache has a package only for the same versions of it and of all that it imports.
func TestBuildsOfOneQueueUseTheSameModuleVersions(t *testing.T) {
	requirements := func(data []byte) map[string]string {
		file, err := modfile.Parse("go.mod", data, nil)
		require.NoError(t, err)
		all := map[string]string{"go": file.Go.Version}
		for _, r := range file.Require {
			all[r.Mod.Path] = r.Mod.Version
		}
		for _, r := range file.Replace {
			all[r.Old.Path] = r.New.Version
		}
		return all
	}
	of := func(name string) map[string]string { return requirements(goTool{name: name}.files()["go.mod"]) }
	data, err := os.ReadFile(filepath.Join(testutil.Root(), "go.mod"))
	require.NoError(t, err)
	ours := requirements(data)
	for name, other := range map[string]map[string]string{
		Pulumi.Name: ours, PulumiKubernetes.Name: ours, LocalPath.Name: ours, "function": of(Crossplane.Name),
	} {
		for module, version := range of(name) {
			// Only code generators import these.
			generator := slices.Contains([]string{"k8s.io/code-generator", "sigs.k8s.io/controller-tools"}, module)
			if want, shared := other[module]; shared && !generator {
				assert.Equal(t, want, version, "%s in modules/%s", module, name)
			}
		}
	}
}
