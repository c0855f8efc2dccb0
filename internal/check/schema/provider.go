package schema

import (
	"context"
	"errors"
	"fmt"
	"slices"

	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/check/input"
	"k8s-lab.local/awslab/internal/finding"
	"k8s-lab.local/awslab/internal/suggest"
)

type crd = extv1.CustomResourceDefinition

// family is the service of the config kinds.
const family = "family"

// Provider has the provider's CRDs, read for each service when it is first needed.
type Provider struct {
	// origin says where they come from.
	origin string
	// atHand reports whether a service's can be had without a download.
	atHand func(service string) bool

	// One of load and loadKind is set. Of the other kinds in a group, loadKind gives only the names.
	load     func(ctx context.Context, service string) ([]crd, error)
	loadKind func(ctx context.Context, gk schema.GroupKind) ([]crd, error)
	loaded   map[string][]crd
	compiled map[schema.GroupVersionKind]*Kind
	// next, if set, is asked for the kinds that this source lacks.
	next *Provider
	// unreachable is why a download has failed. No other is tried after it.
	unreachable error
}

// Or makes another source give the schemas that this one lacks.
func (s *Provider) Or(next *Provider) *Provider {
	s.next = next
	return s
}

// Unreachable says why some schemas could not be downloaded, or is nil.
func (s *Provider) Unreachable() error {
	if s == nil {
		return nil
	}
	return errors.Join(s.unreachable, s.next.Unreachable())
}

// errDownload marks a failure to reach a registry.
var errDownload = errors.New("cannot download the provider's schemas")

func always(string) bool { return true }

func serviceOf(group string) string {
	if awsapi.IsConfigGroup(group) {
		return family
	}
	if service, ok := awsapi.ServiceOf(group); ok {
		return service
	}
	return ""
}

// candidates returns a kind's CRD, if there is one, among others of its service.
func (s *Provider) candidates(ctx context.Context, gk schema.GroupKind) (all []crd, err error) {
	service := serviceOf(gk.Group)
	key := service
	if s.loadKind != nil {
		key = gk.String()
	}
	all, loaded := s.loaded[key]
	switch {
	case loaded || (service != family && !awsapi.IsService(service)):
		return all, nil
	case s.loadKind != nil:
		all, err = s.loadKind(ctx, gk)
	default:
		all, err = s.load(ctx, service)
	}
	s.loaded[key] = all
	return all, err
}

// kindOf returns the schema of an object, or records that the provider has no such kind. Lacking is true if there
// may be one, and no source has it. Without download, a source that would need one lacks it.
func (s *Provider) kindOf(ctx context.Context, o *input.Object, download bool) (kind *Kind, lacking bool, _ error) {
	if s == nil {
		return nil, true, nil
	}
	if !s.atHand(serviceOf(o.GroupVersionKind().Group)) && (!download || s.unreachable != nil) {
		return s.next.kindOf(ctx, o, download)
	}
	kind, problem, err := s.find(ctx, o.GroupVersionKind())
	switch {
	case errors.Is(err, errDownload) && ctx.Err() == nil:
		s.unreachable = err
		return s.next.kindOf(ctx, o, download)
	case problem != nil:
		o.Fail(problem.Path, "%s", problem.Message)
	case kind == nil && err == nil:
		return s.next.kindOf(ctx, o, download)
	}
	return kind, false, err
}

// find returns a kind's schema, or else the field that is wrong. Both are nil for a kind that this source lacks.
func (s *Provider) find(ctx context.Context, gvk schema.GroupVersionKind) (*Kind, *finding.Finding, error) {
	if found := s.compiled[gvk]; found != nil {
		return found, nil, nil
	}
	if s.compiled == nil {
		s.compiled, s.loaded = map[schema.GroupVersionKind]*Kind{}, map[string][]crd{}
	}
	service := serviceOf(gvk.Group)
	all, err := s.candidates(ctx, gvk.GroupKind())
	if err != nil {
		return nil, nil, err
	}
	kinds := awsapi.KindNames(service)
	for _, d := range all {
		if d.Spec.Group == gvk.Group && d.Spec.Names.Kind == gvk.Kind {
			return s.version(&d, gvk)
		} else if d.Spec.Group == gvk.Group && !slices.Contains(kinds, d.Spec.Names.Kind) {
			kinds = append(kinds, d.Spec.Names.Kind)
		}
	}
	problem := &finding.Finding{Path: "kind"}
	switch {
	case awsapi.PluralOf(service, gvk.Kind) != "", service == family && len(kinds) == 0:
		return nil, nil, nil
	case len(kinds) > 0:
		problem.Message = noSuchKind(gvk, kinds)
	default:
		problem.Path = "apiVersion"
		problem.Message = noSuchService(service)
	}
	return nil, problem, nil
}

func noSuchKind(gvk schema.GroupVersionKind, kinds []string) string {
	return fmt.Sprintf("the provider has no kind %q in %s; %s", gvk.Kind, gvk.Group, suggest.Hint(gvk.Kind, kinds))
}

func noSuchService(service string) string {
	return fmt.Sprintf("%q is not a service of the AWS provider; %s", service, suggest.Hint(service, awsapi.Services()))
}

func (s *Provider) version(d *crd, gvk schema.GroupVersionKind) (*Kind, *finding.Finding, error) {
	served := slices.DeleteFunc(slices.Clone(d.Spec.Versions), func(v extv1.CustomResourceDefinitionVersion) bool {
		return !v.Served || v.Schema == nil
	})
	if len(served) == 0 {
		return nil, nil, fmt.Errorf("%s: %s has no version with a schema", s.origin, d.Name)
	}
	latest := gvk.Group + "/" + served[len(served)-1].Name
	for _, v := range served {
		if v.Name != gvk.Version {
			continue
		}
		found, err := Compile(v.Schema.OpenAPIV3Schema)
		if err != nil {
			return nil, nil, fmt.Errorf("%s: cannot use the schema of %s: %w", s.origin, d.Name, err)
		}
		found.Namespaced, found.Resource = d.Spec.Scope == extv1.NamespaceScoped, d.Name
		if v.Deprecated {
			found.successor = latest + ", where a single block is a mapping rather than a list"
		}
		s.compiled[gvk] = found
		return found, nil, nil
	}
	if kind, ok := awsapi.FindKind(serviceOf(gvk.Group), gvk.Kind); ok && d.Spec.Scope == extv1.NamespaceScoped {
		latest += ", or " + kind.GVK(false).GroupVersion().String() + " for the cluster-scoped kind"
	}
	message := fmt.Sprintf("%s has no version %s; write %s", gvk.Kind, gvk.Version, latest)
	return nil, &finding.Finding{Path: "apiVersion", Message: message}, nil
}
