package platform

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/yaml"

	"k8s-lab.local/awslab/internal/testutil"
	"k8s-lab.local/awslab/platform/config"
)

type quiet struct{}

func (quiet) Call(pulumi.MockCallArgs) (resource.PropertyMap, error) {
	return resource.PropertyMap{}, nil
}

func (quiet) NewResource(args pulumi.MockResourceArgs) (string, resource.PropertyMap, error) {
	return args.Name, args.Inputs, nil
}

func TestABarePulumiRefusesASecretThatOthersCouldRead(t *testing.T) {
	const token, sealed = "localstack: {authToken: x}", "{secure: 'v1:a:b'}"
	chain := func(first, second string) string {
		const role = "{roleArn: 'arn:aws:iam::012345678901:role/next', externalId: "
		return strings.Replace(testutil.AWS, "clusterName", "assumeRoleChain: ["+role+first+"}, "+role+second+"}], clusterName", 1)
	}
	salted := func(entry, salt string) string { return testutil.StackFile(entry) + "\nencryptionsalt: " + salt }
	for name, c := range map[string]struct {
		// entry is what Pulumi gives the program, and secret whether it calls that a secret.
		entry                  string
		secret                 bool
		file, passphrase, says string
	}{
		"the public salt": {
			token, true, salted("localstack: {authToken: "+sealed+"}", config.PublicSalt), "", "as LOCALSTACK_AUTH_TOKEN",
		},
		"another file, with the public passphrase": {token, true, "", "awslab", "as LOCALSTACK_AUTH_TOKEN"},
		"another file, with the user's passphrase": {token, true, "", "mine", ""},
		"plain external ids":                       {chain("abc", "def"), false, "", "", "[0].externalId: is not encrypted"},
		"one of two": {
			chain("abc", "def"), true, salted(chain(sealed, "def"), "mine"), "", "[1].externalId: is not encrypted",
		},
		"encrypted external ids": {chain("abc", "def"), true, salted(chain(sealed, sealed), "mine"), "", ""},
	} {
		dir := t.TempDir()
		require.NoError(t, os.WriteFile(filepath.Join(dir, "Pulumi.dev.yaml"), []byte(c.file), 0o600))
		key, text, _ := strings.Cut(c.entry, ": ")
		value, err := yaml.YAMLToJSON([]byte(text))
		require.NoError(t, err)
		values, err := json.Marshal(map[string]string{"awslab:" + key: string(value), "awslab:kubeContext": "any"})
		require.NoError(t, err)
		t.Setenv(pulumi.EnvConfig, string(values))
		t.Setenv("PULUMI_CONFIG_PASSPHRASE", c.passphrase)
		t.Setenv(config.ClusterFileEnv, "")
		t.Setenv("PULUMI_HOME", "")
		err = pulumi.RunErr(Run, pulumi.WithMocks("awslab", "dev", quiet{}), func(info *pulumi.RunInfo) {
			info.RootDirectory = dir
			if c.secret {
				info.ConfigSecretKeys = []string{"awslab:" + key}
			}
		})
		if c.says == "" {
			assert.NoError(t, err, name)
		} else {
			assert.ErrorContains(t, err, c.says, name)
		}
	}
}

func TestOnlyThisRunsCopiesOfTheKubeconfigAreRemoved(t *testing.T) {
	temp, original := t.TempDir(), filepath.Join(t.TempDir(), "config")
	t.Setenv("TMPDIR", temp)
	text := []byte("{apiVersion: v1, kind: Config, users: [{name: me, user: {client-key: key.pem}}]}")
	require.NoError(t, os.WriteFile(original, text, 0o600))
	// The provider makes its copy in the same way.
	parsed, err := clientcmd.Load(text)
	require.NoError(t, err)
	require.NoError(t, clientcmd.WriteToFile(*parsed, filepath.Join(temp, "kubeconfig1")))
	earlier := temporaryKubeconfigs()
	require.NoError(t, clientcmd.WriteToFile(*parsed, filepath.Join(temp, "kubeconfig2")))
	require.NoError(t, os.WriteFile(filepath.Join(temp, "kubeconfig3"), []byte("another's"), 0o600))

	require.NoError(t, removeCopies(original, earlier))
	assert.Equal(t, []string{filepath.Join(temp, "kubeconfig1"), filepath.Join(temp, "kubeconfig3")}, temporaryKubeconfigs())
}

func TestPulumiIsGivenNoErrorThatSteersATerminal(t *testing.T) {
	t.Setenv(pulumi.EnvConfig, `{"awslab:a\u001b[2J\n::warning::b": "1"}`)
	err := pulumi.RunErr(Run, pulumi.WithMocks("awslab", "lab", quiet{}))
	require.ErrorContains(t, err, `a\u001b[2J`)
	assert.NotRegexp(t, `(?m)\x1b|^\s*::`, err.Error())
}
