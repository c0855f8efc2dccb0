//go:build disruptive

package disruptive

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	"k8s-lab.local/awslab/internal/offline/node"
	"k8s-lab.local/awslab/internal/offline/tools"
	"k8s-lab.local/awslab/internal/testutil"
	"k8s-lab.local/awslab/platform/labtest"
	"k8s-lab.local/awslab/tests/internal/kit"
)

const application = "registry.example.com/shop/reloaded:dev"

// withFile adds a layer to an image.
func withFile(t testing.TB, image v1.Image, file, content string) v1.Image {
	layers := kit.Must(testutil.Image(t, runtime.GOARCH, file, content).Layers())(t)
	return kit.Must(mutate.AppendLayers(image, layers...))(t)
}

// saveBuild writes a build of the application, whose pods print its name, and returns the file.
func (l *lab) saveBuild(t testing.TB, base v1.Image, build string) string {
	file := filepath.Join(l.dir, "build.tar")
	require.NoError(t, os.WriteFile(file, testutil.DockerSave(t, application, withFile(t, base, "build", build)), 0o600))
	return file
}

func (l *lab) applicationPod(t testing.TB, name string) *labtest.Object {
	return l.apply(t, "default", fmt.Sprintf(`{apiVersion: v1, kind: Pod, metadata: {name: %s}, spec: {
		terminationGracePeriodSeconds: 0, containers: [{name: app, image: '%s'}]}}`, name, application))[0]
}

// buildOf waits until a pod of the application has printed its build.
func (l *lab) buildOf(t testing.TB, pod *labtest.Object) (build string) {
	l.Eventually(t, func(ctx context.Context) error {
		log, err := l.Kube.CoreV1().Pods("default").GetLogs(pod.GetName(), &corev1.PodLogOptions{}).DoRaw(ctx)
		if err != nil {
			return err
		}
		build = strings.TrimSpace(string(log))
		return kit.Want("whether it has printed", build != "", true)
	})
	return build
}

// boot identifies this run of the lab's node.
func (l *lab) boot(t testing.TB) string {
	state, running := node.Running(l.path("node"))
	require.True(t, running)
	return state.Born
}

func TestANewBuildOfAnImageReachesTheNextPodWithNoRestart(t *testing.T) {
	l := commonLab(t)
	base, boot := sleeper(t, l), l.boot(t)
	var pods []*labtest.Object
	for i, build := range []string{"first", "second", "first"} {
		log := l.must(t, "up", "--load", l.saveBuild(t, base, build))
		assert.Equal(t, i > 0, strings.Contains(log, application+" is a new build"), log)
		pods = append(pods, l.applicationPod(t, fmt.Sprint("reloaded-", i)))
		assert.Equal(t, build, l.buildOf(t, pods[i]))
	}

	l.must(t, "up", "--load", "")
	dropped := l.applicationPod(t, "dropped")
	l.Eventually(t, func(ctx context.Context) error {
		if err := dropped.Refresh(ctx); err != nil {
			return err
		}
		status := fmt.Sprint(dropped.Object["status"])
		return kit.Want("whether the image is missing in "+status, strings.Contains(status, "not found"), true)
	})
	for _, pod := range pods {
		require.NoError(t, pod.Refresh(t.Context()))
		assert.Equal(t, "Running", pod.Text("status.phase"), "a pod keeps the build that it has")
	}
	l.Delete(t, append(pods, dropped)...)
	assert.Equal(t, boot, l.boot(t))
}

// BenchmarkLoadAndResume loads builds of about 200 MB into a running lab. Its baseline restarts the lab for one.
func BenchmarkLoadAndResume(b *testing.B) {
	l := ownLab(b, config{})
	timed(b, "s/up", func() { l.must(b, "up", "--cluster", "embedded") })
	l.connect(b)
	// A large program compresses as an image's files do.
	base := withFile(b, sleeper(b, l), "libraries", labtest.ReadFile(b, tools.Kubernetes.Path("bin", "traefik"))[:200_000_000])

	l.must(b, "stop")
	timed(b, "s/up-after-stop", func() { l.must(b, "up") })
	l.connect(b)
	bucket := kit.Resource("s3", "Bucket", "resumed", "")
	timed(b, "s/then-a-bucket", func() { l.Wait(b, l.apply(b, "default", bucket)...) })

	boot := l.boot(b)
	for _, build := range []string{"first", "again"} {
		file := l.saveBuild(b, base, build)
		timed(b, "s/load-"+build, func() { l.must(b, "up", "--load", file) })
		require.Equal(b, build, l.buildOf(b, l.applicationPod(b, build)))
	}
	require.Equal(b, boot, l.boot(b), "the cluster has restarted")

	file := l.saveBuild(b, base, "baseline")
	timed(b, "s/load-with-restart", func() {
		l.must(b, "stop")
		l.must(b, "up", "--load", file)
	})
}
