package compose_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"k8s-lab.local/awslab/components/catalog/compose"
)

// withAnswer returns a Renderer for which Crossplane answers one request with these objects.
func withAnswer(r *compose.Renderer, request string, objects ...*unstructured.Unstructured) *compose.Renderer {
	var items []any
	for _, o := range objects {
		items = append(items, map[string]any{"resource": o.Object})
	}
	return r.Answering(map[string]any{request: map[string]any{"items": items}})
}

func TestOneSecretHasWhatAProgramNeedsAndNotTheMastersPassword(t *testing.T) {
	renderer := rendererOf(t, verifying(t).Compose())
	composite := first(t, object("Workload", "resources: {my-db: {engine: postgres, access: readwrite}, c: {engine: redis, access: readwrite}}"))
	rendered, err := renderer.Render(composite)
	require.NoError(t, err)
	for _, o := range rendered.Objects {
		set(t, o, "status.atProvider", "{id: a, address: db, primaryEndpointAddress: cache, resourceId: db-A}")
	}
	set(t, named(t, rendered.Objects, "my-db.secret"), "data.password", "bWFzdGVy")
	result, err := renderer.Step(composite, rendered.Objects)
	require.NoError(t, err)
	secret, conn := named(t, result.Objects, "credentials"), named(t, result.Objects, "my-db.secret")
	keys := slices.Sorted(maps.Keys(secret.Object["data"].(map[string]any)))
	assert.Equal(t, []string{"C_CACHE_PASSWORD", "C_CACHE_URL", "MY_DB_DB_APP_PASSWORD", "MY_DB_DB_CA_CRT", "MY_DB_DB_URL"}, keys)
	assert.Equal(t, "postgresql://app:"+stored(t, conn, "app-password")+"@db:5432/app?sslmode=require", stored(t, secret, "MY_DB_DB_URL"))
	require.Equal(t, "master", stored(t, conn, "password"))
	for _, key := range keys {
		assert.NotContains(t, stored(t, secret, key), "master", key)
	}

	theirs := first(t, "{apiVersion: v1, kind: Secret, metadata: {name: app-credentials}}")
	result, err = withAnswer(renderer, "credentials", theirs).Render(composite)
	require.NoError(t, err)
	assert.Contains(t, result.Error, "Secret app-credentials: it is left as it is")
	assert.NotContains(t, asYAML(t, result.Objects), "app-credentials")
	result, err = withAnswer(renderer, "credentials", secret).Render(composite)
	require.NoError(t, err)
	assert.Empty(t, result.Error)
}

func TestAWorkloadRefBeyondTheQuotaSaysSo(t *testing.T) {
	text := object("AppWorkloadBucket", "workloadRef: {name: app}")
	for stack, keepsAttached := range map[string]bool{"aws": true, "lab": false} {
		renderer := rendererOf(t, stacks(t)[stack].Compose())
		parts := outcome(t, renderer, text).Objects
		own := part(t, parts, "RolePolicyAttachment")
		var others []*unstructured.Unstructured
		for i := range compose.MaxAttached {
			other := own.DeepCopy()
			other.SetName(fmt.Sprint("other-", i))
			set(t, other, "metadata.creationTimestamp", `"2026-01-02T00:00:00Z"`)
			others = append(others, other)
		}
		assert.Empty(t, outcome(t, withAnswer(renderer, "attachments", others[1:]...), text).Error)
		full := withAnswer(renderer, "attachments", others...)
		assert.Empty(t, outcome(t, full, strings.Replace(text, "{name: app}", "{name: roomy}", 1)).Error)
		refused := outcome(t, full, text)
		assert.Contains(t, refused.Error, compose.NoRoom)
		assert.NotContains(t, kinds(refused.Objects), "RolePolicyAttachment")

		set(t, own, "status.atProvider.id", "attached")
		for made, keeps := range map[string]bool{"2026-01-01": true, "2026-01-03": keepsAttached} {
			set(t, own, "metadata.creationTimestamp", `"`+made+`T00:00:00Z"`)
			result, err := full.Step(first(t, text), parts)
			require.NoError(t, err)
			assert.Equal(t, keeps, slices.Contains(kinds(result.Objects), "RolePolicyAttachment"), "%s, %s", stack, made)
		}
	}
}
