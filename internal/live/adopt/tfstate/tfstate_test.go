package tfstate

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"k8s-lab.local/awslab/internal/yamlsafe"
)

const pulled = `{"version": 4, "resources": [
	{"mode": "data", "type": "aws_s3_bucket", "name": "theirs", "instances": [{"attributes": {"id": "theirs"}}]},
	{"mode": "managed", "type": "aws_s3_bucket", "name": "none", "instances": []},
	{"mode": "managed", "type": "aws_s3_bucket", "name": "logs", "instances": [
		{"index_key": 0, "attributes": {"id": "a"}},
		{"index_key": 0, "deposed": "00000001", "attributes": {"id": "b"}}]},
	{"module": "module.shop[1].module.db", "mode": "managed", "type": "aws_db_instance", "name": "this", "instances": [
		{"index_key": "a \"${b}\"", "attributes": {"id": "c"}, "sensitive_attributes": [
			[{"type": "get_attr", "value": "tags"}, {"type": "index", "value": {"value": "k", "type": "string"}}]]}]}]}`

const shown = `{"format_version": "1.0", "values": {"root_module": {
	"resources": [
		{"mode": "data", "type": "aws_s3_bucket", "name": "theirs", "values": {"id": "theirs"}},
		{"mode": "managed", "type": "aws_s3_bucket", "name": "logs", "index": 0, "values": {"id": "a"}},
		{"mode": "managed", "type": "aws_s3_bucket", "name": "logs", "index": 0, "deposed_key": "1", "values": {"id": "b"}}],
	"child_modules": [{"address": "module.shop[1]", "child_modules": [{"address": "module.shop[1].module.db", "resources": [
		{"mode": "managed", "type": "aws_db_instance", "name": "this", "index": "a \"${b}\"", "values": {"id": "c"},
			"sensitive_values": {"tags": {"k": true}, "replicas": [false], "timeouts": {}}}]}]}]}}}`

func TestBothFormsGiveTheSameResourcesHoweverTheyAreSaved(t *testing.T) {
	want := []Resource{
		{Address: "aws_s3_bucket.logs[0]", Type: "aws_s3_bucket", Attributes: map[string]any{"id": "a"}},
		{Address: "aws_s3_bucket.logs[0]", Type: "aws_s3_bucket", Attributes: map[string]any{"id": "b"}, Deposed: true},
		{
			Address: `module.shop[1].module.db.aws_db_instance.this["a \"$${b}\""]`, Type: "aws_db_instance",
			Attributes: map[string]any{"id": "c"}, Sensitive: []string{"tags"},
		},
	}
	for _, text := range []string{pulled, shown} {
		// This is what PowerShell makes of `terraform state pull > file`.
		utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
		require.NoError(t, err)
		for _, saved := range []string{text, "\ufeff" + text, strings.ReplaceAll(text, "\n", "\r\n"), utf16} {
			got, err := Read(strings.NewReader(saved))
			require.NoError(t, err)
			assert.Equal(t, want, got)
		}
	}
}

func TestWhatIsNoStateIsRefusedWithoutItsValues(t *testing.T) {
	for text, says := range map[string]string{
		" \n":                         "it is empty",
		pulled[:100]:                  "line 2: it is not JSON, or is cut short",
		pulled + pulled:               "it is not JSON",
		`password = "hunter2"`:        "line 1: it is not JSON",
		`["hunter2"]`:                 "no Terraform state has such a value",
		"{\n\"version\":\"hunter2\"}": "line 2: no Terraform state has such a value",
		`{"hunter2": 1}`:              "has no version",
		`{"version": 3}`:              "it has version 3, and awslab reads version 4",
		`{"version": 5}`:              "it has version 5",
		`{"format_version": "2.0"}`:   "format_version",

		`{"version": 3, "backend": {"config": {"secret_key": "hunter2"}}}`: "which backend has the state",
		`{"format_version": "1.2", "planned_values": {}}`:                  "it is a plan",
		`{"encrypted_data": "hunter2"}`:                                    "it is encrypted",
		strings.Repeat("[", 100_000):                                       "it is not JSON",
		pulled + strings.Repeat(" ", yamlsafe.MaxBytes):                    "larger than 32 MiB",
	} {
		_, err := Read(strings.NewReader(text))
		require.ErrorContains(t, err, says)
		assert.NotContains(t, err.Error(), "hunter2")
	}
}
