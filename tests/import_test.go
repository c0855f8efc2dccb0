//go:build live

package tests

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/iam"
	"github.com/aws/aws-sdk-go-v2/service/lambda"
	"github.com/aws/aws-sdk-go-v2/service/sqs"
	sqstypes "github.com/aws/aws-sdk-go-v2/service/sqs/types"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"k8s-lab.local/awslab/platform/labtest"
	"k8s-lab.local/awslab/tests/internal/kit"
)

// An import looks at the whole lab, so it does not run beside other tests.
func TestImportAdoptsWhatTheCLIMadeAndChangesNothing(t *testing.T) {
	s := alone(t)
	needFunctions(t, s)
	namespace, bucket := s.Namespace(t), labtest.Name("by-hand")
	name, code := "By_Hand"+strings.TrimPrefix(bucket, "by-hand"), filepath.Join(t.TempDir(), "code.zip")
	require.NoError(t, os.WriteFile(code, []byte(zipped(t, "def handler(event, context): return 1\n")), 0o600))
	aws(t, s, "s3", "mb", "s3://"+bucket)
	aws(t, s, "dynamodb", "create-table", "--table-name", name, "--attribute-definitions", "AttributeName=pk,AttributeType=N",
		"--key-schema", "AttributeName=pk,KeyType=HASH", "--provisioned-throughput", "ReadCapacityUnits=3,WriteCapacityUnits=4")
	aws(t, s, "sqs", "create-queue", "--queue-name", name, "--attributes", "DelaySeconds=7,VisibilityTimeout=0")
	aws(t, s, "iam", "create-role", "--role-name", name, "--path", "/team/", "--description", "made by hand", "--max-session-duration", "7200",
		"--assume-role-policy-document", strings.Split(kit.RoleFields, "'")[1])
	aws(t, s, "lambda", "create-function", "--function-name", name, "--runtime", "python3.12", "--handler", "index.handler", "--memory-size", "256",
		"--environment", "Variables={PASSWORD=hunter2}", "--zip-file", "fileb://"+code, "--role", "arn:aws:iam::"+s.AccountID+":role/team/"+name)
	s.Put(t, bucket, "key", "data")

	snapshot := func() []any {
		url := kit.Must(s.SQS.GetQueueUrl(t.Context(), &sqs.GetQueueUrlInput{QueueName: &name}))(t).QueueUrl
		role := kit.Must(s.IAM.GetRole(t.Context(), &iam.GetRoleInput{RoleName: &name}))(t).Role
		function := kit.Must(s.Lambda.GetFunction(t.Context(), &lambda.GetFunctionInput{FunctionName: &name}))(t).Configuration
		// The provider tags what it manages.
		role.Tags = nil
		return []any{
			s.Get(t, bucket, "key"), role, function.CodeSha256, function.MemorySize, function.Environment, function.Timeout, function.LastModified,
			kit.Must(s.DynamoDB.DescribeTable(t.Context(), &dynamodb.DescribeTableInput{TableName: &name}))(t).Table,
			kit.Must(s.SQS.GetQueueAttributes(t.Context(), &sqs.GetQueueAttributesInput{QueueUrl: url, AttributeNames: []sqstypes.QueueAttributeName{"DelaySeconds", "VisibilityTimeout", "CreatedTimestamp"}}))(t).Attributes,
		}
	}
	ours := func(flags ...string) []string {
		printed := kit.Must(awslab(t, "", append([]string{"import", "--namespace", namespace}, flags...)...))(t)
		return slices.DeleteFunc(strings.Split(printed, "---\n"), func(d string) bool { return !strings.Contains(d, "name: "+bucket) })
	}
	before := snapshot()
	workload := kit.Must(awslab(t, "", "import", "--workload", "app", "--only", bucket, "--only", name))(t)
	assert.Equal(t, 3, strings.Count(workload, "existing: "), workload)
	assert.Regexp(t, `keyTypes:\s+pk: number`, workload)
	kit.Must(awslab(t, workload, "validate", "-"))(t)
	guarded := strings.Join(ours("--managed"), "")
	assert.NotContains(t, guarded, "hunter2")
	assert.Equal(t, 1, strings.Count(guarded, "- Observe"), "only the function is left unmanaged")
	for _, flags := range [][]string{nil, {"--managed", "--show-secrets"}} {
		documents := ours(flags...)
		require.Len(t, documents, 5, flags)
		manifests := strings.Join(documents, "---\n")
		kit.Must(awslab(t, manifests, "validate", "-"))(t)
		objects := s.ApplyAndWait(t, namespace, manifests)
		for _, o := range objects {
			assert.Regexp(t, "^arn:aws:", o.Text("status.atProvider.arn"))
		}
		assert.Empty(t, ours(), "they are in Kubernetes now")
		if flags != nil {
			// An update would run in the background.
			time.Sleep(5 * time.Second)
			s.Wait(t, objects...)
		} else {
			s.Delete(t, objects...)
		}
		assert.Equal(t, before, snapshot(), flags)
	}
	aws(t, s, "s3", "rm", "s3://"+bucket+"/key")
}
