package plan_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"k8s-lab.local/awslab/internal/check"
	"k8s-lab.local/awslab/internal/check/input"
	"k8s-lab.local/awslab/internal/check/plan"
	"k8s-lab.local/awslab/internal/check/render"
	"k8s-lab.local/awslab/internal/testutil"
)

// comparer is compare for many cases, with one stack. Only the new side must be valid.
func comparer(t *testing.T, stack ...string) func(before, after string) *plan.Plan {
	cfg := testutil.Config(t, "lab", stack...)
	return func(before, after string) *plan.Plan {
		earlier := check.Checker{Config: cfg, Options: render.Options{Lenient: true, Cache: &render.Cache{}}}
		base, _ := read(t, earlier, before)
		head, result := read(t, check.Checker{Config: cfg, Options: render.Options{Cache: earlier.Cache}}, after)
		require.Zero(t, result.Failed, result.Findings)
		return plan.Compare(base, head)
	}
}

// destructive lists the names of the changes that all three formats mark as edits that delete data.
func destructive(t *testing.T, p *plan.Plan) (names []string) {
	data, err := json.Marshal(p)
	require.NoError(t, err)
	var parsed struct {
		Changes []struct {
			Name        string
			Destructive bool
		}
	}
	require.NoError(t, json.Unmarshal(data, &parsed))
	for _, c := range parsed.Changes {
		if c.Destructive {
			names = append(names, c.Name)
		}
	}
	assert.Equal(t, names != nil, strings.Contains(p.Text(), "THIS DELETES DATA"))
	assert.Equal(t, names != nil, strings.Contains(p.Markdown("lab", plan.CommentSize), "Edits that delete data"))
	return names
}

func TestAnEditThatKeepsLessDeletesDataAndItsReverseDoesNot(t *testing.T) {
	const (
		database = login + "instanceClass: db.t3.micro, engine: postgres, "
		daily    = "name: p, rule: [{ruleName: daily, targetVaultName: v, "
		replica  = keys + "streamEnabled: true, streamViewType: NEW_AND_OLD_IMAGES, replica: "
	)
	rule := func(fields string) string { return "bucket: NAME, rule: [{id: a, status: Enabled, " + fields + "}]" }
	filtered := func(filter string) string { return rule("expiration: [{days: 9}], filter: [{" + filter + "}]") }
	versions := func(fields string) string { return rule("noncurrentVersionExpiration: [{" + fields + "}]") }
	const lifecycle = "s3/BucketLifecycleConfiguration"
	cases := map[string]struct{ kind, more, less string }{
		"queue":           {"sqs/Queue", "messageRetentionSeconds: 600", "messageRetentionSeconds: 60"},
		"queue-set":       {"sqs/Queue", "", "messageRetentionSeconds: 60"},
		"queue-unset":     {"sqs/Queue", "messageRetentionSeconds: 1209600", ""},
		"stream":          {"kinesis/Stream", "shardCount: 1, retentionPeriod: 48", "shardCount: 1"},
		"logs":            {"cloudwatchlogs/Group", "retentionInDays: 30", "retentionInDays: 7"},
		"logs-for-ever":   {"cloudwatchlogs/Group", "retentionInDays: 0", "retentionInDays: 3653"},
		"backups":         {"rds/Instance", database + "backupRetentionPeriod: 7", database + "backupRetentionPeriod: 0"},
		"snapshots":       {"elasticache/ReplicationGroup", "description: a, snapshotRetentionLimit: 7", "description: a"},
		"archive":         {"sns/Topic", `archivePolicy: '{"MessageRetentionPeriod": "30"}'`, `archivePolicy: '{"MessageRetentionPeriod": 7}'`},
		"backup-plan":     {"backup/Plan", daily + "}]", daily + "lifecycle: {deleteAfter: 7}}]"},
		"ttl":             {"dynamodb/Table", keys, keys + "ttl: {enabled: true, attributeName: at}"},
		"ttl-on":          {"dynamodb/Table", keys + "ttl: {enabled: false, attributeName: at}", keys + "ttl: {enabled: true, attributeName: at}"},
		"recovery":        {"dynamodb/Table", keys + "pointInTimeRecovery: {enabled: true}", keys + "pointInTimeRecovery: {enabled: false}"},
		"short-recovery":  {"dynamodb/Table", keys + "pointInTimeRecovery: {enabled: true, recoveryPeriodInDays: 7}", keys + "pointInTimeRecovery: {enabled: false}"},
		"replica":         {"dynamodb/Table", replica + "[{regionName: eu-west-1}, {regionName: eu-west-2}]", replica + "[{regionName: eu-west-2}]"},
		"days":            {lifecycle, rule("expiration: [{days: 30}]"), rule("expiration: [{days: 7}]")},
		"date":            {lifecycle, rule("expiration: [{date: '2031-01-01T00:00:00Z'}]"), rule("expiration: [{date: '2030-01-01T00:00:00Z'}]")},
		"expiry":          {lifecycle, rule("abortIncompleteMultipartUpload: [{daysAfterInitiation: 1}]"), rule("expiration: [{days: 7}]")},
		"switched-on":     {lifecycle, strings.Replace(filtered(""), "Enabled", "Disabled", 1), filtered("")},
		"prefix":          {lifecycle, filtered("prefix: tmp/old/"), filtered("prefix: tmp/")},
		"no-prefix":       {lifecycle, filtered("prefix: tmp/"), filtered("")},
		"tags":            {lifecycle, filtered("and: [{prefix: a, tags: {x: b, z: c}}]"), filtered("tag: [{key: x, value: b}]")},
		"size":            {lifecycle, filtered("objectSizeLessThan: 10"), filtered("objectSizeLessThan: 99")},
		"versions":        {lifecycle, versions("noncurrentDays: 30"), versions("noncurrentDays: 1")},
		"spared-versions": {lifecycle, versions("noncurrentDays: 1, newerNoncurrentVersions: 5"), versions("noncurrentDays: 1")},
	}
	var more, less, buckets string
	var names []string
	for name, c := range cases {
		more += strings.ReplaceAll(mr(c.kind, name, c.more), "NAME", name)
		less += strings.ReplaceAll(mr(c.kind, name, c.less), "NAME", name)
		names = append(names, name)
		if c.kind == lifecycle {
			buckets += mr("s3/Bucket", name, "")
		}
	}
	more, less = strings.ReplaceAll(more, ", , ", ", "), strings.ReplaceAll(less, ", , ", ", ")
	compare := comparer(t)
	assert.ElementsMatch(t, names, destructive(t, compare(more, less)))
	assert.Empty(t, destructive(t, compare(less, more)))
	assert.Empty(t, destructive(t, compare("", less+buckets)), "all is new")

	older := func(text string) string {
		text = strings.NewReplacer("ttl: {enabled: true, attributeName: at}", "ttl: [{enabled: true, attributeName: at}]").Replace(text)
		return clusterScoped(text)
	}
	before, after := mr("dynamodb/Table", "rows", keys)+mr("sqs/Queue", "q", ""),
		mr("dynamodb/Table", "rows", cases["ttl"].less)+mr("sqs/Queue", "q", cases["queue"].less)
	assert.Equal(t, []string{"rows", "q"}, destructive(t, compare(older(before), older(after))))
}

func TestANewRuleDeletesDataUnlessWhatItGovernsIsNewToo(t *testing.T) {
	stores := mr("s3/Bucket", "files", "") + mr("ecr/Repository", "images", "")
	const expiry = ", rule: [{id: a, status: Enabled, expiration: [{days: 1}]}]"
	rules := mr("s3/BucketLifecycleConfiguration", "named", "bucket: files"+expiry) +
		mr("ecr/LifecyclePolicy", "referred", `repositoryRef: {name: images}, policy: '{"rules": [{"rulePriority": 1, `+
			`"selection": {"tagStatus": "any", "countType": "imageCountMoreThan", "countNumber": 1}, "action": {"type": "expire"}}]}'`)
	compare := comparer(t)
	assert.Equal(t, []string{"referred", "named"}, destructive(t, compare(stores, stores+rules)))
	assert.Equal(t, []string{"referred", "named"}, destructive(t, compare("", rules)), "the stores are in other files")
	assert.Empty(t, destructive(t, compare("", stores+rules)))
}

func TestACatalogEntrysExpiryCountsOnlyWhenItIsAddedOrShortened(t *testing.T) {
	entries := func(days, ttl, hours string) string {
		return workload("a", "Retain", "b: {engine: s3, "+days+"}, t: {engine: dynamodb, "+ttl+"}, s: {engine: kinesis, "+hours+"}")
	}
	none, long := entries("", "", "retentionHours: 96"), entries("retentionDays: 30", "ttl: at", "retentionHours: 48")
	short := entries("retentionDays: 1", "ttl: at", "")
	compare := comparer(t)
	assert.Len(t, destructive(t, compare(none, long)), 3)
	assert.Len(t, destructive(t, compare(long, short)), 2)
	assert.Empty(t, destructive(t, compare("", short)))
	p := compare(short, none)
	assert.Empty(t, destructive(t, p))
	assert.Equal(t, "update Table, update Stream, update BucketLifecycleConfiguration", actions(p))
	assert.Contains(t, p.Text(), "~ ttl.enabled = true -> false")

	p = compare(mr("dynamodb/Table", "rows", keys+"ttl: {enabled: true, attributeName: at}"), mr("dynamodb/Table", "rows", keys))
	assert.Regexp(t, "AWS goes on expiring its items", p.Warnings)
}

func clusterOf(t *testing.T, text string) *plan.Cluster {
	documents, faults := input.Parse("cluster", []byte(strings.ReplaceAll(text, "metadata: {name", "metadata: {namespace: default, name")))
	require.Empty(t, faults)
	var objects []*unstructured.Unstructured
	for _, d := range documents {
		objects = append(objects, d.Unstructured)
	}
	return plan.NewCluster(objects)
}

func TestAgainstAClusterALossIsMeasuredFromWhatAWSHas(t *testing.T) {
	const raised = "status: {atProvider: {id: a, messageRetentionSeconds: 1209600}}\n"
	retention := func(seconds string) string { return "messageRetentionSeconds: " + seconds }
	cluster := clusterOf(t, mr("sqs/Queue", "raised", retention("60"))+raised+
		mr("sqs/Queue", "initial", "", "initProvider: {"+retention("600")+"}")+raised+
		mr("sqs/Queue", "paused", retention("600"), "", "annotations: {crossplane.io/paused: 'true'}")+raised+
		mr("sqs/Queue", "untouched", "")+raised+
		"---\napiVersion: platform.io/v1alpha1\nkind: Workload\nmetadata: {name: app, uid: app}\n"+
		"spec: {deletionPolicy: Delete, resources: {db: {engine: postgres, access: readwrite}}}\n"+
		"---\napiVersion: apps/v1\nkind: StatefulSet\nmetadata: {name: db, ownerReferences: [{uid: app, controller: true}], "+
		"annotations: {crossplane.io/composition-resource-name: db.server}}\n"+
		"spec: {persistentVolumeClaimRetentionPolicy: {whenDeleted: Delete}}\n")
	files := mr("sqs/Queue", "untouched", "") + workload("app", "Delete", "")
	for _, name := range []string{"raised", "initial", "paused"} {
		files += mr("sqs/Queue", name, retention("600"))
	}
	head, _ := read(t, check.Checker{Config: testutil.Config(t, "lab")}, files)
	base, _ := cluster.Side(head, plan.Scope{})
	p := plan.Compare(base, head)
	assert.Equal(t, []string{"initial", "paused", "raised"}, destructive(t, p))
	assert.Contains(t, actions(p), "delete StatefulSet")
}

func TestALabsDatabaseGoesWithItsEntryUnlessEitherSideRetains(t *testing.T) {
	const database, queue = "db: {engine: postgres, access: readwrite}, t: {engine: dynamodb}, ", "q: {engine: sqs}"
	compare := comparer(t)
	for _, c := range []struct{ was, now, action string }{
		{"Delete", "Delete", "delete"}, {"Delete", "Retain", "retain"}, {"Retain", "Delete", "retain"},
	} {
		p := compare(workload("a", c.was, database+queue), workload("a", c.now, queue))
		assert.Contains(t, actions(p), c.action+" StatefulSet, "+c.action+" Table", c)
		assert.Equal(t, c.action == "delete", p.Count(plan.Delete) > 0, p.Text())
	}
	p := compare(workload("a", "Delete", "db: {engine: postgres, access: readwrite}"), workload("a", "Delete", "main: {engine: postgres, access: readwrite}"))
	assert.Regexp(t, `(?s)- delete StatefulSet .*ITS DATA IS DELETED.*\+ create StatefulSet`, p.Text())
}

func TestAnInvalidBaseHidesNoLoss(t *testing.T) {
	compare := comparer(t)
	const typo = "q: {engine: sqs, fivo: true}"
	p := compare(workload("a", "Delete", "b: {engine: s3}, "+typo), workload("a", "Delete", "q: {engine: sqs}"))
	assert.Contains(t, actions(p), "delete Bucket,")
	p = compare(mr("sqs/Queue", "q", "fivo: true"), mr("sqs/Queue", "q", "messageRetentionSeconds: 60"))
	assert.Equal(t, []string{"q"}, destructive(t, p))

	unclear := workload("a", "Delte", "b: {engine: s3}")
	assert.Empty(t, compare(unclear, workload("a", "Delete", "b: {engine: s3}")).Unknown, "a repair")
	p = compare(unclear, "")
	assert.Regexp(t, "cannot be known:\n +Workload default/a", p.Text())
	assert.NotContains(t, strings.ToLower(p.Text()+p.Markdown("lab", plan.MinSize)), "no changes")
}

func TestRestartsRebuildsAndRotationsAreNamed(t *testing.T) {
	instance := func(fields string) string { return mr("rds/Instance", "db", login+"engine: postgres, "+fields) }
	entry := func(options string) string { return workload("a", "Delete", "e: {access: readwrite, "+options+"}") }
	index := func(key string) string {
		return entry("engine: dynamodb, indexes: {same: {partitionKey: a}, byUser: {partitionKey: " + key + "}}")
	}
	lab, withRDS := comparer(t), comparer(t, "kubeContext: a", "teams: {a: {namespaces: [default], allowedEngines: [postgres]}}", testutil.AWS)
	for says, p := range map[string]*plan.Plan{
		"instanceClass restarts the database in its next maintenance window": lab(instance("instanceClass: db.t3.micro"), instance("instanceClass: db.t3.large")),
		"instanceClass restarts the database at once":                        withRDS(entry("engine: postgres"), entry("engine: postgres, size: large")),
		"restarts the lab's server":                                          lab(entry("engine: postgres, version: '15'"), entry("engine: postgres")),
		`(?s)update StatefulSet.*rotates the password`:                       lab(entry("engine: postgres"), entry("engine: postgres, passwordGeneration: 1")),
		`(?s)update Instance.*rotates the password`:                          withRDS(entry("engine: postgres"), entry("engine: postgres, passwordGeneration: 1")),
		"rebuilds the index byUser: [^\n]*\n +[-+~]":                         lab(index("b"), index("c")),
		`globalSecondaryIndex = .*turned.* -> \[\]`: lab(
			entry("engine: dynamodb, sortKey: b, indexes: {turned: {partitionKey: b}}"), entry("engine: dynamodb, sortKey: b")),
	} {
		assert.Regexp(t, says, p.Text())
		assert.NotContains(t, p.Text(), "index same")
	}
}

func TestInitProviderCountsOnlyInsideABlockThatForProviderHas(t *testing.T) {
	group := func(initial string) string {
		return mr("eks/NodeGroup", "g", "clusterName: c, nodeRoleArn: 'arn:aws:iam::000000000000:role/r', subnetIds: [subnet-1], "+
			"tags: {a: b}, scalingConfig: {minSize: 1, maxSize: 9}", "initProvider: {"+initial+"}")
	}
	compare := comparer(t)
	before := group("scalingConfig: {desiredSize: 5}, tags: {c: d}, diskSize: 20")
	assert.Empty(t, compare(before, group("scalingConfig: {desiredSize: 5}, tags: {c: e}, diskSize: 30")).Changes)
	assert.Regexp(t, "(?s)the provider enforces.*~ scalingConfig.desiredSize = 5 -> 1",
		compare(before, group("scalingConfig: {desiredSize: 1}, tags: {c: d}, diskSize: 20")).Text())
}

func TestWhatTheCatalogAddsToAPartInAClusterIsNoChange(t *testing.T) {
	checker := check.Checker{Config: testutil.Config(t, "lab")}
	app := workload("app", "Delete", "s: {engine: kinesis}")
	documents, _ := input.Parse("a.yaml", []byte(app))
	rendered, _, err := checker.Render(t.Context(), &input.Input{Documents: documents})
	require.NoError(t, err)
	rendered[0].SetUID("app")
	objects := []*unstructured.Unstructured{rendered[0].Unstructured}
	for _, part := range rendered[0].Objects() {
		if part.GetKind() != "Stream" {
			continue
		}
		part.SetOwnerReferences([]metav1.OwnerReference{{UID: "app", Controller: new(true)}})
		part.SetManagedFields([]metav1.ManagedFieldsEntry{{Operation: metav1.ManagedFieldsOperationApply, FieldsV1: &metav1.FieldsV1{
			Raw: []byte(`{"f:spec": {"f:forProvider": {"f:tags": {"f:awslab-stack": {}}}}}`),
		}}})
		for path, value := range map[string]any{
			"spec/forProvider/tags/awslab-stack": "id", "spec/managementPolicies": []any{"Observe", "Create", "Delete"},
			"status/atProvider/id": "a",
		} {
			require.NoError(t, unstructured.SetNestedField(part.Object, value, strings.Split(path, "/")...))
		}
		require.NoError(t, unstructured.SetNestedField(part.Object, "a", "metadata", "annotations", "platform.io/written"))
		objects = append(objects, part)
	}
	for hours, want := range map[string]string{"24": "", "48": "update Stream"} {
		head, _ := read(t, checker, strings.Replace(app, "kinesis", "kinesis, retentionHours: "+hours, 1))
		base, _ := plan.NewCluster(objects).Side(head, plan.Scope{})
		assert.Equal(t, strings.TrimSuffix("create Role, create RolePolicy, "+want, ", "), actions(plan.Compare(base, head)))
	}
}
