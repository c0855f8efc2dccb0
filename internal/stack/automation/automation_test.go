package automation

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"k8s-lab.local/awslab/internal/lab"
	"k8s-lab.local/awslab/internal/testutil"
	"k8s-lab.local/awslab/platform/config"
)

func TestChangesPutDeletionsAndReplacementsFirstAndKeepNamesAsText(t *testing.T) {
	changes := Changes{{"create", "A", "a", nil}, {"update", "B", "b", []string{"spec"}}, {"replace", "C", "<b>|", nil}, {"delete", "D", "d", nil}}.sorted()
	assert.Equal(t, `### Stack <code>prod</code>: delete 1, replace 1, update 1, create 1

| Action | Kind | Name | Fields |
| --- | --- | --- | --- |
| **delete** | D | <code>d</code> |  |
| **replace** | C | <code>&lt;b&gt;&#124;</code> |  |
| update | B | <code>b</code> | spec |
| create | A | <code>a</code> |  |
`, changes.Markdown("prod"))
	assert.Equal(t, "no changes\n", Changes{}.Text())
}

func TestOnlyAFileWithNoSecretsProviderGetsThePublicSalt(t *testing.T) {
	for text, public := range map[string]bool{"": true, "# nothing\n": true, "config: {a: '01'}": true, "encryptionsalt: mine": false, "secretsprovider: awskms://x": false} {
		f := File{Data: []byte(text)}
		salted, err := f.salted()
		require.NoError(t, err)
		assert.Equal(t, public, f.Public(), text)
		assert.Equal(t, public, strings.Contains(string(salted), config.PublicSalt), text)
		assert.Equal(t, strings.Contains(text, "'01'"), regexp.MustCompile(`a: ['"]01['"]`).Match(salted), text)
	}
	salted, err := File{Data: []byte("config: {awslab:a: {tag: 4.10, id: 012}}")}.salted()
	require.NoError(t, err)
	assert.Contains(t, string(salted), "{tag: 4.10, id: 012}")

	t.Chdir(filepath.Join(testutil.Root(), "examples"))
	committed, err := FindFile("lab")
	require.NoError(t, err)
	assert.Contains(t, string(committed.Data), "encryptionsalt: "+config.PublicSalt, "or Pulumi would rewrite the file")
}

func TestRealAWSRefusesALabsBackend(t *testing.T) {
	l := &lab.Lab{Stack: "lab", Dir: t.TempDir()}
	require.NoError(t, os.WriteFile(l.Path("lab.json"), nil, 0o600))
	t.Setenv("PULUMI_CONFIG_PASSPHRASE_FILE", "")
	t.Setenv("PULUMI_BACKEND_URL", "s3://state")
	require.NoError(t, refuseLabState(&lab.Lab{Stack: "prod"}))
	t.Setenv("PULUMI_BACKEND_URL", Env(l, File{})["PULUMI_BACKEND_URL"])
	assert.ErrorContains(t, refuseLabState(&lab.Lab{Stack: "prod"}), "leads into a lab")
}

func TestTheInlineProjectKeepsTheUsersConfigAndBackend(t *testing.T) {
	project := Project{Dir: "/src", Data: []byte("name: awslab\nruntime: {name: go}\nstackConfigDir: stacks\n" +
		"backend: {url: 'file://./state'}\noptions: {refresh: always}\nconfig: {region: eu-west-1, awslab:tag: '4.10', production: false}\n")}
	data, err := project.inline("/src")
	require.NoError(t, err)
	assert.YAMLEq(t, "{name: awslab, runtime: go, main: /src, backend: {url: 'file:///src/state'}, options: {refresh: always}, "+
		"config: {region: {default: eu-west-1}, 'awslab:tag': {default: '4.10'}, production: {default: false}}}", string(data))

	data, err = Project{Data: []byte("name: other\nconfig: {region: theirs}\nbackend: {url: 's3://b?region=x'}")}.inline("/src")
	require.NoError(t, err)
	assert.YAMLEq(t, "{name: awslab, runtime: go, main: /src, backend: {url: 's3://b?region=x'}}", string(data))
}

func TestAProjectThatPulumiWouldRefuseIsRefused(t *testing.T) {
	t.Chdir(t.TempDir())
	for text, says := range map[string]string{
		"name: awslab\nruntime: go\nname: again\n":      "Pulumi.yaml:3: ",
		"name: awslab\nconfig:\n\ta: b\n":               "Pulumi.yaml:3: ",
		"name: awslab\na: " + strings.Repeat("[", 5000): "Pulumi.yaml:2: ",
		"runtime: go\n": "missing a 'name' attribute",
		"name: awslab\nconfig: {awslab:provider: {poll: 1m}}": "awslab:provider",
	} {
		require.NoError(t, os.WriteFile("Pulumi.yaml", []byte(text), 0o600))
		_, err := FindFile("lab")
		assert.ErrorContains(t, err, says)
	}
}
