package emulator_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

const aDatabase = `
from moto.rds.models import rds_backends
rds = rds_backends[ACCOUNT]["us-east-1"]
def create(name, **more):
    return rds.create_db_instance({"db_instance_identifier": name, "db_instance_class": "db.t3.medium", "engine": "postgres",
        "engine_version": "16.8", "port": 5432, "storage_type": "gp3", "allocated_storage": 100, **more})
def modify(name, **change):
    try:
        print("speed", rds.modify_db_instance(name, change).iops)
    except patches.databases.RDSClientError:
        print("refused")
`

func TestRDSRefusesWhatTheRealOneDoes(t *testing.T) {
	const major, own = ", allow_major_version_upgrade=True", `, db_parameter_group_name="own"`
	const managed = ", manage_master_user_password=True"
	cases := []struct{ made, change, want string }{
		{"", "allocated_storage=20", "refused"},
		{"", "allocated_storage=109", "refused"},
		{"", "iops=12000", "refused"},
		{"", "allocated_storage=400, iops=3000", "refused"},
		{"", "allocated_storage=400, iops=12000", "speed 12000"},
		{"", "max_allocated_storage=109", "refused"},
		{"", "max_allocated_storage=110", "speed 3000"},
		{"", "max_allocated_storage=100", "speed 3000"},
		{"", `engine_version="16.7"`, "refused"},
		{"", `engine_version="16.10"`, "speed 3000"},
		{"", `engine_version="15"` + major, "refused"},
		{"", `engine_version="17.3"` + major, "refused"},
		{"", `engine_version="17.4"`, "refused"},
		{"", `engine_version="17.4"` + major, "speed 3000"},
		{"", `engine_version="17", db_parameter_group_name="default.postgres16"` + major, "refused"},
		{own, `engine_version="17.4"` + major, "refused"},
		{managed, `master_user_password="new-password"`, "refused"},
		{managed, "manage_master_user_password=True", "speed 3000"},
		{managed, `master_user_password="new-password", manage_master_user_password=False`, "speed 3000"},
	}
	script := aDatabase + `rds.create_db_parameter_group(
    {"db_parameter_group_name": "own", "db_parameter_group_family": "postgres16", "description": "own"})`
	for i, c := range cases {
		name := `"` + strings.Repeat("d", i+1) + `"`
		script += "\ncreate(" + name + c.made + ")\nmodify(" + name + ", " + c.change + ")"
	}
	answers := strings.Split(patched(t, script), "\n")
	for i, c := range cases {
		assert.Equal(t, c.want, answers[i], c)
	}
}

func TestARestoredDatabaseHasTheSnapshotsVolumeAndNotItsProtection(t *testing.T) {
	assert.Equal(t, "16.8 100 3000 False\n", patched(t, aDatabase+`
create("old", deletion_protection=True)
rds.create_db_snapshot("old", "snapshot")
new = rds.restore_db_instance_from_db_snapshot("snapshot", {"db_instance_identifier": "new", "deletion_protection": False})
print(new.engine_version, new.allocated_storage, new.iops, new.deletion_protection)`))
}
