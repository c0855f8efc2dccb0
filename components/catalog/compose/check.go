package compose

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"k8s-lab.local/awslab/components/catalog/engine"
	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/suggest"
)

// MaxGateSize is the most characters that Kubernetes takes in one expression.
const MaxGateSize = 100_000

// GateSize is the length of the gate's longest expression, which grows with the teams.
func (c Catalog) GateSize() (size int) {
	variables, _ := c.Gate()
	for _, v := range variables {
		size = max(size, len(v.Expression))
	}
	return size
}

var (
	engineName = regexp.MustCompile(entryName)
	optionName = regexp.MustCompile(`^[a-z][a-zA-Z0-9]*$`)
	mainPart   = regexp.MustCompile(`\bmain"?:`)
)

// minName leaves room for the longest name prefix, a letter of the object's name and the hash.
const minName = 36

// CheckEngine says what is wrong with an engine that joins others.
func CheckEngine(e engine.Engine, others []engine.Engine) error {
	switch {
	case !engineName.MatchString(e.Name):
		return fmt.Errorf("%q cannot name an engine; name the file with lower-case letters, digits and hyphens", e.Name)
	case slices.ContainsFunc(others, func(other engine.Engine) bool { return other.Name == e.Name }):
		return fmt.Errorf("there is already an engine %s; rename the file", e.Name)
	case !engineName.MatchString(e.Kind):
		return fmt.Errorf("kind: %q is not a lower-case word; write one such as queue", e.Kind)
	case !awsapi.IsService(e.Service):
		return fmt.Errorf("service: %q is not a service of the AWS provider; %s", e.Service,
			suggest.Hint(e.Service, awsapi.Services()))
	case e.MaxName < minName:
		return fmt.Errorf("maxName: is %d; write the longest name that the service takes, %d or more", e.MaxName, minName)
	case !mainPart.MatchString(e.Template):
		return errors.New("template: it has no part named main; put the resource itself under parts.main")
	case e.Sends != nil || e.AsTarget != nil || e.Images != nil || e.Job || e.Rules != nil:
		return errors.New("sends, asTarget, images, job and rules are for awslab's own engines; remove them")
	case len(e.Provisioner) == 0:
		return errors.New("provisioner: is missing; list what the provider's role must be allowed to do")
	}
	if err := checkActions(e); err != nil {
		return err
	}
	var plurals []string
	for _, kind := range awsapi.KindNames(e.Service) {
		plurals = append(plurals, awsapi.PluralOf(e.Service, kind))
	}
	for _, plural := range e.Resources {
		if !slices.Contains(plurals, plural) {
			return fmt.Errorf("resources: %s has no %q; %s", e.Service, plural, suggest.Hint(plural, plurals))
		}
	}
	if err := checkOptions(e, others); err != nil {
		return err
	}
	return checkTemplate(e)
}

func checkOptions(e engine.Engine, others []engine.Engine) error {
	reserved := slices.Collect(maps.Keys(Catalog{}.entries().AdditionalProperties.Schema.Properties))
	for _, name := range slices.Sorted(maps.Keys(e.Options)) {
		option := e.Options[name]
		if !optionName.MatchString(name) || slices.Contains(reserved, name) {
			return fmt.Errorf("options.%s: cannot name an option; write a camelCase word that no entry has already", name)
		}
		if option.Type == "" {
			return fmt.Errorf("options.%s.type: is missing; write string, integer or boolean", name)
		}
		for _, other := range others {
			// All entries of a Workload have one schema, in which the later engine's option would replace the earlier.
			theirs, shared := other.Options[name]
			theirs.Description, theirs.Default = option.Description, option.Default
			if shared && !reflect.DeepEqual(theirs, option) {
				return fmt.Errorf("options.%s: differs from that option of engine %s; rename it", name, other.Name)
			}
		}
	}
	for _, name := range e.Frozen {
		if _, ok := e.Options[name]; !ok {
			return fmt.Errorf("frozen: %q is not in options; %s", name, suggest.Hint(name, slices.Collect(maps.Keys(e.Options))))
		}
	}
	return nil
}

// checkTemplate renders an entry with the engine's defaults, for a lab and for real AWS.
func checkTemplate(e engine.Engine) error {
	for _, endpoint := range []string{"http://localstack", ""} {
		sample := Catalog{
			AccountID: awsapi.LabAccountID, NamePrefix: "sample", Region: "us-east-1", Endpoint: endpoint,
			Engines: []engine.Engine{e},
		}.On(Infrastructure{SubnetIDs: []string{"subnet-1", "subnet-2"}, SecurityGroupIDs: []string{"sg-1"}})
		renderer, err := sample.Renderer()
		if err != nil {
			return fmt.Errorf("template: %w", err)
		}
		result, err := renderer.RenderOver(SampleOf(e), nil)
		if err != nil {
			return fmt.Errorf("template: %w", err)
		}
		if err := checkParts(e, result.Objects); err != nil {
			return fmt.Errorf("template: %w", err)
		}
	}
	return nil
}

// SampleOf is a Workload with one entry of an engine, which has the engine's defaults.
func SampleOf(e engine.Engine) *unstructured.Unstructured {
	entry := map[string]any{"engine": e.Name, "access": "readwrite"}
	sample := &unstructured.Unstructured{Object: map[string]any{
		"spec": map[string]any{"deletionPolicy": "Retain", "resources": map[string]any{"sample": entry}},
	}}
	sample.SetGroupVersionKind(Kinds()[0].GVR().GroupVersion().WithKind(Kinds()[0].Name))
	sample.SetNamespace("default")
	sample.SetName("sample")
	return sample
}

func checkParts(e engine.Engine, parts []*unstructured.Unstructured) error {
	for _, part := range parts {
		name := part.GetAnnotations()[PartAnnotation]
		_, managed := awsapi.ServiceOf(part.GroupVersionKind().Group)
		if managed && strings.HasPrefix(name, "sample.") &&
			!slices.Contains(e.Resources, awsapi.PluralOf(e.Service, part.GetKind())) {
			return fmt.Errorf("it makes a %s; check that kind's spelling, and add its plural to resources", part.GetKind())
		}
	}
	arns, err := grantedARNs(parts)
	if err != nil {
		return fmt.Errorf("arns is not a list of text: %w", err)
	}
	for _, arn := range arns {
		if !strings.HasPrefix(arn, "arn:") || !strings.Contains(arn, "sample-") && strings.Contains(arn, "*") {
			return fmt.Errorf("arns has %q, which reaches more than the entry's own resource; build it from .name", arn)
		}
	}
	return nil
}
