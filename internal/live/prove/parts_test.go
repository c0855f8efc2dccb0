package prove

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/check"
	"k8s-lab.local/awslab/internal/check/input"
	"k8s-lab.local/awslab/internal/check/render"
	"k8s-lab.local/awslab/internal/testutil"
	"k8s-lab.local/awslab/internal/testutil/built"
	"k8s-lab.local/awslab/internal/versions"
)

// partsOf renders an object in a lab whose platform is a claim that composes a composite that composes a bucket.
func partsOf(t *testing.T, object string, edits ...string) ([]*unstructured.Unstructured, error) {
	t.Helper()
	in, err := input.Read([]string{"../../../tests/disruptive/testdata/claims/platform.yaml"}, input.Options{})
	require.NoError(t, err)
	var platform []input.Document
	for _, d := range in.Documents {
		data, err := d.MarshalJSON()
		require.NoError(t, err)
		edited, _ := input.Parse(d.File, []byte(strings.NewReplacer(edits...).Replace(string(data))))
		platform = append(platform, edited...)
	}
	runner := built.Runner(t, versions.FunctionName, versions.PatchAndTransformName, versions.EnvironmentConfigsName, versions.AutoReadyName)
	documents, faults := input.Parse("object.yaml", []byte(object))
	require.Empty(t, faults)
	checker := check.Checker{Config: testutil.Config(t, "lab"), Options: render.Options{Runner: runner}}
	return renderer{checker: checker, platform: platform}.partsOf(t.Context(), documents[0])
}

const site = "{apiVersion: example.org/v1, kind: Site, metadata: {name: blog, namespace: shop}, spec: {bucket: pages}}"

func TestThePartsOfAClaimIncludeThoseOfItsInnerComposite(t *testing.T) {
	parts, err := partsOf(t, site)
	require.NoError(t, err)
	require.Len(t, parts, 2)
	assert.Equal(t, "Store", parts[0].GetKind())
	assert.Equal(t, "pages", parts[1].GetAnnotations()[awsapi.ExternalName])
}

func TestAFunctionThatCannotRunIsAnErrorOnlyForKindsThatCallIt(t *testing.T) {
	edits := []string{"function-go-templating", "function-kcl"}
	_, err := partsOf(t, site, edits...)
	require.ErrorContains(t, err, "function-kcl")

	parts, err := partsOf(t, "{apiVersion: storage.platform.io/v1alpha1, kind: AppWorkloadBucket, "+
		"metadata: {name: files, namespace: default}, spec: {}}", edits...)
	require.NoError(t, err)
	assert.Condition(t, func() bool {
		return slices.ContainsFunc(parts, func(u *unstructured.Unstructured) bool { return u.GetKind() == "Bucket" })
	})
}

func TestAnEnvironmentConfigIsFoundThoughTheTestGivesItANamespace(t *testing.T) {
	parts, err := partsOf(t, site, `"metadata":{"name":"where"}`, `"metadata":{"name":"where","namespace":"default"}`)
	require.NoError(t, err)
	assert.Equal(t, "eu-west-2", text(parts[1], "spec", "forProvider", "region"))
}
