"""Makes moto's RDS refuse and report what the real one does for PostgreSQL."""
import re

from moto.rds.exceptions import RDSClientError
from moto.rds.models import DBInstance, RDSBackend

# From this size in GB, a gp3 volume for PostgreSQL has a higher baseline of IOPS and MiB/s.
STRIPED = 400
# The minor versions that came out on the same day, by their major version.
SAME_DAY = {13: 23, 14: 20, 15: 15, 16: 11, 17: 7, 18: 1}


def invalid(message):
    return RDSClientError("InvalidParameterCombination", message)


def with_gp3_speed(arguments, engine, storage_type, size):
    """Checks the speed that a request names, and returns the request with the speed that RDS then reports."""
    if engine != "postgres" or storage_type != "gp3":
        return arguments
    iops, throughput = (int(arguments.get(name) or 0) for name in ("iops", "storage_throughput"))
    if size < STRIPED and (iops or throughput):
        raise invalid("You can't specify IOPS or storage throughput for engine postgres and a storage size less than 400.")
    if 0 < iops < 12000 or 0 < throughput < 500:
        raise invalid("From a storage size of 400, IOPS must be at least 12000 and storage throughput at least 500.")
    if size < STRIPED:
        return {**arguments, "iops": 3000, "storage_throughput": 125}
    return {**arguments, "iops": iops or 12000, "storage_throughput": throughput or 500}


def check_limit(limit, size):
    """A limit that equals the size switches autoscaling off."""
    if limit and limit != size and limit * 10 < size * 11:
        raise invalid("Invalid max storage size: %d must be at least 10%% greater than the storage size %d." % (limit, size))


def numbers(version):
    return [int(number) for number in re.findall(r"\d+", version)[:2]]


def can_upgrade(old, new):
    """No target is older than the version that a database has, by number or by date. A bare major version has no date."""
    if len(old) < 2 or len(new) < 2 or old[0] not in SAME_DAY or new[0] not in SAME_DAY:
        return new[:1] >= old[:1]
    return new[0] >= old[0] and new[1] - SAME_DAY[new[0]] >= old[1] - SAME_DAY[old[0]]


def check_upgrade(database, arguments):
    old, new = numbers(database.engine_version), numbers(arguments["engine_version"])
    if not can_upgrade(old, new):
        raise invalid("Cannot upgrade postgres from %s to %s" % (database.engine_version, arguments["engine_version"]))
    if new[0] == old[0]:
        return
    if not arguments.get("allow_major_version_upgrade"):
        raise invalid("The AllowMajorVersionUpgrade flag must be present when upgrading to a new major version.")
    group = database.db_parameter_group_name or "default."
    if not group.startswith("default.") and not arguments.get("db_parameter_group_name"):
        raise invalid("Current Parameter Group (%s) is non-default. You need to explicitly specify a new one." % group)


def create_database(backend, arguments, create=RDSBackend.create_db_instance):
    size = int(arguments.get("allocated_storage") or 0)
    check_limit(int(arguments.get("max_allocated_storage") or 0), size)
    # A restore passes all that the snapshot's database had, with the speed that RDS reported for it.
    if "dbi_resource_id" in arguments and arguments.get("storage_type") == "gp3" and size < STRIPED:
        arguments = {**arguments, "iops": None, "storage_throughput": None}
    database = create(backend, with_gp3_speed(arguments, arguments.get("engine"), arguments.get("storage_type"), size))
    # A database from an older store keeps the name of its parameter group.
    database.group_by_major = database.engine == "postgres"
    return database


def default_group(database, name=DBInstance.default_db_parameter_group_details):
    if not getattr(database, "group_by_major", False):
        return name(database)
    family = "postgres" + database.engine_version.split(".")[0]
    return family, "default." + family


def modify_database(backend, identifier, arguments, modify=RDSBackend.modify_db_instance):
    database = backend.describe_db_instances(identifier)[0]
    has = int(database.allocated_storage)
    wants = int(arguments.get("allocated_storage") or has)
    if wants != has and wants * 10 < has * 11:
        raise invalid("Invalid storage size: %d must be at least 10%% greater than the current %d." % (wants, has))
    if wants != has or arguments.get("iops") or arguments.get("storage_throughput"):
        arguments = with_gp3_speed(arguments, database.engine, arguments.get("storage_type") or database.storage_type, wants)
    check_limit(int(arguments.get("max_allocated_storage") or 0), wants)
    if database.engine == "postgres" and arguments.get("engine_version"):
        check_upgrade(database, arguments)
    managed = hasattr(database, "master_user_secret") and arguments.get("manage_master_user_password") is not False
    if managed and arguments.get("master_user_password"):
        raise invalid("You can't specify MasterUserPassword for an instance with ManageMasterUserPassword enabled.")
    if managed and arguments.get("manage_master_user_password"):
        # moto would make the secret a second time.
        arguments = {**arguments, "manage_master_user_password": None}
    group, version = arguments.get("db_parameter_group_name") or "", arguments.get("engine_version") or database.engine_version
    if re.fullmatch(r"default\.postgres\d+", group) and group != "default.postgres" + version.split(".")[0]:
        raise invalid("The parameter group %s can't be used for an instance of version %s." % (group, version))
    return modify(backend, identifier, arguments)


def restore_database(backend, snapshot, arguments, restore=RDSBackend.restore_db_instance_from_db_snapshot):
    """moto would give the new database the old one's protection."""
    database = restore(backend, snapshot, arguments)
    database.deletion_protection = bool(arguments.get("deletion_protection"))
    return database


def apply():
    DBInstance.default_db_parameter_group_details = default_group
    RDSBackend.create_db_instance, RDSBackend.modify_db_instance = create_database, modify_database
    RDSBackend.restore_db_instance_from_db_snapshot = restore_database
