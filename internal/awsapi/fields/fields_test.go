package fields_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"k8s-lab.local/awslab/internal/awsapi/fields"
	"k8s-lab.local/awslab/internal/check/input"
	"k8s-lab.local/awslab/internal/check/plan"
	"k8s-lab.local/awslab/internal/check/render"
	"k8s-lab.local/awslab/internal/check/schema"
	"k8s-lab.local/awslab/internal/testutil"
	"k8s-lab.local/awslab/internal/testutil/admit"
	"k8s-lab.local/awslab/platform/config"
)

// object has some fields, and AWS has those that are seen. More is YAML for the object's metadata and spec.
func object(t *testing.T, kind, spec, seen string, more ...string) *unstructured.Unstructured {
	return document(t, kind, spec, seen, more...).Unstructured
}

func document(t *testing.T, kind, spec, seen string, more ...string) input.Document {
	service, name, _ := strings.Cut(kind, "/")
	more = append(more, "", "")
	documents, faults := input.Parse("a", fmt.Appendf(nil, "apiVersion: %s.aws.m.upbound.io/v1beta1\nkind: %s\nmetadata: {name: a, %s}\n"+
		"spec: {forProvider: {%s}, %s}\nstatus: {atProvider: {%s}}", service, name, more[0], spec, more[1], seen))
	require.Empty(t, faults)
	return documents[0]
}

// edit is a change of spec.forProvider, with a piece of the message that refuses it, or "".
type edit struct{ kind, before, after, refusal string }

const (
	plainTable = "hashKey: id, attribute: [{name: id, type: S}]"
	byDay      = "{name: byDay, hashKey: day, rangeKey: id, projectionType: ALL}"
	withDay    = "hashKey: id, attribute: [{name: id, type: S}, {name: day, type: S}], "
	indexed    = withDay + "globalSecondaryIndex: [" + byDay + "]"
	twoIndexes = withDay + "globalSecondaryIndex: [" + byDay + ", {name: two, hashKey: id, rangeKey: day, projectionType: ALL}]"
	ofCatalog  = ", tags: {awslab-prefix: lab}"
)

// edits get the same verdict from the cluster's policy, which is CEL, and from `awslab plan`, which is Go.
var edits = []edit{
	{"dynamodb/Table", "hashKey: id", "hashKey: key", "spec.forProvider.hashKey cannot change: AWS would have to replace"},
	{"dynamodb/Table", "hashKey: id, rangeKey: a", "hashKey: id", "rangeKey cannot change"},
	{"dynamodb/Table", "hashKey: id, readCapacity: 1", "hashKey: id, readCapacity: 2", ""},
	{"dynamodb/Table", "hashKey: id, attribute: [{name: id, type: S}]", "hashKey: id, attribute: [{name: id, type: B}]", "another type"},
	{"dynamodb/Table", plainTable, indexed, "cannot gain the key of a new index: the provider cannot"},
	{"dynamodb/Table", indexed, plainTable, "cannot lose the key of the last index: the provider cannot"},
	{"dynamodb/Table", indexed, plainTable + ", globalSecondaryIndex: []", "managementPolicies: [Observe]"},
	{"dynamodb/Table", indexed, twoIndexes, ""},
	{"dynamodb/Table", twoIndexes, indexed, ""},
	{"dynamodb/Table", plainTable + ofCatalog, indexed + ofCatalog, ""},
	{"dynamodb/Table", indexed + ofCatalog, plainTable + ofCatalog, ""},
	{"sqs/Queue", "region: us-east-1", "region: eu-west-1", "region cannot change"},
	{"sqs/Queue", "fifoQueue: false", "", ""},
	{"sqs/Queue", "fifoQueue: true", "", "fifoQueue cannot change"},
	{"ec2/Subnet", "vpcId: vpc-1", "vpcIdRef: {name: a}", ""},
	{"ec2/Subnet", "vpcId: vpc-1", "vpcId: vpc-2", "vpcId cannot change"},
	{"ec2/SecurityGroupRule", "prefixListIds: [a]", "prefixListIdRefs: [{name: a}]", ""},
	{"ecr/LifecyclePolicy", "policy: '{}'", "policy: '{ }'", ""},
	{"eks/NodeGroup", "subnetIds: [a, b]", "subnetIds: [b, a]", ""},
	{"eks/NodeGroup", "subnetIds: [a, b]", "subnetIds: [a]", "subnetIds cannot change"},
	{"eks/NodeGroup", "remoteAccess: {ec2SshKey: a}", "remoteAccess: {ec2SshKey: b}", "remoteAccess.ec2SshKey cannot change"},
	{"eks/NodeGroup", "remoteAccess: [{ec2SshKey: a}]", "remoteAccess: [{ec2SshKey: b}]", "remoteAccess.ec2SshKey cannot change"},
	{"rds/Instance", "allocatedStorage: 20", "allocatedStorage: 10", "allocatedStorage cannot shrink"},
	{"rds/Instance", "allocatedStorage: 20", "allocatedStorage: 21", "less than 10%"},
	{"rds/Instance", "allocatedStorage: 20", "allocatedStorage: 30", ""},
	{"rds/Instance", "engineVersion: '16.10'", "engineVersion: '16.9'", "older version"},
	{"rds/Instance", "engineVersion: '16.9'", "engineVersion: '16.10'", ""},
	{"rds/Instance", "engineVersion: '16.9'", "engineVersion: '16'", ""},
	{"athena/Workgroup", "region: us-east-1", "region: eu-west-1", ""},
	{"dynamodb/Table", "hashKey: id, warmThroughput: {readUnitsPerSecond: 2}",
		"hashKey: id, warmThroughput: {readUnitsPerSecond: 1}", "readUnitsPerSecond cannot shrink"},
	{"ec2/VPC", "instanceTenancy: default", "instanceTenancy: dedicated", "cannot become dedicated"},
	{"ec2/VPC", "instanceTenancy: dedicated", "instanceTenancy: default", ""},
	{"ec2/SecurityGroupIngressRule", "cidrIpv4: 10.0.0.0/8", "prefixListId: a", "another sort of source"},
	{"elasticache/ReplicationGroup", "engine: valkey", "engine: redis", "cannot go back to redis"},
	{"elasticache/ReplicationGroup", "engine: redis", "engine: valkey", ""},
	{"rds/Instance", "username: a", "", ""},
	{"s3/BucketVersioning", "versioningConfiguration: {status: Enabled}", "versioningConfiguration: {status: Disabled}",
		"cannot go back to Disabled"},
	{"ssm/Parameter", "tier: Advanced", "tier: Standard", "cannot go back to Standard"},
}

// onlyThePlanRefuses these, on purpose: the cluster admits a field's first value, and cannot compare JSON.
var onlyThePlanRefuses = []edit{
	{"dynamodb/Table", "hashKey: id", "hashKey: id, rangeKey: a", "rangeKey cannot change"},
	{"ecr/LifecyclePolicy", "policy: '{}'", `policy: '{"rules": [1]}'`, "policy cannot change"},
}

// planRefusal is the notes of a plan that refuses an edit, or "".
func planRefusal(cfg *config.Config, before, after input.Document) string {
	side := func(d input.Document) *plan.Side {
		return plan.NewSide(cfg, []render.Tree{{Object: &schema.Object{Object: input.NewObject(d), Class: schema.ManagedResource}}})
	}
	for _, change := range plan.Compare(side(before), side(after)).Changes {
		if change.Action == plan.Refused {
			return strings.Join(change.Notes, "\n")
		}
	}
	return ""
}

func TestTheClusterAndThePlanRefuseWhatAWSCannotDo(t *testing.T) {
	cfg, judge := testutil.Config(t, "lab"), admit.New(t, fields.Admission("provider"))
	for _, e := range slices.Concat(edits, onlyThePlanRefuses) {
		before, after := document(t, e.kind, e.before, "id: a, "+e.before), document(t, e.kind, e.after, "")
		byCluster, byPlan := judge(t, "me", before.Unstructured, after.Unstructured), planRefusal(cfg, before, after)
		assert.Equal(t, e.refusal == "", byPlan == "", "the plan, of %q: %s", e, byPlan)
		assert.Contains(t, byPlan, e.refusal, e)
		if e.refusal == "" || slices.Contains(onlyThePlanRefuses, e) {
			assert.Empty(t, byCluster, e)
			continue
		}
		assert.Contains(t, byCluster, e.refusal, e)
		assert.Contains(t, byPlan, byCluster, "both give the same message")
	}
}

func TestTheClusterAdmitsAnEditThatReplacesNothing(t *testing.T) {
	judge := admit.New(t, fields.Admission("provider"))
	const table, old, changed = "dynamodb/Table", "hashKey: id", "hashKey: key"
	exists := object(t, table, old, "id: a, "+old)
	assert.Equal(t, fields.Of("dynamodb", "Table").Child("hashKey").Message(), judge(t, "me", exists, object(t, table, changed, "")))
	assert.Empty(t, judge(t, "provider-1", exists, object(t, table, changed, "")), "the provider's own write")
	for name, pair := range map[string][2]*unstructured.Unstructured{
		"never created":      {object(t, table, old, ""), object(t, table, changed, "")},
		"back to AWS's own":  {object(t, table, changed, "id: a, "+old), object(t, table, old, "")},
		"only observes":      {exists, object(t, table, changed, "", "", "managementPolicies: [Observe]")},
		"another resource":   {exists, object(t, table, changed, "", "annotations: {crossplane.io/external-name: b}")},
		"beside an old slip": {object(t, table, changed, "id: a, "+old), object(t, table, changed+", tags: {a: b}", "")},
	} {
		assert.Empty(t, judge(t, "me", pair[0], pair[1]), name)
	}
}
