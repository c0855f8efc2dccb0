package fields

import (
	"slices"
	"strings"
)

// Effect is what an edit does to a running resource, beyond changing the value.
type Effect int

// The effects.
const (
	NoEffect Effect = iota
	// Restarts is an outage, at once or in the next maintenance window.
	Restarts
	// RestartsNow is an outage that no window delays.
	RestartsNow
	// NeedsRestart is an edit that counts only once someone restarts the resource.
	NeedsRestart
	// Rotates gives the resource another password.
	Rotates
	// RebuildsIndex deletes an index of a table, and fills a new one.
	RebuildsIndex
)

// effects has the paths of each kind's fields, by their effect.
var effects = map[string]map[Effect]string{
	"dynamodb/Table": {RebuildsIndex: `globalSecondaryIndex.hashKey globalSecondaryIndex.rangeKey
		globalSecondaryIndex.keySchema.attributeName globalSecondaryIndex.keySchema.keyType
		globalSecondaryIndex.projectionType globalSecondaryIndex.nonKeyAttributes`},
	"ec2/Instance": {RestartsNow: "instanceType userData userDataBase64"},
	"elasticache/ReplicationGroup": {
		Restarts: "engine engineVersion nodeType",
		Rotates:  "authTokenSecretRef",
	},
	"rds/Cluster": {
		Restarts:     "dbClusterInstanceClass engineVersion",
		RestartsNow:  "port",
		NeedsRestart: "dbClusterParameterGroupName",
		Rotates:      "masterPasswordSecretRef masterPasswordWoVersion",
	},
	"rds/ClusterInstance": {
		Restarts:     "caCertIdentifier instanceClass",
		NeedsRestart: "dbParameterGroupName",
	},
	"rds/Instance": {
		Restarts:     "caCertIdentifier dbSubnetGroupName engineVersion identifier instanceClass networkType",
		RestartsNow:  "port",
		NeedsRestart: "dedicatedLogVolume parameterGroupName",
		Rotates:      "passwordSecretRef passwordWoVersion",
	},
}

// Effect says what an edit of the field from one value to another does. A value that is not set is nil.
func (f *Field) Effect(before, after any) Effect {
	if f == nil {
		return NoEffect
	}
	// RDS restarts an instance to switch its backups on or off.
	if f.Kind == "rds/Instance" && f.Path == "backupRetentionPeriod" && (before == 0.0) != (after == 0.0) {
		return Restarts
	}
	for effect, paths := range effects[f.Kind] {
		if slices.Contains(strings.Fields(paths), f.Path) {
			return effect
		}
	}
	return NoEffect
}
