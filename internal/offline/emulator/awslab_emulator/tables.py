"""Makes moto's DynamoDB change, delete and restore a table as AWS does."""
import copy
import json
import re

from moto.dynamodb.exceptions import MockValidationException
from moto.dynamodb.models import DynamoDBBackend
from moto.dynamodb.models.table import Backup
from moto.dynamodb.responses import DynamoHandler


def check_index(name, keys, attributes):
    if not re.fullmatch(r"[A-Za-z0-9_.-]{3,255}", name):
        raise MockValidationException("Value %r at 'indexName' failed to satisfy constraint: [a-zA-Z0-9_.-]{3,255}" % name)
    defined = {attribute["AttributeName"] for attribute in attributes}
    if not keys or any(key["AttributeName"] not in defined for key in keys):
        raise MockValidationException("The keys of index %s are not defined in AttributeDefinitions" % name)


def create_table(handler, create=DynamoHandler.create_table):
    body = handler.body
    for index in (body.get("LocalSecondaryIndexes") or []) + (body.get("GlobalSecondaryIndexes") or []):
        if "IndexName" in index and index.get("KeySchema"):
            check_index(index["IndexName"], index["KeySchema"], body.get("AttributeDefinitions") or [])
    return create(handler)


def update_table(handler, update=DynamoHandler.update_table):
    """AWS lists just the attributes that are keys, whichever a request names. moto also ignores a new encryption."""
    body = handler.body
    table = handler.dynamodb_backend.get_table(body["TableName"])
    given = body.get("AttributeDefinitions") or []
    for change in body.get("GlobalSecondaryIndexUpdates") or []:
        if "Create" in change:
            check_index(change["Create"].get("IndexName", ""), change["Create"].get("KeySchema"), given)
    known = {attribute["AttributeName"]: attribute for attribute in table.attr + given}
    update(handler)

    schemas = [table.schema] + [index.schema for index in table.indexes + table.global_indexes]
    keys = {key["AttributeName"] for schema in schemas for key in schema}
    table.attr = [attribute for name, attribute in known.items() if name in keys]
    if "SSESpecification" in body:
        table.sse_specification = body["SSESpecification"]
        if "KMSMasterKeyId" not in table.sse_specification:
            table.sse_specification["KMSMasterKeyId"] = table._get_default_encryption_key(table.account_id, table.region_name)
    return json.dumps(table.describe())


def delete_table(backend, name, delete=DynamoDBBackend.delete_table):
    """A table with point-in-time recovery leaves a backup."""
    table = delete(backend, name)
    if table.continuous_backups["PointInTimeRecoveryDescription"]["PointInTimeRecoveryStatus"] == "ENABLED":
        backup = Backup(backend.account_id, backend.region_name, table.name + "$DeletedTableBackup", table, type_="SYSTEM")
        backend.backups[backup.arn] = backup
    return table


def list_backups(handler):
    """AWS leaves out its own backups unless it is asked for them."""
    wanted = handler.body.get("BackupType", "USER")
    backups = handler.dynamodb_backend.list_backups(handler.body.get("TableName"))
    return json.dumps({"BackupSummaries": [backup.summary for backup in backups if wanted in ("ALL", backup.type)]})


def restore_table(backend, name, backup_arn, restore=DynamoDBBackend.restore_table_from_backup):
    """A restored table has the billing and encryption that it had, but not its tags, expiry, stream or recovery."""
    table = restore(backend, name, backup_arn)
    source = backend.get_backup(backup_arn).table
    table.billing_mode = source.billing_mode
    table.sse_specification = copy.deepcopy(source.sse_specification)
    return table


def apply():
    DynamoHandler.create_table = create_table
    DynamoHandler.update_table = update_table
    DynamoHandler.list_backups = list_backups
    DynamoDBBackend.delete_table = delete_table
    DynamoDBBackend.restore_table_from_backup = restore_table
