package config_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"k8s-lab.local/awslab/internal/testutil"
	"k8s-lab.local/awslab/internal/versions"
	"k8s-lab.local/awslab/platform/config"
)

const (
	sshKey     = "-----BEGIN PRIVATE KEY-----key"
	repository = "gitops: {repoURL: 'https://git.example.com/infra.git'}"
	team       = "teams: {web-shop: {namespaces: [shop], repoURL: 'git@git.example.com:shop.git'}}"
)

func withSecrets(env, stored map[string]string, entries ...string) (*config.Config, error) {
	layer := config.Parse("Pulumi.lab.yaml", []byte(testutil.StackFile(entries...)))
	layer.Getenv, layer.Stored = func(name string) string { return env[name] }, stored
	return config.Load("lab", layer)
}

func TestALabTakesItsSecretsFromTheEnvironmentAndThenKeepsThem(t *testing.T) {
	all := func(token, key string) map[string]string {
		return map[string]string{"LOCALSTACK_AUTH_TOKEN": token, "AWSLAB_GIT_TOKEN": token, "AWSLAB_GIT_SSH_KEY_WEB_SHOP": key}
	}
	stored := map[string]string{
		"localstack/localstack-auth/token":              "old",
		"argocd/awslab-repository/password":             "old",
		"argocd/awslab-repository/url":                  "https://git.example.com/infra.git",
		"argocd/team-web-shop-repository/sshPrivateKey": sshKey + "-old\n",
		"argocd/team-web-shop-repository/url":           "git@git.example.com:shop.git",
	}
	for name, c := range map[string]struct {
		env, stored map[string]string
		token, key  config.Secret
	}{
		"given":          {all("new", sshKey), nil, "new", sshKey},
		"given again":    {all("new", sshKey), stored, "new", sshKey},
		"not set, later": {nil, stored, "old", sshKey + "-old"},
		"taken out":      {all("none", "none"), stored, "", ""},
	} {
		cfg, err := withSecrets(c.env, c.stored, repository, team)
		require.NoError(t, err, name)
		assert.Equal(t, []config.Secret{c.token, c.token, c.key},
			[]config.Secret{cfg.LocalStack.AuthToken, cfg.GitOps.Token, cfg.Teams["web-shop"].SSHKey}, name)
		assert.Equal(t, c.token != "", cfg.LocalStack.Image == versions.LocalStackProImage, name)
	}

	_, err := withSecrets(nil, stored, "gitops: {repoURL: 'https://other.example.com/infra.git'}")
	require.ErrorContains(t, err, "export AWSLAB_GIT_TOKEN for the new one", "a kept token goes to no other host")

	real, err := withSecrets(all("new", sshKey), nil, testutil.AWS, repository)
	require.NoError(t, err)
	assert.Empty(t, real.GitOps.Token, "a lab's token stays out of a real account")
}

func TestAValueUnderThePublicPassphraseIsRefused(t *testing.T) {
	const (
		// These salts are for the passphrases "awslab" and "private".
		drawn   = "v1:u9kDLqCp8IU=:v1:8D/XvM+HB1poBeuR:BXMLCMm+HzfFUl5nRLUnKSR+sjss/w=="
		private = "v1:rSRpOAt31Ys=:v1:mL7Znoj1kfn1IiNN:mNjeykDYLLx3QGg3mw7jwlaiw+cdyQ=="
		value   = "{secure: 'v1:a:b'}"
	)
	for entry, says := range map[string]string{
		"localstack: {authToken: " + value + "}":                 "export the new one as LOCALSTACK_AUTH_TOKEN",
		"teams: {a-b: {namespaces: [a], sshKey: " + value + "}}": "export the new one as AWSLAB_GIT_SSH_KEY_A_B",
		"region: us-east-1\n  other:password: " + value:          "change-secrets-provider",
	} {
		_, err := config.Load("lab", config.Parse("f", []byte(testutil.StackFile(entry)+"\nencryptionsalt: "+config.PublicSalt)))
		assert.ErrorContains(t, err, "revoke it")
		assert.ErrorContains(t, err, says)
	}
	for salt, public := range map[string]bool{drawn: true, private: false, "v1:::x:": false} {
		text := testutil.StackFile("localstack: {authToken: "+value+"}") + "\nencryptionsalt: '" + salt + "'"
		_, err := config.Load("lab", config.Parse("f", []byte(text)))
		assert.Equal(t, public, err != nil, "%s: %v", salt, err)
	}
}

func TestTheDefaultImageHasItsDigestUnlessAnotherGoesByItsTag(t *testing.T) {
	const pinned = "gresau/localstack-persist:4.14.0@sha256:02045e045f1f3868c3cadef78de2a7c048840f48ffd506babf4a36f42a4845ba"
	for entry, want := range map[string]string{
		"region: us-east-1":                                "docker.io/" + pinned,
		"registryMirror: m.example.com":                    "m.example.com/" + pinned,
		"loadedImages: ['docker.io/library/redis:8']":      "docker.io/" + pinned,
		"loadedImages: [" + versions.LocalStackImage + "]": versions.LocalStackImage,
		"standIns: ['LocalStack (on moto)']":               versions.LocalStackImage,
	} {
		out := testutil.Config(t, "lab", entry).Outputs()
		assert.Equal(t, want, out.Versions.LocalStackImage, entry)
		assert.Contains(t, out.Capabilities.Persisted, "s3", entry)
	}
}
