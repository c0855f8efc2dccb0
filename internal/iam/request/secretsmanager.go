package request

var secret = named("secret:", "SecretId")

var secretKeys = keys{
	"secretsmanager:SecretId":                   "SecretId",
	"secretsmanager:Name":                       "Name",
	"secretsmanager:VersionId":                  "VersionId",
	"secretsmanager:VersionStage":               "VersionStage",
	"secretsmanager:KmsKeyId":                   "KmsKeyId",
	"secretsmanager:BlockPublicPolicy":          "BlockPublicPolicy",
	"secretsmanager:RecoveryWindowInDays":       "RecoveryWindowInDays",
	"secretsmanager:ForceDeleteWithoutRecovery": "ForceDeleteWithoutRecovery",
	"secretsmanager:RotationLambdaARN":          "RotationLambdaARN",
}

var secretsRules = []rule{
	{on: secret, keys: secretKeys, operations: `GetSecretValue PutSecretValue DescribeSecret UpdateSecret DeleteSecret
		RestoreSecret ListSecretVersionIds UpdateSecretVersionStage CancelRotateSecret TagResource UntagResource
		GetResourcePolicy PutResourcePolicy DeleteResourcePolicy ValidateResourcePolicy
		ReplicateSecretToRegions RemoveRegionsFromReplication StopReplicationToReplica`},
	{on: secret, keys: secretKeys, operations: "RotateSecret", also: func(in *reading) {
		if function := in.fields.text("RotationLambdaARN"); function != "" {
			in.needOther("lambda:InvokeFunction", function)
		}
	}},
	{on: named("secret:", "Name"), keys: secretKeys, operations: "CreateSecret", tagging: "TagResource", also: replicate},
	{on: noResource, operations: "BatchGetSecretValue", also: getEachSecret},
	{on: noResource, operations: "ListSecrets GetRandomPassword"},
}

func replicate(in *reading) {
	if in.fields.text("AddReplicaRegions.Region") != "" {
		in.need("ReplicateSecretToRegions", in.arnOf("secret:", in.fields.text("Name")))
	}
}

func getEachSecret(in *reading) {
	if len(in.fields.objects("Filters")) > 0 {
		in.need("ListSecrets", "*")
	}
	for _, resource := range in.locate(named("secret:", "SecretIdList")) {
		in.need("GetSecretValue", resource)
	}
}
