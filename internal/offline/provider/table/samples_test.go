package table_test

import (
	"maps"
	"slices"

	"k8s-lab.local/awslab/internal/offline/provider/table"
)

// These are inputs that Terraform's own checks accept. None says what an edit does.

// samples has two values for a field that does not take just any, by its name or by its kind and path.
var samples = map[string][2]any{
	"region": {"us-east-1", "us-west-2"},
	"date":   {"2030-01-01T00:00:00Z", "2031-01-01T00:00:00Z"},

	"storage_class":                          {"GLACIER", "STANDARD_IA"},
	"transition_default_minimum_object_size": {"varies_by_storage_class", "all_storage_classes_128K"},
	"timeout_milliseconds":                   {int64(100), int64(200)},
	"engine_version":                         {"7.0", "7.1"},
	"cidr_ipv4":                              {"10.0.0.0/24", "10.0.1.0/24"},
	"cidr_ipv6":                              {"2001:db8::/64", "2001:db8:1::/64"},

	"ec2/VPCEndpoint.vpc_endpoint_type":     {"Interface", "Gateway"},
	"ecr/LifecyclePolicy.policy":            {lifecyclePolicy("1"), lifecyclePolicy("2")},
	"sns/TopicSubscription.delivery_policy": {`{"healthyRetryPolicy":{"numRetries":1}}`, `{"healthyRetryPolicy":{"numRetries":2}}`},
	"rds/Instance.engine":                   {"mysql", "postgres"},
	"elasticache/ReplicationGroup.engine":   {"redis", "valkey"},
	"ec2/VPC.instance_tenancy":              {"default", "dedicated"},
	"ssm/Parameter.tier":                    {"Standard", "Advanced"},
}

func lifecyclePolicy(priority string) string {
	return `{"rules":[{"rulePriority":` + priority + `,"selection":{"tagStatus":"any"},"action":{"type":"expire"}}]}`
}

// needed has the fields that a kind cannot do without, although its schema calls them optional.
var needed = map[string]string{
	"dynamodb/Table":               "ttl.enabled hash_key global_secondary_index.hash_key",
	"lambda/Function":              "handler runtime",
	"kinesis/Stream":               "shard_count",
	"rds/Instance":                 "engine",
	"elasticache/ReplicationGroup": "node_group_configuration.node_group_id node_group_configuration.slots",
	"eks/Cluster": `kubernetes_network_config.ip_family kubernetes_network_config.elastic_load_balancing.enabled
		compute_config.enabled storage_config.block_storage storage_config.block_storage.enabled`,
}

// company has what else a resource must set, or with nil must not set, to have a field.
var company = map[string]settings{
	"sqs/Queue.kms_data_key_reuse_period_seconds":             {"kms_master_key_id": "a"},
	"ec2/NATGateway.secondary_private_ip_address_count":       {"connectivity_type": "private"},
	"cloudwatch/MetricAlarm.metric_name":                      {"statistic": "Sum"},
	"ecr/Repository.image_tag_mutability_exclusion_filter":    {"image_tag_mutability": "MUTABLE_WITH_EXCLUSION"},
	"sqs/Queue.content_based_deduplication":                   {"fifo_queue": true},
	"sns/Topic.archive_policy":                                {"fifo_topic": true},
	"sns/Topic.content_based_deduplication":                   {"fifo_topic": true},
	"sns/Topic.fifo_throughput_scope":                         {"fifo_topic": true},
	"sns/TopicSubscription.filter_policy_scope":               {"filter_policy": `{"a":["b"]}`},
	"elasticache/ReplicationGroup.auth_token_update_strategy": {"auth_token": "a"},
	"elasticache/ReplicationGroup.multi_az_enabled":           {"automatic_failover_enabled": true},
}

// completions set what must agree with other fields.
var completions = map[string]func(settings){
	"dynamodb/Table": listAttributes,
	"sns/Topic": func(s settings) {
		if s["fifo_topic"] == true {
			s["name"] = "example.fifo"
		}
	},
	"eks/Cluster": func(s settings) {
		// The three switches of Auto Mode must agree.
		first := func(holder settings, name string) settings {
			return maps.Clone(append(table.Blocks(holder[name]), settings{})[0])
		}
		compute, network, storage := first(s, "compute_config"), first(s, "kubernetes_network_config"), first(s, "storage_config")
		switches := []any{compute["enabled"], first(network, "elastic_load_balancing")["enabled"], first(storage, "block_storage")["enabled"]}
		on := slices.Contains(switches, any(true))
		if on || slices.Contains(switches, any(false)) || s["storage_config"] != nil {
			block := []any{settings{"enabled": on}}
			compute["enabled"], network["elastic_load_balancing"], storage["block_storage"] = on, block, block
			s["compute_config"], s["kubernetes_network_config"], s["storage_config"] = []any{compute}, []any{network}, []any{storage}
		}
	},
}

// listAttributes makes a table's attributes those of its keys, unless it lists them.
func listAttributes(s settings) {
	var names []string
	for _, index := range slices.Concat([]settings{s}, table.Blocks(s["global_secondary_index"]), table.Blocks(s["local_secondary_index"])) {
		for _, holder := range append(table.Blocks(index["key_schema"]), index) {
			for _, key := range []string{"hash_key", "range_key", "attribute_name"} {
				if name, ok := holder[key].(string); ok {
					names = append(names, name)
				}
			}
		}
	}
	listed := table.Blocks(s["attribute"])
	if listed != nil {
		s["global_secondary_index"] = []any{settings{"name": "i", "hash_key": listed[0]["name"], "projection_type": "ALL"}}
		names = slices.DeleteFunc(names, func(name string) bool { return name == listed[0]["name"] })
	}
	attributes, _ := s["attribute"].([]any)
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		attributes = append(slices.Clip(attributes), settings{"name": name, "type": "S"})
	}
	s["attribute"] = attributes
}
