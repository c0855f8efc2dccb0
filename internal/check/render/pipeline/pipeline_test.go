package pipeline

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	wire "github.com/crossplane/crossplane/v2/proto/render/v1alpha1"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/proto"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"k8s-lab.local/awslab/internal/managed"
)

// These tests run this binary as a stand-in for `crossplane internal render`, so that they hold on any clone.
// The tests of package check run the real one.
func TestMain(m *testing.M) {
	if len(os.Args) > 2 && os.Args[1] == "internal" && os.Args[2] == "render" {
		if err := standIn(); err != nil {
			fmt.Fprintln(os.Stderr, "crossplane: error: cannot render composite resource: reconcile failed:", err)
			os.Exit(1)
		}
		return
	}
	m.Run()
}

// standIn composes a bucket, and a topic once it has seen the bucket's ARN. It counts its runs in a file.
func standIn() error {
	data, err := io.ReadAll(os.Stdin)
	if err != nil {
		return err
	}
	var request wire.RenderRequest
	if err := proto.Unmarshal(data, &request); err != nil {
		return err
	}
	runs, _ := os.ReadFile(os.Getenv("RUNS"))
	if err := os.WriteFile(os.Getenv("RUNS"), append(runs, 'x'), 0o600); err != nil {
		return err
	}
	in := request.GetComposite()
	parts := []*unstructured.Unstructured{part("s3", "Bucket", "size: 3")}
	for _, observed := range in.GetObservedResources() {
		if arn, _, _ := unstructured.NestedString(observed.AsMap(), "status", "atProvider", "arn"); observed.AsMap()["kind"] == "Bucket" {
			parts = append(parts, part("sns", "Topic", "displayName: '"+arn+"'"))
		}
	}
	failAt, _, _ := unstructured.NestedFloat64(in.GetCompositeResource().AsMap(), "spec", "failAt")
	if int(failAt) == len(parts) {
		return fmt.Errorf("no way with %d", len(parts))
	}
	out := &wire.CompositeOutput{CompositeResource: in.GetCompositeResource(),
		Events: []*wire.Event{{Type: "Normal", Message: "fine"}, {Type: "Warning", Message: "careful"}}}
	out.ComposedResources, err = toStructs(parts)
	if err != nil {
		return err
	}
	data, err = proto.Marshal(&wire.RenderResponse{Output: &wire.RenderResponse_Composite{Composite: out}})
	if err != nil {
		return err
	}
	_, err = os.Stdout.Write(data)
	return err
}

func object(text string) *unstructured.Unstructured {
	u := &unstructured.Unstructured{}
	if err := yaml.Unmarshal([]byte(text), u); err != nil {
		panic(err)
	}
	return u
}

func part(service, kind, fields string) *unstructured.Unstructured {
	return object(fmt.Sprintf("{apiVersion: %s.aws.m.upbound.io/v1beta1, kind: %s, spec: {forProvider: {%s}}, metadata: "+
		"{name: a, uid: x, annotations: {crossplane.io/composition-resource-name: %[1]s}}}", service, kind, fields))
}

// start returns a runner, an input for a composite with some spec, and what counts Crossplane's runs.
func start(t *testing.T, spec string) (*Runner, Input, func() int) {
	file := filepath.Join(t.TempDir(), "runs")
	t.Setenv("RUNS", file)
	r := &Runner{Means: Means{Programs: func(context.Context, string) (string, error) { return os.Executable() }}}
	t.Cleanup(r.Close)
	in := Input{
		Composite:   object("{apiVersion: example.org/v1, kind: Store, metadata: {name: a}, spec: {a: 1, b: 2, " + spec + "}}"),
		Composition: object("{apiVersion: apiextensions.crossplane.io/v1, kind: Composition}"),
	}
	return r, in, func() int {
		runs, _ := os.ReadFile(file)
		return len(runs)
	}
}

func TestSettleFindsThePartsThatWaitForOthers(t *testing.T) {
	r, in, _ := start(t, "")
	out, err := r.Settle(t.Context(), in)
	require.NoError(t, err)
	require.Len(t, out.Composed, 2)
	assert.Equal(t, int64(3), managed.Of(out.Composed[0]).Argument("size"), "a whole number stays one")
	assert.Equal(t, managed.Unknown, managed.Of(out.Composed[1]).Argument("displayName"))
	assert.Empty(t, out.Composed[0].GetUID())
	assert.Equal(t, []string{"careful"}, out.Warnings)
}

func TestSettleObservesWhatAClusterHasAsItIs(t *testing.T) {
	r, in, _ := start(t, "")
	bucket := part("s3", "Bucket", "")
	bucket.Object["status"] = map[string]any{"atProvider": map[string]any{"arn": "arn:real"}}
	in.Existing = append(in.Existing, bucket)
	out, err := r.Settle(t.Context(), in)
	require.NoError(t, err)
	assert.Equal(t, "arn:real", managed.Of(out.Composed[1]).Argument("displayName"))
}

func TestAFailureIsTheCompositionsUnlessAPlaceholderMayHaveCausedIt(t *testing.T) {
	r, in, _ := start(t, "failAt: 1")
	_, err := r.Settle(t.Context(), in)
	assert.Equal(t, Failure("no way with 1"), err)

	r, in, _ = start(t, "failAt: 2")
	out, err := r.Settle(t.Context(), in)
	require.NoError(t, err)
	assert.Equal(t, Failure("no way with 2"), out.Unsettled)
	assert.Len(t, out.Composed, 1)
}

func TestCrossplaneIsAskedEachQuestionOnce(t *testing.T) {
	r, in, runs := start(t, "")
	for range 5 {
		_, err := r.Run(t.Context(), in)
		require.NoError(t, err)
	}
	assert.Equal(t, 1, runs())
}

func TestAPlaceholderGoesWhereTheCompositionReads(t *testing.T) {
	read := fieldsRead(`{{ .status.atProvider.endpoint.address }} {{ .status.conditions[0].type }} {{ .status.host }}`)
	bucket := asReady(part("s3", "Bucket", "region: eu-west-1"), read)
	assert.Equal(t, map[string]any{
		"id": managed.Unknown, "arn": managed.Unknown, "region": "eu-west-1", "endpoint": map[string]any{"address": managed.Unknown},
	}, bucket.Object["status"].(map[string]any)["atProvider"])
	assert.Equal(t, "a", bucket.GetAnnotations()["crossplane.io/external-name"])
	assert.Equal(t, managed.Unknown, asReady(part("ec2", "VPC", ""), read).GetAnnotations()["crossplane.io/external-name"])
	assert.NotContains(t, strings.Join(read, " "), "conditions")
}
