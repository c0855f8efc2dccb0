package config_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"k8s-lab.local/awslab/components/catalog/compose"
	"k8s-lab.local/awslab/internal/testutil"
	"k8s-lab.local/awslab/platform/config"
)

// twoTeams gives team a buckets, queues and parameters, and team b queues, parameters and topics.
func twoTeams(a, b string) string {
	return fmt.Sprintf("teams: {a: {namespaces: [a], allowedEngines: [s3, sqs, parameter], adoptable: [%s]}, "+
		"b: {namespaces: [b], allowedEngines: [sqs, parameter, sns], adoptable: [%s]}}", a, b)
}

func TestAnAdoptableListReachesTheCatalog(t *testing.T) {
	cfg := testutil.Config(t, "lab", twoTeams("acme-uploads, s3:acme-*, workload:gone/web/*", ""))
	assert.Equal(t, []compose.Adoptable{
		{Name: "acme-uploads"}, {Engine: "s3", Name: "acme-", Prefix: true},
		{Engine: compose.MovedEntry, Name: "gone/web/", Prefix: true},
	}, cfg.Compose().Teams["a"].Adoptable)
}

func TestABadAdoptableItemIsRefusedWithItsFix(t *testing.T) {
	for item, want := range map[string]string{
		"'*'":                           "is not a name",
		"s3:*":                          "is not a name",
		"ac*":                           "would match too much",
		"/a*":                           "would match too much",
		"acme-*-logs":                   "only at its end",
		"'${aws:username}'":             "is not a name",
		"arn:aws:s3:::acme":             "is an ARN",
		"bucket:acme":                   `"bucket" is not an engine`,
		"sns:acme":                      "add sns to its allowedEngines",
		"s3:Acme_Uploads":               "is refused by AWS",
		"acme@home":                     "no name in AWS for any of the team's allowedEngines",
		"workload:shop/web":             "names no entry",
		"acme-logs, acme-logs":          "listed twice",
		"s3: acme":                      "write a single value",
		"workload:*":                    "names no entry",
		"s3:" + strings.Repeat("a", 64): "AWS takes 3 to 63",
	} {
		found := problems(t, testutil.StackFile(twoTeams(item, "")))
		require.Len(t, found, 1, item)
		assert.Contains(t, found[0].Path, "awslab:teams.a.adoptable[", item)
		assert.Contains(t, found[0].Message, want, item)
	}
}

func TestNoTwoTeamsCanAdoptOneResource(t *testing.T) {
	for lists, overlap := range map[[2]string]bool{
		{"jobs", "jobs"}:                               true,
		{"acme-*", "sqs:acme-jobs"}:                    true,
		{"sqs:acme-jobs", "acme-*"}:                    true,
		{"acme-*", "acme-shop-*"}:                      true,
		{"acme*", "acme"}:                              true,
		{"parameter:/flag", "flag"}:                    true,
		{"workload:old/*", "workload:old/web/uploads"}: true,
		{"acme-a*", "acme-b*"}:                         false,
		{"acme", "acme-*"}:                             false,
		{"s3:acme-*", "acme-*"}:                        false,
		{"acme-*", "sns:acme-*"}:                       false,
		{"workload:old/*", "workload:older/*"}:         false,
		{"workload:old/web/a", "old/web/a"}:            false,
		{"acme-*, acme-jobs", ""}:                      false,
	} {
		_, err := config.Load("lab", config.Parse("f", []byte(testutil.StackFile(twoTeams(lists[0], lists[1])))))
		if overlap {
			assert.Regexp(t, `teams.b.adoptable\[0\]: .* can match the same name as .* of team a`, fmt.Sprint(err), lists)
		} else {
			assert.NoError(t, err, lists)
		}
	}
}

func TestEveryFormOfAPermissionSetGivesOneDocument(t *testing.T) {
	const (
		statement = `{"Sid": "Mail", "Effect": "Allow", "Action": "ses:SendEmail", "Condition": {"Bool": {"aws:SecureTransport": true},
			"NumericLessThan": {"s3:max-keys": 10}}, "Resource": "arn:{partition}:ses:{region}:{account}:identity/{prefix}-${aws:userid}"}`
		want = `{"Version": "2012-10-17", "Statement": [{"Effect": "Allow", "Action": ["ses:SendEmail"],
			"Resource": ["arn:aws:ses:us-east-1:012345678901:identity/prod-${aws:userid}"],
			"Condition": {"Bool": {"aws:SecureTransport": ["true"]}, "NumericLessThan": {"s3:max-keys": ["10"]}}}]}`
	)
	one := strings.Join(strings.Fields(statement), " ")
	for _, form := range []string{
		one, "[" + one + "]", "{Statement: " + one + "}", "{Version: 2012-10-17, Statement: [" + one + "]}",
		"'" + one + "'", "'[" + one + "]'", `'{"Version": "2012-10-17", "Statement": [` + one + "]}'",
		// Pulumi hands a date on in this form.
		`{Version: "2012-10-17 00:00:00 +0000 UTC", Statement: [` + one + "]}",
	} {
		catalog := testutil.Config(t, "prod", testutil.AWS, "permissionSets: {mail: "+form+"}",
			"teams: {a: {namespaces: [a], permissionSets: [mail]}}").Compose()
		assert.JSONEq(t, want, catalog.PermissionSets["mail"], form)
		assert.Equal(t, []string{"mail"}, catalog.Teams["a"].PermissionSets)
	}
}

func TestABadPermissionSetIsRefusedWithItsFix(t *testing.T) {
	const mail = "Effect: Allow, Action: 'ses:SendEmail', "
	set := func(text string) string { return "permissionSets: {mail: " + text + "}" }
	const team = "teams: {a: {namespaces: [a], permissionSets: [mial]}}"
	for entries, want := range map[string]string{
		set(""):                                  "permissionSets.mail: is empty",
		set("[]"):                                "permissionSets.mail: needs Statement",
		set("[ses:SendEmail]"):                   "permissionSets.mail: needs Statement",
		set("mail.json"):                         "permissionSets.mail: is not JSON",
		set("{Effect: Allow, Action: ses:Send}"): "statement 1 needs Resource",
		set("{" + mail + "resource: '*'}"):       `did you mean "Resource"`,
		set("{" + mail + "Resource: '*', Principal: '*'}"):                       "has a Principal",
		set("{" + mail + "Resource: '*', Resource: '*'}"):                        "permissionSets.mail.Resource: is set twice",
		set("{" + mail + "Resource: {secure: x}}"):                               "is encrypted",
		set("{" + mail + "Resource: 'arn:aws:ses:*:{acount}:*'}"):                "has {acount}, which is not filled in",
		set("{" + mail + "Resource: '*', Condition: {StringEquals: {k: 0123}}}"): "put the value in quotes",
		set("{" + mail + "Resource: 'arn:" + strings.Repeat("a", 10240) + "'}"):  "inline policies hold 10240",
		"permissionSets: {Mail: {" + mail + "Resource: '*'}}":                    "is not a Kubernetes name",
		set("{"+mail+"Resource: '*'}") + "\n  awslab:" + team:                    `permissionSets[0]: "mial" is not a set`,
		team: "define it under awslab:permissionSets",
	} {
		found := problems(t, testutil.StackFile(entries))
		require.Len(t, found, 1, entries)
		assert.Contains(t, found[0].Error(), want)
		assert.NotZero(t, found[0].Line, entries)
	}
}

func TestThePollIsTheProvidersOwnOnAWS(t *testing.T) {
	assert.Equal(t, "1m0s", testutil.Config(t, "lab").Outputs().Poll)
	assert.Equal(t, "10m0s", testutil.Config(t, "prod", testutil.AWS).Outputs().Poll)
	assert.Equal(t, "30s", testutil.Config(t, "prod", testutil.AWS, "provider: {poll: 30s}").Outputs().Poll)
}
