//go:build live

package tests

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	"k8s-lab.local/awslab/platform/labtest"
	"k8s-lab.local/awslab/tests/internal/kit"
)

func TestServersAnswerRotateOnePasswordAndKeepTheirDataThroughAnUpgrade(t *testing.T) {
	s := connect(t)
	name := labtest.Name("servers")
	apply := func(database, cache string) map[string]string {
		entries := strings.NewReplacer("postgres,", "postgres, "+database, "redis,", "redis, "+cache).Replace(kit.Servers)
		s.ApplyAndWait(t, "default", kit.Workload(name, "Delete", entries))
		return s.Env(t, "default", name)
	}
	first := apply("version: '15',", "")
	// Each call goes through the first ports, which outlive the pods.
	query := func(user, password, statement string) (string, error) {
		return kit.Query(t.Context(), first, user, password, statement)
	}
	assert.Regexp(t, "^15\\.", kit.Must(query("postgres", first["DB_DB_PASSWORD"], "SHOW server_version"))(t))
	assert.Equal(t, "app", kit.Must(query("app", first["DB_DB_APP_PASSWORD"], "CREATE TABLE kept AS SELECT 'é' AS a; SELECT current_user"))(t))
	assert.Equal(t, "app", kit.Must(query(first["DB_DB_IAM_USER"], "an IAM token", "SELECT current_user FROM kept"))(t))
	assert.Equal(t, ":1", kit.Must(kit.Ask(t.Context(), first, first["CACHE_CACHE_PASSWORD"], "INCR visits"))(t))

	second := apply("version: '18', passwordGeneration: 1,", "")
	assert.Equal(t, first["CACHE_CACHE_PASSWORD"], second["CACHE_CACHE_PASSWORD"])
	_, err := query("postgres", first["DB_DB_PASSWORD"], "SELECT 1")
	require.ErrorContains(t, err, "password authentication failed")
	_, err = query("app", first["DB_DB_APP_PASSWORD"], "SELECT 1")
	require.ErrorContains(t, err, "password authentication failed")
	assert.Regexp(t, "^18\\.", kit.Must(query("postgres", second["DB_DB_PASSWORD"], "SHOW server_version"))(t))
	assert.Equal(t, "é", kit.Must(query("app", second["DB_DB_APP_PASSWORD"], "SELECT a FROM kept"))(t))

	third := apply("version: '18', passwordGeneration: 1,", "passwordGeneration: 1,")
	assert.Equal(t, second["DB_DB_PASSWORD"], third["DB_DB_PASSWORD"])
	_, err = kit.Ask(t.Context(), first, first["CACHE_CACHE_PASSWORD"], "PING")
	require.ErrorContains(t, err, "WRONGPASS")
	assert.Equal(t, ":2", kit.Must(kit.Ask(t.Context(), first, third["CACHE_CACHE_PASSWORD"], "INCR visits"))(t))
}

func TestAPodReachesASinglePurposeCacheByItsSecret(t *testing.T) {
	s := connect(t)
	name := labtest.Name("cache")
	cache := s.ApplyAndWait(t, "default", kit.Example(t, "catalog/databases/cache.yaml", "example-sessions", name)+"  deletionPolicy: Delete\n")[0]
	const script = `import os, socket, ssl
trusting = ssl.create_default_context(cadata=os.environ["CA"])
plain = socket.create_connection((os.environ["host"], int(os.environ["port"])))
with trusting.wrap_socket(plain, server_hostname=os.environ["host"]) as cache:
    cache.sendall(("AUTH %s\r\nPING\r\n" % os.environ["password"]).encode())
    answers = cache.makefile()
    print(answers.readline().strip(), answers.readline().strip())`
	secret := corev1.LocalObjectReference{Name: name + "-conn"}
	authority := &corev1.EnvVarSource{SecretKeyRef: &corev1.SecretKeySelector{LocalObjectReference: secret, Key: "ca.crt"}}
	assert.Equal(t, "+OK +PONG", s.InPod(t, "default", script, corev1.PodSpec{}, corev1.Container{
		EnvFrom: []corev1.EnvFromSource{{SecretRef: &corev1.SecretEnvSource{LocalObjectReference: secret}}},
		Env:     []corev1.EnvVar{{Name: "CA", ValueFrom: authority}},
	}))
	if slices.Contains(s.Services, "elasticache") {
		described := aws(t, s, "elasticache", "describe-replication-groups", "--replication-group-id", cache.Text("status.awsName"))
		assert.Contains(t, described, `"AtRestEncryptionEnabled": true`)
		assert.Contains(t, described, `"TransitEncryptionEnabled": true`)
	}
}
