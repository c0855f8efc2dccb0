package cli

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"k8s-lab.local/awslab/internal/lab"
	"k8s-lab.local/awslab/internal/testutil"
)

// project is an empty folder with these files, and a home of its own.
func project(t *testing.T, files map[string]string) {
	t.Chdir(t.TempDir())
	t.Setenv(lab.HomeEnv, "home")
	t.Setenv(lab.StackEnv, "")
	t.Setenv("KUBECONFIG", "absent")
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	for name, text := range files {
		require.NoError(t, os.MkdirAll(filepath.Dir(name), 0o700))
		require.NoError(t, os.WriteFile(name, []byte(text), 0o600))
	}
}

func awslab(t *testing.T, line string) (string, error) {
	var out, log strings.Builder
	err := Run(t.Context(), Options{Args: strings.Fields(line), In: strings.NewReader(""), Out: &out, Err: &log})
	return out.String(), err
}

func TestBadInputChangesNothingAndSaysWhatToDo(t *testing.T) {
	project(t, map[string]string{
		"Pulumi.bad.yaml": testutil.StackFile("kubeContext: a", "regoin: x"), "Pulumi.mine.yaml": testutil.StackFile("kubeContext: a"),
		"Pulumi.prod.yaml": testutil.StackFile("kubeContext: a", "production: true", testutil.AWS), "Pulumi.new.yaml": "", "Pulumi.theirs.yaml": "",
		"home/new/lab.json": `{"format": 2}`, "home/theirs/thesis.txt": "years of work", "empty/notes.txt": "",
	})
	for line, says := range map[string]string{
		"up --stack bad":                     `Pulumi.bad.yaml:3: awslab:regoin: unknown key; did you mean "region"?`,
		"up --stack mine":                    `the kubeconfig has no context "a"`,
		"up --stack prdo":                    "there is no Pulumi.prdo.yaml here",
		"up --stack ../x":                    "is not a stack's name",
		"up --cluster embdeded":              `did you mean "embedded"?`,
		"up --cluster existing":              "awslab:kubeContext: is missing",
		"up --gitops-dir empty":              "is not a Git repository",
		"status":                             "stack lab does not exist yet; run",
		"stop --stack mine":                  "nothing to stop",
		"down --yes --stack prod":            "is production, so down refuses",
		"reset --yes --stack prod":           "reset empties only a lab",
		"down --yes --stack new":             "has format 2, and this awslab reads format 1",
		"down --yes --stack theirs":          "is not empty and is not a lab",
		"run a --stack prod -- true":         "run is only for a lab",
		"snapshot save a --stack prod":       "snapshots are only for a lab",
		"snapshot restore -f a --stack prod": "snapshots are only for a lab",
		"snapshot restore seeded":            `there is no snapshot "seeded"`,
		"snapshot save ../x":                 "is not a snapshot's name",
		"snapshot save a --file b":           "either a snapshot's name or --file",
		"snapshot restor a":                  `unknown command "restor"`,
		"run a true":                         "the command after two dashes",
		"status --timeout 1m":                "limits --watch",
		"iam boundary":                       "is a lab",
		"validate absent.yaml":               "cannot read absent.yaml",
		"validate empty":                     "there is nothing to check",
		"validate Pulumi.bad.yaml":           "0 passed, 1 failed",
		"render Pulumi.mine.yaml":            "there is no catalog object",
		"test --stack prod Pulumi.prod.yaml": "uses real AWS, and test makes and deletes resources",
		"test --timeout 0s empty":            "leaves no time",
		"test --junit absent/a.xml empty":    "--junit: open absent/a.xml",
		"iam policy":                         "is a lab, which needs no role",
		"preview --format html":              "write text or markdown",
		"import --region us-east-1a":         "is an availability zone",
	} {
		_, err := awslab(t, line)
		assert.ErrorContains(t, err, says, line)
	}
	labs, _ := filepath.Glob("home/[a-z]*/*")
	assert.Equal(t, []string{"home/new/lab.json", "home/theirs/thesis.txt"}, labs)
}

func TestSecondCommandIsRefusedWhileOneHoldsTheLab(t *testing.T) {
	project(t, nil)
	l, err := lab.Open("lab")
	require.NoError(t, err)
	unlock, err := l.Lock()
	require.NoError(t, err)
	_, err = awslab(t, "down --yes")
	require.ErrorContains(t, err, "another awslab command is changing stack lab")
	unlock()
	_, err = awslab(t, "down --yes")
	assert.NoError(t, err)
}

func TestAllowListsComeFromTheNamedStackFileAndFindingsAsAnnotations(t *testing.T) {
	project(t, map[string]string{
		"Pulumi.lab.yaml":      testutil.StackFile("teams: {shop: {namespaces: [shop], allowedEngines: [sqs]}}"),
		"base/Pulumi.lab.yaml": testutil.StackFile("teams: {shop: {namespaces: [shop]}}"),
		"a,b.yaml":             "apiVersion: platform.io/v1alpha1\nkind: Workload\nmetadata: {name: app, namespace: shop}\nspec:\n  resources:\n    jobs: {engine: sqs}\n",
	})
	_, err := awslab(t, "validate a,b.yaml")
	require.NoError(t, err)
	out, err := awslab(t, "validate --format github --stack-file base/Pulumi.lab.yaml a,b.yaml")
	require.Error(t, err)
	assert.Equal(t, "::error file=a%2Cb.yaml,line=6::spec.resources.jobs.engine: team shop may not use engine sqs; add it to awslab:teams.shop.allowedEngines\n", out)

	out, err = awslab(t, "render --backstage a,b.yaml")
	require.NoError(t, err)
	assert.Regexp(t, `(?s)^---\napiVersion: backstage.io/v1alpha1\nkind: Resource\n.*name: lab-app-jobs-.*component:app\n  owner: shop\n  type: sqs-queue\n$`, out)
}

func TestEveryCommandsHelpHasAnExample(t *testing.T) {
	for name := range strings.FieldsSeq("up preview env status logs stop reset down validate render plan test import iam version") {
		out, err := awslab(t, name+" --help")
		require.NoError(t, err)
		assert.Regexp(t, `(?s)Examples:.*awslab `+name, out)
	}
	out, err := awslab(t, "completion bash")
	require.NoError(t, err)
	assert.Contains(t, out, "__start_awslab")
}

func TestRenderPassesManagedResourcesThroughAndNothingCheckedIsSaid(t *testing.T) {
	project(t, map[string]string{
		"app/a.yaml": "{apiVersion: sqs.aws.m.upbound.io/v1beta1, kind: Queue, metadata: {name: plain}, spec: {forProvider: {region: us-east-1}}}\n---\n" +
			"{apiVersion: platform.io/v1alpha1, kind: Workload, metadata: {name: app}, spec: {resources: {files: {engine: s3}}}}\n---\n" +
			"{apiVersion: v1, kind: Secret, metadata: {name: s}, stringData: {a: hunter2}}",
		"other.yaml": "{apiVersion: apps/v1, kind: Deployment}",
	})
	out, err := awslab(t, "render app")
	require.NoError(t, err)
	assert.Regexp(t, "(?s)name: plain\n.*kind: Bucket\n", out)
	assert.NotContains(t, out, "hunter2")

	var log strings.Builder
	require.NoError(t, Run(t.Context(), Options{Args: []string{"validate", "other.yaml"}, Out: &log, Err: &log}))
	assert.Contains(t, log.String(), "! nothing was checked")
}

func TestTheFirstCtrlCStopsValidateAndRender(t *testing.T) {
	project(t, nil)
	for _, command := range []string{"validate", "render", "plan"} {
		// Standard input never ends, and the interrupt comes once the command reads it.
		in, typed := io.Pipe()
		ctx, interrupt := context.WithCancel(t.Context())
		go func() {
			_, _ = typed.Write([]byte("a"))
			interrupt()
		}()
		assert.ErrorContains(t, Run(ctx, Options{Args: []string{command, "-"}, In: in, Out: io.Discard, Err: io.Discard}), "interrupted")
	}
}

func TestTheBoundaryIsPrintedBeforeTheStackNamesOne(t *testing.T) {
	for _, value := range []string{"<ARN of the boundary>", ""} {
		aws := strings.Replace(testutil.AWS, "arn:aws:iam::012345678901:policy/boundary", value, 1)
		project(t, map[string]string{"Pulumi.prod.yaml": testutil.StackFile("kubeContext: a", aws)})
		_, err := awslab(t, "iam policy --stack prod")
		require.ErrorContains(t, err, "awslab:aws.permissionsBoundaryArn")
		out, err := awslab(t, "iam boundary --stack prod")
		require.NoError(t, err)
		assert.Contains(t, out, "arn:aws:s3:::prod-*")
	}
}
