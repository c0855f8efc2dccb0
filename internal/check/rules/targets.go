package rules

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/check/input"
	"k8s-lab.local/awslab/internal/iam"
	"k8s-lab.local/awslab/internal/managed"
	"k8s-lab.local/awslab/internal/permit"
	"k8s-lab.local/awslab/platform/provisioner"
)

// awsName is the name in AWS of a <service>/<Kind> of one kustomization.
type awsName struct{ set, kind, name string }

// inAWS is a resource as IAM would see it. What the files do not tell of it is taken to be in order.
type inAWS struct {
	kind string
	// arn has no Name if that is not known.
	arn      awsapi.ARN
	tags     map[string]string
	boundary string
	// doubt is what the files do not show and might undo a denial, or "".
	doubt string
	// field names the resource. isOther is true if it does so in another object than the resource's own.
	field   string
	isOther bool
	// object is nil if the files have none for the resource.
	object *resource
}

// The doubts.
const (
	otherPath = ", unless it has another path"
	ownPolicy = ", unless that resource's own policy allows it"
)

func (on inAWS) what() string { return "the " + path.Base(on.kind) }

func (on inAWS) String() string {
	if on.arn.Name == "" {
		return on.what()
	}
	return on.arn.String()
}

func (on inAWS) attempt(action, region string) permit.Attempt {
	a := permit.Attempt{Action: action, Region: region, Tags: on.tags, Boundary: on.boundary}
	if on.arn.Name != "" {
		a.Resource = on.arn.String()
	}
	return a
}

func (on inAWS) fieldFor(fix permit.Fix) string {
	switch {
	case fix == permit.FixRegion:
		return forProvider + "region"
	case on.isOther || fix == permit.FixName:
		return on.field
	case fix == permit.FixPath:
		return forProvider + "path"
	case fix == permit.FixBoundary:
		return forProvider + "permissionsBoundary"
	}
	return forProvider + "tags"
}

// isOpen reports whether a text waits for a value, from AWS or from a variable.
func isOpen(text string) bool {
	return strings.Contains(text, managed.Unknown) || input.VariableIn(text) != ""
}

func textOf(r resource, field string) string {
	text, _ := r.Argument(field).(string)
	return text
}

// regionOf is the stack's own region for a resource whose region is not known, or is refused already.
func (p *provisioning) regionOf(r resource) string {
	if region := textOf(r, "region"); awsapi.CheckRegion(region) == nil {
		return region
	}
	return p.stack.Region
}

func (p *provisioning) arnOf(kind, name string, r resource) awsapi.ARN {
	if isOpen(name) {
		return awsapi.ARN{}
	}
	arn, _ := awsapi.ARNOf(kind, name, p.regionOf(r), string(p.stack.AWS.AccountID))
	if arn.Service == "secretsmanager" && !strings.HasPrefix(name, "arn:") {
		// AWS ends a secret's ARN with six random characters.
		arn.Within = "-XXXXXX"
	}
	return arn
}

// own describes the resource that an object stands for.
func (p *provisioning) own(r resource) inAWS {
	name, field := chosenName(r)
	on := inAWS{
		kind: r.Kind(), arn: p.arnOf(r.Kind(), name, r), field: cmp.Or(field, "metadata.name"), object: &r,
		tags: map[string]string{}, boundary: textOf(r, "permissionsBoundary"),
	}
	exists := !r.Policies().May(managed.Create)
	if exists || r.UnknownAt(forProvider+"tags") {
		on.tags = p.judge.OwnTags()
	}
	maps.Copy(on.tags, tagsOf(r))
	if exists {
		on.boundary = cmp.Or(on.boundary, p.judge.Boundary())
	}
	if r.Service == "iam" && !strings.HasPrefix(name, "arn:") {
		written := textOf(r, "path")
		on.arn.Path = cmp.Or(written, "/")
		if exists && written == "" {
			on.doubt = otherPath
		}
		if isOpen(written) {
			on.arn.Path = provisioner.Path(p.stack.Config)
		}
	}
	return on
}

// chosenName is "" if the name is not known. A name that the provider makes up has a * for its random end.
func chosenName(r resource) (name, field string) {
	name, field = r.Name()
	rule, _ := awsapi.NameRuleOf(r.Service, r.GetKind())
	switch {
	case rule.Field == "" || strings.HasPrefix(field, forProvider):
		return name, field
	case name == "" && r.Policies().May(managed.Create):
		return cmp.Or(textOf(r, rule.Field+"Prefix"), "terraform-") + "*", forProvider + rule.Field
	case strings.Contains(name, ":"):
		// The external name is an ARN or a URL.
		return name, field
	}
	return "", field
}

// target describes the resource of some kind that a field names, by itself or through a reference or selector.
func (p *provisioning) target(r resource, field, kind string) inAWS {
	value := textOf(r, field)
	on := inAWS{kind: kind, arn: p.arnOf(kind, value, r), tags: p.judge.OwnTags(), boundary: p.judge.Boundary()}
	at := field
	var found []resource
	if value == "" {
		arguments, _ := r.Get("spec.forProvider").(map[string]any)
		if ref, given := managed.ReferenceFor(arguments, field); given {
			found = p.index.Find(r.Resource, kind, ref, 1)
			at = field + "Selector"
			if ref.Name != "" {
				at = field + "Ref"
			}
		}
	} else if named, ok := p.byName[awsName{r.Set, kind, on.arn.Name}]; ok && on.arn.Name != "" {
		found = []resource{named}
	}
	written := on.arn
	if written.Service == "iam" {
		on.doubt = otherPath
	}
	if slices.ContainsFunc(found, p.usesOwnConfig) {
		on = p.own(found[0])
	}
	if strings.HasPrefix(value, "arn:") {
		on.arn, on.doubt = written, ""
	}
	if isOpen(on.boundary) {
		on.boundary = p.judge.Boundary()
	}
	on.field, on.isOther = forProvider+at, true
	return on
}

// tagsOf lists the tags whose values are known.
func tagsOf(r resource) map[string]string {
	tags := map[string]string{}
	written, _ := r.Argument("tags").(map[string]any)
	for key, value := range written {
		if text, _ := value.(string); !isOpen(text) {
			tags[key] = text
		}
	}
	return tags
}

func requestedTags(r resource) iam.Context {
	context := iam.Context{}
	for key, value := range tagsOf(r) {
		context["aws:RequestTag/"+key] = []string{value}
		context["aws:TagKeys"] = append(context["aws:TagKeys"], key)
	}
	return context
}
