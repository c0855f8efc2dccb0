package compose_test

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"k8s-lab.local/awslab/internal/check"
	"k8s-lab.local/awslab/internal/testutil"
)

const (
	bareTable = "id: x, hashKey: id, attribute: [{name: id, type: S}]"
	withDay   = "id: x, hashKey: id, attribute: [{name: id, type: S}, {name: day, type: S}], "
	hasByDay  = withDay + "globalSecondaryIndex: [{name: byDay, hashKey: day, rangeKey: id, projectionType: ALL, readCapacity: 0}]"
	// theirTable has provisioned billing, and an index with one key.
	theirTable = withDay + "billingMode: PROVISIONED, readCapacity: 5, writeCapacity: 6, globalSecondaryIndex: " +
		"[{name: byDay, hashKey: day, rangeKey: '', projectionType: KEYS_ONLY, readCapacity: 2, writeCapacity: 3}]"
	byDay   = "indexes: {byDay: {partitionKey: day}}"
	missing = "observe failed: external resource does not exist"
)

func TestWhatATablesPartAsksFor(t *testing.T) {
	cfg := testutil.Config(t, "prod", testutil.AWS, services, "teams: {retail: {namespaces: [shop], allowedEngines: [dynamodb], adoptable: [Old_Orders]}}")
	const backup = "restoreFrom: 'arn:aws:dynamodb:us-east-1:012345678901:table/%s/backup/1'"
	for name, c := range map[string]struct {
		entry, seen string
		// had is a field of the part's last spec, and failure what the provider says of that.
		had, failure string
		taken        bool
		// want has pieces of the part as JSON and of the Workload's message. One that starts with ! must not be there.
		want []string
	}{
		"an index on a new attribute": {entry: byDay, seen: bareTable,
			want: []string{`"initProvider":{"localSecondaryIndex":[{"name":"only for day"`, `"name":"byDay"`}},
		"the index is there": {entry: byDay, seen: hasByDay, want: []string{"!initProvider", "!readCapacity", `"name":"byDay"`}},
		"the last index goes": {seen: hasByDay, had: "[{name: byDay}]",
			want: []string{`"globalSecondaryIndex":[{"name":"no index"`, `"attribute":[{"name":"id","type":"S"}]`}},
		"it has gone": {seen: bareTable, had: "[{name: no index}]", failure: "creating GSI (no index): missing KeySchema",
			want: []string{"!globalSecondaryIndex", "!KeySchema"}},
		"an index of others": {seen: hasByDay, want: []string{"!globalSecondaryIndex", `{"name":"day","type":"S"}`}},
		"the status is out of date": {entry: byDay, seen: hasByDay, failure: "cannot compute the instance diff",
			want: []string{`"managementPolicies":["Observe"]`}},
		"made again as it was": {entry: byDay + ", whenGone: StartEmpty", seen: bareTable, failure: missing,
			want: []string{"!byDay", "!initProvider", `"Create"`}},
		"a key of another type": {entry: "keyTypes: {id: binary}", seen: bareTable,
			want: []string{"add it again with keyTypes: {id: string}", `"managementPolicies":["Observe"]`}},

		"an index that is not listed": {entry: "existing: Old_Orders, ttl: at", seen: theirTable,
			want: []string{"byDay: {partitionKey: day}", "replace: [indexes]", "!platform.io/expires", `["Observe"]`}},
		"an index that is listed": {entry: "existing: Old_Orders, " + byDay, seen: theirTable,
			want: []string{"platform.io/taken", `"billingMode":"PROVISIONED"`, "!globalSecondaryIndex", `{"name":"","type":"S"}`}},
		"one more beside it": {seen: theirTable, taken: true,
			entry: "existing: Old_Orders, indexes: {byDay: {partitionKey: day}, two: {partitionKey: id, sortKey: day}}",
			want: []string{
				`{"hashKey":"day","name":"byDay","projectionType":"KEYS_ONLY","readCapacity":2,"writeCapacity":3}`,
				`"name":"two","projectionType":"ALL","rangeKey":"day","readCapacity":5,"writeCapacity":6}`,
			}},
		"one on a new attribute beside it": {seen: theirTable, taken: true,
			entry: "existing: Old_Orders, indexes: {byDay: {partitionKey: day}, two: {partitionKey: more}}",
			want:  []string{"aws dynamodb update-table", "AttributeName=more,AttributeType=S", `["Observe"]`}},
		"another expiry": {entry: "existing: Old_Orders, ttl: at", seen: bareTable + ", ttl: {enabled: true, attributeName: ends}",
			want: []string{`expire by the attribute "ends"`}},

		"a backup of a living table": {entry: "existing: Old_Orders, " + fmt.Sprintf(backup, "Other"), seen: bareTable, taken: true,
			want: []string{"!restore", "!left as it is"}},
		"its own backup": {entry: "existing: Old_Orders, " + fmt.Sprintf(backup, "Old_Orders"), failure: missing,
			want: []string{"restore-table-from-backup --region us-east-1 --target-table-name Old_Orders", `["Observe"]`}},
		"another table's backup": {entry: fmt.Sprintf(backup, "Other"), failure: missing,
			want: []string{"not a backup of this table", "!restore-table-from-backup", `["Observe"]`}},
	} {
		result := next(t, cfg, object("Workload", "resources: {a: {engine: dynamodb, "+c.entry+"}}"), func(o *unstructured.Unstructured) bool {
			if o.GetKind() != "Table" {
				return true
			}
			o.SetLabels(nil)
			if c.had != "" {
				set(t, o, "spec.forProvider.globalSecondaryIndex", c.had)
			}
			if c.failure != "" {
				set(t, o, "status.conditions", fmt.Sprintf("[{type: Synced, status: 'False', message: %q}]", c.failure))
			}
			if c.taken {
				annotate(o, "platform.io/taken", "true")
			}
			return seeing(t, "Table", c.seen)(o)
		})
		table, err := json.Marshal(part(t, result.Objects, "Table"))
		require.NoError(t, err)
		for _, piece := range c.want {
			if piece[0] == '!' {
				assert.NotContains(t, string(table)+result.Error, piece[1:], name)
			} else {
				assert.Contains(t, string(table)+result.Error, piece, name)
			}
		}
	}
}

func TestAKeysTypeIsCheckedAndFrozen(t *testing.T) {
	cfg := stacks(t)["aws"]
	workload := func(entry string) string { return object("Workload", "resources: {a: {engine: dynamodb, "+entry+"}}") }
	table := part(t, render(t, cfg, workload("sortKey: at, ttl: at, keyTypes: {at: number, day: binary}, "+byDay)).Objects, "Table")
	assert.Equal(t, "[map[name:id type:S] map[name:at type:N] map[name:day type:B]]",
		fmt.Sprint(spec(table, "forProvider").(map[string]any)["attribute"]))

	for entry, want := range map[string]string{
		"keyTypes: {other: number}":                    "no key of the table",
		"keyTypes: {id: text}":                         "number",
		"sortKey: at, ttl: at, keyTypes: {at: binary}": "ttl names a number",
		"restoreFrom: yesterday":                       "ARN of a table's backup",
	} {
		_, result, err := check.Checker{Config: cfg}.Render(t.Context(), parsed(t, workload(entry)))
		require.NoError(t, err)
		require.NotEmpty(t, result.Findings, entry)
		assert.Contains(t, result.Findings[0].Error(), want)
	}

	const numbered = byDay + ", keyTypes: {day: number}"
	for edit, refused := range map[[2]string]bool{
		{"", "keyTypes: {id: number}"}: true, {"keyTypes: {id: number}", ""}: true, {"", "keyTypes: {id: string}"}: false,
		{byDay, numbered}: true, {numbered, byDay}: true, {"", numbered}: false, {numbered, ""}: false,
	} {
		was, now := render(t, cfg, workload(edit[0])), render(t, cfg, workload(edit[1]))
		refusals := now.Schema.Refusals(was.Unstructured, now.Unstructured)
		assert.Equal(t, refused, len(refusals) > 0, "%q: %v", edit, refusals)
	}
}
