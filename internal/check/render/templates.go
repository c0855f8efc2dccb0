package render

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"k8s-lab.local/awslab/internal/check/input"
	"k8s-lab.local/awslab/internal/check/render/pipeline"
	"k8s-lab.local/awslab/internal/check/schema"
)

// Of two documents with one name, function-go-templating keeps the last in silence. So sameNameGuard goes after a
// user's template, runs that again, and fails on such a name. The template may change its input, which is why
// keepInput goes before it. Neither prints anything. The function calls the user's template "manifests".
const (
	keepInput = `{{ $awslabInput := dict }}{{ if not (hasKey . "awslabGuard") }}` +
		`{{ $awslabInput = set (deepCopy .) "awslabGuard" true }}{{ end }}`
	sameNameGuard = `{{ if $awslabInput }}{{ $seen := dict }}` +
		`{{ $text := regexReplaceAll "(?m)^ *#.*" (include "manifests" $awslabInput) "" }}` +
		`{{ $key := "gotemplating.fn.crossplane.io/composition-resource-name[\"']?: *" }}` +
		`{{ range regexFindAll (print $key "(\"[^\"\\n]+\"|'[^'\\n]+'|[^\\s,}|>][^\\n,}]*)") $text -1 }}` +
		`{{ $name := regexReplaceAll $key . "" }}{{ $name = regexReplaceAll " +#.*" $name "" | trim | trimAll "\"'" }}` +
		`{{ if hasKey $seen $name }}` +
		`{{ fail (printf "two documents have the composition-resource-name %q, so the first is lost; give each its own" $name) }}` +
		`{{ end }}{{ $_ := set $seen $name true }}{{ end }}{{ end }}`
)

// guarded returns a Composition as a cluster has it, with sameNameGuard after each inline template.
func guarded(composition *unstructured.Unstructured) *unstructured.Unstructured {
	composition = composition.DeepCopy()
	for _, step := range stepsOf(composition) {
		settings, _ := step["input"].(map[string]any)
		input.DropNulls(settings)
		inline, _ := settings["inline"].(map[string]any)
		if settings["kind"] != "GoTemplate" || inline == nil {
			continue
		}
		left, _, _ := unstructured.NestedString(settings, "delims", "left")
		right, _, _ := unstructured.NestedString(settings, "delims", "right")
		delimit := strings.NewReplacer("{{", cmp.Or(left, "{{"), "}}", cmp.Or(right, "}}")).Replace
		several, _ := inline["templates"].([]any)
		if text, _ := inline["template"].(string); text != "" {
			inline["template"] = delimit(keepInput) + text + delimit(sameNameGuard)
		} else if last := len(several) - 1; last >= 0 {
			several[0] = delimit(keepInput) + fmt.Sprint(several[0])
			several[last] = fmt.Sprint(several[last]) + delimit(sameNameGuard)
		}
	}
	return composition
}

// templateError matches the step, the line and the cause in the error of a Go template.
var templateError = regexp.MustCompile(`pipeline step "([^"]+)".*?template: manifests:(\d+)(?::\d+)?: (.*)`)

// calledFail matches the start of the error of a template that has called fail.
var calledFail = regexp.MustCompile(`^.*error calling fail: `)

// describeFailure names a Composition and what went wrong in it. For a template, it gives the line in the file.
func describeFailure(c *schema.Composition, failure pipeline.Failure) string {
	found := templateError.FindStringSubmatch(string(failure))
	for i, step := range stepsOf(c.Written) {
		if found == nil || step["step"] != found[1] {
			continue
		}
		path := fmt.Sprintf("spec.pipeline[%d].input.inline.template", i)
		template, _, _ := unstructured.NestedString(step, "input", "inline", "template")
		line, _ := strconv.Atoi(found[2])
		cause := strings.TrimPrefix(calledFail.ReplaceAllString(found[3], ""), `executing "manifests" `)
		if line > strings.Count(template, "\n") {
			// The fault is not in one line, or the template has no lines of its own in the file.
			line = 0
		}
		return fmt.Sprintf("Composition %s fails in step %q (%s:%d): %s",
			c.GetName(), found[1], c.Source.File, c.Source.LineInText(path, line), cause)
	}
	return fmt.Sprintf("%s fails: %s", c.Place(), failure)
}

// placeOfKey returns the file and line at which a Composition writes the last of some keys, after the others.
func placeOfKey(c *schema.Composition, keys ...string) string {
	last := regexp.QuoteMeta(keys[len(keys)-1])
	inPatch := regexp.MustCompile(`\.` + last + `$`)
	inTemplate := regexp.MustCompile(`(?s)\b` + regexp.QuoteMeta(keys[0]) + `["']?\s*[:=].*?\b` + last + `["']?\s*[:=]`)
	for _, field := range input.Fields("", c.Written.Object) {
		text, _ := field.Value.(string)
		if match := inTemplate.FindStringIndex(text); match != nil {
			line := c.Source.LineInText(field.Path, 1+strings.Count(text[:match[1]], "\n"))
			return fmt.Sprintf("%s:%d", c.Source.File, line)
		}
		if field.Name() == "toFieldPath" && strings.HasPrefix(text, keys[0]) && inPatch.MatchString(text) {
			return fmt.Sprintf("%s:%d", c.Source.File, c.Source.Line(field.Path))
		}
	}
	return fmt.Sprintf("%s:%d", c.Source.File, c.Source.Line("spec.pipeline"))
}

// noValue is what a Go template prints for a field that does not exist.
const noValue = "<no value>"

// readsMore matches a Composition that reads its parts in a way that placeholders do not cover.
var readsMore = regexp.MustCompile(`[.( ]connectionDetails|getComposedConnectionDetails|\.(atProvider|status)[^.\w]`)

// checkMissingValues refuses a part that still has noValue in it when all the parts are observed.
func checkMissingValues(part *input.Object, c *schema.Composition) {
	for _, field := range input.Fields("", part.Object) {
		if text, _ := field.Value.(string); !strings.Contains(text, noValue) {
			continue
		}
		message := fmt.Sprintf("has the text %s, so the template (%s) reads a field that does not exist; correct its name, "+
			"or give it a default", noValue, placeOfKey(c, field.Keys...))
		if written, _ := c.Written.MarshalJSON(); readsMore.Match(written) {
			part.Warn(field.Path, "%s, unless it is one that only AWS reports", message)
		} else {
			part.FailAnyway(field.Path, "%s", message)
		}
	}
}

// checkStatus refuses a status that the API server would, after which the composite is never Ready.
func checkStatus(o *schema.Object, c *schema.Composition, status map[string]any) {
	if o.Schema == nil || len(status) == 0 {
		return
	}
	for _, fault := range o.Schema.StatusFaults(o.Source, status) {
		o.FailAnyway("spec", "Composition %s writes a status that the XRD refuses, so this is never Ready: %s (%s)",
			c.GetName(), fault.Text(), placeOfKey(c, strings.Split(fault.Path, ".")...))
	}
}
