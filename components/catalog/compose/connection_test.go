package compose_test

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	batchv1 "k8s.io/api/batch/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/util/cert"

	"k8s-lab.local/awslab/components/catalog/compose"
	"k8s-lab.local/awslab/internal/testutil"
	"k8s-lab.local/awslab/platform/config"
)

// verifying is a stack on AWS that has a bundle for RDS.
func verifying(t *testing.T) *config.Config {
	bundle, _, err := cert.GenerateSelfSignedCertKey("rds.example.com", nil, nil)
	require.NoError(t, err)
	aws := strings.Replace(testutil.AWS, "clusterName", fmt.Sprintf("rdsCertificates: %q, clusterName", bundle), 1)
	return testutil.Config(t, "prod", aws, "registryMirror: mirror.example.com",
		"teams: {a: {namespaces: [shop], allowedEngines: [postgres, redis]}}")
}

func stored(t *testing.T, secret *unstructured.Unstructured, key string) string {
	encoded, _, _ := unstructured.NestedString(secret.Object, "data", key)
	value, err := base64.StdEncoding.DecodeString(encoded)
	require.NoError(t, err)
	return string(value)
}

// stepper runs an object's template as a cluster does.
func stepper(t *testing.T, cfg *config.Config, text string) func([]*unstructured.Unstructured) compose.Result {
	renderer, err := cfg.Compose().Renderer()
	require.NoError(t, err)
	composite := render(t, cfg, text).Unstructured
	return func(observed []*unstructured.Unstructured) compose.Result {
		result, err := renderer.Step(composite, observed)
		require.NoError(t, err)
		return result
	}
}

func TestALabsCertificateVerifiesIsMadeOnceAndHasTheOnlyKey(t *testing.T) {
	for _, engine := range []string{"postgres", "redis"} {
		step := stepper(t, stacks(t)["lab"], cases()[engine])
		first := step(nil).Objects
		own, connection := named(t, first, "main-data.certificate"), named(t, first, "main-data.secret")
		pair, err := tls.X509KeyPair([]byte(stored(t, own, "tls.crt")), []byte(stored(t, own, "tls.key")))
		require.NoError(t, err)
		assert.False(t, pair.Leaf.IsCA)
		roots := x509.NewCertPool()
		require.True(t, roots.AppendCertsFromPEM([]byte(stored(t, connection, "ca.crt"))))
		for _, host := range []string{stored(t, connection, "host"), "127.0.0.1", "localhost"} {
			_, err := pair.Leaf.Verify(x509.VerifyOptions{Roots: roots, DNSName: host})
			assert.NoError(t, err, host)
		}

		second := step(first).Objects
		assert.Equal(t, own.Object["data"], named(t, second, "main-data.certificate").Object["data"])
		assert.Equal(t, connection.Object["data"], named(t, second, "main-data.secret").Object["data"])
		var keys []string
		for _, secret := range []*unstructured.Unstructured{own, connection} {
			for key := range secret.Object["data"].(map[string]any) {
				if strings.Contains(stored(t, secret, key), "PRIVATE KEY") {
					keys = append(keys, key)
				}
			}
		}
		assert.Equal(t, []string{"tls.key"}, keys)
		others := slices.DeleteFunc(slices.Clone(second), func(o *unstructured.Unstructured) bool { return o.GetKind() == "Secret" })
		assert.NotContains(t, asYAML(t, others), stored(t, connection, "password"))

		before := statefulSet(t, second).Spec.Template
		named(t, second, "main-data.certificate").Object["data"] = map[string]any{}
		assert.NotEqual(t, before, statefulSet(t, step(second).Objects).Spec.Template, "a new certificate restarts the server")
	}
}

func TestURLsVerifyTheServerWhereThereIsAnAuthority(t *testing.T) {
	const verified = "sslmode=verify-full&sslrootcert=/etc/platform.io/app-main-data-conn/ca.crt"
	for _, c := range []struct {
		cfg   *config.Config
		query string
	}{{stacks(t)["lab"], verified}, {verifying(t), verified}, {stacks(t)["aws"], "sslmode=require"}} {
		objects := next(t, c.cfg, cases()["postgres"], func(o *unstructured.Unstructured) bool {
			if o.GetName() == "app-main-data-conn" {
				set(t, o, "data.password", base64.StdEncoding.EncodeToString([]byte("set by/hand@")))
			}
			return seeing(t, "Instance", "id: x, address: db.example.com, resourceId: r")(o)
		}).Objects
		secret, variables := named(t, objects, "main-data.secret"), part(t, objects, "ConfigMap")
		for key, user := range map[string]*url.Userinfo{
			"url": url.UserPassword("app", stored(t, secret, "app-password")), "master-url": url.UserPassword("postgres", "set by/hand@"),
		} {
			want := url.URL{Scheme: "postgresql", User: user, Host: stored(t, secret, "host") + ":5432", Path: "/app", RawQuery: c.query}
			assert.Equal(t, want.String(), stored(t, secret, key))
		}
		assert.Len(t, stored(t, secret, "app-password"), 40)
		query, err := url.ParseQuery(c.query)
		require.NoError(t, err)
		assert.Equal(t, query.Get("sslmode"), field(variables, "data.MAIN_DATA_DB_SSLMODE"))
		assert.Equal(t, query.Get("sslrootcert"), field(variables, "data.MAIN_DATA_DB_CA_FILE"))
		assert.Equal(t, c.query == verified, stored(t, secret, "ca.crt") != "")
	}
}

func TestTheJobWaitsForItsDatabaseAndTheObjectForItsJob(t *testing.T) {
	step := stepper(t, testutil.Config(t, "lab", "teams: {a: {namespaces: [shop], allowedEngines: [postgres]}}"), object("PostgresInstance", ""))
	objects := step(step(step(nil).Objects).Objects).Objects
	require.NotContains(t, kinds(objects), "Job")
	set(t, part(t, objects, "StatefulSet"), "status", "{readyReplicas: 1, updatedReplicas: 1}")
	server := part(t, objects, "StatefulSet").Object["status"]
	objects = step(objects).Objects
	part(t, objects, "StatefulSet").Object["status"] = server
	for status, ready := range map[string]bool{"{}": false, "{active: 1, failed: 1}": false, "{succeeded: 1}": true} {
		set(t, part(t, objects, "Job"), "status", status)
		assert.Equal(t, ready, step(objects).Ready, status)
	}

	cfg := stacks(t)["aws"]
	const known = "id: x, resourceId: r, address: a"
	for seen, runs := range map[string]bool{"id: x": false, known: false, known + ", passwordWoVersion: 2": true} {
		result := next(t, cfg, cases()["rotated"], func(o *unstructured.Unstructured) bool {
			return seeing(t, "Instance", seen)(o) && o.GetKind() != "Job"
		})
		assert.Equal(t, runs, slices.Contains(kinds(result.Objects), "Job"), seen)
	}
}

func TestAJobThatWouldChangeGetsAnotherName(t *testing.T) {
	names := map[string]bool{}
	for _, cfg := range []*config.Config{stacks(t)["aws"], verifying(t)} {
		for _, options := range []string{"", "passwordGeneration: 1", "version: '15'"} {
			entry := strings.Repeat("e", 63) + ": {engine: postgres, access: readwrite, " + options + "}"
			var job batchv1.Job
			rendered := part(t, render(t, cfg, object("Workload", "resources: {"+entry+"}")).Objects, "Job")
			require.NoError(t, runtime.DefaultUnstructuredConverter.FromUnstructuredWithValidation(rendered.Object, &job, true))
			assert.LessOrEqual(t, len(job.Name), 63)
			assert.True(t, strings.HasPrefix(job.Spec.Template.Spec.Containers[0].Image, cfg.RegistryMirror))
			names[job.Name] = true
		}
	}
	assert.Len(t, names, 6)
}
