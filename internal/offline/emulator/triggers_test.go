package emulator_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

// withTrigger starts a script with a queue that has two messages, and deliver, which polls it once for a handler.
const withTrigger = `
import base64, io, json, zipfile
from awslab_emulator import LOCK, triggers
from moto.logs.models import logs_backends
triggers.apply()
sqs, functions = triggers.sqs_backends[ACCOUNT]["us-east-1"], triggers.lambda_backends[ACCOUNT]["us-east-1"]
queue = sqs.create_queue("q", VisibilityTimeout="600")
role = patches.iam.iam_backends[ACCOUNT]["aws"].create_role("a", "{}", "/", None, "", [], None)
def deliver(handler, **settings):
    code = io.BytesIO()
    with zipfile.ZipFile(code, "w") as archive:
        archive.writestr("index.py", "def handler(event, context):\n    records = event['Records']\n    " + handler)
    function = functions.create_function({"FunctionName": "f", "Role": role.arn, "Runtime": "python3.12", "Handler": "index.handler",
        "Code": {"ZipFile": base64.b64encode(code.getvalue())}})
    mapping = functions.create_event_source_mapping({"FunctionName": function.function_arn, "EventSourceArn": queue.queue_arn, **settings})
    for body in ('{"n": 1}', '{"n": 2}'):
        sqs.send_message("q", body)
    with LOCK:
        triggers.deliver(functions, mapping)
    left = triggers.queues.backlog(queue)
    print("left:", *(m.body for m in left), "visible:", sum(m.visible for m in left))
    for group in logs_backends[ACCOUNT]["us-east-1"].groups.values():
        for stream in group.streams.values():
            print(*(e.message for e in stream.events[1:-1]), sep="", end="")
`

func TestATriggerDeletesOnlyWhatItsFunctionHasHandled(t *testing.T) {
	const partial = `, FunctionResponseTypes=["ReportBatchItemFailures"])`
	for call, want := range map[string]string{
		`"print(len(records))")`:                                                                                     "left: visible: 0\n2\n",
		`"import os; print('bye', flush=True); os._exit(3)")`:                                                        `left: {"n": 1} {"n": 2} visible: 0` + "\nbye\nRuntime exited with status 3\n",
		`"return {'batchItemFailures': [{'itemIdentifier': records[1]['messageId']}]}"` + partial:                    `left: {"n": 2} visible: 0` + "\n",
		`"return {'batchItemFailures': [{'itemIdentifier': 'unknown'}]}"` + partial:                                  `left: {"n": 1} {"n": 2} visible: 0` + "\n",
		`"print(*(r['body'] for r in records))", FilterCriteria={"Filters": [{"Pattern": '{"body": {"n": [2]}}'}]})`: "left: visible: 0\n" + `{"n": 2}` + "\n",
		`"pass", Enabled=False)`: `left: {"n": 1} {"n": 2} visible: 2` + "\n",
	} {
		assert.Equal(t, want, patched(t, withTrigger+"deliver("+call), call)
	}
}

func TestAMappingIsFoundByAnySpellingOfItsFunction(t *testing.T) {
	assert.Contains(t, patched(t, withTrigger+`deliver("pass")
arn = functions.get_function("f").function_arn
print([len(functions.list_event_source_mappings(None, name)) for name in ("f", arn, ACCOUNT + ":function:f", None, "g")])`), "[1, 1, 1, 1, 0]")
}
