package driver

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	kindexec "sigs.k8s.io/kind/pkg/exec"

	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/kube/network"
	"k8s-lab.local/awslab/internal/lab"
	"k8s-lab.local/awslab/internal/ui"
	"k8s-lab.local/awslab/internal/versions"
)

// programs puts shell scripts first on PATH, and returns their folder.
func programs(t *testing.T, scripts map[string]string) string {
	dir := t.TempDir()
	for name, script := range scripts {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte("#!/bin/sh\n"+script), 0o700))
	}
	t.Setenv("PATH", dir+":"+os.Getenv("PATH"))
	return dir
}

func TestARuntimesOwnErrorIsShownWhateverItsExitCode(t *testing.T) {
	for said, stopped := range map[string]bool{
		"permission denied while trying to connect to the Docker daemon socket at unix:///d.sock": false,
		"tls: failed to verify certificate":                                                          false,
		"Cannot connect to the Docker daemon at unix:///d.sock. Is the docker daemon running?":       true,
		"failed to connect to the docker API; dial unix /d.sock: connect: no such file or directory": true,
	} {
		for _, code := range []string{"0", "1"} {
			programs(t, map[string]string{"docker": "echo '0 []'; echo '" + said + "' >&2; exit " + code})
			_, err := FindRuntime(t.Context(), "docker")
			var broken *RuntimeError
			require.ErrorAs(t, err, &broken)
			assert.ErrorContains(t, err, said)
			assert.Equal(t, stopped, broken.Stopped(), said)
		}
	}
}

func TestTheDefaultLabFitsHalfOfAnEightGigabyteMac(t *testing.T) {
	// Docker Desktop's virtual machine reports somewhat less than the 4 GiB that it is given.
	programs(t, map[string]string{"docker": "echo 4108632064 '[name=seccomp]'"})
	l, needs := &lab.Lab{Dir: t.TempDir()}, Needs{Services: awsapi.DefaultServices(), ArgoCD: true}
	require.NoError(t, kindDriver{}.Check(t.Context(), l, needs))
	needs.Services = append(needs.Services, "ec2", "kms")
	assert.ErrorContains(t, kindDriver{}.Check(t.Context(), l, needs), "docker has 3918 MiB of memory")
}

// inNode is a docker that runs the command of `docker exec NODE ...` on this machine.
const inNode = `[ "$1" = exec ] || exit 1; shift 2; exec "$@"`

func TestTheDiskMustHoldTheImagesThatTheNodeLacks(t *testing.T) {
	needs := Needs{Services: []string{"s3", "s3control"}}
	check := func(freeKiB string, images ...string) error {
		programs(t, map[string]string{
			"docker": inNode,
			"df":     "echo 'Filesystem 1024-blocks Used Available Capacity Mounted on'; echo /dev/vda1 99 9 " + freeKiB + " 9% /var",
			"crictl": `echo '{"images": [{"repoTags": ["` + strings.Join(images, `", "`) + `"]}]}'`,
		})
		return checkDisk(t.Context(), ui.New(io.Discard), &lab.Lab{}, needs)
	}
	assert.NoError(t, check("6291456"))
	assert.ErrorContains(t, check("6291455"), "docker has 5 GiB of disk free, and this lab's images need about 6 GiB more")

	pulled := []string{
		versions.CrossplaneImage + ":v2", versions.PackageSource + "provider-family-aws@sha256:0",
		"mirror.example.com/crossplane-contrib/provider-aws-s3control:v2",
	}
	assert.ErrorContains(t, check("1000", pulled...), "about 1 GiB more")
	assert.NoError(t, check("1000", append(pulled, versions.PackageSource+"provider-aws-s3:v2")...))
}

func TestTheNodeComesFromTheMirrorAndItsContainerdGetsTheNetwork(t *testing.T) {
	image := kindConfig(&lab.Lab{}, Needs{RegistryMirror: "mirror.example.com/hub"}).Nodes[0].Image
	assert.Regexp(t, `^mirror.example.com/hub/kindest/node:v\S+@sha256:`, image)

	// This docker puts the node's files under its own folder.
	dir := programs(t, map[string]string{
		"docker":    `root=$(dirname "$0"); shift 2; exec "$1" "$2" "$3" "$4" "$root$5" "$6" "$root$7" "$8"`,
		"systemctl": `echo "$@" >> "$0.log"`,
	})
	read := func(path string) string {
		data, err := os.ReadFile(filepath.Join(dir, path))
		require.NoError(t, err)
		return string(data)
	}
	settings := network.Settings{Proxy: "http://proxy.example.com:3128", CABundle: "a '$(text)' %s\nof lines"}
	require.NoError(t, setNetwork(t.Context(), &lab.Lab{}, settings))
	assert.Contains(t, read(containerdUnit), "\nEnvironment=\"HTTPS_PROXY=http://proxy.example.com:3128\"\n")
	assert.Contains(t, read(containerdUnit), "\nEnvironment=\"SSL_CERT_DIR=/etc/ssl/certs:/etc/awslab-ca\"\n")
	assert.Equal(t, settings.CABundle+"\n", read("etc/awslab-ca/ca.pem"))
	assert.Equal(t, "daemon-reload\nrestart containerd\n", read("systemctl.log"))

	require.NoError(t, setNetwork(t.Context(), &lab.Lab{}, network.Settings{}))
	assert.NotContains(t, read(containerdUnit), "Environment")
}

func TestStopFailsIfTheRuntimeRefuses(t *testing.T) {
	programs(t, map[string]string{"docker": "echo 'permission denied' >&2; exit 1"})
	assert.ErrorContains(t, kindDriver{}.Stop(t.Context(), &lab.Lab{}), "permission denied")
	programs(t, map[string]string{"docker": "echo 'Is the docker daemon running?' >&2; exit 1"})
	assert.NoError(t, kindDriver{}.Stop(t.Context(), &lab.Lab{}))
}

func TestAFailedCommandOfKindsDoesNotShowAProxysPassword(t *testing.T) {
	programs(t, map[string]string{"docker": "echo 'mounts denied' >&2; exit 125"})
	err := explain("start", kindexec.Command("docker", "run", "-e", "HTTPS_PROXY=http://me:hidden@proxy").Run())
	assert.EqualError(t, err, "cannot start: docker run: exit status 125\nmounts denied")
}
