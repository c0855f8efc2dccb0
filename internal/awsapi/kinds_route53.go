package awsapi

var route53Kinds = service{"route53", []Kind{
	{Name: "Zone", Versions: toBeta1, HoldsData: true,
		Values:    ValueRules{RandomID: true},
		Terraform: Mapping{Type: "route53_zone", Refs: "vpc.vpc_id>ec2/VPC.id"},
		Listing: Listing{Call: "/2013-04-01/hostedzone", Items: "HostedZones.HostedZone", Name: "{$Id}",
			Label: "{Name}"}},
	{Name: "Record", Versions: toBeta2,
		Values: ValueRules{Required: []string{"zoneId"}},
		Terraform: Mapping{Type: "route53_record", Refs: "zone_id>route53/Zone.ext records>ec2/EIP.publicIp",
			NoInit: "latency_routing_policy.region"},
		Listing: Listing{Parent: "Zone", Call: "/2013-04-01/hostedzone/{$Id}/rrset",
			Items: "ResourceRecordSets.ResourceRecordSet", Name: "{^$Id}_{Name}_{Type}", Label: "{Name}-{Type}",
			Spec:  "zoneId={^$Id} name={Name} type={Type} setIdentifier={SetIdentifier}",
			OfAWS: "Apex~^(NS|SOA).true"}},
}}
