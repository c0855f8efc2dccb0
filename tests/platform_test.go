//go:build live

package tests

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/sts"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	authorizationv1 "k8s.io/api/authorization/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/rest"

	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/platform/labtest"
	"k8s-lab.local/awslab/tests/internal/kit"
)

func pods(t *testing.T, s *kit.Stack, namespace, selector string) []corev1.Pod {
	t.Helper()
	found := kit.Must(s.Kube.CoreV1().Pods(namespace).List(t.Context(), metav1.ListOptions{LabelSelector: selector}))(t).Items
	require.NotEmpty(t, found, "pods with %s", selector)
	return found
}

func ask(t *testing.T, s *kit.Stack, pod corev1.Pod, port, path string) string {
	t.Helper()
	return string(kit.Must(s.Kube.CoreV1().Pods(pod.Namespace).ProxyGet("http", pod.Name, port, path, nil).DoRaw(t.Context()))(t))
}

func allowed(t *testing.T, s *kit.Stack, user string, action authorizationv1.ResourceAttributes) bool {
	t.Helper()
	review := &authorizationv1.SubjectAccessReview{Spec: authorizationv1.SubjectAccessReviewSpec{User: user, ResourceAttributes: &action}}
	return kit.Must(s.Kube.AuthorizationV1().SubjectAccessReviews().Create(t.Context(), review, metav1.CreateOptions{}))(t).Status.Allowed
}

func TestCrossplaneRunsWithItsRightsAndServesMetrics(t *testing.T) {
	s := connect(t)
	for name, account := range map[string]string{"crossplane": "crossplane", "crossplane-rbac-manager": "rbac-manager"} {
		d := kit.Must(s.Kube.AppsV1().Deployments(s.Namespaces.Crossplane).Get(t.Context(), name, metav1.GetOptions{}))(t)
		assert.Positive(t, d.Status.ReadyReplicas, name)
		assert.Equal(t, account, d.Spec.Template.Spec.ServiceAccountName)
		kit.Must(s.Kube.CoreV1().ServiceAccounts(s.Namespaces.Crossplane).Get(t.Context(), account, metav1.GetOptions{}))(t)
	}
	assert.True(t, allowed(t, s, "system:serviceaccount:crossplane-system:crossplane", authorizationv1.ResourceAttributes{Verb: "create", Group: "s3.aws.m.upbound.io", Resource: "buckets"}))
	pod := pods(t, s, s.Namespaces.Crossplane, "app=crossplane")[0]
	assert.Contains(t, ask(t, s, pod, "8080", "metrics"), "controller_runtime_reconcile_total")
	assert.Equal(t, "ok", ask(t, s, pod, "8081", "readyz"))
}

func TestProvidersRunAtThePinnedVersionAndServeEveryKind(t *testing.T) {
	s := connect(t)
	for _, service := range s.Services {
		pod := pods(t, s, s.Namespaces.Crossplane, "pkg.crossplane.io/provider=provider-aws-"+service)[0]
		// A loaded package is named by its digest.
		assert.Regexp(t, "(:"+s.Versions.Provider+"|@sha256:[0-9a-f]{64})$", pod.Spec.Containers[0].Image)
		assert.True(t, pod.Status.ContainerStatuses[0].Ready, service)
		for _, kind := range awsapi.Kinds() {
			if kind.Service != service {
				continue
			}
			kit.Must(s.Dynamic.Resource(kind.GVR(true)).List(t.Context(), metav1.ListOptions{}))(t)
			for _, version := range kind.Versions {
				kit.Must(s.Dynamic.Resource(kind.GVR(false).GroupResource().WithVersion(version)).List(t.Context(), metav1.ListOptions{}))(t)
			}
		}
	}
}

func TestEveryServiceIsHealthyInsideTheClusterUnderLimits(t *testing.T) {
	s := connect(t)
	script := fmt.Sprintf("import urllib.request; print(urllib.request.urlopen(%q).read().decode())", s.Endpoints.InCluster+"/_localstack/health")
	var health struct{ Services map[string]string }
	require.NoError(t, json.Unmarshal([]byte(s.InPod(t, "default", script, corev1.PodSpec{}, corev1.Container{})), &health))
	for _, service := range s.Services {
		assert.Contains(t, []string{"available", "running"}, health.Services[awsapi.EmulatorName(service)], service)
	}
	for _, pod := range append(pods(t, s, s.Namespaces.LocalStack, ""), pods(t, s, s.Namespaces.Crossplane, "")...) {
		limits := pod.Spec.Containers[0].Resources.Limits
		assert.False(t, limits.Cpu().IsZero() || limits.Memory().IsZero(), "%s has no limits", pod.Name)
	}
}

func TestProviderConfigsLeadToLocalStackAndShowReady(t *testing.T) {
	s := connect(t)
	for _, name := range s.ProviderConfigs {
		for apiVersion, kind := range map[string]string{"aws.upbound.io/v1beta1": "ProviderConfig", "aws.m.upbound.io/v1beta1": "ClusterProviderConfig"} {
			config := s.Ref(t, apiVersion, kind, "", name)
			require.NoError(t, config.Refresh(t.Context()))
			assert.Equal(t, s.Endpoints.InCluster, config.Text("spec.endpoint.url.static"))
			services, _, _ := unstructured.NestedStringSlice(config.Object, "spec", "endpoint", "services")
			assert.Subset(t, services, append([]string{"sts", "iam", "s3control", "kms", "logs"}, awsapi.EndpointKeys(s.Services)...))
			secret := kit.Must(s.Kube.CoreV1().Secrets(config.Text("spec.credentials.secretRef.namespace")).Get(t.Context(), config.Text("spec.credentials.secretRef.name"), metav1.GetOptions{}))(t)
			assert.Contains(t, string(secret.Data[config.Text("spec.credentials.secretRef.key")]), "[default]\naws_access_key_id = test")
			status, message := kit.Condition(config, "Ready")
			assert.Equal(t, "True", status, message)
		}
	}
	assert.Equal(t, s.AccountID, *kit.Must(sts.NewFromConfig(s.AWS).GetCallerIdentity(t.Context(), nil))(t).Account)
}

func TestPrometheusSeesReadinessAndFailuresThatEventsAndLogsExplain(t *testing.T) {
	s := connect(t)
	program, err := exec.LookPath("prometheus")
	require.NoError(t, err, "this test needs Prometheus; see CONTRIBUTING.md")
	namespace, good, bad := s.Namespace(t), labtest.Name("metrics"), labtest.Name("metrics")
	s.ApplyAndWait(t, namespace, kit.Resource("dynamodb", "Table", good, kit.TableFields))
	broken := s.Apply(t, namespace, kit.Resource("dynamodb", "Table", bad, "hashKey: id, attribute: [{name: other, type: S}]"))[0]

	// Prometheus reaches the pods through the API server, and finds them by their annotations.
	proxy := httputil.NewSingleHostReverseProxy(kit.Must(url.Parse(s.REST.Host))(t))
	proxy.Transport = kit.Must(rest.TransportFor(s.REST))(t)
	front := httptest.NewServer(proxy)
	defer front.Close()
	config, targets := "global: {scrape_interval: 5s}\nscrape_configs:\n- job_name: crossplane\n  static_configs:\n", 0
	for _, pod := range pods(t, s, s.Namespaces.Crossplane, "") {
		if pod.Annotations["prometheus.io/scrape"] == "true" {
			targets++
			config += fmt.Sprintf("  - {targets: [%q], labels: {instance: %s, __metrics_path__: '/api/v1/namespaces/%s/pods/%[2]s:%[4]s/proxy/metrics'}}\n",
				front.Listener.Addr(), pod.Name, pod.Namespace, pod.Annotations["prometheus.io/port"])
		}
	}
	require.Greater(t, targets, len(s.Services)+1)
	dir := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, "prometheus.yml"), []byte(config), 0o600))
	free := kit.Must(net.Listen("tcp", "127.0.0.1:0"))(t)
	require.NoError(t, free.Close())
	prometheus := exec.CommandContext(t.Context(), program, "--config.file=prometheus.yml", "--storage.tsdb.path=data", "--web.listen-address="+free.Addr().String())
	prometheus.Dir = dir
	require.NoError(t, prometheus.Start())
	t.Cleanup(func() { _ = prometheus.Wait() })

	const tables = `{gvk=~"dynamodb.aws.m.upbound.io.*Table"}`
	for _, query := range []string{
		fmt.Sprintf("sum(up) == %d", targets),
		"crossplane_managed_resource_first_time_to_readiness_seconds_count" + tables + " > 0",
		"crossplane_managed_resource_ready" + tables + " > 0", "crossplane_managed_resource_synced" + tables + " > 0",
		"crossplane_managed_resource_exists" + tables + " - crossplane_managed_resource_synced > 0",
	} {
		s.Eventually(t, func(context.Context) error {
			response, err := http.Get("http://" + free.Addr().String() + "/api/v1/query?query=" + url.QueryEscape(query))
			if err != nil {
				return err
			}
			defer response.Body.Close()
			var answer struct{ Data struct{ Result []any } }
			return errors.Join(json.NewDecoder(response.Body).Decode(&answer), kit.Want("whether "+query+" holds", len(answer.Data.Result) > 0, true))
		})
	}
	s.Eventually(t, func(ctx context.Context) error {
		seen := map[string]bool{}
		for _, event := range kit.Must(s.Kube.CoreV1().Events(namespace).List(ctx, metav1.ListOptions{}))(t).Items {
			seen[event.InvolvedObject.Name+" "+event.Type] = true
		}
		return kit.Want(fmt.Sprint("both events in ", seen), seen[good+" Normal"] && seen[bad+" Warning"], true)
	})
	assert.Contains(t, kit.Must(awslab(t, "", "logs", "dynamodb"))(t), broken.GetName())
}
