package compose_test

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"pgregory.net/rapid"
	"sigs.k8s.io/yaml"

	"k8s-lab.local/awslab/components/catalog/compose"
	"k8s-lab.local/awslab/components/catalog/engine"
	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/check"
	"k8s-lab.local/awslab/internal/check/input"
	checkrender "k8s-lab.local/awslab/internal/check/render"
	"k8s-lab.local/awslab/internal/check/schema"
	"k8s-lab.local/awslab/internal/testutil"
	"k8s-lab.local/awslab/platform/config"
)

const services = "services: [dynamodb, elasticache, iam, kinesis, kms, rds, s3, secretsmanager, sns, sqs, ssm]"

func stacks(t *testing.T) map[string]*config.Config {
	team := "teams: {retail: {namespaces: [shop], allowedEngines: [" + strings.Join(engine.Names(), ", ") + "]}}"
	return map[string]*config.Config{
		"lab": testutil.Config(t, "lab", "localstack: {authToken: x}", team, services), "aws": testutil.Config(t, "prod", testutil.AWS, team, services),
		"pod-identity": testutil.Config(t, "prod", strings.Replace(testutil.AWS, "clusterName", "identity: pod-identity, clusterName", 1), team, services),
	}
}

func object(kind, spec string) string {
	i := slices.IndexFunc(compose.Kinds(), func(k compose.Kind) bool { return k.Name == kind })
	return fmt.Sprintf("{apiVersion: %s, kind: %s, metadata: {name: app, namespace: shop, labels: {cost-center: '42'}}, spec: {%s}}", compose.Kinds()[i].GVR().GroupVersion(), kind, spec)
}

func parsed(t testing.TB, text string) *input.Input {
	documents, faults := input.Parse("test.yaml", []byte(text))
	require.Empty(t, faults)
	return &input.Input{Documents: documents}
}

func render(t *testing.T, cfg *config.Config, text string) checkrender.Composite {
	t.Helper()
	all, result, err := check.Checker{Config: cfg}.Render(t.Context(), parsed(t, text))
	require.NoError(t, err)
	require.Empty(t, result.Findings)
	return all[0].Composites[0]
}

func asYAML(t *testing.T, objects []*unstructured.Unstructured) (text string) {
	for _, o := range objects {
		data, err := yaml.Marshal(o)
		require.NoError(t, err)
		text += "---\n" + string(data)
	}
	return text
}

// cases has each engine, without a line here, and each kind.
func cases() map[string]string {
	all := map[string]string{
		"Workload":            object("Workload", "serviceAccount: runner"),
		"sqs-fifo":            object("Workload", "deletionPolicy: Delete, resources: {jobs: {engine: sqs, kind: queue, fifo: true, region: eu-west-1}}"),
		"AppWorkloadBucket":   object("AppWorkloadBucket", "region: us-east-1, retentionDays: 30, cors: {enabled: true, allowedOrigins: ['https://app.example.com']}, workloadRef: {name: app}"),
		"PostgresInstance":    object("PostgresInstance", "storageGB: 1000, size: large, version: '15', deletionPolicy: Delete"),
		"AppWorkloadDatabase": object("AppWorkloadDatabase", "size: medium"),
		"AppWorkloadCache":    object("AppWorkloadCache", "highAvailability: true"),
		"wired":               object("Workload", "resources: {"+wired+"}"),
		"rotated":             object("Workload", "resources: {"+rotated(2, 2)+"}"),
	}
	for _, name := range engine.Names() {
		all[name] = object("Workload", "resources: {main-data: {engine: "+name+", access: readwrite}}")
	}
	all["parameter"] = strings.Replace(all["parameter"], "readwrite", "readwrite, value: dark", 1)
	return all
}

func TestGolden(t *testing.T) {
	for stack, cfg := range stacks(t) {
		for name, text := range cases() {
			if stack != "pod-identity" || name == "Workload" {
				testutil.Golden(t, filepath.Join("testdata", stack, name+".yaml"), asYAML(t, render(t, cfg, text).Objects))
			}
		}
	}
}

func TestEveryRenderedObjectPassesTheRealCRDs(t *testing.T) {
	schemas, err := schema.FromFolder(testutil.Provider(t, "crds"))
	require.NoError(t, err)
	for _, cfg := range stacks(t) {
		var text string
		for name, object := range cases() {
			text += "\n---\n" + strings.Replace(object, "name: app, namespace", "name: "+strings.ToLower(name)+", namespace", 1)
		}
		result, err := check.Checker{Config: cfg, Schemas: schemas}.Check(t.Context(), parsed(t, text))
		require.NoError(t, err)
		assert.Equal(t, check.Result{Passed: len(cases()), Resources: result.Resources}, result)
		assert.Greater(t, result.Resources, len(cases()))
	}
}

func field(o *unstructured.Unstructured, path string) string {
	text, _, _ := unstructured.NestedString(o.Object, strings.Split(path, ".")...)
	return text
}

func part(t *testing.T, objects []*unstructured.Unstructured, kind string) *unstructured.Unstructured {
	i := slices.IndexFunc(objects, func(o *unstructured.Unstructured) bool { return o.GetKind() == kind })
	require.GreaterOrEqual(t, i, 0, kind)
	return objects[i]
}

func TestEachEngineGrantsOnlyNamedActionsOnItsOwnARNAndComposesOnlyWhatItDeclares(t *testing.T) {
	cfg := stacks(t)["aws"]
	for _, e := range engine.All() {
		objects := render(t, cfg, cases()[e.Name]).Objects
		statements := testutil.ParsePolicy(t, field(part(t, objects, "RolePolicy"), "spec.forProvider.policy")).Statement
		require.Len(t, statements, 1)
		assert.NotContains(t, strings.Join(statements[0].Action, " "), "*")
		for _, arn := range statements[0].Resource {
			assert.Regexp(t, `^arn:aws:[^*]*(prod-app-main-[a-z-]*[0-9a-f]{16}(/\*|-\?{6})?|dbuser:db-\w+/app(_prod)?)$`, arn)
		}
		assert.Equal(t, cfg.AWS.PermissionsBoundaryARN, field(part(t, objects, "Role"), "spec.forProvider.permissionsBoundary"))
		for _, o := range objects {
			service, _ := awsapi.ServiceOf(o.GroupVersionKind().Group)
			if service == e.Service {
				assert.Contains(t, e.Resources, awsapi.Kind{Name: o.GetKind()}.Plural())
				assert.NotRegexp(t, `\*|Delete`, fmt.Sprint(o.Object["spec"].(map[string]any)["managementPolicies"]), "its data is kept by default")
			}
		}
		assert.NotContains(t, asYAML(t, []*unstructured.Unstructured{part(t, objects, "ConfigMap")}), "generated-in-the-cluster")
		if len(e.Read) > 0 {
			reader := field(part(t, render(t, cfg, strings.Replace(cases()[e.Name], "readwrite", "read", 1)).Objects, "RolePolicy"), "spec.forProvider.policy")
			for _, action := range e.Write {
				assert.NotContains(t, reader, `"`+action+`"`)
			}
		}
	}
}

func TestTheLargestWorkloadsPolicyFitsARole(t *testing.T) {
	var entries []string
	for i := range 25 {
		engines := []string{
			"sns", "kinesis", "s3", "secret", "parameter, value: a", "sqs, fifo: true, deadLetter: {}", "dynamodb, indexes: {byA: {partitionKey: a}}",
		}
		entries = append(entries, fmt.Sprintf("%s%d: {engine: %s, access: %s}", strings.Repeat("e", 61), i,
			engines[min(i/2, 6)], []string{"read", "readwrite"}[i%2]))
	}
	objects := render(t, stacks(t)["aws"], object("Workload", "resources: {"+strings.Join(entries, ", ")+"}")).Objects
	assert.Less(t, len(field(part(t, objects, "RolePolicy"), "spec.forProvider.policy")), 10240)
}

func TestTheDocumentedEngineWorksAndChangesNoOtherWorkload(t *testing.T) {
	added, err := engine.Parse("logs", []byte(testutil.DocumentedEngine(t)))
	require.NoError(t, err)

	catalog := *stacks(t)["aws"].Compose()
	printed := func(text string) string {
		renderer, err := catalog.Renderer()
		require.NoError(t, err)
		result, err := renderer.Render(parsed(t, text).Documents[0].Unstructured)
		require.NoError(t, err)
		return asYAML(t, result.Objects)
	}
	before := printed(cases()["Workload"])
	catalog.Engines = append(catalog.Engines, added)
	assert.Equal(t, before, printed(cases()["Workload"]))
	assert.Regexp(t, `(?s)logs:PutLogEvents.*kind: Group.*AUDIT_GROUP_NAME: prod-app-audit-`, printed(object("Workload", "resources: {audit: {engine: logs, access: readwrite}}")))
	assert.Contains(t, fmt.Sprintf("%s", catalog.Schema(compose.Kinds()[0]).Properties["spec"].Properties["resources"].AdditionalProperties.Schema.Properties["engine"].Enum), `"logs"`)
}

func TestReadinessAndErrorsFollowTheParts(t *testing.T) {
	cfg := stacks(t)["lab"]
	renderer, err := cfg.Compose().Renderer()
	require.NoError(t, err)
	for _, c := range []struct {
		name, conditions string
		ready            bool
		error            string
	}{
		{"all is well", "[{type: Ready, status: 'True'}, {type: Synced, status: 'True', observedGeneration: 2}]", true, ""},
		{"no status", "[]", false, ""},
		{"a stale Synced", "[{type: Ready, status: 'True'}, {type: Synced, status: 'True', observedGeneration: 1}]", false, ""},
		{"Ready through an outage", "[{type: Ready, status: 'True'}, {type: Synced, status: 'False', message: \"refused: \\\"{{ x }}\\\"\\n---\\n\"}]", false, "refused: \"{{ x }}\"\n---\n"},
		{"a failed background update", "[{type: LastAsyncOperation, status: 'False', message: denied}, {type: Ready, status: 'True'}, {type: Synced, status: 'True'}]", false, "denied"},
	} {
		r := render(t, cfg, cases()["sns"])
		for _, o := range r.Objects {
			var conditions []any
			require.NoError(t, yaml.Unmarshal([]byte(map[bool]string{true: c.conditions, false: "[{type: Ready, status: 'True'}, {type: Synced, status: 'True'}]"}[o.GetKind() == "Topic"]), &conditions))
			o.SetGeneration(2)
			o.Object["status"] = map[string]any{"conditions": conditions}
		}
		result, err := renderer.Step(r.Unstructured, r.Objects)
		require.NoError(t, err)
		assert.Equal(t, c.ready, result.Ready, c.name)
		assert.True(t, strings.HasSuffix(result.Error, c.error) && (result.Error == "") == (c.error == ""), "%s: %q", c.name, result.Error)

		r.Object["spec"].(map[string]any)["deletionPolicy"] = "Delete"
		r.SetGeneration(1234567)
		result, err = renderer.Step(r.Unstructured, r.Objects)
		require.NoError(t, err)
		assert.EqualValues(t, 1234567, result.Status["observedGeneration"])
		assert.Equal(t, "Changing", result.Status["deletionPolicy"])
		assert.False(t, result.Ready)
	}
}

func TestGeneratedNamesAreValidAndNeverCollide(t *testing.T) {
	word := func(limit int) *rapid.Generator[string] {
		return rapid.OneOf(rapid.SampledFrom([]string{"a", "a-b", "b", "xn--a"}), rapid.StringMatching(fmt.Sprintf(`[a-z](-?[a-z0-9]){0,%d}`, limit/2)), rapid.Just(strings.Repeat("z", limit)))
	}
	type request struct{ prefix, account, region, namespace, name, entry, origin string }
	requests := rapid.Custom(func(t *rapid.T) request {
		return request{
			rapid.SampledFrom([]string{"a", "a-b", "sixteen-chars-xy"}).Draw(t, "prefix"), rapid.SampledFrom([]string{"012345678901", "112345678901"}).Draw(t, "account"),
			rapid.SampledFrom([]string{"us-east-1", "eu-west-1"}).Draw(t, "region"), word(63).Draw(t, "namespace"),
			word(30).Draw(t, "name") + rapid.SampledFrom([]string{"", ".1", "--x-s3", "-s3alias"}).Draw(t, "ending"), strings.ReplaceAll(word(63).Draw(t, "entry"), "--", "-"),
			rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{`"`, "{{ .x }}", "a\n---\nb: c", `\`})).Draw(t, "origin"),
		}
	})
	catalog, owners := *stacks(t)["aws"].Compose(), map[string]string{}
	for seed := range 150 {
		r, e := requests.Example(seed), engine.All()[seed%len(engine.All())]
		catalog.NamePrefix, catalog.AccountID, catalog.Region = r.prefix, r.account, r.region
		renderer, err := catalog.Renderer()
		require.NoError(t, err)
		// The schema refuses most such origins; the template must not depend on that.
		entry := map[string]any{"engine": e.Name, "access": "readwrite", "value": "a", "cors": map[string]any{"enabled": true, "allowedOrigins": []any{r.origin}}}
		result, err := renderer.Render(&unstructured.Unstructured{Object: map[string]any{
			"apiVersion": "platform.io/v1alpha1", "kind": "Workload", "metadata": map[string]any{"name": r.name, "namespace": r.namespace},
			"spec": map[string]any{"resources": map[string]any{r.entry: entry}},
		}})
		require.NoError(t, err, "%q", r)
		for _, o := range result.Objects {
			rules, ok, _ := unstructured.NestedSlice(o.Object, "spec", "forProvider", "corsRule")
			if ok {
				assert.Equal(t, []any{r.origin}, rules[0].(map[string]any)["allowedOrigins"])
			}
			service, _ := awsapi.ServiceOf(o.GroupVersionKind().Group)
			rule, named := awsapi.NameRuleOf(service, o.GetKind())
			if !named || o.GetKind() == "RolePolicy" {
				continue
			}
			name, owner := cmp.Or(field(o, "spec.forProvider."+rule.Field), o.GetAnnotations()["crossplane.io/external-name"]), r
			require.NoError(t, rule.Check(name), name)
			owner.origin = ""
			if o.GetKind() == "Role" {
				owner.entry = ""
			}
			assert.Equal(t, cmp.Or(owners[name], fmt.Sprint(owner)), fmt.Sprint(owner), name)
			owners[name] = fmt.Sprint(owner)
		}
	}
	assert.Greater(t, len(owners), 250)
}

func TestRefusals(t *testing.T) {
	cfg := testutil.Config(t, "prod", testutil.AWS, "catalog: {engines: [s3, sqs, postgres, dynamodb]}", "teams: {retail: {namespaces: [shop], allowedEngines: [s3, postgres, redis]}}")
	for text, want := range map[string]string{
		object("Workload", "resources: {a: {engine: sqs}}"):                            "spec.resources.a.engine: team retail may not use engine sqs; add it to awslab:teams.retail.allowedEngines",
		object("AppWorkloadCache", ""):                                                 "engine redis is not available, because the stack does not list it",
		object("AppWorkloadBucket", "region: us-west-2"):                               "spec.region: region us-west-2 is not allowed; use one of us-east-1, eu-west-1",
		strings.Replace(object("Workload", ""), "shop", "default", 1):                  "namespace default belongs to no team",
		object("Workload", "resources: {a: {engine: postgres}}"):                       "set access: readwrite",
		object("Workload", "resources: {A_b: {engine: s3}}"):                           "name each resource with",
		object("Workload", "resources: {a: {engine: s3, arn: 'arn:aws:s3:::theirs'}}"): "spec.resources.a.arn: unknown field",
		object("Workload", "crossplane: {compositionUpdatePolicy: Manual}"):            "follows the current composition",
		object("Workload", "compositionSelector: {}"):                                  "spec.crossplane.compositionSelector",
		object("AppWorkloadBucket", "cors: {allowedOrigins: ['https://${file(x)}']}"):  "spec.cors.allowedOrigins[0]",
		object("AppWorkloadBucket", "cors: {enabled: true}"):                           "list at least one",
		object("PostgresInstance", "storageGB: 19"):                                    "greater than or equal to 20",
		object("PostgresInstance", "version: 16"):                                      "put it in quotes",
		object("AppWorkloadDatabase", "highAvailability: false"):                       "unknown field",
	} {
		_, result, err := check.Checker{Config: cfg}.Render(t.Context(), parsed(t, text))
		require.NoError(t, err)
		require.Len(t, result.Findings, 1, text)
		assert.Contains(t, result.Findings[0].Error(), want)
	}
}

func TestOneRunRendersWhatCrossplaneReachesInSeveral(t *testing.T) {
	for _, cfg := range stacks(t) {
		renderer, err := cfg.Compose().Renderer()
		require.NoError(t, err)
		for name, text := range cases() {
			// A cache's rotation has two steps, and a single run shows the first.
			once := render(t, cfg, strings.Replace(text, "redis, access: readwrite, passwordGeneration: 2", "redis, access: readwrite", 1))
			stepwise, err := renderer.RenderOver(once.Unstructured, nil)
			require.NoError(t, err)
			assert.Equal(t, stepwise, once.Result, name)
		}
	}
}
