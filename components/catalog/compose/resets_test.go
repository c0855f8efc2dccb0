package compose_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"k8s-lab.local/awslab/components/catalog/compose"
	"k8s-lab.local/awslab/components/catalog/engine"
	"k8s-lab.local/awslab/internal/awsapi"
)

func TestTheTemplateKnowsWhatEachIdentityKindResets(t *testing.T) {
	catalog := compose.Catalog{
		AccountID: "012345678901", NamePrefix: "dev", Region: "us-east-1", PodIdentity: true, Engines: engine.All(),
	}
	renderer, err := catalog.Renderer()
	require.NoError(t, err)
	var composed []string
	for _, text := range []string{
		object("Workload", "deletionPolicy: Retain, resources: {a: {engine: sqs, access: read}}"),
		object("AppWorkloadBucket", "deletionPolicy: Retain, workloadRef: {name: app}"),
	} {
		composite := parsed(t, text).Documents[0].Unstructured
		composite.SetNamespace("default")
		result, err := renderer.Render(composite)
		require.NoError(t, err)
		kind, _ := compose.FindKind(composite.GroupVersionKind().GroupKind())
		source, err := catalog.Template(kind)
		require.NoError(t, err)
		for _, part := range result.Objects {
			service, managed := awsapi.ServiceOf(part.GroupVersionKind().Group)
			if managed && len(compose.Resets(service, part.GetKind())) > 0 {
				composed = append(composed, service+"/"+part.GetKind())
				assert.Contains(t, source, `\"`+service+"/"+part.GetKind()+`\":{`)
			}
		}
	}
	assert.Subset(t, composed, []string{"iam/Role", "iam/Policy", "eks/PodIdentityAssociation"})
}
