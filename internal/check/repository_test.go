package check_test

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"k8s-lab.local/awslab/internal/check"
	"k8s-lab.local/awslab/internal/check/plan"
	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/internal/testutil"
	"k8s-lab.local/awslab/internal/ui"
)

type files = map[string]string

// repository is a folder with some files, and a job that reads it with no stack file and no registry.
type repository struct {
	check.Job
	t   *testing.T
	log *strings.Builder
}

func newRepository(t *testing.T, all files) repository {
	cfg := testutil.Config(t, "lab")
	t.Chdir(t.TempDir())
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	r := repository{t: t, log: &strings.Builder{}}
	r.Job = check.Job{Paths: []string{"."}, StackName: "lab", NameAll: true, Out: ui.New(r.log)}
	r.Open = func(string) (check.Stack, error) {
		return check.Stack{Name: "lab", Config: cfg, Mirror: "127.0.0.1:1", Connect: func(context.Context) (*kube.Client, error) {
			return nil, os.ErrNotExist
		}}, nil
	}
	r.write(all)
	return r
}

func (r repository) write(all files) {
	for name, text := range all {
		require.NoError(r.t, os.MkdirAll(filepath.Dir(name), 0o700))
		require.NoError(r.t, os.WriteFile(name, []byte(text), 0o600))
	}
}

func (r repository) git(arguments ...string) {
	out, err := exec.CommandContext(r.t.Context(), "git", append([]string{"-c", "user.name=a", "-c", "user.email=a@example.org"}, arguments...)...).CombinedOutput()
	require.NoError(r.t, err, string(out))
}

func (r repository) commit() {
	r.git("init", "--quiet")
	r.git("add", "--all")
	r.git("commit", "--quiet", "--message=base")
}

func (r repository) validate() (check.Result, string) {
	result, err := r.Validate(r.t.Context())
	require.NoError(r.t, err)
	var lines []string
	for _, f := range result.Findings {
		lines = append(lines, f.Error())
	}
	return result, strings.Join(lines, "\n")
}

func (r repository) plan() (*plan.Plan, error) {
	found, _, err := r.Plan(r.t.Context(), check.Change{Base: "HEAD", Namespace: "default"})
	return found, err
}

func queue(name string, fields ...string) string {
	return named(name, mr("sqs", "Queue", append([]string{east, "name: " + name}, fields...)...))
}

const conflict = "<<<<<<< HEAD\n    delaySeconds: 1\n"

var broken = queue("broken", "delaySecs: 1")

func TestWhatARepositoryHoldsBesidesManifestsIsLeftOutAndNamed(t *testing.T) {
	for name, c := range map[string]struct {
		files   files
		exclude []string
		said    string
	}{
		"gitignore":       {files{".gitignore": "# built\r\nout/\r\n", "out/a.yaml": broken}, nil, "1 ignored (out)"},
		"awslabignore":    {files{"deep/.awslabignore": "\ufeff*.draft.yaml", "deep/a.draft.yaml": broken}, nil, "1 ignored (deep/a.draft.yaml)"},
		"exclude":         {files{"a/old/x.yaml": broken, "b/x.yaml": broken}, []string{"old", "./b/"}, "2 ignored (a/old, b)"},
		"kuttl":           {files{"e2e/01-assert.yaml": broken}, nil, "1 of Chainsaw or KUTTL tests"},
		"chainsaw":        {files{"t/test.yaml": chainsaw("error: {file: 'gone/*.yaml'}"), "t/gone/a.yaml": broken}, nil, "tests (t/gone/a.yaml)"},
		"chainsaw's own":  {files{"t/test.yaml": chainsaw("apply: {file: a.yaml}"), "t/a.yaml": queue("($name)")}, nil, "tests (t/a.yaml)"},
		"from a cluster":  {files{"dump.yaml": strings.Replace(broken, "metadata:\n", "metadata:\n  ownerReferences: [{apiVersion: a/v1, kind: A, name: a, uid: u, controller: true}]\n", 1)}, nil, "1 with saved output"},
		"another's JSON":  {files{"renovate.json": "{ // a comment\n \"registry\": \"xpkg.upbound.io\", }"}, nil, "(renovate.json)"},
		"template":        {files{"skeleton/a.yaml": "apiVersion: backstage.io/v1alpha1\nkind: Component\n{% if a %}\n"}, nil, "1 unreadable and not Crossplane's"},
		"another's chart": {files{"web/Chart.yaml": chart, "web/templates/a.yaml": `{{ required "set it" .Values.a }}`}, nil, "1 unreadable"},
		"another's build": {files{"web/kustomization.yaml": "resources: [absent.yaml]"}, nil, "1 unreadable"},
		"unlisted file":   {files{"k/kustomization.yaml": "resources: [a.yaml]", "k/a.yaml": queue("k"), "k/patch.yaml": broken}, nil, "does not list (k/patch.yaml)"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRepository(t, c.files)
			r.write(files{"queue.yaml": queue("jobs")})
			r.Input.Exclude = c.exclude
			result, findings := r.validate()
			assert.Empty(t, findings)
			assert.Positive(t, result.Passed)
			assert.Contains(t, r.log.String(), c.said)
		})
	}
}

func chainsaw(operation string) string {
	return "{apiVersion: chainsaw.kyverno.io/v1alpha1, kind: Test, metadata: {name: a}, spec: {steps: [{try: [{" + operation + "}]}]}}"
}

const chart = "{apiVersion: v2, name: shop, version: 1.0.0}"

func TestNothingOfOursIsLeftOutUnasked(t *testing.T) {
	for name, c := range map[string]struct {
		files files
		want  string
	}{
		"a conflict":             {files{"a.yaml": queue("a") + conflict}, "^a.yaml:"},
		"a composite's conflict": {files{"xrd.yaml": "{apiVersion: apiextensions.crossplane.io/v2, kind: CompositeResourceDefinition, spec: {group: shop.example}}", "a.yaml": "apiVersion: shop.example/v1\nkind: [A"}, "^a.yaml:"},
		"what a test applies":    {files{"t.yaml": chainsaw("apply: {file: a.yaml}}, {assert: {file: a.yaml}"), "a.yaml": broken}, "delaySecs"},
		"a name like a step's":   {files{"20-error-logs.yaml": broken}, "delaySecs"},
		"what a test asserts":    {files{"t/t.yaml": chainsaw("assert: {file: ../infra/a.yaml}"), "infra/a.yaml": broken}, "delaySecs"},
		"an overlay's bad path":  {files{"base/kustomization.yaml": "resources: [a.yaml]", "base/a.yaml": queue("a"), "prod/kustomization.yaml": "resources: [../bsae]"}, "^prod/.*cannot be built"},
		"an overlay's bad key":   {files{"base/kustomization.yaml": "resources: [a.yaml]", "base/a.yaml": queue("a"), "prod/kustomization.yaml": "resource:\n- ../base"}, "^prod/.*cannot be built"},
		"a misspelt apiVersion":  {files{"a.yaml": "{apiVerison: platform.io/v1alpha1, kind: Workload, metadata: {name: a}}"}, "apiVersion: is missing"},
		"a negated pattern":      {files{".gitignore": "*.yaml\n!a.yaml", "a.yaml": broken}, "delaySecs"},
		"below a kustomization":  {files{"kustomization.yaml": "resources: [a.yaml]", "a.yaml": queue("a"), "x/y/b.yaml": broken}, "^x/y/b.yaml:.*delaySecs"},
		"our broken build":       {files{"k/kustomization.yaml": "resources: [a.yaml, absent.yaml]", "k/a.yaml": queue("a")}, "it needs absent.yaml, which does not exist"},
		"our broken chart":       {files{"c/Chart.yaml": chart, "c/templates/a.yaml": queue(`{{ required "set it" .Values.a }}`)}, `^c/templates/a.yaml:\d+: Helm cannot .*set it.*--values`},
	} {
		t.Run(name, func(t *testing.T) {
			result, findings := newRepository(t, c.files).validate()
			assert.Positive(t, result.Failed)
			assert.Regexp(t, "(?m)"+c.want, findings)
		})
	}
}

func TestAnIgnoredFileIsReadIfGitTracksItOrTheUserNamesIt(t *testing.T) {
	r := newRepository(t, files{"gen/a.yaml": broken, "b.yaml": queue("b")})
	r.commit()
	r.write(files{".gitignore": "gen/\nout/", "gen/new.yaml": "kind: [", "out/a.yaml": broken})
	result, findings := r.validate()
	assert.Equal(t, 1, result.Failed)
	assert.Regexp(t, "^gen/a.yaml", findings)
	for _, path := range []string{"out", "out/a.yaml"} {
		r.Paths = []string{path}
		_, findings = r.validate()
		assert.Regexp(t, "^out/a.yaml", findings)
	}
}

func TestWithNoStackFileNothingIsSaidOfWhatAStackHas(t *testing.T) {
	c := checker(t)
	text := providerConfig("default", "") + named("images", mr("ecr", "Repository", east)) + "  providerConfigRef: {kind: ProviderConfig, name: elsewhere}\n"
	r := newRepository(t, files{"a.yaml": text, "w.yaml": "{apiVersion: platform.io/v1alpha1, kind: Workload, metadata: {name: a, namespace: shop}, spec: {resources: {q: {engine: sqs}, r: {engine: redis, access: readwrite}}}}"})
	result, findings := r.validate()
	assert.Empty(t, findings)
	assert.Greater(t, result.Resources, 2, "the Workload's parts are held against the table too")
	assert.Contains(t, r.log.String(), "awslab's own table")

	assert.Equal(t, 2, run(t, c, text).Failed)
	c.Config = testutil.Config(t, "lab", "services: [ecr]", "localstack: {authToken: x}", "providerConfigs: [default, elsewhere]")
	assert.Empty(t, run(t, c, text).Findings)
}

func flux(name, path, postBuild string) string {
	return fmt.Sprintf("---\n{apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: %s}, spec: {path: %s, postBuild: {%s}}}\n", name, path, postBuild)
}

func TestVariablesAreFilledInAsFluxDoes(t *testing.T) {
	manifest := named("a", mr("sqs", "Queue", "region: ${region}", "delaySeconds: ${delay:=5}", `policy: '{"Version": "2012-10-17", "Statement": [{"Effect": "Deny", "Principal": "*", "Action": "sqs:*", "Resource": "arn:aws:sqs:*:*:$${aws:username}"}]}'`))
	const values = "---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: vars}, data: {region: mars-1}}\n"
	for name, c := range map[string]struct {
		flux string
		set  map[string]string
		want string
	}{
		"given":            {flux("a", "./apps", "substitute: {region: eu-west-1}"), nil, "^$"},
		"wrong":            {flux("a", "./apps", "substitute: {region: eu-west-1, delay: '901'}"), nil, `^apps/q.yaml:9: spec.forProvider.delaySeconds: 901 is refused`},
		"from a ConfigMap": {flux("a", "./apps", "substituteFrom: [{kind: ConfigMap, name: vars}]") + values, nil, `"mars-1"`},
		"for each cluster": {flux("a", "./apps", "substitute: {region: eu-west-1}") + flux("b", "./apps", "substitute: {region: mars-2}"), nil, `"mars-2"`},
		"set":              {flux("a", "./apps", "substitute: {region: mars-1}"), map[string]string{"region": "eu-west-1"}, "^$"},
		"with no value":    {flux("a", "./apps", "substituteFrom: [{kind: Secret, name: vars}]"), nil, `^apps/q.yaml:8: warning: .*--set region=VALUE$`},
		"of another path":  {flux("a", "./clusters", "substitute: {region: mars-1}"), nil, `^.*warning: .*--set region=VALUE\n.*warning: .*--set delay=VALUE$`},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRepository(t, files{"apps/q.yaml": manifest, "clusters/flux.yaml": c.flux})
			r.Input.Variables = c.set
			_, findings := r.validate()
			assert.Regexp(t, c.want, findings)
		})
	}
}

const queuesTemplate = `{{- range .Values.queues }}
---
apiVersion: sqs.aws.m.upbound.io/v1beta1
kind: Queue
metadata:
  name: {{ . }}
spec:
  forProvider:
    {{- /* Where it is. */}}
    region: {{ $.Values.region }}
{{- end }}`

func TestAChartIsCheckedAndPlannedWithItsValues(t *testing.T) {
	r := newRepository(t, files{
		"chart/Chart.yaml": chart, "chart/values.yaml": "{queues: [a], region: eu-west-1}", "chart/templates/q.yaml": queuesTemplate,
		"chart/templates/NOTES.txt": "a: [", "prod.yaml": "queues: [a, b, c]", "mars.yaml": "region: mars-1",
	})
	r.commit()
	r.Input.Values = []string{"prod.yaml", "mars.yaml"}
	result, findings := r.validate()
	assert.Equal(t, 3, result.Failed)
	assert.Regexp(t, `^chart/templates/q.yaml:10: spec.forProvider.region: "mars-1"[^\n]*$`, findings)

	r.Input.Values = []string{"prod.yaml"}
	r.write(files{"prod.yaml": "queues: [a, c]", "new.yaml": "queues: []"})
	found, err := r.plan()
	require.NoError(t, err)
	assert.Equal(t, "0 to create, 0 to update, 1 to delete, 0 to retain, 0 refused", found.Summary())

	r.Input.Values = []string{"new.yaml"}
	_, err = r.plan()
	assert.ErrorContains(t, err, "the base has no new.yaml")
}

func TestAPlanIsStoppedOnlyByFaultsThatTheChangeTouches(t *testing.T) {
	composite := "{apiVersion: example.org/v1, kind: Store, metadata: {name: a}, spec: {}}"
	base := files{
		"a.yaml": queue("a"), "broken.yaml": broken, "conflict.yaml": queue("c") + conflict, "twice.yaml": queue("t", east),
		"k/kustomization.yaml": "resources: [absent.yaml, ../shared]", "k/q.yaml": queue("k"),
		"shared/kustomization.yaml": "resources: [q.yaml]", "shared/q.yaml": queue("shared"),
		"platform.yaml": platformWith("function-own", "{a: 1}"), "store.yaml": composite,
	}
	for name, c := range map[string]struct {
		change files
		want   string
	}{
		"elsewhere":          {files{"a.yaml": queue("a", "delaySeconds: 1")}, ""},
		"lines move":         {files{"a.yaml": queue("a", "delaySeconds: 1"), "broken.yaml": "# old\n" + broken}, ""},
		"the faulty object":  {files{"broken.yaml": queue("broken", "delaySecs: 2")}, "delaySecs"},
		"the unreadable one": {files{"conflict.yaml": queue("d") + conflict}, "conflict.yaml"},
		"a key set twice":    {files{"twice.yaml": queue("t", east, "delaySeconds: 1")}, "is set twice"},
		"what a build uses":  {files{"shared/q.yaml": queue("shared", "delaySeconds: 1")}, "absent.yaml"},
		"the Composition":    {files{"platform.yaml": platformWith("function-own", "{a: 2}")}, "cannot be rendered"},
		"a second owner":     {files{"0.yaml": strings.Replace(queue("a"), "name: a", "name: twin", 1)}, "manage the same Queue"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRepository(t, base)
			r.commit()
			r.write(c.change)
			found, err := r.plan()
			if c.want != "" {
				assert.ErrorContains(t, err, c.want)
				return
			}
			require.NoError(t, err)
			assert.Equal(t, "0 to create, 1 to update, 0 to delete, 0 to retain, 0 refused", found.Summary())
			assert.Contains(t, strings.Join(found.Warnings, "\n"), "does not touch has faults, and is not planned (5 in all)")
		})
	}
}

func TestIgnoringAFileIsNoDeletionButUntrackingItIs(t *testing.T) {
	r := newRepository(t, files{"a.yaml": queue("a"), "b.yaml": queue("b")})
	r.commit()
	r.write(files{".awslabignore": "a.yaml", ".gitignore": "b.yaml"})
	found, err := r.plan()
	require.NoError(t, err)
	assert.Empty(t, found.Changes)
	r.git("rm", "--cached", "b.yaml")
	found, err = r.plan()
	require.NoError(t, err)
	assert.Equal(t, 1, found.Count(plan.Delete))
}

func TestAnotherFluxClusterIsPlannedAsNew(t *testing.T) {
	r := newRepository(t, files{
		"apps/q.yaml": named("a", mr("sqs", "Queue", "region: ${region}")), "clusters/prod/f.yaml": flux("apps", "./apps", "substitute: {region: us-east-1}"),
	})
	r.commit()
	r.write(files{"clusters/dev/f.yaml": flux("apps", "./apps", "substitute: {region: eu-west-1}")})
	found, err := r.plan()
	require.NoError(t, err)
	assert.Equal(t, "1 to create, 0 to update, 0 to delete, 0 to retain, 0 refused", found.Summary())
}

func TestADependencyThatGitDoesNotTrackServesBothSides(t *testing.T) {
	r := newRepository(t, files{
		".gitignore": "charts/", "values.yaml": "shop: {queues: [a, b], region: eu-west-1}",
		"Chart.yaml": "{apiVersion: v2, name: top, version: 1.0.0, dependencies: [{name: shop, version: 1.0.0, repository: 'https://charts.example'}]}",
	})
	r.commit()
	r.write(files{"values.yaml": "shop: {queues: [a], region: eu-west-1}"})
	found, err := r.plan()
	require.NoError(t, err)
	assert.Contains(t, fmt.Sprint(found.Warnings), "not planned: 1 that a chart depends on and lacks, such as charts/shop")

	r.write(files{"charts/shop/Chart.yaml": chart, "charts/shop/templates/q.yaml": queuesTemplate})
	found, err = r.plan()
	require.NoError(t, err)
	assert.Equal(t, "0 to create, 0 to update, 1 to delete, 0 to retain, 0 refused", found.Summary())
}

func TestAnObjectThatIsExpectedToBeRefusedIsNotPlanned(t *testing.T) {
	r := newRepository(t, files{"a.yaml": queue("a")})
	r.commit()
	r.write(files{"bad.yaml": broken, "expect.yaml": "{object: {kind: Queue, metadata: {name: broken}}, refused: delaySecs}"})
	_, findings := r.validate()
	assert.Empty(t, findings)
	found, err := r.plan()
	require.NoError(t, err)
	assert.Empty(t, found.Changes)
}

func TestAnUnmetExpectationShowsNoSecret(t *testing.T) {
	_, findings := newRepository(t, files{
		"a.yaml":      named("f", mr("lambda", "Function", east, "role: r", "imageUri: i", "environment: {variables: {LOGIN: hunter2}}")),
		"expect.yaml": "{object: {kind: Function, metadata: {name: f}}, parts: [{spec: {forProvider: {environment: {variables: {LOGIN: x}}}}}]}",
	}).validate()
	assert.Regexp(t, "variables.LOGIN has another value$", findings)
}
