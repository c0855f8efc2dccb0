package check_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"k8s-lab.local/awslab/internal/versions"
)

// templated has the kind Store with a Go template, whose first line is line 29.
func templated(template string) string {
	return storeDefinition + `  - step: parts
    functionRef: {name: ` + versions.FunctionName + `}
    input:
      apiVersion: gotemplating.fn.crossplane.io/v1beta1
      kind: GoTemplate
      source: Inline
      inline:
        template: |
          {{- $xr := .observed.composite.resource }}
          ` + strings.ReplaceAll(template, "\n", "\n          ") + "\n"
}

// queuePart has six lines, the last of which ends in more fields.
func queuePart(name, fields string) string {
	return `---
apiVersion: sqs.aws.m.upbound.io/v1beta1
kind: Queue
metadata: {annotations: {gotemplating.fn.crossplane.io/composition-resource-name: ` + name + `, gotemplating.fn.crossplane.io/ready: "True"}}
spec:
  forProvider: {region: us-east-1, messageRetentionSeconds: {{ mul $xr.spec.days 86400 }}, ` + fields + "}\n"
}

func statusPart(field string) string {
	return "---\napiVersion: example.org/v1\nkind: Store\nstatus:\n  " + field +
		`: "{{ dig "status" "atProvider" "url" "" (getComposedResource . "jobs" | default dict) }}"` + "\n"
}

func TestFaultsThatOnlyARenderShows(t *testing.T) {
	c := checker(t)
	c.Runner = runner(t)
	a := store("a", "owner: me")
	withName := func(part string) string { return strings.Replace(part, "metadata: {", "metadata: {name: twin, ", 1) }
	const arn = `{{ with .observed.resources }}{{ .jobs.resource.status.atProvider.arn }}{{ else }}{{ .absent }}{{ end }}`
	const lookUp = "{apiVersion: meta.gotemplating.fn.crossplane.io/v1alpha1, kind: ExtraResources, requirements: " +
		"{keys: {apiVersion: kms.aws.m.upbound.io/v1beta1, kind: Key, matchName: seal}}}\n"
	c.AnyStack = true
	twoSteps := templated(queuePart("jobs", ""))
	twoSteps += strings.Replace(strings.TrimPrefix(twoSteps, storeDefinition), "step: parts", "step: again", 1)
	wantFindings(t, c, map[string]string{
		templated(queuePart("jobs", "")+statusPart("queueUrl")) + a:                                                                                   "",
		templated(queuePart("jobs", "")+statusPart("queueURL")) + a:                                                                                   `status.queueURL: unknown field; did you mean "queueUrl"\? \(<stdin>:39\)`,
		templated(queuePart("jobs", "")+queuePart("'jobs'", "")) + a:                                                                                  `two documents have the composition-resource-name "jobs"`,
		templated(queuePart("jobs", "")+"# "+strings.Split(queuePart("jobs", ""), "\n")[3]) + a:                                                       "",
		templated(queuePart(`"b#1"`, "")+queuePart(`"b#2"`, "")) + a:                                                                                  "",
		templated(`{{ $_ := set $xr "all" (append ($xr.all | default list) "a") }}{{ range $xr.all }}`+"\n"+queuePart("{{ . }}", "")+"{{ end }}") + a: "",
		templated(lookUp+queuePart("jobs", `kmsMasterKeyId: "{{ with .extraResources }}{{ (index .keys.items 0).resource.status.atProvider.id }}{{ end }}"`)) +
			a + named("seal", mr("kms", "Key", east)): "",
		templated(lookUp+queuePart("jobs", "")) + strings.Replace(a, "name: a", "name: a, namespace: default", 1): "",
		"{apiVersion: apiextensions.crossplane.io/v1alpha1, kind: EnvironmentConfig, metadata: {name: a}}":        "write apiextensions.crossplane.io/v1beta1",
		twoSteps + a: "",
		templated(withName(queuePart("a", ""))+withName(queuePart("b", ""))) + a:              `"twin" is also the name of part "a" of Store a`,
		templated(withName(queuePart("a", ""))) + a + store("b", ""):                          `"twin" is also the name of part "a" of Store a`,
		templated(withName(queuePart("a", ""))) + a + a:                                       "",
		templated(queuePart("a", "name: same")+queuePart("b", "name: same")) + a:              "manage the same Queue in AWS",
		templated(queuePart("jobs", `policy: "", kmsMasterKeyId: "{{ $xr.spec.ownr }}"`)) + a: `\d: spec: .*kmsMasterKeyId: has the text <no value>, so the template \(<stdin>:34\)`,
		templated(queuePart("jobs", "")+queuePart("b", `kmsMasterKeyId: "`+arn+`"`)) + a:      "",
		templated(queuePart("jobs", "name: {{ nonsense }}")) + a:                              `fails in step "parts" \(<stdin>:34\): function "nonsense" not defined`,
		templated(queuePart("jobs", "")+`{{ fail "no owner" }}`) + a:                          `fails in step "parts" \(<stdin>:35\): no owner$`,
		strings.ReplaceAll(templated(queuePart("jobs", "")), "/ready", "/other") + a:          "warning: spec.pipeline: no step reports readiness",
	})
}

const auditedStore = `{{ if $xr.spec.audited }}
%s{{ end }}
{{ if eq ($xr.spec.owner | default "") "nobody" }}{{ fail "a store needs an owner" }}{{ end }}
`

func TestExpectationsAreHeldAgainstWhatIsRendered(t *testing.T) {
	means := runner(t).Means
	template := queuePart("jobs", "name: '{{ $xr.metadata.name }}'") + fmt.Sprintf(auditedStore, queuePart("audit", "fifoQueue: false")) + statusPart("queueUrl")
	const a, audit = "object: {kind: Store, metadata: {name: a}}\n", "[{spec: {forProvider: {fifoQueue: false}}}]"
	variant := func(spec string) string { return "object: {kind: Store, metadata: {name: a}, spec: {" + spec + "}}\n" }
	for expectation, want := range map[string]string{
		a + "parts: [{kind: Queue, spec: {forProvider: {name: a, messageRetentionSeconds: 345600}}}]\nabsent: " + audit: "^$",
		a + "parts:\n- {kind: Queue, spec: {forProvider: {name: b}}}":                                                   `^a.expect.yaml:3: parts\[0\]: .*Queue "jobs", whose spec.forProvider.name is "a", and not "b"$`,
		a + "parts: [{kind: Bucket}]":                                 "no part is a Bucket; the kinds are Queue",
		a + "absent: [{kind: Queue}]":                                 `must be absent, and Queue "jobs" matches it`,
		a + "absent: [{kind: queue}]":                                 `must be absent, and Queue "jobs" matches it`,
		a + "absent: [{kind: QueuePolicy}]":                           "^$",
		a + "status: {queueUrl: what-only-AWS-knows}":                 "^$",
		a + "status: {depth: 1}":                                      "status.depth: is missing, and not 1",
		variant("audited: true") + "parts: " + audit:                  "^$",
		variant("days: 15") + "refused: spec.days":                    "^$",
		variant("owner: nobody") + "refused: needs an owner":          "^$",
		variant("days: 14") + "refused: spec.days":                    "Store a is not refused",
		variant("days: 15") + "refused: needs an owner":               "refused for another reason: spec.days",
		variant("days: 15") + "parts: " + audit:                       "it is refused: spec.days",
		"object: {kind: Store, metadata: {name: b}}\nparts: " + audit: `these files have no Store "b"`,
		a + "part: []":    `part: unknown field; did you mean "parts"`,
		a:                 "nothing is expected",
		a + "parts: [{}]": "must be a list of objects",
	} {
		t.Run("", func(t *testing.T) {
			r := newRepository(t, files{"platform.yaml": templated(template), "a.yaml": store("a", ""), "a.expect.yaml": expectation})
			r.Means = means
			result, findings := r.validate()
			assert.Regexp(t, want, findings, expectation)
			assert.Equal(t, want != "^$", result.Failed > 0, expectation)
		})
	}
}

func TestRenderGivesTheStatusThatObservedPartsLeadTo(t *testing.T) {
	means := runner(t).Means
	r := newRepository(t, files{
		"apps/platform.yaml": templated(queuePart("jobs", "") + statusPart("queueUrl")), "apps/a.yaml": store("a", ""),
		"seen/q.yaml": "{apiVersion: sqs.aws.m.upbound.io/v1beta1, kind: Queue, metadata: {name: a-1, namespace: default, annotations: " +
			"{crossplane.io/composition-resource-name: jobs}}, status: {atProvider: {url: 'https://queue.example/a'}}}",
	})
	r.Paths, r.Observed, r.Means = []string{"apps"}, "seen", means
	trees, _, err := r.Render(t.Context())
	require.NoError(t, err)
	shown := trees[0].Shown()
	require.Len(t, shown, 2)
	assert.Equal(t, map[string]any{"queueUrl": "https://queue.example/a"}, shown[0].Object["status"])
}

func TestAPlanFailsWhereAChangeMayDeleteMoreThanItSees(t *testing.T) {
	means := runner(t).Means
	later := func(parts string) string {
		return templated(queuePart("jobs", "") + `{{ with .observed.resources }}{{ $_ := index (splitList ":" .jobs.resource.status.atProvider.arn) 5 }}` +
			"\n" + parts + "{{ end }}")
	}
	_, composition, _ := strings.Cut(strings.TrimPrefix(templated(queuePart("jobs", "")), "---"), "---")
	for name, c := range map[string]struct{ before, after, want string }{
		"a later part goes": {later(queuePart("more", "")), later(""), "not all its parts are known"},
		"the XRD goes":      {templated(queuePart("jobs", "")), composition, "the XRD of Store a is no longer among the paths"},
		"neither":           {later(queuePart("more", "")), later(queuePart("more", "")) + queue("b"), ""},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRepository(t, files{"platform.yaml": c.before, "a.yaml": store("a", "days: 4")})
			r.Means = means
			r.commit()
			r.write(files{"platform.yaml": c.after})
			if _, err := r.plan(); c.want == "" {
				assert.NoError(t, err)
			} else {
				assert.ErrorContains(t, err, c.want)
			}
		})
	}
}
