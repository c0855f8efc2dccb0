package awsapi

var eksKinds = service{"eks", []Kind{
	{Name: "Cluster", Versions: toBeta2, HoldsData: true,
		Naming: NameRule{min: 1, max: 100, letters: dashed},
		Terraform: Mapping{Type: "eks_cluster", Fills: "name",
			Refs: `role_arn>iam/Role.arn vpc_config.subnet_ids>ec2/Subnet.ext
				vpc_config.security_group_ids>ec2/SecurityGroup.ext`},
		Listing: Listing{Call: "/clusters", Items: "clusters", Name: "{}"}},
	{Name: "NodeGroup", Versions: toBeta2, Parent: Parent{Field: "clusterName", Kind: "Cluster"},
		Naming: NameRule{min: 1, max: 63, letters: dashed},
		Terraform: Mapping{Type: "eks_node_group", Fills: "node_group_name", ID: "{cluster_name}:{node_group_name}",
			Omit: "node_group_name_prefix", NoInit: "cluster_name", NoLateInit: "release_version version",
			Refs: `cluster_name>eks/Cluster.ext version>eks/Cluster.spec:version node_role_arn>iam/Role.arn
				subnet_ids>ec2/Subnet.ext remote_access.source_security_group_ids>ec2/SecurityGroup.ext`},
		Listing: Listing{Parent: "Cluster", Call: "/clusters/{}/node-groups", Items: "nodegroups", Name: "{}",
			Label: "{^}-{}", Spec: "clusterName={^}"}},
	{Name: "PodIdentityAssociation", Versions: toBeta1,
		Terraform: Mapping{Type: "eks_pod_identity_association",
			Refs: "cluster_name>eks/Cluster.ext role_arn>iam/Role.arn target_role_arn>iam/Role.arn"},
		Listing: Listing{Parent: "Cluster", Call: "/clusters/{}/pod-identity-associations", Items: "associations",
			Name: "{associationId}", Spec: "clusterName={^}"}},
}}
