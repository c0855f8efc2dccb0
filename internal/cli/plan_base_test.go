package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const bucket = "---\napiVersion: s3.aws.m.upbound.io/v1beta1\nkind: Bucket\nmetadata: {name: files}\nspec: {forProvider: {region: us-east-1}}\n"

// verdicts lists a plan's changes, each as "<action> <name>".
func verdicts(t *testing.T, arguments string) (all []string) {
	t.Helper()
	for _, change := range planned(t, arguments) {
		all = append(all, change[:strings.LastIndex(change, " ")])
	}
	return all
}

func commitAll(t *testing.T) {
	git(t, "add --all")
	git(t, "commit --message next")
}

var bucketGoes = []string{"delete files"}

func TestFailOnDeleteCountsAnEditThatDeletesData(t *testing.T) {
	project(t, map[string]string{"old/w.yaml": workload, "new/w.yaml": strings.Replace(workload, "s3", "s3, retentionDays: 1", 1)})
	for _, format := range []string{"text", "markdown", "json"} {
		_, err := awslab(t, "plan new --base old --fail-on delete --format "+format)
		require.ErrorContains(t, err, "edits that delete data: 1")
	}
	_, err := awslab(t, "plan old --base new --fail-on delete")
	require.NoError(t, err)
}

func TestPlanFindsTheOldFilesOfARenamedFolder(t *testing.T) {
	repository(t, map[string]string{
		"shop/a.yaml": queue("a", "") + bucket, "envs/prod/b.yaml": queue("b", "") + bucket, "envs/test/b.yaml": queue("b", ""),
	})
	git(t, "mv shop store")
	git(t, "mv envs clusters")
	write(t, "store/a.yaml", queue("a", ""))
	write(t, "clusters/prod/b.yaml", queue("b", ""))
	for _, path := range []string{"store", "store/a.yaml", "clusters/prod"} {
		assert.Equal(t, bucketGoes, verdicts(t, path+" --base HEAD"), path)
	}
	assert.Empty(t, verdicts(t, "clusters/test --base HEAD"))

	write(t, "other/c.yaml", bucket)
	_, err := awslab(t, "plan other --base HEAD")
	require.ErrorContains(t, err, "may take the place of envs/prod or shop")
	write(t, "more/d.yaml", queue("d", ""))
	assert.Equal(t, []string{"create d"}, verdicts(t, "more --base HEAD"))
}

func TestPlanFollowsEachSidesOwnLinks(t *testing.T) {
	project(t, map[string]string{"v1/a.yaml": queue("a", "") + bucket, "v2/a.yaml": queue("a", ""), "apps/README": ""})
	here, err := os.Getwd()
	require.NoError(t, err)
	link := func(version string) {
		for name, target := range map[string]string{"current": version, "full": filepath.Join(here, version), "apps/shop": "../" + version} {
			require.NoError(t, os.RemoveAll(name))
			require.NoError(t, os.Symlink(target, name))
		}
	}
	link("v1")
	git(t, "init --initial-branch main")
	commitAll(t)
	link("v2")
	for _, path := range []string{"current", "current/a.yaml", "full", "apps"} {
		assert.Equal(t, bucketGoes, verdicts(t, path+" --base HEAD"), path)
	}
}

func TestPlanReadsTheOldCommitOfASubmodule(t *testing.T) {
	repository(t, map[string]string{"a.yaml": queue("a", "") + bucket})
	inner, err := os.Getwd()
	require.NoError(t, err)
	repository(t, map[string]string{"apps/b.yaml": queue("b", "")})
	git(t, "-c protocol.file.allow=always submodule add "+inner+" apps/shared")
	commitAll(t)
	write(t, "apps/shared/a.yaml", queue("a", ""))
	git(t, "-C apps/shared commit --all --message next")
	for _, path := range []string{"apps", "apps/shared"} {
		assert.Equal(t, bucketGoes, verdicts(t, path+" --base HEAD"), path)
	}
	commitAll(t)
	git(t, "submodule deinit --force apps/shared")
	_, err = awslab(t, "plan apps --base HEAD^")
	require.ErrorContains(t, err, "the submodule apps/shared has changed, and is not checked out")
	assert.Empty(t, verdicts(t, "apps --base HEAD"))

	git(t, "rm --force apps/shared")
	assert.Equal(t, []string{"delete a"}, verdicts(t, "apps --base HEAD"))
	require.NoError(t, os.RemoveAll(".git/modules"))
	_, err = awslab(t, "plan apps --base HEAD")
	require.ErrorContains(t, err, "this clone lacks commit")
}

func TestPlanReadsABaseWithADuplicateKeyAndFailsOnOneThatItCannotRead(t *testing.T) {
	repository(t, map[string]string{
		"twice/a.yaml": strings.Replace(bucket, "{name: files}", "{name: files, name: files}", 1), "broken/a.yaml": bucket + "a: [",
		"joined/a.yaml": bucket + queue("a", "")[len("---\n"):], "chart/Chart.yaml": "name: a", "chart/templates/a.yaml": bucket,
	})
	for _, file := range []string{"twice/a.yaml", "broken/a.yaml", "joined/a.yaml", "chart/templates/a.yaml"} {
		write(t, file, "")
	}
	assert.Equal(t, bucketGoes, verdicts(t, "twice --base HEAD"))
	for _, path := range []string{"broken", "joined", "chart"} {
		out, err := awslab(t, "plan --format markdown --base HEAD "+path)
		require.ErrorContains(t, err, "cannot be known")
		assert.Regexp(t, "(?s)there is none.*"+path, out)
	}
}

func TestPlanReadsChangedFoldersThatAKustomizationDoesNotList(t *testing.T) {
	repository(t, map[string]string{
		"kustomization.yaml": "resources: [a.yaml, listed/b.yaml]", "a.yaml": queue("a", ""), "listed/b.yaml": queue("b", ""),
		"data/c.yaml": bucket + queue("c", ""), "unused/patch.yaml": queue("a", "namee: a"),
	})
	write(t, "data/c.yaml", queue("c", ""))
	assert.Equal(t, bucketGoes, verdicts(t, ". --base HEAD"))
	commitAll(t)
	write(t, "kustomization.yaml", "resources: [a.yaml]")
	assert.Equal(t, []string{"delete b"}, verdicts(t, ". --base HEAD"), "taken off the list")
	git(t, "mv listed attic")
	assert.Equal(t, []string{"delete b"}, verdicts(t, ". --base HEAD"), "and moved")
}

func TestPlanAddsWhatAPatternMatchedBeforeTheChange(t *testing.T) {
	repository(t, map[string]string{
		"apps/a.yaml": queue("a", ""), "apps/b.yaml": queue("b", ""), "apps/c.yaml": bucket,
		"envs/x/db.yaml": queue("x", ""), "envs/y/db.yaml": queue("z", ""), "envs/z/db.yaml": bucket,
	})
	git(t, "rm -r apps/c.yaml envs/z")
	for _, paths := range []string{"apps/a.yaml apps/b.yaml", "envs/x envs/y", "envs/x/db.yaml envs/y/db.yaml"} {
		assert.Equal(t, bucketGoes, verdicts(t, paths+" --base HEAD"), paths)
	}
	for _, paths := range []string{"apps/a.yaml", "envs/x"} {
		assert.Empty(t, verdicts(t, paths+" --base HEAD"), paths)
	}
}

func TestPlanStartsFromTheMergeBase(t *testing.T) {
	repository(t, map[string]string{"apps/a.yaml": queue("a", "")})
	git(t, "branch behind")
	write(t, "apps/b.yaml", bucket)
	commitAll(t)
	git(t, "switch behind")
	write(t, "apps/a.yaml", queue("a", "delaySeconds: 1"))
	commitAll(t)
	assert.Equal(t, []string{"update a"}, verdicts(t, "apps --base main"))
	git(t, "merge --no-commit main")
	assert.Equal(t, []string{"update a"}, verdicts(t, "apps --base main"), "during a merge")
}

func TestPlansErrorsAndWarningsHoldNoSecret(t *testing.T) {
	const url = "'https://hunter@a.example/?sig=hunter'"
	tagged := queue("a", "tags: {a: "+url+"}")
	project(t, map[string]string{
		"tagged/a.yaml": tagged, "good/a.yaml": queue("a", ""), "Pulumi.lab.yaml": "config: {awslab:services: [iam, sqs, ssm]}",
		"value/a.yaml":               strings.Replace(workload, "s3", `parameter, value: "pin: hunter {{"`, 1),
		"patched/kustomization.yaml": "patches: [{patch: 'pin hunter'}]",
	})
	for _, path := range []string{"tagged", "value", "patched"} {
		out, err := awslab(t, "plan --format markdown --base good "+path)
		require.Error(t, err)
		assert.NotContains(t, out+err.Error(), "hunter")
	}
	out, err := awslab(t, "plan good --format markdown --base tagged")
	require.NoError(t, err)
	assert.Contains(t, out, "the base has faults")
	assert.NotContains(t, out, "hunter")
}
