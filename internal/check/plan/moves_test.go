package plan_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"k8s-lab.local/awslab/internal/check"
	"k8s-lab.local/awslab/internal/check/plan"
	"k8s-lab.local/awslab/internal/testutil"
)

const shop = "teams: {shop: {namespaces: [a, b], allowedEngines: [s3, dynamodb, postgres, sqs], adoptable: [acme-*]}}"

func in(namespace, text string) string {
	return strings.Replace(text, "metadata: {", "metadata: {namespace: "+namespace+", ", 1)
}

func TestAMoveIsShownAsOneOrRefusedWithItsFix(t *testing.T) {
	const (
		carts    = "carts: {engine: dynamodb}"
		baskets  = "baskets: {engine: dynamodb, movedFrom: {resource: carts}}"
		taken    = "baskets: {engine: dynamodb, movedFrom: {resource: carts, workload: one}}"
		existing = ": {engine: dynamodb, existing: acme-carts}"
		bucket   = "engine: s3, retentionDays: 7"
		database = "engine: postgres, access: readwrite"
		moved    = "move Table, update RolePolicy, update RolePolicy"
	)
	one := func(policy, entries string) string { return in("a", workload("one", policy, entries)) }
	two := func(entries string) string { return in("a", workload("two", "Retain", entries)) }
	with := func(entry, option string) string { return strings.Replace(entry, "{", "{"+option+", ", 1) }
	compare := comparer(t, shop)
	for name, c := range map[string]struct{ before, after, actions, says string }{
		"rename":           {one("Delete", carts), one("Delete", baskets), "move Table", `(?s)> move Table baskets.main.*was entry carts of Workload a/one.*BASKETS_ in place of CARTS_.*0 refused, 1 to move\.`},
		"rename undone":    {one("Delete", baskets), one("Delete", carts), "move Table", "was entry baskets"},
		"renamed again":    {one("Delete", baskets), one("Delete", strings.Replace(baskets, "baskets", "bags", 1)), "move Table", "was entry baskets"},
		"rename, adopted":  {one("Delete", "x"+existing), one("Delete", "z"+existing), "move Table", "was entry x"},
		"move":             {one("Retain", carts) + two(""), one("Retain", "") + two(taken), moved, "neither entry has access"},
		"move, adopted":    {one("Retain", "x"+existing) + two(""), one("Retain", "") + two("x"+existing), moved, "was entry x of Workload a/one"},
		"retained at once": {one("Delete", carts) + two(""), one("Retain", "") + two(taken), moved, ""},
		"its own Retain":   {one("Delete", with(carts, "deletionPolicy: Retain")) + two(""), one("Delete", "") + two(taken), moved, ""},
		"a whole Workload": {
			one("Retain", "f: {"+bucket+"}"), in("b", workload("one", "Retain", "f: {"+bucket+", movedFrom: {resource: f, namespace: a}}")),
			"move Role, move RolePolicy, move Bucket", `(?s)takes the place of the role.*BucketLifecycleConfiguration is off.*tags.namespace = "a" -> "b"`,
		},
		"a database": {
			one("Retain", "db: {"+database+"}"), two("db: {" + database + ", movedFrom: {resource: db, workload: one}}"), "*", "> move StatefulSet",
		},
		"a database leaves its namespace": {
			one("Retain", "db: {"+database+"}"), in("b", workload("one", "Retain", "db: {"+database+", movedFrom: {resource: db, namespace: a}}")),
			"*", "only within its namespace, so this server starts empty",
		},
		"from other files": {two(""), two(taken), "move Table, create RolePolicy", "this plan does not see.*deletionPolicy: Retain"},

		"Delete":            {one("Delete", carts), one("Delete", "") + two(taken), "refused", "WOULD DELETE THE DATA.*merge spec.deletionPolicy: Retain"},
		"Delete, adopted":   {one("Delete", "x"+existing), two("x" + existing), "refused", "WOULD DELETE THE DATA"},
		"its own Delete":    {one("Retain", with(carts, "deletionPolicy: Delete")), one("Retain", "") + two(taken), "refused", "merge spec.resources.carts.deletionPolicy: Retain"},
		"moved before":      {one("Retain", baskets), two(strings.Replace(taken, "carts", "baskets", 1)), "refused", `write movedFrom: \{resource: carts, workload: one\}`},
		"adopted before":    {one("Retain", "carts"+existing), one("Retain", baskets), "refused", "write existing: acme-carts"},
		"engine":            {one("Retain", "carts: {engine: s3}"), two(taken), "refused", "write engine: s3"},
		"region":            {one("Retain", carts), one("Retain", with(baskets, "region: eu-west-1")), "refused", "write region: us-east-1"},
		"key":               {one("Retain", carts), two(with(taken, "partitionKey: k")), "refused", "hashKey cannot change"},
		"fifo":              {one("Retain", "q: {engine: sqs}"), one("Retain", "r: {engine: sqs, fifo: true, movedFrom: {resource: q}}"), "refused", "such as fifo"},
		"no such entry":     {one("Retain", "cart: {engine: dynamodb}"), two(taken), "refused", "has no such entry"},
		"movedFrom dropped": {one("Retain", baskets), one("Retain", "baskets: {engine: dynamodb}"), "refused", `movedFrom: \{resource: carts\}`},
		"existing changed":  {one("Retain", "x"+existing), one("Retain", "x: {engine: dynamodb, existing: acme-x}"), "refused", "existing: acme-carts"},

		"likely a move":          {one("Retain", carts), in("b", workload("two", "Retain", carts)), "likely", `movedFrom: \{resource: carts, workload: one, namespace: a\}`},
		"likely a second rename": {one("Retain", baskets), one("Retain", "bags: {engine: dynamodb}"), "likely", `give the new entry movedFrom: \{resource: carts\}`},
		"likely, adopted":        {one("Retain", "x"+existing), one("Retain", carts), "likely", "give the new entry existing: acme-carts"},
		"likely, a database":     {one("Retain", "'no': {"+database+"}"), one("Retain", "db: {"+database+"}"), "likely", `movedFrom: \{resource: "no"\}`},
	} {
		t.Run(name, func(t *testing.T) {
			p := compare(c.before, c.after)
			assert.Regexp(t, c.says, p.Text())
			switch c.actions {
			case "refused":
				assert.Error(t, p.Verdict(nil), p.Text())
				return
			case "likely":
				return
			case "*":
			default:
				assert.Equal(t, c.actions, actions(p), p.Text())
			}
			assert.NoError(t, p.Verdict([]plan.Action{plan.Delete}), p.Text())
			assert.NotRegexp(t, "DATA|likely", p.Text())
			assert.Empty(t, p.Warnings)
		})
	}

	p := compare(one("Delete", carts), one("Delete", baskets))
	data, err := json.Marshal(p)
	require.NoError(t, err)
	assert.Regexp(t, `"action":"move".*"movedFrom":\{"resource":"carts","workload":"one","namespace":"a"\}`, string(data))
	assert.Regexp(t, `(?s)1 to move.*> move Table.*:::move`, p.Markdown("lab", plan.CommentSize))
}

func TestARenameKeepsTheCachesPassword(t *testing.T) {
	checker := check.Checker{Config: testutil.Config(t, "prod", "kubeContext: x", "namePrefix: prod",
		`aws: {accountId: "111111111111", identity: irsa, oidcIssuer: oidc.eks.us-east-1.amazonaws.com/id/ABC, `+
			`roleArn: "arn:aws:iam::111111111111:role/p", permissionsBoundaryArn: "arn:aws:iam::111111111111:policy/b", `+
			`subnetIds: [subnet-0123456789abcdef0, subnet-0123456789abcdef1], securityGroupIds: [sg-0123456789abcdef0]}`,
		"services: [iam, elasticache]", "teams: {shop: {namespaces: [a], allowedEngines: [redis]}}")}
	side := func(entry, options string) *plan.Side {
		s, result := read(t, checker, in("a", workload("one", "Retain", entry+": {engine: redis, access: readwrite"+options+"}")))
		require.Zero(t, result.Failed, result.Findings)
		return s
	}
	p := plan.Compare(side("old", ""), side("new", ", movedFrom: {resource: old}"))
	assert.Equal(t, "move ReplicationGroup", actions(p))
	assert.NotContains(t, p.Text(), "password")
	p = plan.Compare(side("old", ""), side("new", ", movedFrom: {resource: old}, passwordGeneration: 1"))
	assert.Contains(t, p.Text(), "rotates the password, so a client")
}

func TestAnEntrysOwnPolicyDecidesWhatItsRemovalDoes(t *testing.T) {
	compare := comparer(t)
	for _, c := range []struct{ own, was, now, want string }{
		{"Delete", "Retain", "Retain", "delete"}, {"Delete", "Delete", "Retain", "delete"}, {"Retain", "Delete", "Delete", "retain"},
	} {
		p := compare(workload("a", c.was, "t: {engine: dynamodb, deletionPolicy: "+c.own+"}"), workload("a", c.now, ""))
		assert.Contains(t, actions(p), c.want+" Table", c)
		assert.Equal(t, c.want == "delete", strings.Contains(p.Text(), "first merge spec.resources.t.deletionPolicy: Retain"), c)
	}
}

func TestWithoutAClusterAnAdoptionSaysWhatIsAtStake(t *testing.T) {
	compare := comparer(t)
	app := func(options string) string {
		return workload("app", "Retain", "up: {engine: s3, existing: acme-up"+options+"}")
	}
	p := compare(workload("app", "Retain", "t: {engine: dynamodb}"), strings.Replace(app(""), "up:", "t: {engine: dynamodb}, up:", 1))
	assert.Zero(t, p.Count(plan.Create), p.Text())
	assert.Regexp(t, `< adopt Bucket up.main, acme-up in AWS\n.*not known until a cluster has read it.*its BucketPolicy`, p.Text())
	assert.NoError(t, p.Verdict([]plan.Action{plan.Delete}))

	assert.Error(t, compare("", app(", retentionDays: 7")).Verdict([]plan.Action{plan.Delete}), "its objects expire")
	assert.Contains(t, compare(app(""), app(", replace: [policy]")).Text(), "lets go of whatever it has as: policy")
	assert.Empty(t, compare(app(", replace: [policy]"), app(", replace: [policy]")).Changes)
}
