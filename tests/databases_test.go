//go:build live

package tests

import (
	"bufio"
	"context"
	"io"
	"net"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"k8s-lab.local/awslab/platform/labtest"
	"k8s-lab.local/awslab/tests/internal/kit"
)

// verifyBoth verifies both servers by a pod's variables, and then speaks plain text to the cache.
const verifyBoth = `import os, socket, ssl, struct
def reach(prefix):
    return socket.create_connection((os.environ[prefix + "HOST"], int(os.environ[prefix + "PORT"])), timeout=30)
def verify(prefix, plain):
    trusting = ssl.create_default_context(cafile=os.environ[prefix + "CA_FILE"])
    trusting.wrap_socket(plain, server_hostname=os.environ[prefix + "HOST"]).close()
    print("verified")
database = reach("DB_DB_")
database.sendall(struct.pack("!II", 8, 80877103))
database.recv(1)
verify("DB_DB_", database)
verify("CACHE_CACHE_", reach("CACHE_CACHE_"))
cache = reach("CACHE_CACHE_")
cache.sendall(b"PING\r\n")
try:
    print("answered" if cache.recv(1) in (b"+", b"-") else "refused")
except ConnectionError:
    print("refused")`

func TestServersRefuseWhatRDSAndElastiCacheRefuse(t *testing.T) {
	s := connect(t)
	name := labtest.Name("strict")
	s.ApplyAndWait(t, "default", kit.Workload(name, "Delete", kit.Servers))
	env := s.Env(t, "default", name)
	app, master := env["DB_DB_URL"], env["DB_DB_MASTER_URL"]
	value := func(address, statement string) string {
		return kit.Must(kit.QueryAt(t.Context(), address, statement))(t)
	}
	refusal := func(address, statement string) error {
		_, err := kit.QueryAt(t.Context(), address, statement)
		return err
	}

	require.Contains(t, app, "sslmode=verify-full")
	assert.Equal(t, "app", value(app, "SELECT current_user"))
	assert.ErrorContains(t, refusal(strings.Replace(app, "verify-full", "disable", 1), "SELECT 1"), "no encryption")
	for _, user := range []string{"app", "postgres"} {
		_, err := kit.Query(t.Context(), env, user, "an IAM token", "SELECT 1")
		assert.ErrorContains(t, err, "password authentication failed", user)
	}
	for _, statement := range []string{
		"ALTER SYSTEM SET work_mem = '8MB'", "COPY (SELECT 1) TO PROGRAM 'true'", "CREATE ROLE boss SUPERUSER",
		"SELECT pg_read_file('PG_VERSION')", "CREATE EXTENSION file_fdw",
	} {
		assert.ErrorContains(t, refusal(master, statement), "permission denied", statement)
	}
	assert.Equal(t, "true", value(master, `CREATE EXTENSION pgcrypto; CREATE EXTENSION "uuid-ossp";
		CREATE EXTENSION pg_stat_statements; CREATE USER reader IN ROLE rds_iam;
		CREATE SCHEMA sales; CREATE TABLE sales.items (id serial); SELECT count(*) >= 0 FROM pg_stat_statements`))
	assert.Equal(t, "1", value(app, "INSERT INTO sales.items DEFAULT VALUES RETURNING id"))
	assert.ErrorContains(t, refusal(app, "DROP TABLE sales.items"), "must be owner")

	cache := net.JoinHostPort(env["CACHE_CACHE_HOST"], env["CACHE_CACHE_PORT"])
	plain := kit.Must(new(net.Dialer).DialContext(t.Context(), "tcp", cache))(t)
	defer plain.Close()
	kit.Must(io.WriteString(plain, "PING\r\n"))(t)
	assert.Contains(t, kit.Must(bufio.NewReader(plain).ReadString('\n'))(t), "requires TLS")

	variables := &corev1.ConfigMapEnvSource{LocalObjectReference: corev1.LocalObjectReference{Name: name + "-resources"}}
	pod, container := corev1.PodSpec{}, corev1.Container{EnvFrom: []corev1.EnvFromSource{{ConfigMapRef: variables}}}
	for _, entry := range []string{"db", "cache"} {
		secret := &corev1.SecretVolumeSource{SecretName: name + "-" + entry + "-conn"}
		pod.Volumes = append(pod.Volumes, corev1.Volume{Name: entry, VolumeSource: corev1.VolumeSource{Secret: secret}})
		container.VolumeMounts = append(container.VolumeMounts,
			corev1.VolumeMount{Name: entry, MountPath: "/etc/platform.io/" + secret.SecretName})
	}
	assert.Equal(t, "verified\nverified\nrefused", s.InPod(t, "default", verifyBoth, pod, container))
}

// earlierVolume fills a volume as the server of an earlier release did, and adds a user's data.
const earlierVolume = `export PGDATA=/data/15 PGHOST=/tmp PGUSER=postgres
initdb -U postgres --auth trust --encoding UTF8
pg_ctl start -o "-h '' -k /tmp"
psql -c 'CREATE ROLE rds_iam' -c 'CREATE USER app IN ROLE rds_iam' -c 'CREATE DATABASE app' -c 'GRANT ALL ON DATABASE app TO app'
psql --dbname app -c 'GRANT ALL ON SCHEMA public TO app'
psql --dbname app -c "CREATE TABLE kept (id serial, a text); INSERT INTO kept (a) VALUES ('a row')"
pg_ctl stop`

// fillVolume makes the volume that a manifest's database will find, and runs a script on it.
func fillVolume(t *testing.T, s *kit.Stack, manifest, script string) {
	rendered := kit.Must(s.Objects("", kit.Must(awslab(t, manifest, "render", "-"))(t)))(t)
	var set appsv1.StatefulSet
	require.NoError(t, runtime.DefaultUnstructuredConverter.FromUnstructured(kit.Find(t, rendered, "StatefulSet").Object, &set))
	claim := &set.Spec.VolumeClaimTemplates[0]
	claim.Name, claim.Labels = "data-"+set.Name+"-0", set.Spec.Selector.MatchLabels
	kit.Must(s.Kube.CoreV1().PersistentVolumeClaims("default").Create(t.Context(), claim, metav1.CreateOptions{}))(t)

	pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Name: labtest.Name("earlier")}, Spec: set.Spec.Template.Spec}
	pod.Spec.RestartPolicy = corev1.RestartPolicyNever
	source := corev1.VolumeSource{PersistentVolumeClaim: &corev1.PersistentVolumeClaimVolumeSource{ClaimName: claim.Name}}
	pod.Spec.Volumes = []corev1.Volume{{Name: "data", VolumeSource: source}}
	container := &pod.Spec.Containers[0]
	container.Command, container.Env, container.StartupProbe = []string{"sh", "-euc", script}, nil, nil
	pods := s.Kube.CoreV1().Pods("default")
	kit.Must(pods.Create(t.Context(), pod, metav1.CreateOptions{}))(t)
	defer func() { require.NoError(t, pods.Delete(t.Context(), pod.Name, metav1.DeleteOptions{})) }()
	s.Eventually(t, func(ctx context.Context) error {
		pod = kit.Must(pods.Get(ctx, pod.Name, metav1.GetOptions{}))(t)
		return kit.Want("the pod's end", pod.Status.Phase == corev1.PodSucceeded || pod.Status.Phase == corev1.PodFailed, true)
	})
	require.Equal(t, corev1.PodSucceeded, pod.Status.Phase, "%+v", pod.Status.ContainerStatuses)
}

func TestAVolumeWhosePostgresIsASuperuserOpensWholeAndUpgrades(t *testing.T) {
	s := connect(t)
	name := labtest.Name("earlier")
	manifest := func(version string) string {
		return kit.Workload(name, "Delete", "db: {engine: postgres, access: readwrite, version: '"+version+"'}")
	}
	fillVolume(t, s, manifest("15"), earlierVolume)
	for _, version := range []string{"15", "16"} {
		s.ApplyAndWait(t, "default", manifest(version))
		env := s.Env(t, "default", name)
		value := func(key, statement string) string { return kit.Must(kit.QueryAt(t.Context(), env[key], statement))(t) }
		assert.Regexp(t, "^"+version, value("DB_DB_URL", "SHOW server_version"))
		assert.Equal(t, "a row", value("DB_DB_URL", "INSERT INTO kept (a) VALUES ('more'); SELECT a FROM kept WHERE id = 1"))
		assert.Equal(t, "off", value("DB_DB_MASTER_URL", "ALTER TABLE kept ADD b"+version+" int; SHOW is_superuser"))
	}
}
