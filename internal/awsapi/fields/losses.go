package fields

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"
)

// Loss is a field whose edit can make AWS delete data, although the resource stays.
type Loss struct {
	// Kind and Path are as in Field. The kind need not be in the table of fields.
	Kind, Path string
	// Data names what is deleted.
	Data string
	// destroys is true if the new value keeps less than the old. A value that is not set is nil.
	destroys func(before, after any) bool
	// while, if set, is the path of a switch or block without which there was no such data.
	while string
}

const (
	backups   = "backups older than the new period"
	snapshots = "snapshots older than the new period"
	insights  = "performance history older than the new period"
	replicas  = "the replicas that are no longer listed"
)

var losses = []Loss{
	{"backup/Plan", "rule.copyAction.lifecycle.deleteAfter", "copies older than the new period", expiresSooner, ""},
	{"backup/Plan", "rule.lifecycle.deleteAfter", backups, expiresSooner, ""},
	{"cloudtrail/EventDataStore", "retentionPeriod", "events older than the new period", shorter(2555), ""},
	{"cloudwatchevents/Archive", "retentionDays", "events older than the new period", expiresSooner, ""},
	{"cloudwatchlogs/Group", "retentionInDays", "logs older than the new period", expiresSooner, ""},
	{"dlm/LifecyclePolicy", "policyDetails.schedule.retainRule.count", "the oldest snapshots", expiresSooner, ""},
	{"dlm/LifecyclePolicy", "policyDetails.schedule.retainRule.interval", snapshots, expiresSooner, ""},
	{"docdb/Cluster", "backupRetentionPeriod", backups, shorter(1), ""},
	{"dynamodb/GlobalTable", "replica", replicas, dropsItem("regionName"), ""},
	{"dynamodb/Table", "pointInTimeRecovery.enabled", "all points of recovery", switchedOff, ""},
	{"dynamodb/Table", "pointInTimeRecovery.recoveryPeriodInDays", backups, shorter(35), "pointInTimeRecovery.enabled"},
	{"dynamodb/Table", "replica", replicas, dropsItem("regionName"), ""},
	{"dynamodb/Table", "ttl", "items whose attribute has a time in the past", startsToExpire, ""},
	{"ecr/LifecyclePolicy", "policy", "the images that its rules select", expiresMoreImages, ""},
	{"elasticache/Cluster", "snapshotRetentionLimit", snapshots, shorter(0), ""},
	{"elasticache/ReplicationGroup", "snapshotRetentionLimit", snapshots, shorter(0), ""},
	{"elasticache/ServerlessCache", "snapshotRetentionLimit", snapshots, shorter(0), ""},
	{"fsx/LustreFileSystem", "automaticBackupRetentionDays", backups, shorter(0), ""},
	{"fsx/OntapFileSystem", "automaticBackupRetentionDays", backups, shorter(0), ""},
	{"fsx/WindowsFileSystem", "automaticBackupRetentionDays", backups, shorter(7), ""},
	{"keyspaces/Table", "defaultTimeToLive", "rows older than the new period", expiresSooner, ""},
	{"kinesis/Stream", "retentionPeriod", "records older than the new period", shorter(24), ""},
	{"kinesisvideo/Stream", "dataRetentionInHours", "video older than the new period", shorter(0), ""},
	{"lambda/EventSourceMapping", "maximumRecordAgeInSeconds", "unread records past the new age", expiresSooner, ""},
	{"lambda/Function", "durableConfig.retentionPeriod", "history older than the new period",
		shorter(14), "durableConfig"},
	{"memorydb/Cluster", "snapshotRetentionLimit", snapshots, shorter(0), ""},
	{"neptune/Cluster", "backupRetentionPeriod", backups, shorter(1), ""},
	{"rds/Cluster", "backtrackWindow", "the records for backtracking past the new window", shorter(0), ""},
	{"rds/Cluster", "backupRetentionPeriod", backups, shorter(1), ""},
	{"rds/Cluster", "performanceInsightsRetentionPeriod", insights, shorter(0), ""},
	{"rds/ClusterInstance", "performanceInsightsRetentionPeriod", insights, shorter(0), ""},
	{"rds/Instance", "backupRetentionPeriod", backups, shorter(1), ""},
	{"rds/Instance", "performanceInsightsRetentionPeriod", insights, shorter(0), ""},
	{"redshift/Cluster", "automatedSnapshotRetentionPeriod", snapshots, shorter(1), ""},
	{"redshift/Cluster", "manualSnapshotRetentionPeriod", snapshots, expiresSooner, ""},
	{"s3/BucketLifecycleConfiguration", "rule", "objects that the rules expire", expiresMoreObjects, ""},
	{"s3/BucketLifecycleConfiguration", "rule", "old versions that the rules expire", expiresMoreVersions, ""},
	{"secretsmanager/Secret", "replica", replicas, dropsItem("region"), ""},
	{"sns/Topic", "archivePolicy", "archived messages older than the new period", archivesLess, ""},
	{"sqs/Queue", "messageRetentionSeconds", "messages older than the new period", shorter(345600), ""},
	{"timestreamwrite/Table", "retentionProperties.magneticStoreRetentionPeriodInDays",
		"records older than the new period", shorter(73000), ""},
}

// LossesOf lists the losses of one kind.
func LossesOf(service, kind string) (own []Loss) {
	name := service + "/" + kind
	for _, loss := range losses {
		if loss.Kind == name {
			own = append(own, loss)
		}
	}
	return own
}

// Happens reports whether an edit from one spec.forProvider to another deletes the data. Numbers are float64.
func (l Loss) Happens(before, after map[string]any) bool {
	if l.while != "" {
		on := valueAt(before, l.while)
		if on == nil || on == false {
			return false
		}
	}
	return l.happensBelow(before, after, strings.Split(l.Path, "."))
}

// IsSet reports whether a spec.forProvider gives the field a value.
func (l Loss) IsSet(forProvider map[string]any) bool { return valueAt(forProvider, l.Path) != nil }

func (l Loss) happensBelow(before, after any, names []string) bool {
	if len(names) == 0 {
		return l.destroys(before, after)
	}
	old, now := blocks(before), blocks(after)
	if len(now) == 0 || itemName(now[0]) == nil {
		return l.happensBelow(valueAt(before, names[0]), valueAt(after, names[0]), names[1:])
	}
	// Each named item, such as a backup plan's rule, governs only what it has made itself.
	for _, item := range now {
		i := slices.IndexFunc(old, func(was map[string]any) bool { return itemName(was) == itemName(item) })
		if i >= 0 && l.happensBelow(old[i][names[0]], item[names[0]], names[1:]) {
			return true
		}
	}
	return false
}

// itemName tells the items of a list apart. It is nil for a block that is alone of its kind.
func itemName(block map[string]any) any {
	for _, key := range []string{"ruleName", "destinationVaultArn"} {
		if name, ok := block[key].(string); ok {
			return name
		}
	}
	name, ok := block["name"].(string)
	if ok && block["retainRule"] != nil {
		return name
	}
	return nil
}

// blocks returns a value's mappings, whether it is one or a list of them.
func blocks(value any) (all []map[string]any) {
	items, isList := value.([]any)
	if !isList {
		items = []any{value}
	}
	for _, item := range items {
		if block, ok := item.(map[string]any); ok {
			all = append(all, block)
		}
	}
	return all
}

// valueAt follows a path through blocks, of each of which it takes the first.
func valueAt(value any, path string) any {
	for name := range strings.SplitSeq(path, ".") {
		found := blocks(value)
		if found == nil {
			return nil
		}
		value = found[0][name]
	}
	return value
}

func number(value any, unset float64) float64 {
	if n, ok := value.(float64); ok {
		return n
	}
	return unset
}

// shorter is for a period for which data is kept, which has a default.
func shorter(unset float64) func(before, after any) bool {
	return func(before, after any) bool { return number(after, unset) < number(before, unset) }
}

// limit is a number for which zero, less or none means that there is no limit.
func limit(value any) float64 {
	n := number(value, 0)
	if n > 0 {
		return n
	}
	return math.Inf(1)
}

// expiresSooner is for a period without which data is kept for ever.
func expiresSooner(before, after any) bool { return limit(after) < limit(before) }

func switchedOff(before, after any) bool { return before == true && after != true }

func dropsItem(key string) func(before, after any) bool {
	return func(before, after any) bool {
		kept := map[string]bool{}
		for _, item := range blocks(after) {
			kept[fmt.Sprint(item[key])] = true
		}
		return slices.ContainsFunc(blocks(before), func(item map[string]any) bool { return !kept[fmt.Sprint(item[key])] })
	}
}

func startsToExpire(before, after any) bool {
	sameAttribute := fmt.Sprint(valueAt(before, "attributeName")) == fmt.Sprint(valueAt(after, "attributeName"))
	return valueAt(after, "enabled") == true && (valueAt(before, "enabled") != true || !sameAttribute)
}

func archivesLess(before, after any) bool { return archiveDays(after) < archiveDays(before) }

// archiveDays reads a topic's archive policy, whose number may be in quotes.
func archiveDays(value any) float64 {
	var policy struct{ MessageRetentionPeriod json.Number }
	text, _ := value.(string)
	if json.Unmarshal([]byte(text), &policy) != nil {
		return 0
	}
	days, _ := policy.MessageRetentionPeriod.Float64()
	return days
}
