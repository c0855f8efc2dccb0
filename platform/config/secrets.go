package config

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"k8s-lab.local/awslab/internal/kube"
)

// The variables that a lab takes its secrets from. Those of a team's repository end in _ and the team's name.
const (
	AuthTokenEnv = "LOCALSTACK_AUTH_TOKEN"
	gitTokenEnv  = "AWSLAB_GIT_TOKEN"
	gitSSHKeyEnv = "AWSLAB_GIT_SSH_KEY"
)

// noSecret is the value of a variable that takes its secret out of the lab. An empty one
// does not, since that is what a CI job gets for a secret that it may not read.
const noSecret = "none"

// StoredAuthToken is the auth token's key in Layer.Stored.
const StoredAuthToken = kube.LocalStackNamespace + "/localstack-auth/token"

// variableFor names the variable that supplies a key's secret, or returns "".
func variableFor(key string) string {
	ofRepository := map[string]string{"token": gitTokenEnv, "sshKey": gitSSHKeyEnv}
	path := strings.Split(key, ".")
	switch {
	case key == "localstack.authToken":
		return AuthTokenEnv
	case len(path) == 2 && path[0] == "gitops":
		return ofRepository[path[1]]
	case len(path) == 3 && path[0] == "teams" && ofRepository[path[2]] != "":
		return ofRepository[path[2]] + "_" + strings.ToUpper(strings.ReplaceAll(path[1], "-", "_"))
	}
	return ""
}

// howToSet says how a stack is given the secret of a key.
func howToSet(key string, lab bool) string {
	variable := variableFor(key)
	if variable != "" && lab {
		return "export it as " + variable
	}
	return "set it with `pulumi config set --secret --path " + Namespace + ":" + key + "`"
}

// KeptSecrets names the variables that are not set, and whose secrets the lab keeps from an earlier update.
func (c *Config) KeptSecrets() []string { return c.keptSecrets }

// SecretKeys lists the keys of a lab's secrets that are set, such as awslab:gitops.token.
func (c *Config) SecretKeys() (keys []string) {
	add := func(key string, secret Secret) {
		if secret != "" {
			keys = append(keys, Namespace+":"+key)
		}
	}
	if c.LocalStack != nil {
		add("localstack.authToken", c.LocalStack.AuthToken)
	}
	if c.GitOps != nil {
		add("gitops.token", c.GitOps.Token)
		add("gitops.sshKey", c.GitOps.SSHKey)
	}
	for _, name := range slices.Sorted(maps.Keys(c.Teams)) {
		add("teams."+name+".token", c.Teams[name].Token)
		add("teams."+name+".sshKey", c.Teams[name].SSHKey)
	}
	return keys
}

// readSecrets gives a lab the secrets that its config leaves out: from the environment, else those that it has.
func (c *Config) readSecrets(r *report, from Layer) {
	if !c.Lab() || from.Getenv == nil {
		return
	}
	c.readAuthToken(from)
	if c.GitOps != nil {
		c.readRepositorySecret(r, from, repository{"gitops", "awslab", c.GitOps.RepoURL, &c.GitOps.Token, &c.GitOps.SSHKey})
	}
	for _, name := range slices.Sorted(maps.Keys(c.Teams)) {
		t := c.Teams[name]
		c.readRepositorySecret(r, from, repository{"teams." + name, "team-" + name, t.RepoURL, &t.Token, &t.SSHKey})
		c.Teams[name] = t
	}
}

func (c *Config) readAuthToken(from Layer) {
	c.LocalStack = cmp.Or(c.LocalStack, &LocalStack{})
	if from.Getenv != nil {
		c.readSecret(from, "localstack.authToken", &c.LocalStack.AuthToken, from.Stored[StoredAuthToken])
	}
}

// readSecret fills a secret that is not set, and reports whether it took the stored one.
func (c *Config) readSecret(from Layer, key string, secret *Secret, stored string) (kept bool) {
	variable := variableFor(key)
	given := strings.TrimSpace(from.Getenv(variable))
	switch {
	case *secret != "" || given == noSecret:
	case given != "":
		*secret = Secret(given)
	case stored != "":
		*secret = Secret(strings.TrimSpace(stored))
		c.keptSecrets = append(c.keptSecrets, variable)
		return true
	}
	return false
}

// repository is a Git repository in the config.
type repository struct {
	// key is its place in the config, and project its name in Argo CD.
	key, project, url string
	token, sshKey     *Secret
}

// readRepositorySecret fills the one secret that the repository's URL can use.
func (c *Config) readRepositorySecret(r *report, from Layer, repo repository) {
	stored := func(field string) string {
		for name, value := range from.Stored {
			// Argo CD's namespace may have changed since.
			if strings.HasSuffix(name, "/"+repo.project+"-repository/"+field) {
				return value
			}
		}
		return ""
	}
	key, secret, field := repo.key+".token", repo.token, "password"
	switch {
	case sshRepository.MatchString(repo.url):
		key, secret, field = repo.key+".sshKey", repo.sshKey, "sshPrivateKey"
	case !strings.HasPrefix(repo.url, "https://"):
		return
	}
	kept := c.readSecret(from, key, secret, stored(field))
	// While a local folder is served in the repository's place, the Secret has the URL of that server.
	was := stored("url")
	if kept && was != repo.url && !strings.HasPrefix(was, "git://") {
		r.add(repo.key+".repoURL", "has changed, and the lab's secret is for %s; export %s for the new one, or as %q",
			redact(was), variableFor(key), noSecret)
	}
}
