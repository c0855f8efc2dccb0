package cli

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"k8s-lab.local/awslab/internal/check/plan"
	"k8s-lab.local/awslab/internal/run"
	"k8s-lab.local/awslab/internal/testutil"
)

func queue(name, fields string) string {
	return "---\napiVersion: sqs.aws.m.upbound.io/v1beta1\nkind: Queue\nmetadata: {name: " + name + "}\nspec: {forProvider: {region: us-east-1, " + fields + "}}\n"
}

const workload = "apiVersion: platform.io/v1alpha1\nkind: Workload\nmetadata: {name: app}\nspec:\n  resources:\n    files: {engine: s3}\n"

func git(t *testing.T, line string) string {
	out, err := run.Output(t.Context(), "git", strings.Fields("-c user.name=a -c user.email=a@example.com "+line)...)
	require.NoError(t, err)
	return out
}

// repository is a project with one commit.
func repository(t *testing.T, files map[string]string) {
	project(t, files)
	git(t, "init --initial-branch main")
	git(t, "add --all")
	git(t, "commit --message first")
}

func write(t *testing.T, name, text string) {
	require.NoError(t, os.MkdirAll(filepath.Dir(name), 0o700))
	require.NoError(t, os.WriteFile(name, []byte(text), 0o600))
}

// planned lists a plan's changes, each as "<action> <name> <source>".
func planned(t *testing.T, arguments string) (all []string) {
	t.Helper()
	out, err := awslab(t, "plan --format json "+arguments)
	var p plan.Plan
	require.NoError(t, json.Unmarshal([]byte(out), &p), err)
	assert.Equal(t, p.Count(plan.Refused) > 0, err != nil, err)
	for _, c := range p.Changes {
		all = append(all, string(c.Action)+" "+c.Name+" "+c.Source)
	}
	return all
}

func TestPlanComparesTheWorkTreeWithARevisionAndTouchesNothing(t *testing.T) {
	repository(t, map[string]string{
		"base/kustomization.yaml": "resources: [a.yaml]", "base/a.yaml": queue("a", "delaySeconds: 1") + queue("b", "name: b"),
		"prod/kustomization.yaml": "resources: [../base]", "old/c.yaml": queue("c", ""), "moved/d.yaml": queue("d", ""),
		".gitattributes": "base export-ignore\n",
	})
	scratch := t.TempDir()
	t.Setenv("TMPDIR", scratch)
	assert.Empty(t, planned(t, ". --base HEAD"))
	write(t, "base/a.yaml", queue("a", "delaySeconds: 2"))
	write(t, "new/e.yaml", queue("e", "name: e, delaySeconds: 9"))
	require.NoError(t, os.RemoveAll("old"))
	git(t, "mv moved/d.yaml moved/other.yaml")
	state := func() string {
		return git(t, "status --porcelain") + git(t, "worktree list") + git(t, "ls-files --stage")
	}
	before := state()

	assert.Equal(t, []string{"update a base/a.yaml:2", "delete b base/a.yaml:7", "delete c old/c.yaml:2", "create e new/e.yaml:2"},
		planned(t, "prod old new moved --base main"))
	_, err := awslab(t, "plan prod --base main --fail-on retain,delete")
	require.ErrorContains(t, err, "the plan has 1 to delete")
	_, err = awslab(t, "plan moved new --base main --fail-on retain,delete")
	require.NoError(t, err)
	assert.Equal(t, before, state())

	t.Chdir("prod")
	assert.Equal(t, []string{"update a ../base/a.yaml:2", "delete b ../base/a.yaml:7"}, planned(t, ". --base main"))
	left, _ := os.ReadDir(scratch)
	assert.Empty(t, left)
}

func TestEachSideOfAPlanHasItsOwnStackFile(t *testing.T) {
	stack := func(tag string) string {
		return testutil.StackFile("kubeContext: a", "teams: {shop: {namespaces: [default], allowedEngines: [s3]}}",
			strings.Replace(testutil.AWS, "environment: prod", "owner: "+tag, 1))
	}
	repository(t, map[string]string{
		"Pulumi.prod.yaml": stack("us"), "apps/app.yaml": workload, "copy/Pulumi.prod.yaml": stack("us"), "copy/apps/app.yaml": workload,
	})
	write(t, "Pulumi.prod.yaml", stack("them"))
	for _, base := range []string{"HEAD", "copy"} {
		out, err := awslab(t, "plan apps --stack prod --base "+base)
		require.NoError(t, err)
		assert.Regexp(t, `(?s)^Workload default/app .*apps/app.yaml:6.*\n  ~ update Role .*tags.owner = "us" -> "them".*update Bucket .*tags.owner = "us" -> "them"`, out)
	}
}

func TestAnEditOfAnEngineShowsOnTheObjectsThatUseIt(t *testing.T) {
	const path = "components/catalog/engine/s3.yaml"
	data, err := os.ReadFile(filepath.Join(testutil.Root(), path))
	require.NoError(t, err)
	repository(t, map[string]string{path: string(data), "apps/app.yaml": workload})
	write(t, path, strings.Replace(string(data), "status: Enabled", "status: Suspended", 1))
	out, err := awslab(t, "plan apps --base HEAD")
	require.NoError(t, err)
	assert.Regexp(t, `(?s)update BucketVersioning .*"Enabled" -> "Suspended"`, out)
}

func TestPlanTakesAFolderAsTheOldPathsOrAsACopyOfAFolderAboveThem(t *testing.T) {
	project(t, map[string]string{
		"new/apps/a.yaml": queue("a", "delaySeconds: 2"), "old/apps/a.yaml": queue("a", "delaySeconds: 1"),
		"new/more/b.yaml": queue("b", ""), "old/more/b.yaml": queue("b", ""),
	})
	for _, arguments := range []string{"new --base old", "new/apps --base old", "new/apps --base old/apps", "new/apps/a.yaml --base old/apps",
		"new/apps/a.yaml --base old/apps/a.yaml", "new/apps new/more --base old", "new --base old -n shop"} {
		assert.Equal(t, []string{"update a new/apps/a.yaml:2"}, planned(t, arguments), arguments)
	}
	assert.Empty(t, planned(t, "new --base new"))
}

func TestAnInvalidBaseDoesNotBlockItsRepairAndAnInvalidChangeHasNoPlan(t *testing.T) {
	repository(t, map[string]string{
		"apps/a.yaml": queue("a", "namee: a"), "apps/b.yaml": "a: [", "Pulumi.lab.yaml": testutil.StackFile("regoin: x"),
	})
	write(t, "Pulumi.lab.yaml", "")
	write(t, "apps/a.yaml", queue("a", "namee: b"))
	out, err := awslab(t, "plan apps --base HEAD --format markdown")
	require.ErrorContains(t, err, `apps/a.yaml:5: spec.forProvider.namee: unknown field; did you mean "name"?`)
	assert.Regexp(t, "(?s)there is none.*namee", out)

	write(t, "apps/a.yaml", queue("a", "name: a"))
	write(t, "apps/b.yaml", "")
	out, err = awslab(t, "plan apps --base HEAD --format markdown")
	require.NoError(t, err)
	assert.Regexp(t, `(?s)1 to create.*stack file is invalid.*the base has faults.*: apps/a.yaml:5`, out)
}

func TestPlanSaysWhatIsWrongWithItsBase(t *testing.T) {
	repository(t, map[string]string{"apps/a.yaml": queue("a", ""), "main/a.yaml": ""})
	git(t, "commit --allow-empty --message second")
	here, err := os.Getwd()
	require.NoError(t, err)
	shallow, outside := t.TempDir(), t.TempDir()
	git(t, "clone --depth 1 file://"+here+" "+shallow)
	for line, says := range map[string]string{
		"apps --base mian":                  "mian is neither a folder nor a revision",
		"apps --base=--all":                 "--all is neither a folder nor a revision",
		"apps --base main":                  "write ./main for the folder, or main~0 for the revision",
		"apps --base=":                      "--base: is empty",
		"absent --base HEAD":                "cannot read absent",
		". --base apps":                     "apps is inside .",
		"- --base HEAD":                     "standard input has no version in Git",
		shallow + " --base HEAD~1":          "this clone is shallow",
		outside + " --base HEAD":            "is not in a Git repository",
		"apps " + outside + " --base HEAD":  "plan it by itself",
		"apps":                              "To plan without a cluster, pass --base",
		"apps --base HEAD --fail-on delte":  `did you mean "delete"?`,
		"apps --base HEAD --format yaml":    "write text, markdown or json",
		"apps --base HEAD --max-size 10":    "hold no plan",
		"apps --base HEAD --prune":          "only for the running stack",
		"apps --base HEAD --namespace Shop": "is not a Kubernetes name",
	} {
		_, err := awslab(t, "plan "+line)
		assert.ErrorContains(t, err, says, line)
	}
}

func TestRenderDrawsWorkloadsResourcesAndReferences(t *testing.T) {
	project(t, map[string]string{"app.yaml": workload + queue("q", "") +
		"---\n{apiVersion: sqs.aws.m.upbound.io/v1beta1, kind: QueuePolicy, metadata: {name: r}, " +
		"spec: {forProvider: {region: us-east-1, queueUrlRef: {name: q}, " + `policy: '{"Version": "2012-10-17", "Statement": {"Effect": "Deny", "Principal": "*", "Action": "sqs:*", "Resource": "*"}}'}}}`})
	out, err := awslab(t, "render --format mermaid app.yaml")
	require.NoError(t, err)
	assert.Regexp(t, `(?s)^flowchart LR\n.*"Workload default/app".*"Bucket<br>files".*o0 --> r.*"Queue<br>q".* -\.-> `, out)
}
