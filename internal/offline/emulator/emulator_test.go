package emulator_test

import (
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/sqs"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/internal/lab/labaws"
	"k8s-lab.local/awslab/internal/offline/emulator"
	"k8s-lab.local/awslab/internal/offline/tools"
)

func TestHardKillLosesOnlyWhatCameAfterTheLastSaveAndABadStoreIsKept(t *testing.T) {
	if !tools.Python.Cached() {
		t.Skip("moto is not cached; `awslab up --cluster embedded` fetches it")
	}
	free, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	require.NoError(t, free.Close())
	dir, address := t.TempDir(), free.Addr().(*net.TCPAddr)
	store, client := filepath.Join(dir, "store"), sqs.NewFromConfig(labaws.Config("http://"+address.String(), "us-east-1"))
	command := func(frequency string) *exec.Cmd {
		cmd := exec.CommandContext(t.Context(), tools.Python.Path("bin/python3"), "-B", "-m", emulator.Module)
		cmd.Env = []string{"GATEWAY_HOST=127.0.0.1", fmt.Sprint("GATEWAY_PORT=", address.Port), "LOCALSTACK_HOST=lab", "PERSIST_BASE_DIR=" + dir, "PERSIST_FREQUENCY=" + frequency, "AWS_EC2_METADATA_DISABLED=true"}
		return cmd
	}
	// life runs the emulator, makes a queue, and returns the queues that it started with.
	life := func(frequency, queue string, end syscall.Signal) (found []string) {
		cmd := command(frequency)
		require.NoError(t, cmd.Start())
		require.NoError(t, kube.Poll(t.Context(), 2*time.Minute, func(ctx context.Context) error {
			list, err := client.ListQueues(ctx, nil)
			if err == nil {
				found = list.QueueUrls
			}
			return err
		}))
		_, err := client.CreateQueue(t.Context(), &sqs.CreateQueueInput{QueueName: &queue})
		require.NoError(t, err)
		require.NoError(t, kube.Poll(t.Context(), time.Minute, func(context.Context) error {
			_, err := os.Stat(store)
			return err
		}))
		require.NoError(t, cmd.Process.Signal(end))
		_ = cmd.Wait()
		return found
	}
	const prefix = "http://lab/000000000000/"
	assert.Empty(t, life("0.2", "saved", syscall.SIGKILL))
	assert.Equal(t, []string{prefix + "saved"}, life("600", "lost", syscall.SIGKILL))
	// A kill in the middle of a save leaves this behind.
	require.NoError(t, os.WriteFile(store+".new", []byte("torn"), 0o600))
	assert.Equal(t, []string{prefix + "saved"}, life("600", "stopped", syscall.SIGTERM))
	assert.ElementsMatch(t, []string{prefix + "saved", prefix + "stopped"}, life("600", "last", syscall.SIGKILL))

	require.NoError(t, os.WriteFile(store, []byte("not a store"), 0o600))
	output, err := command("0.2").CombinedOutput()
	require.Error(t, err)
	assert.Contains(t, string(output), "The file is kept")
	kept, err := os.ReadFile(store)
	require.NoError(t, err)
	assert.Equal(t, "not a store", string(kept))
}

// patched runs Python on moto with the patches applied, and returns what it prints.
func patched(t *testing.T, script string) string {
	t.Helper()
	if !tools.Python.Cached() {
		t.Skip("moto is not cached; `awslab up --cluster embedded` fetches it")
	}
	cmd := exec.CommandContext(t.Context(), tools.Python.Path("bin/python3"), "-B", "-c", "from awslab_emulator import ACCOUNT, patches\npatches.apply()"+script)
	cmd.Env = []string{"AWS_EC2_METADATA_DISABLED=true", "PATH=/bin"}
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
kms = patches.KmsBackend("us-east-1", ACCOUNT)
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
