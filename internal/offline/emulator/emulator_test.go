package emulator_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// patched runs Python on moto with the patches applied, and returns what it prints.
func patched(t *testing.T, script string) string {
	t.Helper()
	cmd := python(t, t.TempDir(), "-c", "from awslab_emulator import ACCOUNT, patches\npatches.apply()"+script)
	output, err := cmd.CombinedOutput()
	require.NoError(t, err, string(output))
	return string(output)
}

func TestAPolicyThatIsAttachedCannotBeDeleted(t *testing.T) {
	assert.Regexp(t, "(DeleteConflictException\n){3}", patched(t, `
iam = patches.iam.iam_backends[ACCOUNT]["aws"]
document = '{"Version": "2012-10-17", "Statement": [{"Effect": "Allow", "Action": "s3:GetObject", "Resource": "*"}]}'
arn = iam.create_policy("", "/", document, "p", []).arn
iam.create_role("a", "{}", "/", None, "", [], None)
iam.create_user("us-east-1", "a")
iam.create_group("a")
for holder in ("role", "user", "group"):
    getattr(iam, "attach_%s_policy" % holder)(arn, "a")
    try:
        iam.delete_policy(arn)
    except Exception as error:
        print(type(error).__name__)
    getattr(iam, "detach_%s_policy" % holder)(arn, "a")
iam.delete_policy(arn)
iam.delete_role("a")`))
}

func TestADefaultKeyIsAWSsOwn(t *testing.T) {
	assert.Contains(t, patched(t, `
kms = patches.keys.KmsBackend("us-east-1", ACCOUNT)
print("managed by", kms.keys[kms._generate_default_keys("alias/aws/dynamodb")].key_manager)`), "managed by AWS")
}

func TestEachDatabaseIsFoundByAnIDOfItsOwn(t *testing.T) {
	assert.Equal(t, "one\ntwo\nreplica\nrestored\n", patched(t, `
from moto.rds.models import rds_backends
rds = rds_backends[ACCOUNT]["us-east-1"]
for name in ("one", "two"):
    rds.create_db_instance({"db_instance_identifier": name, "db_instance_class": "db.t3.medium", "engine": "postgres", "port": 5432})
rds.create_db_instance_read_replica({"db_instance_identifier": "replica", "source_db_instance_identifier": "one"})
rds.create_db_snapshot("two", "snapshot")
rds.restore_db_instance_from_db_snapshot("snapshot", {"db_instance_identifier": "restored"})
for database in rds.describe_db_instances():
    found = rds.describe_db_instances(filters={"dbi-resource-id": [database.dbi_resource_id]})
    print(*(d.db_instance_identifier for d in found))`))
}

func TestWhatAWSRefusesIsRefusedAndLeavesTheJournalWhole(t *testing.T) {
	s := start(t, t.TempDir())
	output, err := python(t, "", "testdata/refused.py", s.url).CombinedOutput()
	require.NoError(t, err, string(output))
	s.kill(t)
	start(t, s.dir).stop(t)
}
