package stack

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"k8s-lab.local/awslab/internal/lab"
	"k8s-lab.local/awslab/internal/stack/automation"
	"k8s-lab.local/awslab/internal/testutil"
	"k8s-lab.local/awslab/platform/config"
)

// history is the folder of the updates of the stack lab.
const history = "home/lab/state/.pulumi/history/awslab/lab/"

func update(result, values string) string {
	return `{"kind": "update", "result": "` + result + `", "config": {` + values + `}}`
}

// loaded is the stack as a command sees it in the current folder.
func loaded(t *testing.T) *Stack {
	t.Helper()
	found, err := Open(options(&fakeCluster{}), "")
	require.NoError(t, err)
	return found
}

// elsewhere leaves the project's folder, and returns it.
func elsewhere(t *testing.T) string {
	dir, err := os.Getwd()
	require.NoError(t, err)
	t.Setenv(lab.HomeEnv, filepath.Join(dir, "home"))
	t.Chdir(t.TempDir())
	return dir
}

func TestWithNoStackFileALabKeepsTheConfigOfItsLastUpdate(t *testing.T) {
	project(t, map[string]string{
		"home/lab/lab.json":            `{"format": 1, "cluster": "embedded"}`,
		history + "lab-1.history.json": update("succeeded", `"awslab:namePrefix": "first"`),
		history + "lab-2.history.json": update("succeeded", `"awslab:namePrefix": "second", "awslab:services": ["iam", "s3"],
			"awslab:localstack": {"ingress": {"port": 14566}, "authToken": {"secure": "v1:a:b"}}`),
		history + "lab-3.history.json": update("failed", `"awslab:namePrefix": "refused"`),
		history + "lab-4.history.json": `{"kind": "refresh", "result": "succeeded", "config": {}}`,
		// A preview has been run since, with no stack file.
		"home/lab/work/Pulumi.lab.yaml": "encryptionsalt: " + config.PublicSalt,
		"Pulumi.lab.yaml":               testutil.StackFile("namePrefix: edited"),
	})
	assert.Equal(t, "edited", loaded(t).Config.NamePrefix)
	elsewhere(t)
	found := loaded(t)
	assert.Equal(t, "second", found.Config.NamePrefix)
	assert.Equal(t, []string{"iam", "s3"}, found.Config.Services)
	assert.Equal(t, 14566, found.needs.Port)
}

func TestALabFindsItsEnginesAndPathsFromAnyFolder(t *testing.T) {
	engine := testutil.DocumentedEngine(t)
	project(t, map[string]string{
		"home/lab/lab.json": `{"format": 1, "cluster": "existing"}`, "engines/logs.yaml": engine,
		history + "lab-1.history.json": update("succeeded",
			`"awslab:kubeContext": "a", "awslab:kubeconfig": "kube/config", "awslab:catalog": {"enginesDir": "engines"}`),
	})
	dir := elsewhere(t)
	main, err := json.Marshal(dir)
	require.NoError(t, err)
	require.NoError(t, lab.WriteFile(filepath.Join(dir, "home/lab/work/Pulumi.yaml"), append([]byte("name: awslab\nmain: "), main...)))
	found := loaded(t)
	assert.Contains(t, found.Config.EngineFiles(), "logs.yaml")
	assert.Equal(t, filepath.Join(dir, "kube/config"), found.Config.Kubeconfig)

	require.NoError(t, found.File.Remember(found.Lab, found.Config))
	require.NoError(t, os.RemoveAll(filepath.Join(dir, "engines")))
	assert.Contains(t, loaded(t).Config.EngineFiles(), "logs.yaml", "after an up, the lab has a copy")
}

func TestAProjectWithNoStackFileStillDecidesForItsOwnLab(t *testing.T) {
	project(t, map[string]string{
		"home/lab/lab.json":            `{"format": 1, "cluster": "embedded"}`,
		history + "lab-1.history.json": update("succeeded", `"awslab:namePrefix": "first"`),
		"Pulumi.yaml":                  "name: awslab\nconfig: {namePrefix: edited}",
	})
	file, err := automation.FindFile("lab")
	require.NoError(t, err)
	l, err := lab.Open("lab")
	require.NoError(t, err)
	require.NoError(t, file.Remember(l, &config.Config{}))
	assert.Equal(t, "edited", loaded(t).Config.NamePrefix)
	elsewhere(t)
	assert.Equal(t, "first", loaded(t).Config.NamePrefix)
}

func TestCommandsKnowOfAnAuthTokenThatTheLabKeeps(t *testing.T) {
	project(t, map[string]string{
		"home/lab/lab.json": `{"format": 1, "cluster": "embedded"}`, "Pulumi.lab.yaml": testutil.StackFile("services: [rds]"),
		"home/lab/state/.pulumi/stacks/awslab/lab.json": `{"urn": "kubernetes:core/v1:Secret::localstack/localstack-auth"}`,
	})
	t.Setenv(config.AuthTokenEnv, "")
	assert.Contains(t, loaded(t).Config.LocalStack.Image, "localstack-pro")
}
