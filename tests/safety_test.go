//go:build live

package tests

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/iam"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"k8s-lab.local/awslab/platform/labtest"
	"k8s-lab.local/awslab/tests/internal/kit"
)

func needDatabases(t *testing.T, s *kit.Stack) {
	t.Helper()
	if !slices.Contains(s.Services, "rds") {
		t.Skip("capabilities.services lacks rds")
	}
}

func TestAccessAddedByHandIsRemovedAndDeclaredAccessStays(t *testing.T) {
	s := connect(t)
	const admin, audit = "arn:aws:iam::aws:policy/AdministratorAccess", "arn:aws:iam::aws:policy/SecurityAudit"
	objects := s.ApplyAndWait(t, "default",
		kit.Workload(labtest.Name("full"), "Delete", "files: {engine: s3}")+kit.Workload(labtest.Name("bare"), "Delete", ""))
	full, bare := path.Base(objects[0].Text("status.roleArn")), path.Base(objects[1].Text("status.roleArn"))
	// An administrator's object in another namespace declares this one.
	s.ApplyAndWait(t, s.Namespace(t), kit.Resource("iam", "RolePolicyAttachment", full, "role: "+full+", policyArn: '"+audit+"'"))

	bucket := s.Variables(t, objects[0])["FILES_BUCKET_NAME"]
	s.Put(t, bucket, "key", "private")
	const allow = `{"Version": "2012-10-17", "Statement": [{"Effect": "Allow", %s}]}`
	kit.Must(s.S3.PutBucketPolicy(t.Context(), &s3.PutBucketPolicyInput{Bucket: &bucket, Policy: new(
		fmt.Sprintf(allow, `"Principal": "*", "Action": "s3:*", "Resource": "arn:aws:s3:::`+bucket+`/*"`))}))(t)
	for _, role := range []*string{&full, &bare} {
		kit.Must(s.IAM.AttachRolePolicy(t.Context(), &iam.AttachRolePolicyInput{RoleName: role, PolicyArn: new(admin)}))(t)
		kit.Must(s.IAM.PutRolePolicy(t.Context(), &iam.PutRolePolicyInput{
			RoleName: role, PolicyName: new("all"), PolicyDocument: new(fmt.Sprintf(allow, `"Action": "*", "Resource": "*"`)),
		}))(t)
	}
	policies := func(ctx context.Context, role string) string {
		names := kit.Must(s.IAM.ListRolePolicies(ctx, &iam.ListRolePoliciesInput{RoleName: &role}))(t).PolicyNames
		attached := kit.Must(s.IAM.ListAttachedRolePolicies(ctx, &iam.ListAttachedRolePoliciesInput{RoleName: &role}))(t)
		for _, policy := range attached.AttachedPolicies {
			names = append(names, *policy.PolicyArn)
		}
		return strings.Join(names, " ")
	}
	s.Eventually(t, func(ctx context.Context) error {
		require.Subset(t, strings.Fields(policies(ctx, full)), []string{"resources", audit}, "these must never go")
		stored := kit.Must(s.S3.GetBucketPolicy(ctx, &s3.GetBucketPolicyInput{Bucket: &bucket}))(t)
		return errors.Join(
			kit.Want("the policies of the first role", policies(ctx, full), "resources "+audit),
			kit.Want("the policies of the second role", policies(ctx, bare), ""),
			kit.Want("whether the bucket's policy allows anything", strings.Contains(*stored.Policy, "Allow"), false))
	})
	if slices.Contains(s.StandIns, "LocalStack (on moto)") {
		// The real LocalStack answers unsigned requests whatever the policy.
		response, err := http.Get(s.Endpoints.External + "/" + bucket + "/key")
		require.NoError(t, err)
		defer response.Body.Close()
		assert.Equal(t, http.StatusForbidden, response.StatusCode)
	}
	s.Wait(t, objects...)
}

func TestATableThatIsAddedBackWithAnotherKeyIsHeld(t *testing.T) {
	s := connect(t)
	name := labtest.Name("rekey")
	apply := func(policy, entries string) *labtest.Object {
		return s.Apply(t, "default", kit.Workload(name, policy, entries))[0]
	}
	workload := apply("Retain", "rows: {engine: dynamodb, partitionKey: pk}")
	s.Wait(t, workload)
	table, part := s.Variables(t, workload)["ROWS_TABLE_NAME"], kit.Find(t, s.Parts(t, workload), "Table")
	remove := func(policy string) {
		apply(policy, "")
		s.Eventually(t, func(ctx context.Context) error {
			return kit.Want("whether it has gone", part.Refresh(ctx) != nil, true)
		})
	}
	remove("Retain")

	// The advice must be safe even under this policy.
	apply("Delete", "rows: {engine: dynamodb}")
	item := blamed(t, s, workload, "conflict")
	assert.Contains(t, item.Cause, `the table has partitionKey "pk"`)
	assert.Contains(t, item.Next, "kubectl edit workload.platform.io/"+name)
	remove("Delete")
	kit.Must(s.DynamoDB.DescribeTable(t.Context(), &dynamodb.DescribeTableInput{TableName: &table}))(t)
	s.Wait(t, apply("Delete", "rows: {engine: dynamodb, partitionKey: pk}"))
}

func describeDatabase(t *testing.T, s *kit.Stack, identifier, query string) string {
	return strings.Join(strings.Fields(aws(t, s, "rds", "describe-db-instances", "--db-instance-identifier", identifier,
		"--output", "text", "--query", "DBInstances[0].["+query+"]")), " ")
}

func TestARemadeWorkloadDoesNotShrinkItsDatabase(t *testing.T) {
	s := connect(t)
	needDatabases(t, s)
	name := labtest.Name("remade")
	manifest := func(policy, options string) string {
		return kit.Workload(name, policy, "db: {engine: postgres, access: readwrite, "+options+"}")
	}
	workload := s.ApplyAndWait(t, "default", manifest("Retain", "storageGB: 50"))[0]
	identifier := kit.Find(t, s.Parts(t, workload), "Instance").GetName()
	s.Delete(t, workload)

	workload = s.Apply(t, "default", manifest("Retain", ""))[0]
	assert.Contains(t, blamed(t, s, workload, "conflict").Cause, "the database has 50 GB, and RDS cannot make that 20; set storageGB to 50")
	assert.Equal(t, "50", describeDatabase(t, s, identifier, "AllocatedStorage"))

	s.Apply(t, "default", manifest("Delete", "storageGB: 50"))
	s.Wait(t, workload)
	assert.Equal(t, "Delete", workload.Text("status.deletionPolicy"), "a Ready object can be deleted")
	assert.NotEmpty(t, s.Variables(t, workload)["DB_DB_HOST"])
}

func TestADatabaseWithCopiedFieldsUpgradesAndGrowsPast400GB(t *testing.T) {
	s := connect(t)
	needDatabases(t, s)
	name := labtest.Name("grown")
	manifest := func(version string, size int) string {
		return fmt.Sprintf("{apiVersion: platform.example.com/v1alpha1, kind: PostgresInstance, metadata: {name: %s}, "+
			"spec: {deletionPolicy: Delete, version: '%s', storageGB: %d}}", name, version, size)
	}
	database := s.ApplyAndWait(t, "default", manifest("15", 380))[0]
	instance := kit.Find(t, s.Parts(t, database), "Instance")
	assert.Empty(t, instance.Text("spec.forProvider.parameterGroupName"))

	// The first release let the provider copy these. An administrator has set the last one.
	for manager, fields := range map[string]string{
		"provider":      `"parameterGroupName": "default.postgres15", "iops": 3000, "storageThroughput": 125`,
		"kubectl-patch": `"deleteAutomatedBackups": true`,
	} {
		kit.Must(instance.API.Patch(t.Context(), instance.GetName(), types.MergePatchType,
			[]byte(`{"spec": {"forProvider": {`+fields+`}}}`), metav1.PatchOptions{FieldManager: manager}))(t)
	}
	s.Eventually(t, func(ctx context.Context) error {
		return errors.Join(instance.Refresh(ctx), kit.Want("the copy", instance.Text("spec.forProvider.parameterGroupName"), ""))
	})
	assert.Contains(t, instance.Object["spec"].(map[string]any)["forProvider"], "deleteAutomatedBackups")

	_, err := s.TryApply(t, "default", manifest("15", 400))
	assert.ErrorContains(t, err, "only by 10% or more")
	s.Apply(t, "default", manifest("16", 418))
	s.Eventually(t, func(ctx context.Context) error {
		return errors.Join(instance.Ready(ctx), kit.Want("the group", instance.Text("status.atProvider.parameterGroupName"), "default.postgres16"))
	})
	assert.Equal(t, "418 12000 500", describeDatabase(t, s, instance.GetName(), "AllocatedStorage, Iops, StorageThroughput"))
	s.Wait(t, database)
}

func TestTheSecondObjectThatWouldWriteANameIsRefused(t *testing.T) {
	s := connect(t)
	name := labtest.Name("first")
	first := kit.Workload(name, "Delete", "") + "  serviceAccount: " + name + "-runner\n"
	seconds := map[string]string{kit.Workload(name+"-runner", "Delete", ""): "ServiceAccount " + name + "-runner"}
	if slices.Contains(s.Engines, "postgres") {
		first = strings.Replace(first, "resources: {", "resources: {main-db: {engine: postgres, access: readwrite}", 1)
		secret := "Secret " + name + "-main-db-conn"
		seconds[kit.Workload(name+"-main", "Delete", "db: {engine: postgres, access: readwrite}")] = secret
		seconds["---\n{apiVersion: platform.example.com/v1alpha1, kind: PostgresInstance, metadata: {name: "+name+"-main-db}, spec: {}}"] = secret
	}
	// Paused, it makes nothing: the refusal does not depend on what exists already.
	first = annotated(first, "crossplane.io/paused: 'true'")
	workload := s.Apply(t, "default", first)[0]
	for second, what := range seconds {
		message := "it would write " + what + ", as Workload " + name + " does"
		o := kit.Must(s.Objects("default", second))(t)[0]
		s.Eventually(t, func(ctx context.Context) error {
			_, err := o.API.Create(ctx, o.Unstructured, metav1.CreateOptions{DryRun: []string{metav1.DryRunAll}})
			return kit.Want(fmt.Sprint("whether ", err, " has ", message), err != nil && strings.Contains(err.Error(), message), true)
		})
		_, err := awslab(t, first+second, "validate", "-")
		assert.ErrorContains(t, err, message)
	}
	kit.Patch(t, workload, `{"metadata": {"labels": {"still": "editable"}}}`)
}
