package compose_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"k8s-lab.local/awslab/components/catalog/compose"
)

// keeper runs the keeper's template, and holds what Crossplane would between two runs.
type keeper struct {
	t      *testing.T
	status any
	part   *unstructured.Unstructured
	// claims are those of a Workload.
	claims []any
}

// step composes it while these parts of Workloads exist.
func (k *keeper) step(tables ...*unstructured.Unstructured) {
	text, err := compose.KeeperTemplate()
	require.NoError(k.t, err)
	keeperTemplate, err := compose.Parse("keeper", text)
	require.NoError(k.t, err)
	items, observed := []any{}, map[string]any{}
	for _, table := range tables {
		items = append(items, map[string]any{"resource": table.Object})
	}
	if k.part != nil {
		observed[k.part.GetName()] = map[string]any{"resource": k.part.Object}
	}
	composite := map[string]any{"kind": "TableKeeper", "metadata": map[string]any{"namespace": "crossplane-system"}}
	if k.status != nil {
		composite["status"] = k.status
	}
	workload := map[string]any{"resource": map[string]any{"status": map[string]any{"claims": k.claims}}}
	answers := map[string]any{"tables": map[string]any{"items": items}, "workloads": map[string]any{"items": []any{workload}}}
	var out strings.Builder
	require.NoError(k.t, keeperTemplate.Execute(&out, map[string]any{
		"observed":          map[string]any{"composite": map[string]any{"resource": composite}, "resources": observed},
		"requiredResources": answers,
	}))
	k.part = nil
	for _, document := range strings.Split(out.String(), "\n---\n")[1:] {
		o := &unstructured.Unstructured{}
		require.NoError(k.t, json.Unmarshal([]byte(document), &o.Object))
		switch o.GetKind() {
		case "Table":
			k.part = o
		case "TableKeeper":
			k.status = o.Object["status"]
		}
	}
}

func (k *keeper) sees(synced, atProvider string) {
	set(k.t, k.part, "status", "{conditions: [{type: Synced, "+synced+"}], atProvider: {"+atProvider+"}}")
	k.step()
}

func TestTheKeeperSwitchesOffTheExpiryOfARetainedTableAndNothingElse(t *testing.T) {
	const (
		read     = "status: 'True'"
		expiring = "id: x, arn: a, ttl: {enabled: true, attributeName: at}, tags: {team: a}, deletionProtectionEnabled: true"
	)
	table := part(t, render(t, stacks(t)["aws"], object("Workload", "resources: {a: {engine: dynamodb, ttl: at}}")).Objects, "Table")
	require.Equal(t, "true", table.GetLabels()["platform.io/expires"])
	retained := func() *keeper {
		k := &keeper{t: t}
		k.step(table)
		require.Nil(t, k.part)
		k.step()
		require.Equal(t, "map[forProvider:map[region:us-east-1] managementPolicies:[Observe]]", fmt.Sprint(k.part.Object["spec"]))
		return k
	}
	forgotten := func(k *keeper) {
		t.Helper()
		assert.Nil(t, k.part)
		assert.Equal(t, "map[tables:[]]", fmt.Sprint(k.status))
	}

	k := retained()
	k.sees(read, expiring)
	assert.Equal(t, []any{"Observe", "Update"}, spec(k.part, "managementPolicies"))
	assert.Subset(t, spec(k.part, "forProvider"), map[string]any{
		"ttl": map[string]any{"enabled": false, "attributeName": "at"}, "tags": map[string]any{"team": "a"},
	})
	assert.Equal(t, map[string]any{"deletionProtectionEnabled": true}, spec(k.part, "initProvider"))
	k.sees("status: 'False', message: modified multiple times", expiring)
	assert.True(t, may(k.part, "Update"), "it goes on trying")
	k.sees(read, "id: x, ttl: {enabled: false}")
	forgotten(k)

	k = retained()
	k.sees(read, expiring)
	k.sees(read, expiring)
	assert.True(t, may(k.part, "Update"))
	k.sees(`status: 'False', message: 'cannot change the value of the argument "name" from "" to "a"'`, expiring)
	forgotten(k)

	k = retained()
	k.sees("status: 'False', message: external resource does not exist", "")
	forgotten(k)

	k = retained()
	k.sees(read, "id: x, ttl: {enabled: true, attributeName: theirs}")
	forgotten(k)

	k = retained()
	k.step(table)
	assert.Nil(t, k.part, "it was added again")

	k = retained()
	k.sees(read, expiring+", billingMode: PROVISIONED, rangeKey: b, localSecondaryIndex: [{name: near}], "+
		"attribute: [{name: a, type: S}], globalSecondaryIndex: [{name: one, hashKey: a}]")
	assert.Equal(t, "map[attribute:[map[name:a type:S] map[name: type:S]] billingMode:PROVISIONED "+
		"deletionProtectionEnabled:true localSecondaryIndex:[map[name:near]] rangeKey:b]", fmt.Sprint(spec(k.part, "initProvider")))

	moved := table.DeepCopy()
	moved.SetLabels(map[string]string{"platform.io/resource": "its-label"})
	annotate(moved, "crossplane.io/external-name", "Old_Orders")
	k = &keeper{t: t, claims: []any{"its-label"}}
	k.step(moved)
	k.step()
	assert.Nil(t, k.part, "another Workload claims it")
	k.claims = nil
	k.step()
	assert.Equal(t, "Old_Orders", k.part.GetAnnotations()["crossplane.io/external-name"])
	assert.Regexp(t, "^expiry-[0-9a-f]{16}$", k.part.GetName())

	elsewhere := table.DeepCopy()
	set(t, elsewhere, "spec.forProvider.region", "eu-west-1")
	k = retained()
	k.step(elsewhere)
	assert.NotNil(t, k.part, "a table of that name in another region is another table")

	deleted := table.DeepCopy()
	set(t, deleted, "metadata.deletionTimestamp", "'2027-01-01T00:00:00Z'")
	set(t, deleted, "spec.managementPolicies", "[Observe, Create, Delete]")
	k = retained()
	k.step(deleted)
	k.step()
	forgotten(k)
}
