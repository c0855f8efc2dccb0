"""Runs a Python function's handler in a subprocess. LocalStack uses Docker."""
import collections
import io
import json
import os
import re
import subprocess
import sys
import tempfile
import time
import uuid
import zipfile

from . import steps, unlocked

from moto.awslambda.models import lambda_backends
from moto.logs.models import logs_backends

BOOTSTRAP = """
import importlib, json, logging, os, sys, time, traceback, types
logging.basicConfig(format="[%(levelname)s]\\t%(message)s")
module, _, name = os.environ["_HANDLER"].rpartition(".")
deadline = time.time() + int(sys.argv[3])
context = types.SimpleNamespace(
    function_name=os.environ["AWS_LAMBDA_FUNCTION_NAME"], function_version="$LATEST", invoked_function_arn=sys.argv[2],
    aws_request_id=sys.argv[4], get_remaining_time_in_millis=lambda: int((deadline - time.time()) * 1000))
try:
    result = json.dumps(getattr(importlib.import_module(module.replace("/", ".")), name)(json.load(sys.stdin), context))
except Exception as error:
    frames = traceback.format_tb(error.__traceback__.tb_next)
    open(sys.argv[1], "w").write(json.dumps({"errorMessage": str(error), "errorType": type(error).__name__, "stackTrace": frames}))
    sys.exit("[ERROR] %s: %s\\nTraceback (most recent call last):\\n%s" % (type(error).__name__, error, "".join(frames).rstrip()))
open(sys.argv[1], "w").write(result)
"""
# Starting Python is not the handler's time.
START_SECONDS = 10
# Logs are in memory, so only the end of a long output is kept.
MAX_OUTPUT = 256 << 10
LOG_STREAM = "[$LATEST]stand-in"


def failure(kind, message, output=b""):
    return json.dumps({"errorType": kind, "errorMessage": message}), True, output + message.encode()


def run(function, event, request_id):
    if not (function.run_time or "").startswith("python"):
        return failure("Runtime.Unsupported", "awslab's stand-in for LocalStack runs only Python functions from a zip")
    environment = {
        "PATH": os.environ["PATH"], "AWS_EC2_METADATA_DISABLED": "true",
        # awslab's gateway knows the function's role by this key.
        "AWS_ACCESS_KEY_ID": "role." + function.role.rpartition("/")[2], "AWS_SECRET_ACCESS_KEY": "test",
        "AWS_REGION": function.region, "AWS_DEFAULT_REGION": function.region,
        "AWS_ENDPOINT_URL": "http://127.0.0.1:" + os.environ.get("GATEWAY_PORT", "4566"),
        "AWS_LAMBDA_FUNCTION_NAME": function.function_name, "_HANDLER": function.handler, **function.environment_vars,
        **dict(re.findall(r"-e (\w+)=(\S*)", os.environ.get("LAMBDA_DOCKER_FLAGS", ""))),
    }
    code, timeout = function.code_bytes, int(function.timeout or 3)
    with unlocked(), tempfile.TemporaryDirectory() as folder:
        task, result = os.path.join(folder, "task"), os.path.join(folder, "result")
        try:
            zipfile.ZipFile(io.BytesIO(code)).extractall(task)
            process = subprocess.run(
                [sys.executable, "-u", "-c", BOOTSTRAP, result, function.function_arn, str(timeout), request_id],
                input=(event if event == "{}" else json.dumps(event)).encode(), cwd=task, env=environment,
                stdout=subprocess.PIPE, stderr=subprocess.STDOUT, timeout=timeout + START_SECONDS)
        except subprocess.TimeoutExpired as error:
            return failure("Sandbox.Timedout", "Task timed out after %d seconds" % timeout, error.output or b"")
        except (zipfile.BadZipFile, OSError) as error:
            return failure("Runtime.ExitError", str(error))
        if not os.path.exists(result):
            return failure("Runtime.ExitError", "Runtime exited with status %d" % process.returncode, process.stdout)
        with open(result) as file:
            return file.read(), process.returncode != 0, process.stdout


@steps.step
def save_log(account, region, name, lines):
    logs = logs_backends[account][region]
    group = "/aws/lambda/" + name
    logs.ensure_log_group(group)
    logs.ensure_log_stream(group, LOG_STREAM)
    now = int(time.time() * 1000)
    logs.put_log_events(group, LOG_STREAM, [{"timestamp": now, "message": line + "\n"} for line in lines])


def waiting_calls(backend):
    """Has the calls that nobody waits for, by the function's name. They are in the backend, so they are saved."""
    return vars(backend).setdefault("waiting_calls", {})


@steps.step
def finish_call(account, region, name):
    calls = waiting_calls(lambda_backends[account][region])
    calls[name].popleft()
    if not calls[name]:
        del calls[name]


def make_waiting_call(backend, name):
    """Makes a function's oldest waiting call, and returns whether it has more. A kill meanwhile repeats the call."""
    function, event = waiting_calls(backend)[name][0]
    try:
        if any(other.function_name == name for other in backend.list_functions()):
            invoke(function, event)
    finally:
        finish_call(backend.account_id, backend.region_name, name)
    return name in waiting_calls(backend)


def invoke(function, event=None):
    """Returns the result as JSON, whether it is an error, and the log, which CloudWatch Logs gets too.

    A call that a step makes, such as a bucket's notification, runs after that step has been answered, as on AWS.
    """
    if steps.running.step:
        calls = waiting_calls(lambda_backends[function.account_id][function.region])
        calls.setdefault(function.function_name, collections.deque()).append((function, event))
        return "", False, ""
    request_id = str(uuid.uuid4())
    result, failed, output = run(function, event, request_id)
    lines = [
        "START RequestId: %s Version: $LATEST" % request_id, *output[-MAX_OUTPUT:].decode(errors="replace").splitlines(),
        "END RequestId: " + request_id]
    save_log(function.account_id, function.region, function.function_name, lines)
    # An answer carries the last 4 KB.
    return result, failed, "\n".join(lines)[-4096:]
