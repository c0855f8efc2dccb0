"""A client of every service that the emulator serves.

    services.py URL write NAME    makes resources and data under that name
    services.py URL read          prints all that the emulator has, one answer to a line
"""
import io
import json
import sys
import zipfile
import zlib

import boto3
from botocore.config import Config

session = boto3.Session("test", "test", region_name="us-east-1")
config = Config(retries={"total_max_attempts": 1}, inject_host_prefix=False, ignore_configured_endpoint_urls=True)
ACCOUNT = "000000000000"
(apigateway, cloudwatch, dynamodb, ec2, ecr, eks, events, iam, kinesis, kms, functions, logs, rds, route53, s3,
 s3control, secrets, sns, sqs, ssm, states, sts) = (
    session.client(name, endpoint_url=sys.argv[1], config=config) for name in """apigateway cloudwatch dynamodb ec2 ecr
    eks events iam kinesis kms lambda logs rds route53 s3 s3control secretsmanager sns sqs ssm stepfunctions
    sts""".split())


def without_account_in_host(request, **_):
    request.url = request.url.replace("//%s." % ACCOUNT, "//")


s3control.meta.events.register("before-send", without_account_in_host)


def write_messages(name):
    """A bucket notifies a topic, which signs each message and sends it to a queue."""
    # The messages in the old stores must never expire. moto takes a century.
    # For a store that is to be kept in testdata, write a century here and lift the limit in queue_rules.py meanwhile.
    queue = sqs.create_queue(QueueName=name, Attributes={"MessageRetentionPeriod": "1209600"})["QueueUrl"]
    topic = sns.create_topic(Name=name)["TopicArn"]
    sns.subscribe(TopicArn=topic, Protocol="sqs", Endpoint="arn:aws:sqs:us-east-1:%s:%s" % (ACCOUNT, name))
    s3.create_bucket(Bucket=name)
    s3.put_bucket_versioning(Bucket=name, VersioningConfiguration={"Status": "Enabled"})
    s3.put_bucket_notification_configuration(Bucket=name, NotificationConfiguration={
        "TopicConfigurations": [{"TopicArn": topic, "Events": ["s3:ObjectCreated:*"]}]})
    s3.put_object(Bucket=name, Key="small", Body=b"text")
    s3.delete_object(Bucket=name, Key="small")
    s3.put_object(Bucket=name, Key="large", Body=b"x" * 70_000)
    upload = s3.create_multipart_upload(Bucket=name, Key="unfinished")["UploadId"]
    s3.upload_part(Bucket=name, Key="unfinished", UploadId=upload, PartNumber=1, Body=b"part")
    sqs.send_message(QueueUrl=queue, MessageBody="direct")
    receipt = sqs.receive_message(QueueUrl=queue)["Messages"][0]["ReceiptHandle"]
    sqs.delete_message(QueueUrl=queue, ReceiptHandle=receipt)


def write_data(name):
    table = dynamodb.create_table(
        TableName=name, BillingMode="PAY_PER_REQUEST", KeySchema=[{"AttributeName": "id", "KeyType": "HASH"}],
        AttributeDefinitions=[{"AttributeName": "id", "AttributeType": "S"}],
        StreamSpecification={"StreamEnabled": True, "StreamViewType": "NEW_IMAGE"})
    for _ in range(3):
        dynamodb.update_item(
            TableName=name, Key={"id": {"S": "counter"}}, UpdateExpression="ADD n :one",
            ExpressionAttributeValues={":one": {"N": "1"}})
    backups = {"PointInTimeRecoveryEnabled": True}
    dynamodb.update_continuous_backups(TableName=name, PointInTimeRecoverySpecification=backups)
    dynamodb.export_table_to_point_in_time(TableArn=table["TableDescription"]["TableArn"], S3Bucket=name, S3Prefix="p")
    kinesis.create_stream(StreamName=name, ShardCount=1)
    kinesis.put_record(StreamName=name, PartitionKey="k", Data=b"record")
    secrets.create_secret(Name=name, SecretString=secrets.get_random_password()["RandomPassword"])
    ssm.put_parameter(Name=name, Type="SecureString", Value="value")
    key = kms.create_key()["KeyMetadata"]["KeyId"]
    sealed = kms.generate_data_key(KeyId=key, KeySpec="AES_256")["CiphertextBlob"]
    s3.put_object(Bucket=name, Key="sealed", Body=sealed)
    for spec in ("RSA_2048", "ECC_NIST_P256"):
        kms.create_key(KeySpec=spec, KeyUsage="SIGN_VERIFY")


def write_records(name):
    role = iam.create_role(RoleName=name, AssumeRolePolicyDocument="{}")["Role"]["Arn"]
    iam.create_user(UserName=name)
    iam.create_access_key(UserName=name)
    sts.assume_role(RoleArn=role, RoleSessionName=name)
    code = io.BytesIO()
    with zipfile.ZipFile(code, "w") as archive:
        archive.writestr("index.py", "import uuid\ndef handler(event, context): print(uuid.uuid4())")
    functions.create_function(
        FunctionName=name, Role=role, Runtime="python3.12", Handler="index.handler", Code={"ZipFile": code.getvalue()})
    functions.invoke(FunctionName=name)
    # This read makes the default network.
    network = ec2.describe_vpcs()["Vpcs"][0]["VpcId"]
    group = ec2.create_security_group(GroupName=name, Description=name, VpcId=network)["GroupId"]
    ec2.authorize_security_group_ingress(GroupId=group, IpProtocol="tcp", FromPort=1, ToPort=2, CidrIp="10.0.0.0/8")
    for kind in ("rsa", "ed25519"):
        ec2.create_key_pair(KeyName=name + kind, KeyType=kind)
    apigateway.create_rest_api(name=name)
    cloudwatch.put_metric_alarm(
        AlarmName=name, Namespace="n", MetricName="m", Statistic="Sum", Period=60, EvaluationPeriods=1, Threshold=1,
        ComparisonOperator="GreaterThanThreshold")
    ecr.create_repository(repositoryName=name)
    eks.create_cluster(name=name, roleArn=role, resourcesVpcConfig={})
    events.put_rule(Name=name, ScheduleExpression="rate(1 day)")
    rds.create_db_instance(
        DBInstanceIdentifier=name, DBInstanceClass="db.t3.medium", Engine="postgres", AllocatedStorage=20)
    route53.create_hosted_zone(Name=name + ".test", CallerReference=name)
    s3control.put_public_access_block(AccountId=ACCOUNT, PublicAccessBlockConfiguration={"BlockPublicAcls": True})
    states.create_state_machine(
        name=name, roleArn=role, definition='{"StartAt": "a", "States": {"a": {"Type": "Succeed"}}}')


def show(call, **arguments):
    answer = call(**arguments)
    del answer["ResponseMetadata"]
    print(call.__name__, json.dumps(answer, sort_keys=True, default=str))
    return answer


def read_one(name):
    for version in show(s3.list_object_versions, Bucket=name)["Versions"]:
        body = s3.get_object(Bucket=name, Key=version["Key"], VersionId=version["VersionId"])["Body"].read()
        print("object", version["Key"], len(body), zlib.crc32(body))
        if version["Key"] == "sealed":
            show(kms.decrypt, CiphertextBlob=body)
    for upload in s3.list_multipart_uploads(Bucket=name)["Uploads"]:
        show(s3.list_parts, Bucket=name, Key=upload["Key"], UploadId=upload["UploadId"])
    messages = sqs.receive_message(
        QueueUrl=sqs.get_queue_url(QueueName=name)["QueueUrl"], MaxNumberOfMessages=10, VisibilityTimeout=0,
        AttributeNames=["SentTimestamp"])
    for message in messages.get("Messages", []):
        print("message", message["MessageId"], message["Attributes"], message["Body"].replace("\n", ""))
    show(dynamodb.describe_table, TableName=name)
    show(dynamodb.scan, TableName=name)
    start = kinesis.get_shard_iterator(
        StreamName=name, ShardId="shardId-000000000000", ShardIteratorType="TRIM_HORIZON")
    print("records", kinesis.get_records(ShardIterator=start["ShardIterator"])["Records"][0]["Data"])
    show(kinesis.describe_stream, StreamName=name)
    show(secrets.get_secret_value, SecretId=name)
    show(ssm.get_parameter, Name=name, WithDecryption=True)
    show(iam.list_access_keys, UserName=name)


def read():
    for bucket in show(s3.list_buckets)["Buckets"]:
        if bucket["Name"] != "files":
            read_one(bucket["Name"])
    for group in logs.describe_log_groups()["logGroups"]:
        show(logs.filter_log_events, logGroupName=group["logGroupName"])
    for name in eks.list_clusters()["clusters"]:
        show(eks.describe_cluster, name=name)
    for key in kms.list_keys()["Keys"]:
        if show(kms.describe_key, KeyId=key["KeyId"])["KeyMetadata"].get("KeyUsage") == "SIGN_VERIFY":
            show(kms.get_public_key, KeyId=key["KeyId"])
    for call in (
            apigateway.get_rest_apis, cloudwatch.describe_alarms, ec2.describe_vpcs, ec2.describe_security_group_rules,
            ec2.describe_key_pairs, ecr.describe_repositories, events.list_rules, iam.list_roles,
            functions.list_functions, route53.list_hosted_zones, sns.list_subscriptions, states.list_state_machines):
        show(call)
    for database in rds.describe_db_instances()["DBInstances"]:
        print("database", database["DbiResourceId"], database["InstanceCreateTime"])
    show(s3control.get_public_access_block, AccountId=ACCOUNT)


if sys.argv[2] == "write":
    for write in (write_messages, write_data, write_records):
        write(sys.argv[3])
else:
    read()
