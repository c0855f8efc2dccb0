package awsapi

var elasticacheKinds = service{"elasticache", []Kind{
	{Name: "ReplicationGroup", Versions: toBeta2, HoldsData: true,
		Naming: NameRule{min: 1, max: 40, letters: databaseLetters},
		Terraform: Mapping{Type: "elasticache_replication_group", Fills: "replication_group_id",
			Omit: "v1beta1:cluster_mode", KeepsOld: true, Generate: "auto_generate_auth_token>auth_token",
			Refs: `subnet_group_name>elasticache/SubnetGroup.ext kms_key_id>kms/Key.ext
				security_group_ids>ec2/SecurityGroup.ext`,
			NoLateInit: "cluster_mode description num_cache_clusters num_node_groups",
			Details: `port=port primary_endpoint_address=primary_endpoint_address
				reader_endpoint_address=reader_endpoint_address`},
		Listing: Listing{Call: "DescribeReplicationGroups", Items: "ReplicationGroups.ReplicationGroup",
			Name: "{ReplicationGroupId}"},
		Retained: Retained{TagCall: "ListTagsForResource ResourceName=ARN:replicationgroup:NAME",
			TagItems: "TagList.Tag", Delete: "elasticache delete-replication-group --replication-group-id NAME"}},
	{Name: "SubnetGroup", Versions: toBeta1, Probe: true,
		Terraform: Mapping{Type: "elasticache_subnet_group", Fills: "name", Refs: "subnet_ids>ec2/Subnet.ext"},
		Listing: Listing{Call: "DescribeCacheSubnetGroups", Items: "CacheSubnetGroups.CacheSubnetGroup",
			Name: "{CacheSubnetGroupName}", OfAWS: "CacheSubnetGroupName~^default$"},
		Retained: Retained{TagCall: "ListTagsForResource ResourceName=ARN:subnetgroup:NAME", TagItems: "TagList.Tag",
			Delete: "elasticache delete-cache-subnet-group --cache-subnet-group-name NAME"}},
}}
