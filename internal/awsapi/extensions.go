package awsapi

// RDSExtensions come with PostgreSQL, which keeps them for superusers. On RDS, the master user may install them.
var RDSExtensions = []string{
	"amcheck", "autoinc", "bloom", "dblink", "earthdistance", "insert_username", "intagg", "moddatetime",
	"pg_buffercache", "pg_freespacemap", "pg_prewarm", "pg_stat_statements", "pg_visibility", "pgrowlocks",
	"pgstattuple", "postgres_fdw", "refint", "sslinfo",
}
