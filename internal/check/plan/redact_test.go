package plan_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"k8s-lab.local/awslab/internal/check/plan"
)

func allFormats(t *testing.T, p *plan.Plan) string {
	data, err := json.Marshal(p)
	require.NoError(t, err)
	return string(data) + p.Text() + p.Markdown("lab", plan.CommentSize) + strings.Join(p.Warnings, "\n")
}

func TestContentAndTheSecretPartsOfURLsNeverAppear(t *testing.T) {
	objects := func(secret string) (text string) {
		for i, form := range []string{
			"https://me:a/%s@a.example/x", "https://me:a@%s@a.example", "https://%s@a.example", "https://me:a b?%s@a.example",
			"https://a.example/hook?sig=%s", "https://a.example?to=a@b&sig=%s", "https://a.example/#%s", "me:%s@tcp(db)/app",
			"see postgres://me:12/%s@db and more", "-----BEGIN PRIVATE KEY-----\n%s\n-----END PRIVATE KEY-----", "password: %s",
			`{"url": "https:\/\/%s@a.example"}`,
		} {
			value := strconv.Quote(fmt.Sprintf(form, secret))
			text += mr("iam/Role", fmt.Sprint("r", i), "description: "+value+`, assumeRolePolicy: '{"Version": "2012-10-17", "Statement": `+
				`{"Effect": "Allow", "Action": "sts:AssumeRole", "Principal": "*", "Condition": {"StringLike": {"aws:Referer": "https://`+
				secret+`@a.example"}}}}'`)
		}
		return text + mr("s3/Object", "o", "bucket: b, key: k, content: "+secret) +
			mr("s3/Object", "encoded", "bucket: b, key: e, contentBase64: "+secret) +
			mr("cloudwatchevents/Target", "t", `rule: r, arn: 'arn:aws:sqs:us-east-1:000000000000:q', input: '{"pin": "`+secret+`"}'`) +
			mr("cloudformation/Stack", "s", "name: s, templateBody: 'Pin: "+secret+"'") +
			mr("athena/Workgroup", "w", "", "", "annotations: {crossplane.io/external-name: 'https://"+secret+"@a.example'}")
	}
	compare := comparer(t)
	for _, before := range []string{"", objects("hunter1")} {
		assert.NotContains(t, allFormats(t, compare(before, objects("hunter22"))), "hunter")
	}
	text := compare(objects("hunter1"), objects("hunter22")).Text()
	assert.Contains(t, text, "~ content = (7 bytes) -> (changed, 8 bytes)")
	assert.Contains(t, text, `"https://(sensitive)@a.example/x"`)
	assert.Contains(t, text, `"https://a.example/hook?(sensitive)"`)
}

func TestNoPasswordSurvivesInAMessageAndPlainURLsDo(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	const marks = `/@:?#&=%"' 1a`
	for range 2000 {
		password := "x"
		for range 4 {
			password += string(marks[random.IntN(len(marks))]) + "hunter"
		}
		message := fmt.Sprintf("a.yaml:1: %q is not valid", "https://me:"+password+"@a.example/x?q=hunter")
		require.NotContains(t, plan.Redact(message), "hunter", message)
	}
	for _, message := range []string{
		`"http://localhost:4566/000000000000/q" is refused; write to a@b.example`, "spec.forProvider.passwordSecretRef: is missing",
		"Allow on arn:aws:secretsmanager:us-east-1:000000000000:secret:a-??????",
	} {
		assert.Equal(t, message, plan.Redact(message))
	}
}

func TestUsersTextCannotSteerATerminalOrAJob(t *testing.T) {
	text := comparer(t)("", mr("athena/Workgroup", "w", `labels: {"a\e[2J\n::warning::b": "\e"}`)).Text()
	assert.NotRegexp(t, `\x1b|(?m)^\s*::`, text)
	assert.Contains(t, text, "::warning::b")
}
