package compose

import (
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"k8s-lab.local/awslab/components/catalog/engine"
	"k8s-lab.local/awslab/internal/iam"
)

// grantedARNs lists the resources in the policy among a Workload's parts.
func grantedARNs(parts []*unstructured.Unstructured) (arns []string, _ error) {
	for _, part := range parts {
		if part.GetAnnotations()[PartAnnotation] != "access" {
			continue
		}
		text, _, _ := unstructured.NestedString(part.Object, "spec", "forProvider", "policy")
		policy, err := iam.Parse(text)
		if err != nil {
			return nil, err
		}
		for _, statement := range policy.Statement {
			arns = append(arns, statement.Resource...)
		}
	}
	return arns, nil
}

// ARNPatterns match the ARNs that any entry of an engine grants, in any region.
func (c Catalog) ARNPatterns(e engine.Engine) ([]string, error) {
	c.Engines = []engine.Engine{e}
	renderer, err := c.Renderer()
	if err != nil {
		return nil, err
	}
	result, err := renderer.Render(SampleOf(e))
	if err != nil {
		return nil, err
	}
	arns, err := grantedARNs(result.Objects)
	// The wildcard takes the place of all that follows the prefix, such as an index or an object's key.
	name := regexp.MustCompile(regexp.QuoteMeta(c.NamePrefix) + `-s[a-z-]*-[0-9a-f]{16}.*`)
	for i, arn := range arns {
		arn = strings.Replace(name.ReplaceAllLiteralString(arn, c.NamePrefix+"-*"), ":"+c.Region+":", ":*:", 1)
		for _, placeholder := range e.Observed {
			arn = strings.ReplaceAll(arn, placeholder, "*")
		}
		arns[i] = arn
	}
	return slices.Compact(arns), err
}
