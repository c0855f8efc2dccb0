package rules

import (
	"slices"
	"strings"

	"k8s-lab.local/awslab/internal/managed"
)

// login has the fields in which a kind of database takes its first user.
type login struct{ user, passwordSecret, writeOnlySecret string }

var logins = map[string]login{
	"rds/Instance": {"username", "passwordSecretRef", "passwordWoSecretRef"},
	"rds/Cluster":  {"masterUsername", "masterPasswordSecretRef", "masterPasswordWoSecretRef"},
}

// copiedFrom are the fields by which a database gets its users from another.
var copiedFrom = []string{
	"replicateSourceDb", "snapshotIdentifier", "restoreToPointInTime", "replicationSourceIdentifier", "globalClusterIdentifier",
}

func checkDatabase(r resource) {
	if fields, ok := logins[r.Kind()]; ok {
		checkLogin(r, fields)
	}
	// For an Instance, the provider ignores a version that is lower than AWS's.
	if r.Kind() == "rds/ClusterInstance" {
		checkMinorVersion(r)
	}
}

// checkLogin refuses a new database that nobody could log in to.
func checkLogin(r resource, fields login) {
	if !r.Policies().May(managed.Create) || mayExist(r) || slices.ContainsFunc(copiedFrom, r.Gives) {
		return
	}
	if !r.Gives(fields.user) {
		r.Fail(forProvider+fields.user, "is missing, and AWS makes no database without it; add it")
	}
	switch {
	case r.Gives(fields.passwordSecret):
	case r.Argument("autoGeneratePassword") == true:
		r.Fail(forProvider+"autoGeneratePassword", "has no Secret to put the password in; name one in %s", fields.passwordSecret)
	case r.Argument("manageMasterUserPassword") != true && !r.Gives(fields.writeOnlySecret):
		r.Fail(forProvider+fields.passwordSecret, "is missing; add it, or set manageMasterUserPassword: true")
	}
}

// checkMinorVersion warns of a version that AWS will move away from, and that the provider then cannot restore.
func checkMinorVersion(r resource) {
	version := r.Text(forProvider + "engineVersion")
	// PostgreSQL's major version is one number, and that of the other engines two.
	majorDots := 1
	if strings.Contains(r.Text(forProvider+"engine"), "postgres") {
		majorDots = 0
	}
	if strings.Count(version, ".") > majorDots && r.Argument("autoMinorVersionUpgrade") != false && !r.OfCatalog &&
		r.Policies().May(managed.Update) {
		r.Warn(forProvider+"engineVersion", "pins a minor version while autoMinorVersionUpgrade is on, so once AWS upgrades "+
			"it the provider tries to go back for ever; move it to initProvider, or turn the upgrades off")
	}
}
