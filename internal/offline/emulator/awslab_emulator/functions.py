"""Runs a Python function's handler in a subprocess. LocalStack uses Docker."""
import io
import json
import os
import subprocess
import sys
import tempfile
import zipfile

from . import unlocked

BOOTSTRAP = """
import importlib, json, os, sys, time, types, uuid
module, _, name = os.environ["_HANDLER"].rpartition(".")
deadline = time.time() + int(sys.argv[3])
context = types.SimpleNamespace(
    function_name=os.environ["AWS_LAMBDA_FUNCTION_NAME"], function_version="$LATEST", invoked_function_arn=sys.argv[2],
    aws_request_id=str(uuid.uuid4()), get_remaining_time_in_millis=lambda: int((deadline - time.time()) * 1000))
try:
    result = json.dumps(getattr(importlib.import_module(module.replace("/", ".")), name)(json.load(sys.stdin), context))
except Exception as error:
    open(sys.argv[1], "w").write(json.dumps({"errorMessage": str(error), "errorType": type(error).__name__}))
    raise
open(sys.argv[1], "w").write(result)
"""
# Starting Python is not the handler's time.
START_SECONDS = 10


def failure(kind, message):
    return json.dumps({"errorType": kind, "errorMessage": message}), True, message


def invoke(function, event=None):
    """Returns the result as JSON, whether it is an error, and the log."""
    if not (function.run_time or "").startswith("python"):
        return failure("Runtime.Unsupported", "awslab's stand-in for LocalStack runs only Python functions from a zip")
    environment = {
        "PATH": os.environ["PATH"], "AWS_ACCESS_KEY_ID": "test", "AWS_SECRET_ACCESS_KEY": "test", "AWS_EC2_METADATA_DISABLED": "true",
        "AWS_REGION": function.region, "AWS_DEFAULT_REGION": function.region,
        "AWS_ENDPOINT_URL": "http://127.0.0.1:" + os.environ.get("GATEWAY_PORT", "4566"),
        "AWS_LAMBDA_FUNCTION_NAME": function.function_name, "_HANDLER": function.handler, **function.environment_vars,
    }
    code, timeout = function.code_bytes, int(function.timeout or 3)
    with unlocked(), tempfile.TemporaryDirectory() as folder:
        task, result = os.path.join(folder, "task"), os.path.join(folder, "result")
        try:
            zipfile.ZipFile(io.BytesIO(code)).extractall(task)
            process = subprocess.run(
                [sys.executable, "-c", BOOTSTRAP, result, function.function_arn, str(timeout)],
                input=event if event == "{}" else json.dumps(event), cwd=task, env=environment,
                stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, timeout=timeout + START_SECONDS)
            with open(result) as file:
                return file.read(), process.returncode != 0, process.stdout
        except subprocess.TimeoutExpired:
            return failure("Sandbox.Timedout", "Task timed out after %d seconds" % timeout)
        except (zipfile.BadZipFile, OSError) as error:
            return failure("Runtime.ExitError", str(error))
