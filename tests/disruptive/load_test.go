//go:build disruptive

package disruptive

import (
	"context"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"k8s-lab.local/awslab/internal/testutil"
	"k8s-lab.local/awslab/platform/labtest"
	"k8s-lab.local/awslab/tests/internal/kit"
)

// sleeper is an image whose program prints its file /build, if it has one, and waits.
func sleeper(t testing.TB, l *lab) v1.Image {
	const source = `package main
import ("os"; "time")
func main() { build, _ := os.ReadFile("/build"); println(string(build)); time.Sleep(time.Hour) }`
	require.NoError(t, os.WriteFile(filepath.Join(l.dir, "sleep.go"), []byte(source), 0o600))
	_, _, err := kit.Run(l.command("env", "CGO_ENABLED=0", "go", "build", "-o", "sleep", "sleep.go"))
	require.NoError(t, err)
	image := testutil.Image(t, runtime.GOARCH, "sleep", labtest.ReadFile(t, filepath.Join(l.dir, "sleep")))
	return kit.Must(mutate.Config(image, v1.Config{Entrypoint: []string{"/sleep"}}))(t)
}

func TestLoadedImagesAndPackagesRunAndAreRemembered(t *testing.T) {
	l := commonLab(t)
	image := sleeper(t, l)
	description := testutil.Image(t, runtime.GOARCH, "package.yaml", "{apiVersion: meta.pkg.crossplane.io/v1, kind: Function, metadata: {name: function-extra}}")
	function := kit.Must(mutate.AppendLayers(image, kit.Must(description.Layers())(t)...))(t)
	require.NoError(t, tarball.WriteToFile(filepath.Join(l.dir, "app.tar"), kit.Must(name.NewTag("registry.example.com/shop/app:v1"))(t), image))
	require.NoError(t, tarball.WriteToFile(filepath.Join(l.dir, "extra.xpkg"), kit.Must(name.NewTag("registry.example.com/shop/function-extra:v1.0.0"))(t), function))
	whole := labtest.ReadFile(t, filepath.Join(l.dir, "app.tar"))
	require.NoError(t, os.WriteFile(filepath.Join(l.dir, "torn.tar"), []byte(whole[:len(whole)/2]), 0o600))

	record := labtest.ReadFile(t, l.path("lab.json"))
	_, _, err := l.awslab("up", "--load", "extra.xpkg", "--load", "torn.tar")
	require.ErrorContains(t, err, "--load: cannot use torn.tar")
	assert.Equal(t, record, labtest.ReadFile(t, l.path("lab.json")))

	l.up(t, nil, "--load", "extra.xpkg", "--load", "app.tar")
	for _, file := range []string{"extra.xpkg", "app.tar"} {
		require.NoError(t, os.Remove(filepath.Join(l.dir, file)))
	}
	l.must(t, "stop")
	assert.Contains(t, l.up(t, nil), "no changes")
	l.waitHealthy(t)
	installed := l.Ref(t, "pkg.crossplane.io/v1", "Function", "", "function-extra")
	require.NoError(t, installed.Refresh(t.Context()))
	healthy, _ := kit.Condition(installed, "Healthy")
	assert.Equal(t, "True", healthy)
	pod := l.apply(t, "default", `{apiVersion: v1, kind: Pod, metadata: {name: app}, spec: {terminationGracePeriodSeconds: 0,
		containers: [{name: app, image: 'registry.example.com/shop/app:v1'}]}}`)[0]
	l.Eventually(t, func(ctx context.Context) error {
		require.NoError(t, pod.Refresh(ctx))
		return kit.Want("the phase", pod.Text("status.phase"), "Running")
	})
	l.Delete(t, pod)

	l.up(t, nil, "--load", "")
	installed = l.Ref(t, installed.GetAPIVersion(), "Function", "", "function-extra")
	assert.ErrorContains(t, installed.Refresh(t.Context()), "not found")
}
