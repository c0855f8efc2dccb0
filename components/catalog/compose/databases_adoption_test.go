package compose_test

import (
	"maps"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"k8s-lab.local/awslab/internal/testutil"
)

const (
	// terraformed is a database that has next to nothing in common with the catalog's.
	terraformed = `engine: postgres, engineVersion: '14.12', engineVersionActual: '14.12', address: db.example.com, port: 5433,
		resourceId: db-1, username: Boss, instanceClass: db.r6g.large, multiAz: true, allocatedStorage: 2000, storageType: io1,
		storageEncrypted: true, backupRetentionPeriod: 30, autoMinorVersionUpgrade: false, dbSubnetGroupName: private,
		vpcSecurityGroupIds: [sg-theirs], parameterGroupName: tuned, deletionProtection: true`
	terraformedCache = `description: Sessions, engine: valkey, engineVersion: '8.0', nodeType: cache.r7g.large, port: 6380,
		primaryEndpointAddress: cache.example.com, numCacheClusters: 3, automaticFailoverEnabled: true, multiAzEnabled: false,
		atRestEncryptionEnabled: 'true', transitEncryptionEnabled: true, kmsKeyId: theirs, snapshotRetentionLimit: 14,
		subnetGroupName: private, securityGroupIds: [sg-theirs]`
)

func cacheWith(options string) string {
	return "resources: {db: {engine: redis, access: readwrite, " + options + "}}"
}

func TestAnAdoptedServerLosesOnlyItsPassword(t *testing.T) {
	for _, c := range []struct {
		resource, has, url string
		entry              func(string) string
	}{
		{"Instance acme", terraformed, "@db.example.com:5433/postgres?", databaseWith},
		{"ReplicationGroup acme", terraformedCache, "@cache.example.com:6380", cacheWith},
	} {
		a := newAccount(t, "aws")
		a.has(c.resource, c.has)
		before := maps.Clone(a.aws[c.resource])
		assert.Contains(t, a.apply("shop/app", c.entry("existing: acme")).Error, "add `replace: [password]`")
		assert.Empty(t, a.done("acme"))
		assert.NotContains(t, kinds(a.results["shop/app"].Objects), "Job")

		result := a.apply("shop/app", c.entry("existing: acme, replace: [password]"))
		assert.Empty(t, result.Error)
		assert.Empty(t, a.done("SubnetGroup"))
		for name, value := range before {
			assert.EqualValues(t, value, a.aws[c.resource][name], name)
		}
		assert.NotContains(t, a.aws[c.resource], "dbName", "it cannot be given one")
		assert.True(t, a.aws[c.resource]["passwordWoVersion"] != nil || a.aws[c.resource]["authTokenUpdateStrategy"] == "SET")
		assert.Contains(t, stored(t, a.parts["shop/app"]["db.secret"], "url"), c.url)
	}
}

func TestTheUsersOfAnAdoptedDatabaseAreMadeByItsOwnMaster(t *testing.T) {
	for master, says := range map[string][]string{
		"Boss": {`'"Boss"'::regrole`, "CREATE ROLE catalog_app'", "postgresql://catalog_app:"},
		"app":  {`'app'::regrole AND defaclobjtype`, "CREATE ROLE catalog_app'", "postgresql://catalog_app:"},
	} {
		a := newAccount(t, "aws")
		a.has("Instance acme", strings.Replace(terraformed, "Boss", master, 1)+", dbName: Shop")
		result := a.apply("shop/app", databaseWith("existing: acme, replace: [password]"))
		pod := spec(part(t, result.Objects, "Job"), "template").(map[string]any)["spec"].(map[string]any)
		container := pod["containers"].([]any)[0].(map[string]any)
		text := container["command"].([]any)[2].(string) + stored(t, a.parts["shop/app"]["db.secret"], "url")
		for _, piece := range append(says, `ON DATABASE "Shop"`) {
			assert.Contains(t, text, piece)
		}
		assert.Contains(t, container["env"], map[string]any{"name": "PGUSER", "value": master})
		assert.Contains(t, container["env"], map[string]any{"name": "PGPORT", "value": "5433"})
	}
}

func TestWhatCannotBeAdoptedOrWouldGoIsNamed(t *testing.T) {
	for _, c := range []struct{ has, entry, says string }{
		{strings.Replace(terraformed, "engine: postgres", "engine: mysql", 1), "", "engine is mysql"},
		{terraformed + ", replicateSourceDb: primary", "", "a replica of primary"},
		{strings.Replace(terraformed, "storageEncrypted: true", "storageEncrypted: false", 1), "", "not encrypted"},
		{terraformed, "storageGB: 100", "remove storageGB"},
		{terraformed, "version: '17', size: small", "replace: [engineVersion, instanceClass, password]"},
		{terraformed + ", publiclyAccessible: true", "", "replace: [password, publiclyAccessible]"},
		{terraformed + ", masterUserSecret: [{secretArn: theirs}]", "", "replace: [masterUserSecret, password]"},
		{terraformedCache + ", clusterEnabled: true", "", "cluster mode"},
		{terraformedCache + ", userGroupIds: [g]", "", "user group"},
		{terraformedCache + ", transitEncryptionMode: preferred", "", "without TLS"},
		{strings.Replace(terraformedCache, "'true'", "'false'", 1), "", "not encrypted at rest"},
		{terraformedCache, "highAvailability: false", "replace: [automaticFailoverEnabled, numCacheClusters, password]"},
	} {
		resource, entry := "Instance acme", databaseWith
		if strings.Contains(c.has, "valkey") {
			resource, entry = "ReplicationGroup acme", cacheWith
		}
		a := newAccount(t, "aws")
		a.has(resource, c.has)
		assert.Contains(t, a.apply("shop/app", entry("existing: acme, replace: [password], "+c.entry)).Error, c.says)
		assert.Empty(t, a.done("acme"), c.says)
	}
}

func TestAManagedPasswordIsClaimedAndThenReplaced(t *testing.T) {
	a := newAccount(t, "aws")
	a.has("Instance acme", terraformed+", masterUserSecret: [{secretArn: theirs}]")
	a.edit("shop/app", databaseWith("existing: acme, replace: [masterUserSecret, password]"))
	database := a.aws["Instance acme"]
	for i := 0; database["manageMasterUserPassword"] != true; i++ {
		require.Less(t, i, 10)
		a.step("shop/app")
	}
	assert.NotContains(t, database, "passwordSecretRef", "RDS refuses a password beside that")

	a.settle()
	assert.Equal(t, false, database["manageMasterUserPassword"])
	assert.Contains(t, database, "passwordWoVersion")
	assert.NotContains(t, kinds(a.results["shop/app"].Objects), "Job")
	delete(database, "masterUserSecret")
	a.settle()
	assert.Contains(t, kinds(a.results["shop/app"].Objects), "Job")
}

// step composes a Workload once, and lets the provider reconcile its parts.
func (a *account) step(workload string) {
	a.compose(workload)
	for _, part := range a.parts[workload] {
		a.poll(part)
	}
}

func TestALostDatabaseIsRestoredUnderItsNameAndGetsTheSecretsPassword(t *testing.T) {
	a := newAccount(t, "aws")
	a.apply("shop/app", databaseWith("version: '17', storageGB: 50"))
	name := a.parts["shop/app"]["db.main"].GetName()
	resource, lost := "Instance "+name, a.aws["Instance "+name]
	delete(a.aws, resource)
	a.settle()
	assert.Contains(t, a.results["shop/app"].Error, "aws rds describe-db-snapshots")

	a.edit("shop/app", databaseWith("version: '17', storageGB: 50, restoreFrom: "+name+"-final-1"))
	for i := 0; a.aws[resource] == nil; i++ {
		require.Less(t, i, 10)
		a.step("shop/app")
	}
	restored := a.aws[resource]
	assert.Equal(t, name+"-final-1", restored["snapshotIdentifier"])
	assert.NotContains(t, restored, "engineVersion", "RDS may refuse either for that snapshot")
	assert.NotContains(t, restored, "allocatedStorage")
	maps.Copy(restored, map[string]any{"engineVersion": "16.9", "allocatedStorage": int64(20)})
	a.poll(a.parts["shop/app"]["db.main"])
	set(t, a.parts["shop/app"]["db.main"], "status.conditions", "[{type: Ready, status: 'True'}, {type: Synced, status: 'True'}]")
	a.compose("shop/app")
	assert.NotContains(t, a.parts["shop/app"]["db.main"].GetAnnotations(), "platform.io/gone", "the real provider gives no generation")
	a.settle()
	assert.Empty(t, a.results["shop/app"].Error)
	assert.Equal(t, "17", restored["engineVersion"])
	assert.EqualValues(t, 50, restored["allocatedStorage"])
	assert.NotEqual(t, lost["passwordWoVersion"], restored["passwordWoVersion"])

	for _, option := range []string{"restoreFrom: any-other", ""} {
		assert.Empty(t, a.apply("shop/app", databaseWith("version: '17', storageGB: 50, "+option)).Error)
		assert.Empty(t, a.calls)
		assert.Equal(t, "<nil>", asked(a.parts["shop/app"]["db.main"], "snapshotIdentifier"))
	}
}

func TestADatabaseIsMadeOnlyFromItsTeamsSnapshots(t *testing.T) {
	cfg := testutil.Config(t, "prod", testutil.AWS,
		"teams: {retail: {namespaces: [shop], allowedEngines: [postgres, s3], adoptable: ['postgres:pro*', acme, 's3:files']}}")
	renderer, err := cfg.Compose().Renderer()
	require.NoError(t, err)
	own := part(t, render(t, cfg, object("Workload", databaseWith(""))).Objects, "Instance").GetName()
	const other, night = "prod-pay-db-0123456789abcdef", "-2027-01-01-03-10"
	here := "arn:aws:rds:us-east-1:" + cfg.Compose().AccountID + ":snapshot:"
	for snapshot, allowed := range map[string]bool{
		own + "-final-1": true, "rds:" + own + night: true, here + own + "-final-1": true,
		"promo": true, "rds:acme" + night: true,
		other + "-final-1": false, "rds:" + other + night: false, strings.ToUpper(other) + "-final-1": false, here + other: false,
		"acme-final": false, "rds:acme-2" + night: false, "files": false,
		"arn:aws:rds:us-east-1:999999999999:snapshot:" + own + "-final-1": false,
	} {
		a := newAccount(t, "aws")
		a.renderer = renderer
		result := a.apply("shop/app", databaseWith("restoreFrom: '"+snapshot+"'"))
		assert.Equal(t, allowed, len(a.done("create Instance")) == 1, snapshot)
		assert.Equal(t, allowed, !strings.Contains(result.Error, "neither a snapshot of this entry"), snapshot)
	}
}

func TestADatabaseThatIsMadeUnderAnExistingNameGetsItsSubnetsFirst(t *testing.T) {
	a := newAccount(t, "aws")
	a.apply("shop/app", databaseWith("existing: acme, restoreFrom: 'rds:acme-2027-01-01-03-10'"))
	made := a.done("create")
	require.Contains(t, made, "create Instance acme")
	assert.Regexp(t, "create SubnetGroup .*create Instance", strings.Join(made, ","))

	a = newAccount(t, "aws")
	a.has("Instance acme", terraformed)
	a.apply("shop/app", databaseWith("existing: acme, whenGone: StartEmpty"))
	assert.Len(t, a.done("delete SubnetGroup"), len(a.done("create SubnetGroup")), "none is left behind")
}

func TestALabIgnoresRestoreFromAndKeepsARenamedServersVolume(t *testing.T) {
	w := newWorld(t, "lab", databaseWith("restoreFrom: of-prod"))
	assert.NotContains(t, w.aws["db.main"], "snapshotIdentifier")
	before := statefulSet(t, w.result.Objects)
	w.apply("resources: {orders: {engine: postgres, access: readwrite, movedFrom: {resource: db}}}")
	after := statefulSet(t, w.result.Objects)
	assert.Equal(t, before.Name, after.Name)
	assert.Equal(t, before.Spec.VolumeClaimTemplates, after.Spec.VolumeClaimTemplates, "Kubernetes refuses any change of these")
}
