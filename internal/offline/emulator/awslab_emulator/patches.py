"""Closes the gaps between moto and LocalStack that the lab's kinds meet."""
import base64
import functools
import json
import os
import types
from xml.etree import ElementTree

from . import ACCOUNT, calls, databases, functions, keys, notices, objects, queues, redrive, strict
from . import tables, topics, versions

from moto import backends
from moto.apigateway.exceptions import NoIntegrationDefined
from moto.apigateway.models import APIGatewayBackend, RestAPI
from moto.awslambda.models import LambdaFunction
from moto.core import responses
from moto.core.common_models import BaseModel
from moto.eks.models import EKSBackend
from moto.iam import models as iam
from moto.iam.exceptions import DeleteConflictException
from moto.iam.access_control import PermissionResult
from moto.rds.models import DBInstance
from moto.s3.models import FakeBucket, S3Backend, s3_backends
from moto.secretsmanager.models import SecretsManagerBackend
from moto.sqs.models import Queue


def queue_url(queue, _request_url):
    return "http://%s/%s/%s" % (os.environ["LOCALSTACK_HOST"], queue.account_id, queue.name)


def with_aws_policies(method):
    """Loads one of AWS's own policies at its first use; all of them take seconds."""

    def wrapper(backend, policy_arn, *args, **kwargs):
        if policy_arn.startswith("arn:aws:iam::aws:") and policy_arn not in backend.managed_policies:
            name = policy_arn.rpartition("/")[2]
            data = json.loads(iam.aws_managed_policies_data).get(name)
            if data:
                policy = iam.AWSManagedPolicy.from_data(name, backend.account_id, backend.region_name, data)
                backend.managed_policies[policy.arn] = policy
        return method(backend, policy_arn, *args, **kwargs)

    return wrapper


def unless_attached(delete):
    """moto would delete a policy in use, and its roles, users and groups could then never detach it or go."""

    def wrapper(backend, policy_arn):
        holders = [*backend.roles.values(), *backend.users.values(), *backend.groups.values()]
        if any(policy_arn in holder.managed_policies for holder in holders):
            raise DeleteConflictException("Cannot delete a policy attached to entities.")
        return delete(backend, policy_arn)

    return wrapper


def with_any_tag(put):
    """moto refuses an object's tag that starts with "aws", such as awslab-prefix. S3 reserves only "aws:"."""

    def wrapper(backend, key, tags, *args, **kwargs):
        refused = {name: value for name, value in (tags or {}).items() if name.startswith("aws") and not name.startswith("aws:")}
        if not refused or len(tags) > 10:
            return put(backend, key, tags, *args, **kwargs)
        tagged = put(backend, key, {name: tags[name] for name in tags if name not in refused}, *args, **kwargs)
        backend.tagger.tag_resource(key.arn, backend.tagger.convert_dict_to_tags_input(refused))
        return tagged

    return wrapper


def with_own_id(method):
    """moto gives all databases one resource id, and the provider finds each by that id."""

    def wrapper(database, *args, **kwargs):
        method(database, *args, **kwargs)
        database.dbi_resource_id = "db-" + base64.b32encode(os.urandom(16)).decode().rstrip("=")

    return wrapper


def queue_attributes(queue, attributes=Queue.attributes.fget):
    """AWS returns the redrive policy compact and sorted. The provider rewrites any other spelling at every poll."""
    result = attributes(queue)
    if queue.redrive_policy:
        result["RedrivePolicy"] = json.dumps(queue.redrive_policy, separators=(",", ":"), sort_keys=True)
    if not result["RedriveAllowPolicy"]:
        del result["RedriveAllowPolicy"]
    return result


def set_queue_attributes(queue, attributes, now=None, set_all=Queue._set_attributes):
    """moto would drop the queue's policy whenever another attribute is set."""
    set_all(queue, {"Policy": getattr(queue, "policy", None), **attributes}, now)


def get_integration(backend, *args, get=APIGatewayBackend.get_integration):
    """moto answers with an empty integration where there is none, and the real provider then never creates it."""
    integration = get(backend, *args)
    if not integration:
        raise NoIntegrationDefined()
    return integration


def with_node_groups(method):
    """moto looks only among the clusters for what is to be tagged."""

    def wrapper(backend, *args, **kwargs):
        groups = {group.arn: group for cluster in backend.clusters.values() for group in cluster.nodegroups.values()}
        return method(types.SimpleNamespace(clusters={**backend.clusters, **groups}), *args, **kwargs)

    return wrapper


def with_current_default(method):
    """A secret's value is that of the version marked as current. moto would change it before a rotation has run."""

    def wrapper(backend, secret_id, *args, **kwargs):
        result = method(backend, secret_id, *args, **kwargs)
        secret = backend.secrets[secret_id]
        for version_id, version in secret.versions.items():
            if "AWSCURRENT" in version["version_stages"]:
                secret.set_default_version_id(version_id)
        return result

    return wrapper


def apply():
    databases.apply()
    tables.apply()
    versions.apply()
    notices.apply()
    queues.apply()
    redrive.apply()
    topics.apply()
    keys.apply()
    # A replica starts as a copy of its primary.
    for name in ("__init__", "set_as_replica"):
        setattr(DBInstance, name, with_own_id(getattr(DBInstance, name)))
    iam.IAMBackend.delete_policy = unless_attached(iam.IAMBackend.delete_policy)
    for name in ("tag_resource", "untag_resource", "list_tags_for_resource"):
        setattr(EKSBackend, name, with_node_groups(getattr(EKSBackend, name)))
    for name in ("rotate_secret", "update_secret_version_stage"):
        setattr(SecretsManagerBackend, name, with_current_default(getattr(SecretsManagerBackend, name)))
    # awslab's gateway judges a bucket's policy. moto would not look at who is asking.
    FakeBucket.get_permission = lambda *_: PermissionResult.PERMITTED
    S3Backend.put_object_tagging = with_any_tag(S3Backend.put_object_tagging)
    APIGatewayBackend.get_integration = get_integration
    Queue.attributes = property(queue_attributes)
    Queue._set_attributes = set_queue_attributes
    Queue.BASE_ATTRIBUTES, Queue.redrive_allow_policy = Queue.BASE_ATTRIBUTES + ["RedriveAllowPolicy"], None
    Queue.url = queue_url
    LambdaFunction._invoke_lambda = functions.invoke
    for name in ("attach_role_policy", "get_policy"):
        setattr(iam.IAMBackend, name, with_aws_policies(getattr(iam.IAMBackend, name)))
    # These serve moto's in-process mocks and its dashboard, and hold on to memory.
    RestAPI.update_integration_mocks = lambda *_: None
    BaseModel.__new__ = lambda cls, *_, **__: object.__new__(cls)
    # For every request, moto would list its own folders and a class's methods.
    modules = frozenset(backends.list_of_moto_modules())
    backends.list_of_moto_modules = lambda: modules
    responses.method_names_from_class = functools.cache(responses.method_names_from_class)


def has_code(arguments):
    """moto would make a function with no code, where AWS refuses."""
    code, s3 = arguments.get("Code", arguments), s3_backends[ACCOUNT]["aws"]
    return "S3Bucket" not in code or (
        code["S3Bucket"] in s3_backends.bucket_accounts and s3.get_object(code["S3Bucket"], code.get("S3Key", "")))


def validate_definition(text):
    """Checks only that a state machine is JSON and starts at one of its states."""
    try:
        definition = json.loads(text)
        definition["States"][definition["StartAt"]]
    except (ValueError, KeyError, TypeError) as error:
        message = "the definition needs StartAt, which names one of its States: %r" % error
        return {"result": "FAIL", "diagnostics": [{"severity": "ERROR", "code": "SCHEMA_VALIDATION_FAILED", "message": message}]}
    return {"result": "OK", "diagnostics": []}


def instead(call, request):
    """Answers what moto lacks, if only with a reason."""
    if call.service == "apigateway" and request.path.startswith("/tags/") and "::/restapis/" in request.path:
        return strict.api_tags(call, request)
    if call.operation in ("CreateFunction", "UpdateFunctionCode") and not has_code(json.loads(call.body)):
        response = calls.json_response({"Type": "User", "message": "Error occurred while GetObject. S3 Error Code: NoSuchKey."}, 400)
        response.headers["X-Amzn-Errortype"] = "InvalidParameterValueException"
        return response
    if call.service == "s3" and "uploadId" in request.args and request.method in ("PUT", "POST"):
        return objects.refuse_large_upload(s3_backends[ACCOUNT]["aws"], request)
    if call.operation == "ValidateStateMachineDefinition":
        return calls.json_response(validate_definition(json.loads(call.body)["definition"]))
    if call.operation == "ListStateMachineVersions":
        return calls.json_response({"stateMachineVersions": []})
    if call.operation == "DescribeGlobalTable":
        return calls.json_response({"__type": "GlobalTableNotFoundException", "message": "Global table not found"}, 400)
    pod_identity = call.service == "eks" and "/pod-identity-associations" in request.path
    if call.service == "elasticache" or pod_identity or call.operation.endswith("GlobalTable"):
        message = "%s.%s is not implemented by awslab's stand-in for LocalStack" % (call.service, call.operation)
        return calls.json_response({"__type": "NotImplemented", "message": message}, 400)


def after(call, request, response):
    if call.operation == "GetBucketEncryption" and response.status_code == 200:
        strict.show_blocked_encryption(request, response)
    if call.operation == "ListObjectVersions" and request.args.get("encoding-type") == "url":
        versions.encode_names(response)
    if call.operation == "CreateBucket" and response.status_code == 200 and call.body:
        tags = {tag.findtext("{*}Key"): tag.findtext("{*}Value") for tag in ElementTree.fromstring(call.body).iterfind(".//{*}Tag")}
        s3_backends[ACCOUNT]["aws"].put_bucket_tagging(request.path.strip("/"), tags)
