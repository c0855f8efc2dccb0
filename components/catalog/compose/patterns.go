package compose

import (
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"k8s-lab.local/awslab/components/catalog/engine"
	"k8s-lab.local/awslab/internal/awsapi"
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
func (r *Renderer) ARNPatterns(e engine.Engine) ([]string, error) {
	c := r.catalog
	result, err := r.Render(SampleOf(e))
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

// CheckName says why no resource of an engine can have a name that the item matches.
func (a Adoptable) CheckName(e engine.Engine) error {
	name := a.Name
	if a.Prefix {
		name += "x"
	}
	for _, kind := range awsapi.KindsOf(e.Service) {
		rule, hasRule := awsapi.NameRuleOf(e.Service, kind.Name)
		// An engine lists the kind of its main part first.
		if hasRule && slices.Index(e.Resources, kind.Plural()) == 0 {
			return rule.Check(name)
		}
	}
	return nil
}

// Reaches reports whether an item of the team's list can match a resource of an engine that the team may use.
func (t Team) Reaches(a Adoptable, e engine.Engine) bool {
	return slices.Contains(t.AllowedEngines, e.Name) && (a.Engine == "" || a.Engine == e.Name) && a.CheckName(e) == nil
}

// AdoptableARNs puts each name that the team may take over with an engine into one of the engine's ExistingARNs.
func (t Team) AdoptableARNs(e engine.Engine, pattern string) (arns []string) {
	for _, item := range t.Adoptable {
		if !t.Reaches(item, e) {
			continue
		}
		name := item.Name
		if item.Prefix {
			name += "*"
		}
		// An ARN has one slash before a name that starts with one, as a parameter's may.
		named := strings.NewReplacer("/{name}", "/"+strings.TrimPrefix(name, "/"), "{name}", name)
		arns = append(arns, named.Replace(pattern))
	}
	return arns
}
