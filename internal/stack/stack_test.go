package stack

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"k8s-lab.local/awslab/internal/lab"
	"k8s-lab.local/awslab/internal/lab/driver"
	"k8s-lab.local/awslab/internal/testutil"
	"k8s-lab.local/awslab/internal/ui"
)

const embeddedLab = `{"format": 1, "cluster": "embedded"}`

// project is an empty folder with these files, and a home of its own.
func project(t *testing.T, files map[string]string) {
	t.Chdir(t.TempDir())
	t.Setenv(lab.HomeEnv, "home")
	t.Setenv(lab.StackEnv, "")
	t.Setenv("KUBECONFIG", "absent")
	for name, text := range files {
		require.NoError(t, lab.WriteFile(name, []byte(text)))
	}
}

var errNoStart = errors.New("this cluster cannot start")

// fakeCluster is an embedded cluster that records what it is asked to do, and fails to start.
type fakeCluster struct{ calls []string }

func (*fakeCluster) Check(context.Context, *lab.Lab, driver.Needs) error { return nil }

func (*fakeCluster) Running(context.Context, *lab.Lab) bool { return true }

func (*fakeCluster) Values(l *lab.Lab, needs driver.Needs) driver.Values {
	v := driver.Common(l, "embedded", needs.Port)
	v.RegistryMirror = "node.example.com"
	v.StandIns = needs.Services
	return v
}

func (f *fakeCluster) Start(context.Context, *ui.Printer, *lab.Lab, driver.Needs) error {
	f.calls = append(f.calls, "start")
	return errNoStart
}

func (f *fakeCluster) Stop(context.Context, *lab.Lab) error {
	f.calls = append(f.calls, "stop")
	return nil
}

func (f *fakeCluster) Delete(context.Context, *lab.Lab) error {
	f.calls = append(f.calls, "delete")
	return nil
}

func options(embedded driver.Driver) Options {
	return Options{Name: "lab", Out: ui.New(io.Discard), Embedded: embedded}
}

func TestAStackFileNamesItsStackAndItsProject(t *testing.T) {
	project(t, map[string]string{
		"base/Pulumi.yaml":            "name: awslab\nruntime: go\nconfig: {region: eu-west-1}",
		"base/stacks/Pulumi.dev.yaml": testutil.StackFile("timeout: 3m"),
	})
	s, err := Open(options(nil), "base/stacks/Pulumi.dev.yaml")
	require.NoError(t, err)
	assert.Equal(t, "dev", s.Name)
	assert.Equal(t, "dev", s.Lab.Stack)
	assert.Equal(t, "base", s.File.Dir)
	assert.Equal(t, "eu-west-1", s.Config.Region)
	assert.Equal(t, "3m0s", s.Config.Timeout.String())
	_, err = s.Connect(t.Context())
	assert.ErrorContains(t, err, "stack dev does not exist yet")
}

func TestTheClusterAddsToTheConfigAndTheStackFileWins(t *testing.T) {
	project(t, map[string]string{"home/lab/lab.json": embeddedLab, "Pulumi.lab.yaml": testutil.StackFile("services: [s3]")})
	s := loaded(t)
	assert.Equal(t, "embedded", s.Config.KubeContext)
	assert.Equal(t, []string{"s3"}, s.Config.StandIns)
	assert.True(t, s.MirrorIsOwn())

	text := testutil.StackFile("registryMirror: mine.example.com", "standIns: [mine]")
	require.NoError(t, lab.WriteFile("Pulumi.lab.yaml", []byte(text)))
	s = loaded(t)
	assert.Equal(t, []string{"mine"}, s.Config.StandIns)
	assert.False(t, s.MirrorIsOwn())
}

func TestALabWithNoClusterYetMayNameAnyService(t *testing.T) {
	project(t, map[string]string{"Pulumi.lab.yaml": testutil.StackFile("services: [rds]")})
	assert.Equal(t, []string{"rds"}, loaded(t).Config.Services)

	require.NoError(t, lab.WriteFile("home/lab/lab.json", []byte(embeddedLab)))
	_, err := Open(options(&fakeCluster{}), "")
	assert.ErrorContains(t, err, "rds")
}

// upWithImage runs Up with --load of a small image.
func upWithImage(t *testing.T, cluster *fakeCluster) error {
	tag, err := name.NewTag("example.com/app:1")
	require.NoError(t, err)
	require.NoError(t, tarball.WriteToFile("app.tar", tag, testutil.Image(t, runtime.GOARCH, "app", "text")))
	_, err = Up(t.Context(), options(cluster), UpFlags{Cluster: driver.Embedded, Load: []string{"app.tar"}})
	return err
}

func TestUpStoresNoImageWhenItCannotSaveTheRecord(t *testing.T) {
	project(t, nil)
	// The record is written under this name first.
	require.NoError(t, os.MkdirAll("home/lab/lab.json.new", 0o700))
	cluster := &fakeCluster{}
	require.ErrorContains(t, upWithImage(t, cluster), "lab.json.new")
	assert.Empty(t, cluster.calls)
	assert.NoDirExists(t, "home/lab/images")
	_, err := lab.Open("lab")
	assert.NoError(t, err, "a folder with images and no record would be refused from now on")
}

func TestAnUpThatChangesNothingForgetsItsImages(t *testing.T) {
	project(t, map[string]string{"home/lab/lab.json": embeddedLab})
	require.ErrorIs(t, upWithImage(t, &fakeCluster{}), errNoStart)
	assert.Empty(t, loaded(t).Lab.Loaded)
	clusterFile, err := os.ReadFile("home/lab/cluster.yaml")
	require.NoError(t, err)
	assert.NotContains(t, string(clusterFile), "example.com/app")
	assert.NoDirExists(t, "home/.lab.load")
}

func TestALabWithABrokenConfigStopsAndGoesOnlyOnceTheUserAgrees(t *testing.T) {
	project(t, map[string]string{"home/lab/lab.json": embeddedLab, "Pulumi.lab.yaml": testutil.StackFile("regoin: x")})
	cluster := &fakeCluster{}
	require.NoError(t, Stop(t.Context(), options(cluster)))

	answer := errors.New("no")
	removal := Removal{Confirm: func(context.Context, string) error { return answer }}
	_, err := Down(t.Context(), options(cluster), removal, false)
	require.ErrorIs(t, err, answer)
	assert.Equal(t, []string{"stop"}, cluster.calls)
	assert.FileExists(t, filepath.Join("home", "lab", "lab.json"))

	answer = nil
	for _, want := range []bool{true, false} {
		existed, err := Down(t.Context(), options(cluster), removal, false)
		require.NoError(t, err)
		assert.Equal(t, want, existed)
	}
	assert.Equal(t, []string{"stop", "delete"}, cluster.calls)
	assert.NoDirExists(t, "home/lab")
}
