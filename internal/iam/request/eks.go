package request

var eksRoutes = routes{
	at("/clusters", "GET ListClusters POST CreateCluster"),
	at("/clusters/{name}", "GET DescribeCluster DELETE DeleteCluster"),
	at("/clusters/{name}/pod-identity-associations", "GET ListPodIdentityAssociations POST CreatePodIdentityAssociation"),
	at("/clusters/{name}/pod-identity-associations/{id}",
		"GET DescribePodIdentityAssociation POST UpdatePodIdentityAssociation DELETE DeletePodIdentityAssociation"),
	at("/tags/{arn}", "GET ListTagsForResource POST TagResource DELETE UntagResource"),
}

var eksCluster = named("cluster/", "name")

var eksRules = []rule{
	{on: eksCluster, operations: "DescribeCluster DeleteCluster ListPodIdentityAssociations"},
	{on: eksCluster, operations: "CreatePodIdentityAssociation", also: func(in *reading) {
		if in.tagged {
			in.need("TagResource", in.associationARN("*"))
		}
		passToPods(in)
	}},
	{on: one(association), operations: "DescribePodIdentityAssociation DeletePodIdentityAssociation"},
	{on: one(association), operations: "UpdatePodIdentityAssociation", also: passToPods},
	{on: arns("arn"), operations: "ListTagsForResource TagResource UntagResource"},
	{on: eksCluster, operations: "CreateCluster", tagging: "TagResource", also: passes("eks", "roleArn")},
}

func association(in *reading) string { return in.associationARN(in.fields.text("id")) }

func (in *reading) associationARN(id string) string {
	return in.arn("podidentityassociation/" + in.fields.text("name") + "/" + id)
}

func passToPods(in *reading) { in.passRoles("pods.eks", in.fields.text("roleArn")) }
