package fields_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"k8s-lab.local/awslab/internal/awsapi/fields"
	"k8s-lab.local/awslab/internal/check/input"
	"k8s-lab.local/awslab/internal/testutil/admit"
)

// object has some fields, and AWS has those that are seen. More is YAML for the object's other parts.
func object(t *testing.T, kind, spec, seen string, more ...string) *unstructured.Unstructured {
	service, name, _ := strings.Cut(kind, "/")
	more = append(more, "", "")
	documents, faults := input.Parse("a", fmt.Appendf(nil, "apiVersion: %s.aws.m.upbound.io/v1beta1\nkind: %s\nmetadata: {name: a, %s}\n"+
		"spec: {forProvider: {%s}, %s}\nstatus: {atProvider: {%s}}", service, name, more[0], spec, more[1], seen))
	require.Empty(t, faults)
	return documents[0].Unstructured
}

func TestTheClusterRefusesOnlyWhatAWSCannotDo(t *testing.T) {
	judge := admit.New(t, fields.Admission("provider"))
	for _, c := range [][4]string{
		{"dynamodb/Table", "hashKey: id", "hashKey: key", "spec.forProvider.hashKey cannot change: AWS would have to replace"},
		{"dynamodb/Table", "hashKey: id, rangeKey: a", "hashKey: id", "rangeKey cannot change"},
		{"dynamodb/Table", "hashKey: id", "hashKey: id, rangeKey: a", ""},
		{"dynamodb/Table", "hashKey: id, readCapacity: 1", "hashKey: id, readCapacity: 2", ""},
		{"dynamodb/Table", "hashKey: id, attribute: [{name: id, type: S}]", "hashKey: id, attribute: [{name: id, type: B}]", "another type"},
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
	} {
		got := judge(t, "me", object(t, c[0], c[1], "id: a, "+c[1]), object(t, c[0], c[2], ""))
		if assert.Equal(t, c[3] == "", got == "", "%q: %s", c, got) {
			assert.Contains(t, got, c[3])
		}
	}

	const table, old, edit = "dynamodb/Table", "hashKey: id", "hashKey: key"
	exists := object(t, table, old, "id: a, "+old)
	assert.Equal(t, fields.Of("dynamodb", "Table").Child("hashKey").Message(), judge(t, "me", exists, object(t, table, edit, "")))
	assert.Empty(t, judge(t, "provider-1", exists, object(t, table, edit, "")), "the provider's own write")
	for name, pair := range map[string][2]*unstructured.Unstructured{
		"never created":      {object(t, table, old, ""), object(t, table, edit, "")},
		"back to AWS's own":  {object(t, table, edit, "id: a, "+old), object(t, table, old, "")},
		"only observes":      {exists, object(t, table, edit, "", "", "managementPolicies: [Observe]")},
		"another resource":   {exists, object(t, table, edit, "", "annotations: {crossplane.io/external-name: b}")},
		"beside an old slip": {object(t, table, edit, "id: a, "+old), object(t, table, edit+", tags: {a: b}", "")},
	} {
		assert.Empty(t, judge(t, "me", pair[0], pair[1]), name)
	}
}
