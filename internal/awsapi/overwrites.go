package awsapi

// Overwrite describes a kind whose creation succeeds if AWS has such a resource already, and takes its place.
type Overwrite struct {
	// Parent is what the resource is written into.
	Parent Parent
	// FoundBy has the fields of spec.forProvider by which the provider finds one that exists. It is nil if it cannot.
	FoundBy []string
}

var overwrites = map[string]Overwrite{
	"cloudwatchevents/Target":           {Parent{"rule", "Rule", false}, nil},
	"cloudwatchlogs/SubscriptionFilter": {Parent{"logGroupName", "Group", false}, nil},
	"dynamodb/TableItem":                {Parent{"tableName", "Table", false}, []string{"tableName", "item"}},
	"ec2/MainRouteTableAssociation":     {Parent{"vpcId", "VPC", true}, nil},
	"iam/RolePolicyAttachment":          {Parent{"role", "Role", false}, []string{"role", "policyArn"}},
	"iam/UserPolicyAttachment":          {Parent{"user", "User", false}, []string{"user", "policyArn"}},
	"s3/Object":                         {Parent{"bucket", "Bucket", false}, []string{"bucket", "key"}},
	"secretsmanager/SecretVersion":      {Parent{"secretId", "Secret", false}, nil},
	"sns/TopicSubscription":             {Parent{"topicArn", "Topic", false}, nil},
}

// OverwriteOf looks a kind up. The settings of ParentOf overwrite too, and are not listed again.
func OverwriteOf(service, kind string) (Overwrite, bool) {
	overwrite, ok := overwrites[service+"/"+kind]
	return overwrite, ok
}
