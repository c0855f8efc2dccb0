package entries

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"k8s-lab.local/awslab/internal/live/adopt/tfstate"
)

// readers has, by Terraform's type, the function that makes a resource's entry. An error says why none can take it.
var readers = map[string]func(tfstate.Resource) (draft, error){
	"aws_db_instance":                   database,
	"aws_dynamodb_table":                table,
	"aws_elasticache_replication_group": cache,
	"aws_kinesis_stream":                stream,
	"aws_s3_bucket":                     bucket,
	"aws_secretsmanager_secret":         secret,
	"aws_sns_topic":                     topic,
	"aws_sqs_queue":                     queue,
	"aws_ssm_parameter":                 parameter,
}

func bucket(r tfstate.Resource) (draft, error) {
	a, err := decode[struct{ Bucket, ID string }](r)
	return draft{Entry: Entry{Engine: "s3", Existing: cmp.Or(a.Bucket, a.ID)}}, err
}

func queue(r tfstate.Resource) (draft, error) {
	a, err := decode[struct {
		Name                     string
		FIFOQueue                bool
		VisibilityTimeoutSeconds int
		MessageRetentionSeconds  int
	}](r)
	d := draft{Entry: Entry{
		Engine: "sqs", Existing: a.Name, FIFO: a.FIFOQueue,
		VisibilityTimeoutSeconds: a.VisibilityTimeoutSeconds, RetentionSeconds: a.MessageRetentionSeconds,
	}}
	if a.VisibilityTimeoutSeconds == 0 {
		d.note("an entry cannot have a visibility timeout of 0, so it has the default")
	}
	return d, err
}

func topic(r tfstate.Resource) (draft, error) {
	a, err := decode[struct{ Name string }](r)
	return draft{Entry: Entry{Engine: "sns", Existing: a.Name}}, err
}

func stream(r tfstate.Resource) (draft, error) {
	a, err := decode[struct {
		Name            string
		RetentionPeriod int
	}](r)
	return draft{Entry: Entry{Engine: "kinesis", Existing: a.Name, RetentionHours: a.RetentionPeriod}}, err
}

func secret(r tfstate.Resource) (draft, error) {
	a, err := decode[struct{ Name string }](r)
	return draft{Entry: Entry{Engine: "secret", Existing: a.Name}}, err
}

// parameter takes only a value that its author has called insecure. Any other may be a secret, whatever its type.
func parameter(r tfstate.Resource) (draft, error) {
	a, err := decode[struct{ Name, Type, InsecureValue string }](r)
	switch {
	case err != nil:
		return draft{}, err
	case a.Type != "String":
		return draft{}, errors.New("the catalog has only parameters of the type String")
	case a.InsecureValue == "":
		return draft{}, errors.New("a parameter's entry has its value, which may be a secret; if it is none, add " +
			"`{engine: parameter, existing: NAME, value: VALUE}` yourself")
	}
	return draft{Entry: Entry{Engine: "parameter", Existing: a.Name, Value: a.InsecureValue}}, nil
}

// sizes has the size that stands for each class of database and each type of cache node.
// An entry with no size keeps any other.
var sizes = map[string]string{
	"db.t3.medium": "small", "db.m5.large": "medium", "db.m5.2xlarge": "large",
	"cache.t4g.small": "small", "cache.m7g.large": "medium", "cache.m7g.2xlarge": "large",
}

func database(r tfstate.Resource) (draft, error) {
	a, err := decode[struct {
		Identifier, InstanceClass, ReplicateSourceDB string
		Engine, EngineVersion, EngineVersionActual   string
		AllocatedStorage, MaxAllocatedStorage        int
		MultiAZ, StorageEncrypted                    bool
	}](r)
	switch {
	case err != nil:
		return draft{}, err
	case a.Engine != "postgres":
		return draft{}, fmt.Errorf("the catalog has no %s databases", a.Engine)
	case a.ReplicateSourceDB != "":
		return draft{}, errors.New("the catalog has no read replicas")
	case !a.StorageEncrypted:
		return draft{}, errors.New("the catalog takes only a database that is encrypted")
	}
	major, _, _ := strings.Cut(cmp.Or(a.EngineVersionActual, a.EngineVersion), ".")
	e := Entry{
		Engine: "postgres", Existing: a.Identifier, Version: major, Size: sizes[a.InstanceClass],
		HighAvailability: a.MultiAZ, StorageGB: a.AllocatedStorage,
	}
	withLimit := e
	withLimit.MaxStorageGB = a.MaxAllocatedStorage
	withoutStorage := e
	withoutStorage.StorageGB = 0
	return draft{Entry: withLimit, plainer: []Entry{e, withoutStorage}}, nil
}

func cache(r tfstate.Resource) (draft, error) {
	a, err := decode[struct {
		TransitEncryptionMode, GlobalReplicationGroupID          string
		UserGroupIDs                                             []string
		ID, NodeType                                             string
		ClusterEnabled, AutomaticFailoverEnabled, MultiAZEnabled bool
		// Some providers have these as texts.
		AtRestEncryptionEnabled, TransitEncryptionEnabled any
	}](r)
	needsTLS := fmt.Sprint(a.TransitEncryptionEnabled) == "true" && a.TransitEncryptionMode != "preferred"
	switch {
	case err != nil:
		return draft{}, err
	case a.ClusterEnabled || a.GlobalReplicationGroupID != "" || len(a.UserGroupIDs) > 0:
		return draft{}, errors.New("the catalog has no caches in cluster mode, in a global datastore or with user groups")
	case fmt.Sprint(a.AtRestEncryptionEnabled) != "true" || !needsTLS:
		return draft{}, errors.New("the catalog takes only a cache that is encrypted at rest and requires TLS")
	}
	return draft{Entry: Entry{
		Engine: "redis", Existing: a.ID, Size: sizes[a.NodeType],
		HighAvailability: a.AutomaticFailoverEnabled && a.MultiAZEnabled,
	}}, nil
}
