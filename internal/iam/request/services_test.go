package request

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

// These services have no client among awslab's dependencies.

func TestCallsToSecretsAndParameters(t *testing.T) {
	secrets := func(operation, body string) *http.Request { return inJSON("secretsmanager", operation, body) }
	needs(t, secrets("PutSecretValue", `{"SecretId": "s", "SecretString": "private"}`),
		"secretsmanager:PutSecretValue secretsmanager:secret:s secretsmanager:SecretId=s")
	const made = " secretsmanager:secret:s" + tagged
	needs(t, secrets("CreateSecret", `{"Name": "s", "Tags": [{"Key": "k", "Value": "v"}]}`),
		"secretsmanager:CreateSecret"+made+" secretsmanager:Name=s", "secretsmanager:TagResource"+made)
	needs(t, secrets("BatchGetSecretValue", `{"SecretIdList": ["a", "b"]}`), "secretsmanager:BatchGetSecretValue *",
		"secretsmanager:GetSecretValue secretsmanager:secret:a", "secretsmanager:GetSecretValue secretsmanager:secret:b")
	needs(t, secrets("BatchGetSecretValue", `{"Filters": [{"Key": "name"}]}`), "secretsmanager:BatchGetSecretValue *",
		"secretsmanager:ListSecrets *", "secretsmanager:GetSecretValue ?")

	needs(t, inJSON("ssm", "GetParameters", `{"Names": ["/a/b:3", "c", "/aws/service/d"]}`),
		"ssm:GetParameters ssm:parameter/a/b", "ssm:GetParameters ssm:parameter/c",
		"ssm:GetParameters ssm:eu-west-1::parameter/aws/service/d")
	needs(t, inJSON("ssm", "GetParameter", `{"Name": "/aws/reference/secretsmanager/s"}`),
		"ssm:GetParameter ssm:parameter/aws/reference/secretsmanager/s",
		"secretsmanager:GetSecretValue secretsmanager:secret:s")
	needs(t, inJSON("ssm", "PutParameter", `{"Name": "/a", "Value": "private", "Overwrite": true}`),
		"ssm:PutParameter ssm:parameter/a ssm:Overwrite=true")
	needs(t, inJSON("ssm", "ListTagsForResource", `{"ResourceType": "Parameter", "ResourceId": "/a"}`),
		"ssm:ListTagsForResource ssm:parameter/a")
}

func TestCallsToKeys(t *testing.T) {
	const body = `{"KeyId": "alias/a", "Plaintext": "cA==", "EncryptionContext": {"k": "v"}}`
	call := needs(t, inJSON("kms", "Encrypt", body),
		"kms:Encrypt kms:alias/a kms:EncryptionContext:k=v kms:EncryptionContextKeys=k kms:RequestAlias=alias/a")
	assert.Equal(t, []string{account}, call.Needs[0].Context["kms:CallerAccount"])
	needs(t, inJSON("kms", "Decrypt", `{"CiphertextBlob": "bm8ga2V5"}`), "kms:Decrypt ?")
	needs(t, inJSON("kms", "ReEncrypt", `{"DestinationKeyId": "1"}`), "kms:ReEncryptFrom ?", "kms:ReEncryptTo kms:key/1")
	needs(t, inJSON("kms", "CreateKey", `{"Tags": [{"TagKey": "k", "TagValue": "v"}]}`),
		"kms:CreateKey *"+tagged, "kms:TagResource *"+tagged)
	needs(t, inJSON("kms", "CreateAlias", `{"AliasName": "alias/a", "TargetKeyId": "1"}`),
		"kms:CreateAlias kms:alias/a", "kms:CreateAlias kms:key/1")
}

func TestCallsToDatabasesAndCaches(t *testing.T) {
	const rest = "&MasterUserPassword=private&Tags.Tag.1.Key=k&Tags.Tag.1.Value=v"
	needs(t, inForm("rds", "CreateDBInstance", "DBInstanceIdentifier=d&DBSubnetGroupName=n"+rest),
		"rds:CreateDBInstance rds:db:d"+tagged, "rds:CreateDBInstance rds:subgrp:n"+tagged,
		"rds:AddTagsToResource rds:db:d"+tagged)
	needs(t, inForm("rds", "DeleteDBInstance", "DBInstanceIdentifier=d&FinalDBSnapshotIdentifier=s"),
		"rds:DeleteDBInstance rds:db:d", "rds:CreateDBSnapshot rds:snapshot:s", "rds:CreateDBSnapshot rds:db:d")
	needs(t, inForm("rds", "DescribeDBInstances", "Filters.Filter.1.Name=dbi-resource-id"),
		"rds:DescribeDBInstances rds:db:*")
	needs(t, inForm("elasticache", "CreateReplicationGroup", "ReplicationGroupId=g&CacheSubnetGroupName=n&AuthToken=x"),
		"elasticache:CreateReplicationGroup elasticache:replicationgroup:g",
		"elasticache:CreateReplicationGroup elasticache:subnetgroup:n")
}

func TestCallsToLogsEventsAndClusters(t *testing.T) {
	needs(t, inJSON("logs", "PutLogEvents", `{"logGroupName": "/g", "logStreamName": "s"}`),
		"logs:PutLogEvents logs:log-group:/g:log-stream:s")
	needs(t, inJSON("logs", "CreateLogGroup", `{"logGroupName": "/g", "tags": {"k": "v"}}`),
		"logs:CreateLogGroup logs:log-group:/g:log-stream:"+tagged, "logs:TagResource logs:log-group:/g"+tagged)

	needs(t, inJSON("events", "PutEvents", `{"Entries": [{"Source": "s", "DetailType": "t", "Detail": "private"}]}`),
		"events:PutEvents events:event-bus/default events:detail-type=t events:source=s")
	needs(t, inJSON("events", "PutTargets",
		`{"Rule": "r", "EventBusName": "b", "Targets": [{"Arn": "`+aTopic+`", "RoleArn": "`+aRole+`"}]}`),
		"events:PutTargets events:rule/b/r events:TargetArn=sns:t", passedTo+"events.amazonaws.com")

	needs(t, signed("eks", "POST /clusters/c/pod-identity-associations", `{"roleArn": "`+aRole+`", "tags": {"k": "v"}}`),
		"eks:CreatePodIdentityAssociation eks:cluster/c"+tagged, "eks:TagResource eks:podidentityassociation/c/*"+tagged,
		passedTo+"pods.eks.amazonaws.com")
	needs(t, signed("eks", "GET /clusters/c/pod-identity-associations/a-1", ""),
		"eks:DescribePodIdentityAssociation eks:podidentityassociation/c/a-1")
}

func TestOlderAndRarerCallsToQueuesAndTables(t *testing.T) {
	needs(t, signed("sqs", "POST /"+account+"/q", "Action=TagQueue&Tag.1.Key=k&Tag.1.Value=v", "Content-Type", formType),
		"sqs:TagQueue sqs:q"+tagged)
	needs(t, inJSON("sqs", "StartMessageMoveTask", `{"SourceArn": "arn:aws:sqs:eu-west-1:`+account+`:q"}`),
		"sqs:StartMessageMoveTask sqs:q", "sqs:ReceiveMessage sqs:q", "sqs:DeleteMessage sqs:q",
		"sqs:GetQueueAttributes sqs:q", "sqs:SendMessage ?")
	needs(t, inJSON("dynamodb", "GetRecords",
		`{"ShardIterator": "arn:aws:dynamodb:eu-west-1:`+account+`:table/t/stream/2026|1|x"}`),
		"dynamodb:GetRecords dynamodb:table/t/stream/2026")
}

func TestASessionsTagsAndSourceNeedTheirOwnActions(t *testing.T) {
	const on = " iam:role/r" + tagged + " sts:SourceIdentity=me"
	form := "RoleArn=" + aRole + "&SourceIdentity=me&Tags.member.1.Key=k&Tags.member.1.Value=v"
	needs(t, inForm("sts", "AssumeRole", form), "sts:AssumeRole"+on, "sts:TagSession"+on, "sts:SetSourceIdentity"+on)
}

func TestAStatementNamesItsActionAndTable(t *testing.T) {
	for text, want := range map[string]statement{
		`select "from", a from t where b = ' FROM x'`:      {"PartiQLSelect", "t", ""},
		`SELECT * FROM "a.b"."i"`:                          {"PartiQLSelect", "a.b", "i"},
		"-- DELETE FROM x\nSELECT * /* FROM y */ FROM t.i": {"PartiQLSelect", "t", "i"},
		`EXISTS(SELECT * FROM "t" WHERE a = 1)`:            {"PartiQLSelect", "t", ""},
		`INSERT INTO "t" VALUE {'a': 'it''s'}`:             {"PartiQLInsert", "t", ""},
		`UPDATE t SET a = 1`:                               {"PartiQLUpdate", "t", ""},
		`DELETE FROM 'private'`:                            {"PartiQLDelete", "", ""},
		`DELETE FROM`:                                      {"PartiQLDelete", "", ""},
		``:                                                 {"PartiQLSelect", "", ""},
	} {
		assert.Equal(t, want, parseStatement(text), text)
	}
}

func TestEveryRouteOfLambdaHasARule(t *testing.T) {
	for _, r := range lambdaRoutes {
		for _, operation := range r.operations {
			assert.Contains(t, services["lambda"], operation, strings.Join(r.segments, "/"))
		}
	}
}

func TestARestoreAlsoWritesToItsNewTable(t *testing.T) {
	call := read(t, inJSON("dynamodb", "RestoreTableToPointInTime", `{"SourceTableName": "old", "TargetTableName": "new"}`))
	assert.Subset(t, lines(call.Needs...), []string{
		"dynamodb:RestoreTableToPointInTime dynamodb:table/old", "dynamodb:BatchWriteItem dynamodb:table/new",
	})
}
