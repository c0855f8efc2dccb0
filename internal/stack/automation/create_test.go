package automation

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/common/workspace"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"k8s-lab.local/awslab/internal/lab"
	"k8s-lab.local/awslab/internal/offline/tools"
	"k8s-lab.local/awslab/internal/ui"
	"k8s-lab.local/awslab/platform/config"
)

const prodFile = "# ours\nconfig:\n  awslab:aws: {accountId: '012345678901', defaultTags: {v: 4.10}}\n"

// archiveUser has a stack file, an empty backend and Pulumi, but no Pulumi.yaml and no Go.
type archiveUser struct {
	lab         *lab.Lab
	file, state string
}

func newArchiveUser(t *testing.T, text string) archiveUser {
	if !tools.Pulumi.Cached() {
		t.Skip("Pulumi is not built; `awslab up --stack ci --cluster embedded` builds it")
	}
	project, backend, home := t.TempDir(), t.TempDir(), t.TempDir()
	u := archiveUser{
		lab:   &lab.Lab{Stack: "prod", Dir: t.TempDir()},
		file:  filepath.Join(project, "Pulumi.prod.yaml"),
		state: filepath.Join(backend, ".pulumi", "stacks", "awslab", "prod.json"),
	}
	for name, value := range map[string]string{
		"PATH": tools.Pulumi.Path(), "PULUMI_HOME": home, "PULUMI_CREDENTIALS_PATH": home,
		"PULUMI_BACKEND_URL": "file://" + backend, "PULUMI_SKIP_UPDATE_CHECK": "true", "PULUMI_ACCESS_TOKEN": "",
		"PULUMI_CONFIG_PASSPHRASE": "only ours", "PULUMI_CONFIG_PASSPHRASE_FILE": "",
	} {
		t.Setenv(name, value)
	}
	require.NoError(t, os.WriteFile(u.file, []byte(text), 0o600))
	require.NoError(t, os.Mkdir(filepath.Join(project, "apps"), 0o700))
	return u
}

// open runs in a folder below the stack file's.
func (u archiveUser) open(t *testing.T, backend Backend) error {
	t.Chdir(filepath.Join(filepath.Dir(u.file), "apps"))
	f, err := FindFile("prod")
	require.NoError(t, err)
	_, err = Open(t.Context(), ui.New(io.Discard), u.lab, f, backend)
	return err
}

func textOf(t *testing.T, path string) string {
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(data)
}

func TestAStackIsMadeInTheUsersBackendOnlyIfAskedAndTheFileGetsItsSalt(t *testing.T) {
	u := newArchiveUser(t, prodFile)
	require.ErrorContains(t, u.open(t, Own), "has no stack prod")
	require.NoFileExists(t, u.state)

	require.NoError(t, u.open(t, OwnOrNew))
	written := textOf(t, u.file)
	salt, found := strings.CutPrefix(written, prodFile+"encryptionsalt: ")
	require.True(t, found, written)
	assert.Contains(t, textOf(t, u.state), strings.TrimSpace(salt))
	assert.NotContains(t, salt, config.PublicSalt)
	assert.NoDirExists(t, u.lab.Path("state"))

	require.NoError(t, u.open(t, OwnOrNew))
	assert.Equal(t, written, textOf(t, u.file))
}

func TestANewStackGetsTheSecretsProviderThatItsFileNames(t *testing.T) {
	kms := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var call struct{ KeyID, Plaintext, CiphertextBlob string }
		assert.NoError(t, json.NewDecoder(r.Body).Decode(&call))
		if r.Header.Get("X-Amz-Target") == "TrentService.Encrypt" {
			assert.Equal(t, "alias/ours", call.KeyID)
		}
		assert.NoError(t, json.NewEncoder(w).Encode(map[string]string{
			"CiphertextBlob": call.Plaintext, "Plaintext": call.CiphertextBlob,
		}))
	}))
	defer kms.Close()
	for name, value := range map[string]string{
		"AWS_ENDPOINT_URL": kms.URL, "AWS_ACCESS_KEY_ID": "test", "AWS_SECRET_ACCESS_KEY": "test", "AWS_REGION": "us-east-1",
		"AWS_EC2_METADATA_DISABLED": "true", "AWS_CONFIG_FILE": os.DevNull, "AWS_SHARED_CREDENTIALS_FILE": os.DevNull,
	} {
		t.Setenv(name, value)
	}
	text := "secretsprovider: awskms://alias/ours?endpoint=" + kms.URL + "\n" + prodFile
	u := newArchiveUser(t, text)
	require.NoError(t, u.open(t, OwnOrNew))
	assert.Contains(t, textOf(t, u.file), text+"encryptedkey: ")
	assert.Contains(t, textOf(t, u.state), "awskms://alias/ours")
}

func TestNoStackIsMadeWithALabsSecretsOrWithNone(t *testing.T) {
	u := newArchiveUser(t, prodFile+"encryptionsalt: "+config.PublicSalt+"\n")
	assert.ErrorContains(t, u.open(t, OwnOrNew), "encryptionsalt: is a lab's")

	require.NoError(t, os.WriteFile(u.file, []byte(prodFile), 0o600))
	t.Setenv("PULUMI_CONFIG_PASSPHRASE", config.PublicPassphrase)
	assert.ErrorContains(t, u.open(t, OwnOrNew), "the passphrase is a lab's")

	require.NoError(t, os.Unsetenv("PULUMI_CONFIG_PASSPHRASE"))
	assert.ErrorContains(t, u.open(t, OwnOrNew), "next: export a PULUMI_CONFIG_PASSPHRASE of your own")
	assert.NoFileExists(t, u.state)
	assert.Equal(t, prodFile, textOf(t, u.file))
}

func TestABackendMustBeChosenInOneOfPulumisWays(t *testing.T) {
	home := t.TempDir()
	t.Setenv("PULUMI_HOME", home)
	t.Setenv("PULUMI_CREDENTIALS_PATH", home)
	t.Setenv("PULUMI_BACKEND_URL", "")
	t.Setenv("PULUMI_ACCESS_TOKEN", "")
	assert.ErrorContains(t, requireBackend(File{Stack: "prod"}), "export PULUMI_BACKEND_URL")
	assert.NoError(t, requireBackend(File{Project: Project{Data: []byte("name: a\nbackend: {url: 'file://.'}")}}))
	require.NoError(t, os.WriteFile(filepath.Join(home, "credentials.json"), []byte(`{"current": "file://~"}`), 0o600))
	assert.NoError(t, requireBackend(File{}))
}

func TestAKeyIsAppendedOnlyWhereItWillBeRead(t *testing.T) {
	path := filepath.Join(t.TempDir(), "Pulumi.prod.yaml")
	for text, want := range map[string]string{
		"config: {a: b}":              "config: {a: b}\nencryptionsalt: s\n",
		"\ufeffconfig:\r\n  a: b\r\n": "\ufeffconfig:\r\n  a: b\r\nencryptionsalt: s\r\n",
		`{"config": {"a": "b"}}`:      `{"config": {"a": "b"}}`,
		"config: {a: b}\n---\n":       "config: {a: b}\n---\n",
	} {
		require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
		err := appendKey(path, "encryptionsalt: s", &workspace.ProjectStack{EncryptionSalt: "s"})
		assert.Equal(t, text == want, err != nil, text)
		assert.Equal(t, want, textOf(t, path))
	}
}
