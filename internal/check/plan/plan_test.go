package plan_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"k8s-lab.local/awslab/internal/check"
	"k8s-lab.local/awslab/internal/check/input"
	"k8s-lab.local/awslab/internal/check/plan"
	"k8s-lab.local/awslab/internal/check/render"
	"k8s-lab.local/awslab/internal/testutil"
)

// mr is a managed resource. The second of more goes into its metadata, and the first into its spec.
func mr(kind, name, fields string, more ...string) string {
	service, kind, _ := strings.Cut(kind, "/")
	if more = append(more, "", ""); service != "iam" {
		fields = "region: us-east-1, " + fields
	}
	return fmt.Sprintf("---\napiVersion: %s.aws.m.upbound.io/v1beta1\nkind: %s\nmetadata: {name: %s, %s}\nspec: {forProvider: {%s}, %s}\n",
		service, kind, name, more[1], fields, more[0])
}

func clusterScoped(text string) string { return strings.ReplaceAll(text, ".m.upbound", ".upbound") }

func workload(name, policy, entries string) string {
	return fmt.Sprintf("---\napiVersion: platform.io/v1alpha1\nkind: Workload\nmetadata: {name: %s}\nspec:\n  deletionPolicy: %s\n  resources: {%s}\n",
		name, policy, entries)
}

func policy(statements string) string {
	return mr("iam/Policy", "p", `policy: '{"Version": "2012-10-17", "Statement": `+statements+`}'`)
}

const (
	keys    = "billingMode: PAY_PER_REQUEST, hashKey: id, attribute: [{name: id, type: S}], "
	observe = "managementPolicies: [Observe]"
	keep    = "managementPolicies: [Observe, Create, Update, LateInitialize]"
)

func read(t testing.TB, checker check.Checker, text string) (*plan.Side, check.Result) {
	documents, faults := input.Parse("a.yaml", []byte(text))
	require.Empty(t, faults)
	side, result, err := checker.Side(t.Context(), &input.Input{Documents: documents})
	require.NoError(t, err)
	return side, result
}

// compare plans a change. The stack's entries are those after it.
func compare(t testing.TB, before, after string, stack ...string) *plan.Plan {
	shared := render.Options{Cache: &render.Cache{}}
	checker := check.Checker{Config: testutil.Config(t, "lab", stack...), Options: shared}
	head, result := read(t, checker, after)
	require.Zero(t, result.Failed, result.Findings)
	base, _ := read(t, check.Checker{Config: testutil.Config(t, "lab"), Options: shared}, before)
	return plan.Compare(base, head)
}

func actions(p *plan.Plan) string {
	var all []string
	for _, c := range p.Changes {
		all = append(all, string(c.Action)+" "+c.Kind)
	}
	return strings.Join(all, ", ")
}

func TestEachEditGetsItsActionAndItsExplanation(t *testing.T) {
	bucket, table := mr("s3/Bucket", "files", ""), mr("dynamodb/Table", "rows", keys)
	named := func(name string) string { return "annotations: {crossplane.io/external-name: " + name + "}" }
	database := func(fields string) string {
		return mr("rds/Instance", "db", login+"instanceClass: db.t3.micro, engine: postgres, "+fields)
	}
	vpcs := mr("ec2/VPC", "a", "cidrBlock: 10.0.0.0/16") + mr("ec2/VPC", "b", "cidrBlock: 10.1.0.0/16")
	subnet := func(vpc string) string {
		return mr("ec2/Subnet", "s", "cidrBlock: 10.0.0.0/24, vpcIdRef: {name: "+vpc+"}")
	}
	for name, c := range map[string]struct{ before, after, actions, says string }{
		"new":                    {"", bucket, "create Bucket", `(?s)^\+ create Bucket default/files \(a.yaml:2\)\n.*Plan: 1 to create, 0 to update, 0 to delete, 0 to retain, 0 refused.\n$`},
		"adoption":               {"", mr("s3/Bucket", "files", "", "", named("old")), "create Bucket", "adopts the resource"},
		"edit":                   {mr("sqs/Queue", "q", "delaySeconds: 1"), mr("sqs/Queue", "q", "delaySeconds: 2"), "update Queue", "~ delaySeconds = 1 -> 2\n"},
		"back to the default":    {mr("sqs/Queue", "q", "visibilityTimeoutSeconds: 60"), mr("sqs/Queue", "q", ""), "update Queue", "- visibilityTimeoutSeconds = 60"},
		"another key":            {table, strings.ReplaceAll(table, " id", " key"), "refused Table", `(?s)hashKey cannot change.*Keep the old value.*"id" -> "key"  # needs a new`},
		"a sort key":             {table, mr("dynamodb/Table", "rows", "rangeKey: at, "+strings.Replace(keys, "[", "[{name: at, type: S}, ", 1)), "refused Table", "rangeKey cannot"},
		"shrinks":                {database("allocatedStorage: 20"), database("allocatedStorage: 10"), "refused Instance", "cannot shrink"},
		"grows":                  {database("allocatedStorage: 20"), database("allocatedStorage: 40"), "update Instance", "20 -> 40"},
		"goes back":              {database("engineVersion: '16.10'"), database("engineVersion: '16.9'"), "refused Instance", "older version"},
		"goes on":                {database("engineVersion: '16.9'"), database("engineVersion: '16.10'"), "update Instance", ""},
		"removal":                {bucket, "", "delete Bucket", "ITS DATA IS DELETED"},
		"no Delete":              {mr("s3/Bucket", "files", "", keep), "", "retain Bucket", "stays in AWS"},
		"Orphan":                 {clusterScoped(mr("s3/Bucket", "files", "", "deletionPolicy: Orphan")), "", "retain Bucket", ""},
		"Delete over Orphan":     {clusterScoped(mr("s3/Bucket", "files", "", "deletionPolicy: Orphan, managementPolicies: [Observe, Delete]")), "", "delete Bucket", ""},
		"starts to keep":         {bucket, mr("s3/Bucket", "files", "", keep), "update Bucket", "keeps the resource"},
		"observer comes":         {"", mr("s3/Bucket", "files", "", observe), "", ""},
		"observer goes":          {mr("s3/Bucket", "files", "", observe), "", "", ""},
		"observer is edited":     {mr("dynamodb/Table", "rows", "hashKey: a", observe), mr("dynamodb/Table", "rows", "hashKey: b", observe), "", ""},
		"observed, then managed": {mr("sqs/Queue", "q", "", observe), mr("sqs/Queue", "q", "name: q.fifo, fifoQueue: true"), "create Queue", "only AWS knows"},
		"parent in other files":  {subnet("a"), subnet("b"), "update Subnet", "only AWS knows"},
		"multi-region":           {mr("kms/Key", "k", ""), mr("kms/Key", "k", "multiRegion: true"), "refused Key", ""},
		"rename":                 {bucket, mr("s3/Bucket", "docs", ""), "create Bucket, delete Bucket", "likely a rename.*crossplane.io/external-name: files"},
		"safe rename":            {mr("s3/Bucket", "files", "", keep), mr("s3/Bucket", "docs", "", "", named("files")), "create Bucket, retain Bucket", "Bucket default/docs adopts it"},
		"unsafe rename":          {bucket, mr("s3/Bucket", "docs", "", "", named("files")), "create Bucket, delete Bucket", "the old object still deletes it"},
		"external name":          {bucket, mr("s3/Bucket", "files", "", "", named("other")), "create Bucket, retain Bucket", "leaves the old one behind"},
		"its own name":           {bucket, mr("s3/Bucket", "files", "", "", named("files")), "", ""},
		"outside the table":      {mr("athena/Workgroup", "w", "description: a"), mr("athena/Workgroup", "w", "description: b"), "update Workgroup", "replacement was not checked"},
		"unknown value":          {"", vpcs + subnet("a"), "create Subnet, create VPC, create VPC", `vpcId = \(known after creation: the ID of VPC a\)`},
		"another parent":         {vpcs + subnet("a"), vpcs + subnet("b"), "refused Subnet", "vpcId cannot change"},
		"invalid base":           {mr("s3/Bucket", "files", "forceDestory: true"), bucket, "create Bucket", "the base's version is invalid"},
		"actions": {
			policy(`{"Effect": "Allow", "Action": ["s3:GetObject", "s3:ListBucket"], "Resource": "*"}`),
			policy(`[{"Effect": "Allow", "Action": ["s3:PutObject", "s3:GetObject"], "Resource": ["*"]}]`),
			"update Policy", `policy\[Allow on \*\]\n +\+ gains s3:PutObject\n +- loses s3:ListBucket\n`,
		},
		"policy in another form": {
			policy(`{"Effect": "Allow", "Action": ["s3:GetObject", "s3:ListBucket"], "Resource": "*"}`),
			policy(`[{"Action": "s3:ListBucket", "Effect": "Allow", "Resource": ["*"]}, {"Sid": "a", "Effect": "Allow", "Action": "s3:GetObject", "Resource": "*"}]`), "", "",
		},
		"set in another order": {mr("iam/OpenIDConnectProvider", "o", "url: 'https://a.example', clientIdList: [a, b]"), mr("iam/OpenIDConnectProvider", "o", "url: 'https://a.example', clientIdList: [b, a]"), "", ""},
		"defaults written out": {mr("sqs/Queue", "q", ""), mr("sqs/Queue", "q", "fifoQueue: false, visibilityTimeoutSeconds: 30, tags: {}",
			"managementPolicies: ['*'], providerConfigRef: {kind: ClusterProviderConfig, name: default}", "namespace: default"), "", "No changes in AWS"},
		"newer version": {
			clusterScoped(mr("s3/BucketVersioning", "v", "bucket: files, versioningConfiguration: [{status: Enabled}]")),
			strings.Replace(clusterScoped(mr("s3/BucketVersioning", "v", "bucket: files, versioningConfiguration: {status: Enabled}")), "v1beta1", "v1beta2", 1), "", "",
		},
		"entry renamed":  {workload("app", "Delete", "rows: {engine: dynamodb}"), workload("app", "Delete", "items: {engine: dynamodb}"), "*", `(?s)- delete Table.*ITS DATA.*likely a rename.*movedFrom: \{resource: rows\}`},
		"entry retained": {workload("app", "Retain", "rows: {engine: dynamodb}, q: {engine: sns}"), workload("app", "Retain", "q: {engine: sns}"), "*", `= retain Table`},
		"entry frozen":   {workload("app", "Delete", "jobs: {engine: sqs}"), workload("app", "Delete", "jobs: {engine: sqs, fifo: true}"), "*", `(?s)! refused.*the cluster refuses Workload default/app.*0 to create, 0 to update, 0 to delete`},
		"more access":    {workload("app", "Delete", "files: {engine: s3, access: read}"), workload("app", "Delete", "files: {engine: s3, access: readwrite}"), "update RolePolicy", `gains .*s3:PutObject`},
	} {
		t.Run(name, func(t *testing.T) {
			p := compare(t, c.before, c.after)
			if c.actions != "*" {
				assert.Equal(t, c.actions, actions(p), p.Text())
			}
			assert.Regexp(t, c.says, p.Text())
			assert.Empty(t, compare(t, c.after, c.after).Changes, "against itself")
		})
	}
}

func TestATopicsKeyIsNoData(t *testing.T) {
	side := func(options string) *plan.Side {
		s, _ := read(t, check.Checker{Config: testutil.Config(t, "lab", "services: [iam, kms, s3, sns]")},
			workload("a", "Retain", "t: {engine: sns}, b: {engine: s3, "+options+"}"))
		return s
	}
	p := plan.Compare(side("notify: [{to: t}]"), side(""))
	assert.Equal(t, "delete Key, delete BucketNotification, update Topic, delete TopicPolicy", actions(p))
	assert.Empty(t, p.Changes[0].Notes)
}

func TestAChangeOfTheStackFileReachesEveryObject(t *testing.T) {
	two := workload("a", "Delete", "files: {engine: s3}") + workload("b", "Delete", "jobs: {engine: sqs}")
	p := compare(t, two, two, "namePrefix: other")
	assert.Len(t, p.Changes, p.Count(plan.Refused))
	assert.Regexp(t, `(?s)Workload default/a.*AWS names come from .*Workload default/b`, p.Text())
}

func TestAnObjectThatCannotBeRenderedIsNamed(t *testing.T) {
	const site = "{apiVersion: example.org/v1, kind: Site, metadata: {name: a}, spec: {size: 1}}"
	assert.Empty(t, compare(t, site, site).Warnings)
	assert.Regexp(t, "Site.example.org are not planned", compare(t, site, "").Warnings)
}

func TestAgainstAClusterOnlyWhatWasWrittenCanBeRemovedAndARepairIsAllowed(t *testing.T) {
	live := func(text, seen string) string {
		return strings.Replace(text, "metadata: {", "metadata: {namespace: default, ", 1) + "status: {atProvider: {id: a, " + seen + "}}\n"
	}
	rule := func(fields string) string {
		return mr("s3/BucketLifecycleConfiguration", "l", "bucket: files, rule: [{id: a, status: Enabled, "+fields+"expiration: [{days: 1}]}]")
	}
	database := func(size string) string {
		return mr("rds/Instance", "db", login+"instanceClass: db.t3.micro, allocatedStorage: "+size)
	}
	const site = "---\napiVersion: example.org/v1\nkind: Site\nmetadata: {name: a, uid: site}\n"
	documents, faults := input.Parse("cluster", []byte(live(rule("filter: [{prefix: tmp/}], "), "")+
		live(database("20000"), "allocatedStorage: 20")+live(mr("sqs/Queue", "q", "name: q, delaySeconds: 5"), "")+live(site, "")+
		live(mr("s3/Bucket", "part", "", "", "ownerReferences: [{uid: site, controller: true}]"), "")+live(mr("sns/Topic", "other", ""), "")))
	require.Empty(t, faults)
	var objects []*unstructured.Unstructured
	for _, d := range documents {
		objects = append(objects, d.Unstructured)
	}
	head, _ := read(t, check.Checker{Config: testutil.Config(t, "lab")}, rule("")+database("200")+mr("sqs/Queue", "q", "name: q")+site)
	for prune, want := range map[bool]string{false: "", true: ", delete Topic"} {
		base, _ := plan.NewCluster(objects).Side(head, plan.Scope{Prune: prune})
		p := plan.Compare(base, head)
		assert.Equal(t, "update Instance, update BucketLifecycleConfiguration"+want, actions(p), p.Text())
	}
}

func TestSecretValuesNeverAppear(t *testing.T) {
	secrets := func(value string) string {
		return mr("lambda/Function", "f", "role: 'arn:aws:iam::000000000000:role/r', s3Bucket: b, s3Key: k, handler: a.b, runtime: python3.12, environment: {variables: {DB: "+value+"}}") +
			mr("ec2/Instance", "i", "ami: ami-1, instanceType: t3.micro, userData: "+value) +
			mr("sns/TopicSubscription", "s", "protocol: https, topicArn: 'arn:aws:sns:us-east-1:000000000000:t', endpoint: 'https://me:"+value+"@a.example?token="+value+"'") +
			mr("ecs/TaskDefinition", "t", `containerDefinitions: '[{"name": "DB_PASSWORD", "value": "`+value+`"}]'`) +
			mr("ssm/Parameter", "p", "type: SecureString, valueSecretRef: {name: s, key: k}") +
			"---\n{apiVersion: v1, kind: Secret, metadata: {name: s}, stringData: {k: " + value + "}}\n"
	}
	for _, before := range []string{"", secrets("hunter1")} {
		p := compare(t, before, secrets("hunter2"))
		require.Len(t, p.Changes, 5)
		data, err := json.Marshal(p)
		require.NoError(t, err)
		assert.NotRegexp(t, "hunter|aHVudGVy", string(data)+p.Text()+p.Markdown("lab", plan.CommentSize))
	}
}

func TestTheJSONKeepsItsContract(t *testing.T) {
	table := mr("dynamodb/Table", "rows", keys+"rangeKey: ''")
	p := compare(t, mr("sqs/Queue", "q", "name: q, delaySeconds: 1")+table, mr("sqs/Queue", "q", "name: r, delaySeconds: 2"))
	for _, c := range p.Changes {
		c.Notes = nil
	}
	data, err := json.Marshal(p)
	require.NoError(t, err)
	assert.JSONEq(t, `{"changes": [
		{"action": "delete", "apiVersion": "dynamodb.aws.m.upbound.io/v1beta1", "kind": "Table", "namespace": "default", "name": "rows",
		 "externalName": "rows", "source": "a.yaml:7", "fields": []},
		{"action": "refused", "apiVersion": "sqs.aws.m.upbound.io/v1beta1", "kind": "Queue", "namespace": "default", "name": "q",
		 "externalName": "", "source": "a.yaml:2", "fields": [
			{"path": "spec.forProvider.delaySeconds", "old": 1, "new": 2, "replaces": false},
			{"path": "spec.forProvider.name", "old": "q", "new": "r", "replaces": true}]}]}`, string(data))
	data, err = json.Marshal(compare(t, "", ""))
	require.NoError(t, err)
	assert.JSONEq(t, `{"changes": []}`, string(data))
}

func TestMarkdownFitsPutsLossFirstAndKeepsTextAsText(t *testing.T) {
	var many strings.Builder
	for i := range 600 {
		many.WriteString(mr("iam/Policy", fmt.Sprint("p", i), "description: \"``` @all <img>\\n```\\e[2J\", "+
			`policy: '{"Version": "2012-10-17", "Statement": {"Effect": "Allow", "Action": "s3:GetObject", "Resource": "*"}}'`))
	}
	p := compare(t, mr("sqs/Queue", "z", "name: a")+mr("s3/Bucket", "files", ""), many.String()+mr("sqs/Queue", "z", "name: b"))
	for _, size := range []int{plan.MinSize, 10_000, plan.CommentSize} {
		text := p.Markdown("lab", size)
		assert.LessOrEqual(t, len(text), size)
		assert.Regexp(t, "(?s)CAUTION.*\n````diff\n! refused Queue.*\n- delete Bucket.*\n\\+ create Policy.*\n````\n.*more changes do not fit.*```mermaid\nflowchart", text)
		assert.NotRegexp(t, "\x1b|@all", text[:strings.Index(text, "````")]+text[strings.LastIndex(text, "````"):])
		assert.NotContains(t, text, "\x1b")
	}
	assert.Contains(t, compare(t, "", mr("sqs/Queue", "q", "name: a_b")).Markdown("lab", plan.MinSize), `"create Queue<br>a#95;b"`)
}

func TestAnythingAgainstItselfIsEmpty(t *testing.T) {
	t.Run("ours", func(t *testing.T) { againstItself(t, filepath.Join(testutil.Root(), "examples")) })
	t.Run("the provider's", func(t *testing.T) {
		againstItself(t, testutil.Provider(t, "examples"), testutil.Provider(t, "more-examples"))
	})
}

func againstItself(t *testing.T, paths ...string) {
	var sides []*plan.Side
	for range 2 {
		in, err := input.Read(paths, input.Options{})
		require.NoError(t, err)
		checker := check.Checker{Config: testutil.Config(t, "lab")}
		rendered, _, err := checker.Render(t.Context(), in)
		require.NoError(t, err)
		// Some of the provider's examples have a placeholder for a name.
		rendered = slices.DeleteFunc(rendered, func(tree render.Tree) bool { return tree.Failed() })
		require.Greater(t, len(rendered), 30)
		sides = append(sides, plan.NewSide(checker.Config, rendered))
	}
	p := plan.Compare(sides[0], sides[1])
	assert.Empty(t, p.Changes, p.Text())
	assert.Empty(t, p.Warnings)
}

// mixed has a Workload in every ten objects. With edited, every object differs.
func mixed(objects int, edited bool) string {
	value, access := "a", "read"
	if edited {
		value, access = "b", "readwrite"
	}
	var text strings.Builder
	for i := range objects {
		name, tags := fmt.Sprint("object-", i), "tags: {version: "+value+"}"
		text.WriteString(cmp.Or(map[int]string{
			0: workload(name, "Delete", "files: {engine: s3, access: "+access+"}, jobs: {engine: sqs}, rows: {engine: dynamodb}"),
			1: mr("dynamodb/Table", name, strings.ReplaceAll(keys, " id", " "+value)),
			2: mr("sqs/Queue", name+value, "name: "+name+value),
			3: strings.Replace(policy(`{"Effect": "Allow", "Action": "s3:`+access+`", "Resource": "*"}`), "name: p", "name: "+name, 1),
			4: mr("sns/Topic", name, tags),
			6: mr("s3/BucketVersioning", name, fmt.Sprintf("bucketRef: {name: object-%d}, versioningConfiguration: {status: %s}", i-1,
				map[bool]string{true: "Enabled", false: "Suspended"}[edited])),
		}[i%10], mr("s3/Bucket", name, tags)))
	}
	return text.String()
}

// It parses, checks and renders both sides, compares them and writes the text.
func BenchmarkPlan(b *testing.B) {
	for _, objects := range []int{1000, 10_000} {
		before, after := mixed(objects, false), mixed(objects, true)
		b.Run(fmt.Sprint(objects), func(b *testing.B) {
			for b.Loop() {
				p := compare(b, before, after)
				require.GreaterOrEqual(b, len(p.Changes), objects)
				require.NotEmpty(b, p.Text())
			}
		})
	}
}

const login = "username: app, manageMasterUserPassword: true, autoMinorVersionUpgrade: false, "
