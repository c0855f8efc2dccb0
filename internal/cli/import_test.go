package cli

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestImportOfAStateNeedsNoStackAndPassesValidate(t *testing.T) {
	const queue = `{"mode": "managed", "type": "aws_sqs_queue", "name": "no", "instances": [{"attributes": {"name": "123"}}]}`
	files := map[string]string{
		"a.tfstate": "\ufeff" + `{"version": 4, "resources": [` + queue + `]}`, "none.tfstate": `{"version": 4}`,
	}
	project(t, files)
	for arguments, says := range map[string]string{
		"--terraform-state a.tfstate":                     "--workload: is missing",
		"--workload My_App --terraform-state a.tfstate":   "--workload: ",
		"--workload app --terraform-state absent.tfstate": "--terraform-state: open absent.tfstate",
		"--workload app --terraform-state -":              "cannot read <stdin>: it is empty",
		"--workload app --terraform-state none.tfstate":   "there is no entry to print",
		"--workload app --managed":                        "none of the others can be",
	} {
		out, err := awslab(t, "import "+arguments)
		assert.ErrorContains(t, err, says, arguments)
		assert.Empty(t, out)
	}
	out, err := awslab(t, "import --workload app --terraform-state a.tfstate")
	require.NoError(t, err)
	assert.Contains(t, out, "    \"no\":\n      engine: sqs\n      existing: \"123\"\n")
	project(t, map[string]string{"app.yaml": out})
	_, err = awslab(t, "validate app.yaml")
	assert.NoError(t, err)
}
