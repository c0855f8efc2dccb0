//go:build live

package tests

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"k8s-lab.local/awslab/platform/labtest"
	"k8s-lab.local/awslab/tests/internal/kit"
)

// needTeams makes the namespaces of the teams retail and bank, which stay, since other tests use them meanwhile.
func needTeams(t *testing.T, s *kit.Stack) {
	t.Helper()
	for _, name := range []string{"retail", "retail-new", "bank"} {
		namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name}}
		if _, err := s.Kube.CoreV1().Namespaces().Create(t.Context(), namespace, metav1.CreateOptions{}); !apierrors.IsAlreadyExists(err) {
			require.NoError(t, err)
		}
	}
	_, err := s.TryApply(t, "bank", kit.Workload(labtest.Name("probe"), "Delete", ""))
	if err != nil && strings.Contains(err.Error(), "belongs to no team") {
		t.Skip("the stack needs the teams of Pulumi.ci.yaml")
	}
	require.NoError(t, err)
}

// readAs reads an object as a Workload's role, from the bucket that a variable names.
func readAs(t *testing.T, namespace, workload, variable string) (string, error) {
	return awslab(t, "", "run", workload, "-n", namespace, "--", "sh", "-c", `aws s3 cp "s3://$`+variable+`/hello.txt" -`)
}

func TestABucketIsAdoptedRenamedAndMovedWithItsObjects(t *testing.T) {
	s := connect(t)
	needTeams(t, s)
	bucket, first, second := labtest.Name("acme-uploads"), labtest.Name("first"), labtest.Name("second")
	file := filepath.Join(t.TempDir(), "hello.txt")
	require.NoError(t, os.WriteFile(file, []byte("still here"), 0o600))
	aws(t, s, "s3", "mb", "s3://"+bucket)
	aws(t, s, "s3", "cp", file, "s3://"+bucket)
	aws(t, s, "s3api", "put-bucket-policy", "--bucket", bucket, "--policy", `{"Version":"2012-10-17","Statement":[{"Sid":"OldCDN",
		"Effect":"Allow","Principal":{"Service":"cloudfront.amazonaws.com"},"Action":"s3:GetObject","Resource":"arn:aws:s3:::`+bucket+`/*"}]}`)
	policy := func() string { return aws(t, s, "s3api", "get-bucket-policy", "--bucket", bucket) }
	entry := "{engine: s3, existing: " + bucket + "}"

	workload := s.Apply(t, "retail", kit.Workload(first, "Retain", "uploads: "+entry))[0]
	s.Eventually(t, kit.Fails(workload, "PartsSynced", "add `replace: [policy]`"))
	s.Eventually(t, func(context.Context) error {
		status, _ := awslab(t, "", "status")
		return kit.Want("status lists the policy", strings.Contains(status, "OldCDN"), true)
	})
	assert.Contains(t, policy(), "OldCDN")
	assert.Empty(t, strings.TrimSpace(aws(t, s, "s3api", "get-bucket-versioning", "--bucket", bucket)), "it is only read")

	s.ApplyAndWait(t, "retail", kit.Workload(first, "Retain", "uploads: {engine: s3, replace: [policy], existing: "+bucket+"}"))
	assert.NotContains(t, policy(), "OldCDN")
	assert.Equal(t, "still here", kit.Must(readAs(t, "retail", first, "UPLOADS_BUCKET_NAME"))(t))

	_, err := s.TryApply(t, "retail", kit.Workload(first, "Retain", "files: {engine: s3, movedFrom: {resource: uploads}}"))
	require.ErrorContains(t, err, "write existing: "+bucket)
	s.ApplyAndWait(t, "retail", kit.Workload(first, "Retain", "files: "+entry))
	assert.Equal(t, "still here", kit.Must(readAs(t, "retail", first, "FILES_BUCKET_NAME"))(t))

	// The new owner comes first, as it may in a sync.
	heir := s.Apply(t, "retail-new", kit.Workload(second, "Delete", "archive: "+entry))[0]
	s.Eventually(t, kit.Fails(heir, "PartsSynced", "already has an owner, Workload retail/"+first))
	s.ApplyAndWait(t, "retail", kit.Workload(first, "Retain", ""))
	s.Wait(t, heir)
	assert.Equal(t, "still here", kit.Must(readAs(t, "retail-new", second, "ARCHIVE_BUCKET_NAME"))(t))
	if s.Outputs.IAM == "enforce" {
		assert.Contains(t, refused(t, "retail", first, "aws s3 cp s3://"+bucket+"/hello.txt -"), "denied s3:GetObject")
	}
}

func TestATableIsRenamedAndMovedWithinItsTeamOnly(t *testing.T) {
	s := connect(t)
	needTeams(t, s)
	first, second, thief := labtest.Name("first"), labtest.Name("second"), labtest.Name("thief")
	workload := s.ApplyAndWait(t, "retail", kit.Workload(first, "Delete", "carts: {engine: dynamodb}"))[0]
	table := s.Variables(t, workload)["CARTS_TABLE_NAME"]
	aws(t, s, "dynamodb", "put-item", "--table-name", table, "--item", `{"id": {"S": "still here"}}`)
	scanAs := func(namespace, name, variable string) string {
		return kit.Must(awslab(t, "", "run", name, "-n", namespace, "--", "sh", "-c", `aws dynamodb scan --table-name "$`+variable+`"`))(t)
	}
	const renamed = "baskets: {engine: dynamodb, movedFrom: {resource: carts}"
	s.ApplyAndWait(t, "retail", kit.Workload(first, "Delete", renamed+"}"))
	assert.Contains(t, scanAs("retail", first, "BASKETS_TABLE_NAME"), "still here")

	moved := "orders: {engine: dynamodb, movedFrom: {namespace: retail, workload: " + first + ", resource: carts}}"
	for entry, refusal := range map[string]string{
		moved: "may not move workload:retail/" + first + "/carts",
		"a: {engine: dynamodb, existing: " + table + "}": "may not adopt dynamodb:" + table,
		"a: {engine: s3, existing: acme-uploads}":        "may not adopt s3:acme-uploads; add it to awslab:teams.bank.adoptable",
	} {
		_, err := s.TryApply(t, "bank", kit.Workload(thief, "Retain", entry))
		assert.ErrorContains(t, err, refusal)
	}

	s.ApplyAndWait(t, "retail", kit.Workload(first, "Delete", renamed+", deletionPolicy: Retain}"))
	s.ApplyAndWait(t, "retail", kit.Workload(first, "Delete", ""))
	s.ApplyAndWait(t, "retail-new", kit.Workload(second, "Delete", moved))
	assert.Contains(t, scanAs("retail-new", second, "ORDERS_TABLE_NAME"), "still here")
}

func TestABucketsNotificationsMoveFromAQueueToATopic(t *testing.T) {
	s := connect(t)
	if !slices.Contains(s.Services, "kms") {
		t.Skip("the stack lacks kms")
	}
	name := labtest.Name("told")
	to := func(target string) string {
		return kit.Workload(name, "Delete", "b: {engine: s3, notify: [{to: "+target+"}]}, queue: {engine: sqs}, topic: {engine: sns}")
	}
	bucket := s.Variables(t, s.ApplyAndWait(t, "default", to("queue"))[0])["B_BUCKET_NAME"]
	s.ApplyAndWait(t, "default", to("topic"))
	s.Eventually(t, func(context.Context) error {
		told := aws(t, s, "s3api", "get-bucket-notification-configuration", "--bucket", bucket)
		return kit.Want("only the topic is told", strings.Contains(told, "TopicArn") && !strings.Contains(told, "QueueArn"), true)
	})
}

func TestADatabaseIsAdoptedOnceItsPasswordMayGoAndGetsAUserOfItsOwn(t *testing.T) {
	s := connect(t)
	needDatabases(t, s)
	database, name := labtest.Name("legacy"), labtest.Name("heir")
	aws(t, s, "rds", "create-db-instance", "--db-instance-identifier", database, "--engine", "postgres", "--engine-version", "16",
		"--db-instance-class", "db.t3.medium", "--allocated-storage", "20", "--storage-encrypted",
		"--master-username", "boss", "--master-user-password", "made-by-hand")
	entry := "db: {engine: postgres, access: readwrite, existing: " + database
	workload := s.Apply(t, "default", kit.Workload(name, "Delete", entry+"}"))[0]
	s.Eventually(t, kit.Fails(workload, "PartsSynced", "the password of its master user boss"))

	_, message := kit.Condition(workload, "PartsSynced")
	accepting := regexp.MustCompile(`replace: \[.*\]`).FindString(message)
	s.ApplyAndWait(t, "default", kit.Workload(name, "Delete", entry+", "+accepting+"}"))
	address := s.Env(t, "default", name)["DB_DB_URL"]
	assert.Equal(t, "catalog_app", kit.Must(kit.QueryAt(t.Context(), address, "SELECT current_user"))(t))
	assert.Equal(t, "boss", strings.TrimSpace(aws(t, s, "rds", "describe-db-instances", "--db-instance-identifier", database,
		"--output", "text", "--query", "DBInstances[].MasterUsername")))
}
