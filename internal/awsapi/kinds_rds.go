package awsapi

var rdsKinds = service{"rds", []Kind{
	{Name: "Instance", Versions: toBeta3, HoldsData: true,
		Values: ValueRules{RandomID: true},
		Naming: NameRule{Field: "identifier", min: 1, max: 63, letters: databaseLetters},
		Terraform: Mapping{Type: "db_instance", Generate: "auto_generate_password>password",
			Refs: `db_subnet_group_name>rds/SubnetGroup.ext monitoring_role_arn>iam/Role.arn kms_key_id>kms/Key.arn
				vpc_security_group_ids>ec2/SecurityGroup.ext master_user_secret_kms_key_id>kms/Key.keyId
				parameter_group_name>rds/ParameterGroup.ext replicate_source_db>rds/Instance.spec:identifier`,
			NoLateInit: "db_name availability_zone",
			Details:    "endpoint=endpoint address=address host=address port=port username=username password=password"},
		Listing: Listing{Call: "DescribeDBInstances", Items: "DBInstances.DBInstance", Name: "{DbiResourceId}",
			Label: "{DBInstanceIdentifier}", Spec: "identifier={DBInstanceIdentifier}", BySpec: true,
			None: "DBClusterIdentifier~."},
		Retained: Retained{TagCall: "ListTagsForResource ResourceName=ARN:db:NAME", TagItems: "TagList.Tag"}},
	{Name: "Cluster", Versions: toBeta2, HoldsData: true,
		Naming: NameRule{min: 1, max: 63, letters: databaseLetters},
		Terraform: Mapping{Type: "rds_cluster", Fills: "cluster_identifier", Omit: "cluster_identifier_prefix",
			StatusOnly: "iam_roles", NoLateInit: "enabled_cloudwatch_logs_exports",
			Generate: "auto_generate_password>master_password",
			Details:  "endpoint=endpoint reader_endpoint=reader_endpoint master_username=master_username port=port",
			Refs: `db_subnet_group_name>rds/SubnetGroup.ext monitoring_role_arn>iam/Role.arn kms_key_id>kms/Key.arn
				vpc_security_group_ids>ec2/SecurityGroup.ext master_user_secret_kms_key_id>kms/Key.keyId
				db_cluster_parameter_group_name>rds/ClusterParameterGroup.ext s3_import.bucket_name>s3/Bucket.ext
				db_instance_parameter_group_name>rds/ParameterGroup.ext
				restore_to_point_in_time.source_cluster_identifier>rds/Cluster.ext`},
		Listing: Listing{Call: "DescribeDBClusters", Items: "DBClusters.DBCluster", Name: "{DBClusterIdentifier}"}},
	{Name: "ClusterInstance", Versions: toBeta1,
		Naming: NameRule{min: 1, max: 63, letters: databaseLetters},
		Terraform: Mapping{Type: "rds_cluster_instance", Fills: "identifier", Omit: "identifier_prefix",
			NoLateInit: "db_parameter_group_name engine_version preferred_backup_window",
			Refs: `db_subnet_group_name>rds/SubnetGroup.ext monitoring_role_arn>iam/Role.arn
				cluster_identifier>rds/Cluster.id db_parameter_group_name>rds/ParameterGroup.ext
				performance_insights_kms_key_id>kms/Key.ext`},
		Listing: Listing{Call: "DescribeDBInstances", Items: "DBInstances.DBInstance",
			Name: "{DBInstanceIdentifier}", None: "DBClusterIdentifier~^$"}},
	{Name: "SubnetGroup", Versions: toBeta1, Probe: true,
		Terraform: Mapping{Type: "db_subnet_group", Fills: "name", Refs: "subnet_ids>ec2/Subnet.ext"},
		Listing: Listing{Call: "DescribeDBSubnetGroups", Items: "DBSubnetGroups.DBSubnetGroup",
			Name: "{DBSubnetGroupName}", OfAWS: "DBSubnetGroupName~^default$"},
		Retained: Retained{TagCall: "ListTagsForResource ResourceName=ARN:subgrp:NAME", TagItems: "TagList.Tag",
			Delete: "rds delete-db-subnet-group --db-subnet-group-name NAME"}},
	{Name: "ParameterGroup", Versions: toBeta1,
		Terraform: Mapping{Type: "db_parameter_group", Fills: "name"},
		Listing: Listing{Call: "DescribeDBParameterGroups", Items: "DBParameterGroups.DBParameterGroup",
			Name: "{DBParameterGroupName}", OfAWS: `DBParameterGroupName~^default\.`}},
	{Name: "ClusterParameterGroup", Versions: toBeta1,
		Terraform: Mapping{Type: "rds_cluster_parameter_group", Fills: "name"},
		Listing: Listing{Call: "DescribeDBClusterParameterGroups",
			Items: "DBClusterParameterGroups.DBClusterParameterGroup", Name: "{DBClusterParameterGroupName}",
			OfAWS: `DBClusterParameterGroupName~^default\.`}},
}}
