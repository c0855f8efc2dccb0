//go:build disruptive

package disruptive

import (
	"encoding/json"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"k8s-lab.local/awslab/internal/testutil"
	"k8s-lab.local/awslab/tests/internal/kit"
)

// release is the commit of the first release, whose labs every later one must open.
const release = "48c3ed1"

// oldLayout is a commit whose driver of Terraform fits both the first release's code and today's modules.
const oldLayout = "e319f6d"

// buildRelease compiles the release's command from this repository's history.
//
// Some module versions that it pins can no longer be downloaded. So it is built
// with today's versions, today's builds of the embedded cluster's tools, and a
// driver of Terraform that suits those versions. Its components,
// program and commands are its own.
func buildRelease(t *testing.T) string {
	dir := t.TempDir()
	cmd := exec.Command("bash", "-c", `set -eo pipefail
git archive "$1" | tar -x -C "$0"
git archive "$2" internal/offline/provider/engine/{engine,schemas}.go | tar -x -C "$0"
tar -c go.mod go.sum internal/versions internal/offline/tools/{cache.go,golang.go,patch.go,modules} | tar -x -C "$0"
cd "$0"
echo 'package tools; var Function = Functions["function-go-templating"]' > internal/offline/tools/function.go
go build -mod=mod -buildvcs=false -ldflags='-s -w' -o awslab ./cmd/awslab`, dir, release, oldLayout)
	cmd.Dir = testutil.Root()
	_, _, err := kit.Run(cmd)
	require.NoError(t, err, "this test needs the history; in a shallow clone, run `git fetch --unshallow`")
	return filepath.Join(dir, "awslab")
}

func TestALabOfTheFirstReleaseIsTakenOverWithNothingReplaced(t *testing.T) {
	old := buildRelease(t)
	l := ownLab(t, config{"services": "[iam, rds, s3]", "timeout": "5m"})
	l.binary = old
	l.up(t, nil, "--cluster", "embedded")
	manifest := kit.Workload("kept", "Delete", "files: {engine: s3}") +
		"---\n{apiVersion: storage.platform.io/v1alpha1, kind: AppWorkloadDatabase, metadata: {name: db}, spec: {}}"
	objects := l.apply(t, "default", manifest)
	l.Wait(t, objects...)
	bucket := l.Variables(t, objects[0])["FILES_BUCKET_NAME"]
	l.Put(t, bucket, "key", "from the release")

	type facts struct {
		state    []kit.Stored
		outputs  map[string]any
		password []byte
		database string
		parts    map[string]types.UID
	}
	read := func() facts {
		secret := kit.Must(l.Kube.CoreV1().Secrets("default").Get(t.Context(), "db-conn", metav1.GetOptions{}))(t)
		parts := map[string]types.UID{}
		for _, part := range append(l.Parts(t, objects[0]), l.Parts(t, objects[1])...) {
			parts[part.GetKind()+" "+part.GetName()] = part.GetUID()
		}
		var outputs map[string]any
		require.NoError(t, json.Unmarshal([]byte(kit.Must(l.shell("pulumi", "stack", "output", "--json"))(t)), &outputs))
		// The emulator has gained services and a gateway since, and every lab has caches. More stand-ins are named.
		delete(outputs, "standIns")
		// The release named an image of the function that is not known to be published.
		delete(outputs["versions"].(map[string]any), "function")
		delete(outputs, "capabilities")
		delete(outputs, "iam")
		outputs["engines"] = slices.DeleteFunc(outputs["engines"].([]any), func(name any) bool { return name == "redis" })
		return facts{
			parts:    parts,
			state:    kit.State(t, kit.Must(l.shell("pulumi", "stack", "export"))(t)),
			outputs:  outputs,
			password: secret.Data["password"],
			database: kit.Must(l.shell("aws", "rds", "describe-db-instances", "--output", "text",
				"--query", "DBInstances[].[DbiResourceId, InstanceCreateTime]"))(t),
		}
	}
	before := read()
	require.NotEmpty(t, before.password)
	require.Contains(t, before.database, "db-")
	require.Greater(t, len(before.state), 40)

	l.binary = binary
	assert.NotRegexp(t, `\b(delete|replace)\b`, l.must(t, "preview"))
	t.Log(l.up(t, nil))
	assert.Contains(t, l.up(t, nil), "is up: no changes")

	objects = kit.Must(l.Objects("default", manifest))(t)
	l.Wait(t, objects...)
	l.waitHealthy(t)
	after := read()
	assert.Subset(t, after.state, before.state, "each resource keeps its URN, ID and Kubernetes UID")
	assert.Subset(t, after.parts, before.parts)
	assert.Equal(t, before.outputs, after.outputs)
	assert.Equal(t, before.password, after.password)
	assert.Equal(t, before.database, after.database)
	assert.Equal(t, kit.Find(t, l.Parts(t, objects[1]), "Service").GetName()+".default.svc.cluster.local", objects[1].Text("status.endpoint"))
	assert.Equal(t, "from the release", l.Get(t, bucket, "key"))
}
