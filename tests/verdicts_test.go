//go:build live

package tests

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/internal/kube/health"
	"k8s-lab.local/awslab/platform/labtest"
	"k8s-lab.local/awslab/tests/internal/kit"
)

func folder(t *testing.T, files map[string]string) string {
	dir := t.TempDir()
	for name, text := range files {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	return dir
}

func TestALabRefusesAConfigThatLeadsToAWS(t *testing.T) {
	s := connect(t)
	configs := s.Dynamic.Resource(kube.ClusterProviderConfigs)
	own := kit.Must(configs.Get(t.Context(), "default", metav1.GetOptions{}))(t)
	admit := func(edit func(spec, endpoint map[string]any)) error {
		config := own.DeepCopy()
		config.Object["metadata"] = map[string]any{"name": labtest.Name("config")}
		spec := config.Object["spec"].(map[string]any)
		edit(spec, spec["endpoint"].(map[string]any))
		_, err := configs.Create(t.Context(), config, metav1.CreateOptions{DryRun: []string{metav1.DryRunAll}})
		return err
	}
	require.NoError(t, admit(func(_, _ map[string]any) {}))
	for name, edit := range map[string]func(spec, endpoint map[string]any){
		"no endpoint":   func(spec, _ map[string]any) { delete(spec, "endpoint") },
		"a partition":   func(_, e map[string]any) { e["url"] = map[string]any{"type": "Auto"} },
		"a URL of AWS":  func(_, e map[string]any) { e["url"].(map[string]any)["static"] = "https://S3.AmazonAWS.com" },
		"no services":   func(_, e map[string]any) { delete(e, "services") },
		"some services": func(_, e map[string]any) { e["services"] = []any{"s3"} },
	} {
		assert.ErrorContains(t, admit(edit), "real AWS", name)
	}
}

// readyQueue is a part for composing, which has no step that would call it Ready.
func readyQueue(group, fields string) string {
	return strings.Replace(composing(group, kit.Resource("sqs", "Queue", "jobs", fields)),
		"composition-resource-name: part", "composition-resource-name: part, gotemplating.fn.crossplane.io/ready: 'True'", 1)
}

func TestTestWithABaseAppliesTheChangeAndChecksWhatIsExpected(t *testing.T) {
	s := connect(t)
	namespace, name := s.Namespace(t), labtest.Name("change")
	queue := func(suffix, fields string) string {
		return "---\n" + kit.Resource("sqs", "Queue", name+suffix, "name: "+name+suffix+fields) + "\n"
	}
	platform := func(delay string) string {
		return readyQueue(name+".example.org", "name: "+name+", delaySeconds: "+delay)
	}
	const expected = "object: {kind: Thing, metadata: {name: thing}}\nparts: [{kind: Queue, status: {atProvider: {delaySeconds: 7}}}]\n"
	before := folder(t, map[string]string{"a.yaml": queue("-stays", "") + queue("-goes", ""), "b.yaml": platform("1")})
	after := folder(t, map[string]string{
		"a.yaml": queue("-stays", ", delaySeconds: 3") + queue("-comes", ""), "b.yaml": platform("7"), "b.expect.yaml": expected,
	})
	out, err := awslab(t, "", "test", "--namespace", namespace, "--base", before, after)
	require.NoError(t, err, out)
	assert.Contains(t, out, name+"-goes")

	wrong := folder(t, map[string]string{"b.yaml": platform("1"), "b.expect.yaml": expected})
	out, err = awslab(t, "", "test", "--namespace", namespace, wrong)
	require.Error(t, err)
	assert.Contains(t, out, "status.atProvider.delaySeconds is 1, and not 7")
}

func TestStatusNamesAStatusThatTheXRDRefuses(t *testing.T) {
	s := connect(t)
	namespace, group := s.Namespace(t), labtest.Name("typo")+".example.org"
	text := strings.Replace(composing(group, "{apiVersion: "+group+"/v1, kind: Thing, status: {queueURL: a}}"),
		"properties: {spec:", "properties: {status: {type: object, properties: {queueUrl: {type: string}}}, spec:", 1)
	_, err := awslab(t, "", "test", "--namespace", namespace, file(t, text))
	assert.ErrorContains(t, err, `did you mean "queueUrl"`)

	platform, thing, _ := strings.Cut(text, "---\n{apiVersion: "+group)
	s.Apply(t, "", platform)
	var object *labtest.Object
	s.Eventually(t, func(context.Context) error {
		applied, err := s.TryApply(t, namespace, "{apiVersion: "+group+thing)
		if err == nil {
			object = applied[0]
		}
		return err
	})
	assert.Contains(t, blamed(t, s, object, health.CodeCompositionFailed).Cause, "queueURL")

	out, err := awslab(t, "", "status", "-n", namespace)
	require.Error(t, err)
	assert.Contains(t, out, "Resources (1)")
}
