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
	"sigs.k8s.io/yaml"

	"k8s-lab.local/awslab/components/catalog/compose"
	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/platform/config"
)

// next composes an object whose parts are all ready, after edit has changed each. It drops those for which edit is false.
func next(t *testing.T, cfg *config.Config, text string, edit func(*unstructured.Unstructured) bool) compose.Result {
	t.Helper()
	rendered := render(t, cfg, text)
	var observed []*unstructured.Unstructured
	for _, o := range rendered.Objects {
		set(t, o, "status", "{conditions: [{type: Ready, status: 'True'}, {type: Synced, status: 'True'}], atProvider: {id: x}}")
		if edit(o) {
			observed = append(observed, o)
		}
	}
	renderer, err := cfg.Compose().Renderer()
	require.NoError(t, err)
	result, err := renderer.Step(rendered.Unstructured, observed)
	require.NoError(t, err)
	return result
}

func set(t *testing.T, o *unstructured.Unstructured, path, value string) {
	var parsed any
	require.NoError(t, yaml.Unmarshal([]byte(value), &parsed))
	require.NoError(t, unstructured.SetNestedField(o.Object, parsed, strings.Split(path, ".")...))
}

// seeing makes AWS report fields of the part of one kind.
func seeing(t *testing.T, kind, atProvider string) func(*unstructured.Unstructured) bool {
	return func(o *unstructured.Unstructured) bool {
		if o.GetKind() == kind {
			set(t, o, "status.atProvider", "{"+atProvider+"}")
		}
		return true
	}
}

func spec(o *unstructured.Unstructured, name string) any {
	return o.Object["spec"].(map[string]any)[name]
}

func kinds(objects []*unstructured.Unstructured) (all []string) {
	for _, o := range objects {
		all = append(all, o.GetKind())
	}
	return all
}

func TestOnlyAPartWhoseNameAWSAssignsIsLateInitialised(t *testing.T) {
	for name, text := range cases() {
		for _, o := range render(t, stacks(t)["aws"], text).Objects {
			_, managed := awsapi.ServiceOf(o.GroupVersionKind().Group)
			if managed {
				policies := fmt.Sprint(spec(o, "managementPolicies"))
				assert.Equal(t, o.GetAnnotations()[awsapi.ExternalName] == "", strings.ContainsAny(policies, "*L"), "%s: %s", name, o.GetKind())
			}
		}
	}
	instance := part(t, render(t, stacks(t)["aws"], cases()["postgres"]).Objects, "Instance")
	assert.Equal(t, field(instance, "spec.forProvider.identifier"), instance.GetAnnotations()[awsapi.ExternalName])
}

func TestCopiedFieldsAreTakenOverWhileTheProviderCannotWrite(t *testing.T) {
	const copies = `{text: a, blank: "", flag: true, count: 3, block: {size: 1, mine: 1}, list: [a], set: [a], hollow: {}, byHand: 1}`
	for engine, kind := range map[string]string{"postgres": "Instance", "redis": "ReplicationGroup", "dynamodb": "Table"} {
		result := next(t, stacks(t)["aws"], cases()[engine], func(o *unstructured.Unstructured) bool {
			if o.GetKind() == kind {
				set(t, o, "spec.forProvider", copies)
				set(t, o, "spec.forProvider.tags", "{crossplane-kind: a}")
				set(t, o, "metadata.managedFields", `[
					{manager: provider, operation: Update, fieldsV1: {"f:spec": {"f:forProvider": {".": {}, "f:tags": {"f:crossplane-kind": {}},
					  "f:text": {}, "f:blank": {}, "f:flag": {}, "f:count": {}, "f:block": {".": {}, "f:size": {}}, "f:list": {},
					  "f:set": {".": {}, 'v:"a"': {}}, "f:hollow": {}}}}},
					{manager: kubectl-edit, operation: Update, fieldsV1: {"f:spec": {"f:forProvider": {"f:byHand": {}}}}}]`)
			}
			return true
		})
		resource := part(t, result.Objects, kind)
		fields := spec(resource, "forProvider").(map[string]any)
		for name, want := range map[string]string{"text": "", "blank": "-", "flag": "false", "count": "4", "block": "map[size:2]", "list": "[]"} {
			assert.Equal(t, want, fmt.Sprint(fields[name]), name)
		}
		for _, name := range []string{"set", "hollow", "byHand"} {
			assert.NotContains(t, fields, name)
		}
		assert.NotContains(t, fields["tags"], "crossplane-kind")
		assert.Equal(t, []any{"Observe"}, spec(resource, "managementPolicies"))
	}
}

func TestEverySizeHasTheSpeedThatRDSTakes(t *testing.T) {
	for size, want := range map[int]string{20: "<nil> <nil>", 399: "<nil> <nil>", 400: "12000 500", 1000: "12000 500"} {
		objects := render(t, stacks(t)["aws"], object("PostgresInstance", fmt.Sprint("storageGB: ", size))).Objects
		fields := spec(part(t, objects, "Instance"), "forProvider").(map[string]any)
		assert.Equal(t, want, fmt.Sprintf("%v %v", fields["iops"], fields["storageThroughput"]))
	}
}

func TestAResourceThatDiffersInWhatCannotChangeIsNeitherUpdatedNorDeleted(t *testing.T) {
	const known = "id: x, address: a, resourceId: r, "
	for _, c := range []struct{ kind, entry, seen, policies, says string }{
		{"Instance", "engine: postgres", "", "[Observe Create Delete]", ""},
		{"Instance", "engine: postgres", known + "allocatedStorage: 20", "[Observe Update]", ""},
		{"Instance", "engine: postgres, storageGB: 55", known + "allocatedStorage: 50", "[Observe Update]", ""},
		{"Instance", "engine: postgres", known + "allocatedStorage: 50", "[Observe]", "set storageGB to 50"},
		{"Instance", "engine: postgres, storageGB: 48", known + "allocatedStorage: 50", "[Observe]", "set storageGB to 55"},
		{"Instance", "engine: postgres, storageGB: 52", known + "allocatedStorage: 50", "[Observe]", "set storageGB to 58"},
		{"Instance", "engine: postgres, storageGB: 950", known + "allocatedStorage: 1000", "[Observe]", "add it back with storageGB 1000"},
		{"Instance", "engine: postgres, version: '15'", known + "engineVersionActual: '16.4'", "[Observe]", `set version to "16"`},
		{"Table", "engine: dynamodb", "", "[Observe Create Delete]", ""},
		{"Table", "engine: dynamodb", "id: x, hashKey: id, rangeKey: ''", "[Observe Update]", ""},
		{"Table", "engine: dynamodb", `id: x, hashKey: "a: {b"`, "[Observe]", `partitionKey "a: {b"`},
		{"Table", "engine: dynamodb", "id: x, hashKey: id, rangeKey: at", "[Observe]", `sortKey "at"`},
	} {
		text := object("Workload", "deletionPolicy: Delete, resources: {a: {access: readwrite, "+c.entry+"}}")
		result := next(t, stacks(t)["aws"], text, seeing(t, c.kind, c.seen))
		assert.Equal(t, c.policies, fmt.Sprint(spec(part(t, result.Objects, c.kind), "managementPolicies")), c)
		assert.Contains(t, result.Error, c.says, c)
		assert.Equal(t, c.says == "", result.Error == "", c)
		assert.True(t, !result.Ready || strings.Contains(c.policies, "Update"), c)
	}
}

func TestNoVariableIsEverEmpty(t *testing.T) {
	for engine, kind := range map[string]string{"postgres": "Instance", "redis": "ReplicationGroup"} {
		for _, exists := range []bool{false, true} {
			result := next(t, stacks(t)["aws"], cases()[engine], func(o *unstructured.Unstructured) bool {
				delete(o.Object, "data")
				return seeing(t, kind, "id: x")(o) && (exists || o.GetKind() != "ConfigMap")
			})
			assert.False(t, result.Ready)
			assert.Equal(t, exists, slices.Contains(kinds(result.Objects), "ConfigMap"), "a new one waits for all its values")
			for _, o := range result.Objects {
				data, _ := o.Object["data"].(map[string]any)
				assert.NotContains(t, slices.Collect(maps.Values(data)), "", o.GetKind())
			}
		}
	}
}

func TestADatabaseIsNotReadyWhileItsProtectionIsStillOn(t *testing.T) {
	result := next(t, stacks(t)["aws"], cases()["PostgresInstance"], seeing(t, "Instance", "id: x, address: a, deletionProtection: true"))
	assert.Equal(t, "Changing", result.Status["deletionPolicy"])
	assert.False(t, result.Ready)
}

func TestAServiceAccountWaitsForItsPodIdentity(t *testing.T) {
	for _, associated := range []bool{false, true} {
		result := next(t, stacks(t)["pod-identity"], cases()["Workload"], func(o *unstructured.Unstructured) bool {
			return o.GetKind() != "ServiceAccount" && (associated || o.GetKind() != "PodIdentityAssociation")
		})
		assert.Equal(t, associated, slices.Contains(kinds(result.Objects), "ServiceAccount"))
	}
}

func TestARoleOfTheFirstReleaseKeepsItsPathAndARN(t *testing.T) {
	cfg := stacks(t)["aws"]
	assert.Contains(t, render(t, cfg, cases()["Workload"]).Status["roleArn"], ":role/awslab/prod/prod-app-")
	for name, kind := range map[string]string{"Workload": "Role", "AppWorkloadBucket": "Policy"} {
		result := next(t, cfg, cases()[name], func(o *unstructured.Unstructured) bool {
			unstructured.RemoveNestedField(o.Object, "spec", "forProvider", "path")
			return true
		})
		assert.Empty(t, field(part(t, result.Objects, kind), "spec.forProvider.path"))
		assert.Contains(t, result.Status[strings.ToLower(kind)+"Arn"], ":"+strings.ToLower(kind)+"/prod-app-")
	}
}

func TestAPolicyOfTheFirstReleaseIsFoundAgainUnderTheRoot(t *testing.T) {
	result := next(t, stacks(t)["aws"], cases()["AppWorkloadBucket"], func(o *unstructured.Unstructured) bool {
		if o.GetKind() == "Policy" {
			require.NotEmpty(t, field(o, "spec.forProvider.path"))
			set(t, o, "status", "{conditions: [{type: Synced, status: 'False', message: 'create failed: EntityAlreadyExists'}]}")
		}
		return true
	})
	assert.Empty(t, field(part(t, result.Objects, "Policy"), "spec.forProvider.path"))
}

func TestAPolicyThatAllowsAnyoneIsAFault(t *testing.T) {
	for statement, public := range map[string]bool{
		`{"Effect": "Allow", "Principal": "*"}`: true, `[{"Effect": "Allow", "Principal": {"AWS": ["*"]}}]`: true,
		`[{"Effect": "Deny", "Principal": "*"}]`: false, `[{"Effect": "Allow", "Principal": {"AWS": "*"}, "Condition": {"a": {}}}]`: false,
	} {
		for engine, kind := range map[string]string{"s3": "Bucket", "sqs": "Queue", "sns": "Topic"} {
			result := next(t, stacks(t)["lab"], cases()[engine], seeing(t, kind, `id: x, policy: '{"Statement": `+statement+`}'`))
			assert.Equal(t, public, strings.Contains(result.Error, "allows anyone"), statement)
			assert.Equal(t, public, !result.Ready, statement)
		}
	}
}

// A name that the rule on collisions lacks must be one that no other object can have.
func TestTheRuleOnCollisionsKnowsEveryNameThatCanCollide(t *testing.T) {
	cfg := stacks(t)["lab"]
	writes, err := cfg.Compose().Writes()
	require.NoError(t, err)
	for name, text := range cases() {
		rendered := render(t, cfg, text)
		var shared []string
		for _, o := range rendered.Objects {
			ref := o.GetKind() + " " + o.GetName()
			hashed := o.GetKind() == "Service" || strings.HasSuffix(ref, "-tls")
			if o.GetAPIVersion() == "v1" && !hashed && ref != "ConfigMap app-resources" && ref != "Secret app-credentials" {
				shared = append(shared, ref)
			}
		}
		got, err := writes(rendered.Object)
		require.NoError(t, err)
		assert.ElementsMatch(t, shared, got, name)
	}
}
