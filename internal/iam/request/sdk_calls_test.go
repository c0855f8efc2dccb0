package request

import (
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/apigateway"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	tables "github.com/aws/aws-sdk-go-v2/service/dynamodb/types"
	"github.com/aws/aws-sdk-go-v2/service/iam"
	roles "github.com/aws/aws-sdk-go-v2/service/iam/types"
	"github.com/aws/aws-sdk-go-v2/service/kinesis"
	"github.com/aws/aws-sdk-go-v2/service/lambda"
	functions "github.com/aws/aws-sdk-go-v2/service/lambda/types"
	"github.com/aws/aws-sdk-go-v2/service/sns"
	topics "github.com/aws/aws-sdk-go-v2/service/sns/types"
	"github.com/aws/aws-sdk-go-v2/service/sqs"
	queues "github.com/aws/aws-sdk-go-v2/service/sqs/types"
	"github.com/aws/aws-sdk-go-v2/service/sts"
)

func TestTheSDKsCallsToQueuesTopicsAndStreams(t *testing.T) {
	s, ctx := newRefuser(t, "KEY"), t.Context()
	q, url := sqs.NewFromConfig(s.config), new("http://localstack:4566/"+account+"/q")
	s.did(q.SendMessageBatch(ctx, &sqs.SendMessageBatchInput{
		QueueUrl: url, Entries: []queues.SendMessageBatchRequestEntry{{Id: new("1"), MessageBody: new("private")}},
	})).needs("sqs:SendMessage sqs:q")
	s.did(q.CreateQueue(ctx, &sqs.CreateQueueInput{QueueName: new("q"), Tags: map[string]string{"k": "v"}})).
		needs("sqs:CreateQueue sqs:q"+tagged, "sqs:TagQueue sqs:q"+tagged)
	s.did(q.GetQueueUrl(ctx, &sqs.GetQueueUrlInput{QueueName: new("q"), QueueOwnerAWSAccountId: new("444455556666")})).
		needs("sqs:GetQueueUrl sqs:eu-west-1:444455556666:q")

	n := sns.NewFromConfig(s.config)
	s.did(n.Publish(ctx, &sns.PublishInput{TargetArn: new(aTopic), Message: new("private")})).needs("sns:Publish sns:t")
	s.did(n.CreateTopic(ctx, &sns.CreateTopicInput{Name: new("t"), Tags: []topics.Tag{{Key: new("k"), Value: new("v")}}})).
		needs("sns:CreateTopic sns:t"+tagged, "sns:TagResource sns:t"+tagged)
	s.did(n.Subscribe(ctx, &sns.SubscribeInput{
		TopicArn: new(aTopic), Protocol: new("https"), Endpoint: new("https://me:private@host/"),
		Attributes: map[string]string{"SubscriptionRoleArn": aRole},
	})).needs("sns:Subscribe sns:t sns:Endpoint=https://me:xxxxx@host/ sns:Protocol=https", passedTo+"sns.amazonaws.com")
	s.did(n.Unsubscribe(ctx, &sns.UnsubscribeInput{SubscriptionArn: new(aTopic + ":id")})).needs("sns:Unsubscribe sns:t")

	k := kinesis.NewFromConfig(s.config)
	s.did(k.PutRecord(ctx, &kinesis.PutRecordInput{StreamName: new("s"), PartitionKey: new("p"), Data: []byte("d")})).
		needs("kinesis:PutRecord kinesis:stream/s")
	s.did(k.GetRecords(ctx, &kinesis.GetRecordsInput{ShardIterator: new("czpzaGFyZElkLTAwMDow\n")})).
		needs("kinesis:GetRecords kinesis:stream/s")
	s.did(k.GetRecords(ctx, &kinesis.GetRecordsInput{ShardIterator: new("AAAA")})).needs("kinesis:GetRecords ?")
}

func TestTheSDKsCallsToTables(t *testing.T) {
	s, ctx := newRefuser(t, "KEY"), t.Context()
	d := dynamodb.NewFromConfig(s.config)
	item := map[string]tables.AttributeValue{"id": &tables.AttributeValueMemberS{Value: "private"}}
	s.did(d.PutItem(ctx, &dynamodb.PutItemInput{TableName: new("a"), Item: item, ReturnValues: "ALL_OLD"})).
		needs("dynamodb:PutItem dynamodb:table/a dynamodb:ReturnValues=ALL_OLD")
	s.did(d.Query(ctx, &dynamodb.QueryInput{TableName: new("a"), IndexName: new("i")})).
		needs("dynamodb:Query dynamodb:table/a/index/i")
	write := []tables.WriteRequest{{PutRequest: &tables.PutRequest{Item: item}}}
	s.did(d.BatchWriteItem(ctx, &dynamodb.BatchWriteItemInput{
		RequestItems: map[string][]tables.WriteRequest{"a": write, "b.c": write},
	})).needs("dynamodb:BatchWriteItem dynamodb:table/a", "dynamodb:BatchWriteItem dynamodb:table/b.c")

	const enclosed = " dynamodb:EnclosingOperation=TransactWriteItems"
	s.did(d.TransactWriteItems(ctx, &dynamodb.TransactWriteItemsInput{TransactItems: []tables.TransactWriteItem{
		{Put: &tables.Put{TableName: new("a"), Item: item}},
		{Put: &tables.Put{TableName: new("a"), Item: item}},
		{Delete: &tables.Delete{TableName: new("b"), Key: item}},
		{ConditionCheck: &tables.ConditionCheck{TableName: new("c"), Key: item, ConditionExpression: new("x")}},
	}})).needs("dynamodb:PutItem dynamodb:table/a"+enclosed, "dynamodb:DeleteItem dynamodb:table/b"+enclosed,
		"dynamodb:ConditionCheckItem dynamodb:table/c"+enclosed)
	s.did(d.ExecuteTransaction(ctx, &dynamodb.ExecuteTransactionInput{
		TransactStatements: []tables.ParameterizedStatement{{Statement: new(`DELETE FROM "a" WHERE id = 'private'`)}},
	})).needs("dynamodb:PartiQLDelete dynamodb:table/a dynamodb:EnclosingOperation=ExecuteTransaction")
}

func TestTheSDKsCallsToFunctionsRolesAndAPIs(t *testing.T) {
	s, ctx := newRefuser(t, "KEY"), t.Context()
	l, tags := lambda.NewFromConfig(s.config), map[string]string{"k": "v"}
	arn := "arn:aws:lambda:eu-west-1:" + account + ":function:f"
	for _, name := range []string{"f", account + ":function:f", arn, "f:live"} {
		s.did(l.Invoke(ctx, &lambda.InvokeInput{FunctionName: &name, Qualifier: new("live")})).
			needs("lambda:InvokeFunction lambda:function:f:live")
	}
	s.did(l.CreateFunction(ctx, &lambda.CreateFunctionInput{
		FunctionName: new("f"), Role: new(aRole), Tags: tags,
		Code:        &functions.FunctionCode{S3Bucket: new("b"), S3Key: new("f.zip")},
		Environment: &functions.Environment{Variables: map[string]string{"PASSWORD": "private"}},
	})).needs("lambda:CreateFunction lambda:function:f"+tagged, "lambda:TagResource lambda:function:f"+tagged,
		passedTo+"lambda.amazonaws.com", "s3:GetObject s3:b/f.zip")
	s.did(l.CreateEventSourceMapping(ctx, &lambda.CreateEventSourceMappingInput{FunctionName: new("f")})).
		needs("lambda:CreateEventSourceMapping * lambda:FunctionArn=lambda:function:f")
	s.did(l.UntagResource(ctx, &lambda.UntagResourceInput{Resource: &arn, TagKeys: []string{"a", "b"}})).
		needs("lambda:UntagResource lambda:function:f aws:TagKeys=a,b")

	i, bounded := iam.NewFromConfig(s.config), tagged+" iam:PermissionsBoundary=iam:policy/b"
	s.did(i.CreateRole(ctx, &iam.CreateRoleInput{
		RoleName: new("r"), Path: new("/p/"), AssumeRolePolicyDocument: new("{}"),
		PermissionsBoundary: new("arn:aws:iam::" + account + ":policy/b"),
		Tags:                []roles.Tag{{Key: new("k"), Value: new("v")}},
	})).needs("iam:CreateRole iam:role/p/r"+bounded, "iam:TagRole iam:role/p/r"+tagged)
	s.did(i.UntagRole(ctx, &iam.UntagRoleInput{RoleName: new("r"), TagKeys: strings.Split("abcdefghijk", "")})).
		needs("iam:UntagRole iam:role/r aws:TagKeys=a,b,c,d,e,f,g,h,i,j,k")

	tokens := sts.NewFromConfig(s.config)
	s.did(tokens.GetCallerIdentity(ctx, nil)).needs()
	s.did(tokens.AssumeRole(ctx, &sts.AssumeRoleInput{
		RoleArn: new(aRole), RoleSessionName: new("s"), ExternalId: new("e"),
	})).needs("sts:AssumeRole iam:role/r sts:ExternalId=e sts:RoleSessionName=s")

	a, apis := apigateway.NewFromConfig(s.config), "apigateway:eu-west-1::"
	apiTags := "apigateway:PUT " + apis + "/tags/arn%3Aaws%3Aapigateway%3Aeu-west-1%3A%3A%2Frestapis%2F"
	s.did(a.CreateRestApi(ctx, &apigateway.CreateRestApiInput{Name: new("n"), Tags: tags})).
		needs("apigateway:POST "+apis+"/restapis"+tagged, apiTags+"*"+tagged)
	s.did(a.TagResource(ctx, &apigateway.TagResourceInput{
		ResourceArn: new("arn:aws:" + apis + "/restapis/x"), Tags: tags,
	})).needs(apiTags + "x" + tagged)
	s.did(a.PutIntegration(ctx, &apigateway.PutIntegrationInput{
		RestApiId: new("x"), ResourceId: new("y"), HttpMethod: new("GET"), Type: "AWS", Credentials: new(aRole),
	})).needs("apigateway:PUT "+apis+"/restapis/x/resources/y/methods/GET/integration",
		passedTo+"apigateway.amazonaws.com")
}
