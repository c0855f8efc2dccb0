// Package adopt writes manifests for resources that were made outside Kubernetes.
package adopt

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/awsapi/calls"
	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/internal/kube/health"
)

// found is a resource in AWS.
type found struct {
	*record
	source source
	kind   awsapi.Kind
	// name is that of its object.
	name, externalName string
	spec               map[string]string
}

// finder lists a lab's resources.
type finder struct {
	Importer
	// records has those of each kind so far, for the kinds under it.
	records map[string][]*record
	// omitted has what is left out, by the reason.
	omitted map[string][]string
}

func (f *finder) omit(reason, what string) { f.omitted[reason] = append(f.omitted[reason], what) }

// find returns the resources that Kubernetes does not manage.
func (f *finder) find(ctx context.Context) (all []found, _ error) {
	for _, service := range f.Services {
		if !calls.Knows(service) {
			f.omit("awslab cannot list its kinds", service)
		}
	}
	for kind, reason := range leftOut {
		if service, _, _ := strings.Cut(kind, "/"); slices.Contains(f.Services, service) {
			f.omit(reason, kind)
		}
	}
	for _, s := range sources {
		service, _, _ := strings.Cut(s.kind, "/")
		if !slices.Contains(f.Services, service) {
			continue
		}
		if slices.Contains(f.MissingKinds, s.kind) {
			f.omit("the emulator lacks it", s.kind)
			continue
		}
		err := f.list(ctx, service, s)
		if why, ok := errors.AsType[calls.Refusal](err); ok {
			f.omit(string(why), s.kind)
			continue
		}
		var some []found
		if err == nil {
			some, err = f.unmanaged(ctx, s)
		}
		if err != nil {
			return nil, fmt.Errorf("cannot list %s: %w", s.kind, err)
		}
		all = append(all, some...)
	}
	return all, nil
}

// ask makes a source's call for a record.
func (f *finder) ask(ctx context.Context, service, call string, r *record) ([]any, error) {
	if call == "" {
		return []any{r.value}, nil
	}
	words, parameters := strings.Fields(call), url.Values{}
	for _, word := range words[1:] {
		name, value, _ := strings.Cut(word, "=")
		parameters.Set(name, r.expand(value))
	}
	return calls.Pages(ctx, f.AWS, service, r.expand(words[0]), parameters)
}

func (f *finder) list(ctx context.Context, service string, s source) error {
	parents := []*record{{region: f.AWS.Region}}
	if s.parent != "" {
		parents = f.records[s.parent]
	}
	for _, parent := range parents {
		if parent.ofAWS && !s.shared {
			f.omit("those of a resource that AWS makes by itself, such as a default security group", s.kind)
			continue
		}
		pages, err := f.ask(ctx, service, s.call, parent)
		if err != nil {
			return err
		}
		for _, value := range calls.Descend(pages, s.items) {
			r := &record{value: value, parent: parent, region: parent.region}
			if err := f.complete(ctx, service, s, r); err != nil {
				return err
			}
			if r.ofAWS = r.matches(s.ofAWS); !r.matches(s.none) {
				f.records[s.kind] = append(f.records[s.kind], r)
			}
		}
	}
	return nil
}

// complete adds what a list does not tell of a record.
func (f *finder) complete(ctx context.Context, service string, s source, r *record) (err error) {
	var pages []any
	switch {
	case s.kind == "route53/Record":
		// The provider has the name as people write it.
		if fields, ok := r.value.(map[string]any); ok {
			fields["Name"] = strings.TrimSuffix(strings.ReplaceAll(r.text("Name"), `\052`, "*"), ".")
			// An NS record below the zone's own name is the user's.
			fields["Apex"] = fmt.Sprint(r.text("Type"), " ", r.text("Name")+"." == r.parent.text("Name"))
		}
		r.region = ""
	case service == "iam" || service == "route53":
		r.region = ""
	case s.kind == "s3/Bucket":
		// The list has the buckets of every region.
		pages, err = f.ask(ctx, service, "/{Name} location=", r)
		r.region = cmp.Or((&record{value: pages}).text(""), "us-east-1")
	case s.detail != "":
		pages, err = f.ask(ctx, service, s.detail, r)
		r.value = pages
	}
	return err
}

// identity tells one resource of a source from the others.
func (s source) identity(externalName, region string, argument func(field string) string) string {
	// An alias has one name with or without its prefix, and a record with or without its last dot.
	parts := []string{region, strings.ReplaceAll(strings.TrimPrefix(externalName, "alias/"), "._", "_")}
	if s.bySpec {
		parts = parts[:1]
	}
	for entry := range strings.FieldsSeq(s.spec) {
		if field, _, _ := strings.Cut(entry, "="); s.kind != "route53/Record" && field != "path" {
			parts = append(parts, argument(field))
		}
	}
	return fmt.Sprintf("%q", parts)
}

var notInName = regexp.MustCompile(`[^a-z0-9]+`)

// unmanaged returns a source's resources that have no object, each with a free Kubernetes name.
func (f *finder) unmanaged(ctx context.Context, s source) (all []found, _ error) {
	service, name, _ := strings.Cut(s.kind, "/")
	kind, isKind := awsapi.FindKind(service, name)
	if !isKind || len(f.records[s.kind]) == 0 {
		return nil, nil
	}
	managed, taken := map[string]bool{}, map[string]bool{}
	for _, namespaced := range []bool{false, true} {
		objects, err := kube.List[health.Object](ctx, f.Client, kind.GVR(namespaced), "")
		if err != nil {
			return nil, err
		}
		for _, o := range objects {
			taken[o.Name] = taken[o.Name] || o.Namespace == f.Namespace
			// A queue that is being made has no external name yet.
			externalName := cmp.Or(o.Annotations[awsapi.ExternalName], o.Argument("name"), o.Name)
			managed[s.identity(externalName, o.Argument("region"), o.Argument)] = true
		}
	}
	for _, r := range f.records[s.kind] {
		one := found{r, s, kind, r.expand(cmp.Or(s.label, s.name)), r.expand(s.name), map[string]string{}}
		for entry := range strings.FieldsSeq(s.spec) {
			field, value, _ := strings.Cut(entry, "=")
			one.spec[field] = r.expand(value)
		}
		argument := func(field string) string { return one.spec[field] }
		r.managed = managed[s.identity(one.externalName, r.region, argument)] ||
			managed[s.identity(one.name, r.region, argument)]
		switch {
		case r.managed:
		case r.ofAWS:
			// So the parts of an API's root count as those of the API.
			r.managed = r.parent.managed
			f.omit("AWS makes them by itself", s.kind)
		case r.parent.managed:
			r.managed = true
			f.omit("they are part of a resource that Kubernetes manages, whose object may set them", s.kind)
		default:
			all = append(all, one)
		}
	}
	slices.SortFunc(all, func(a, b found) int {
		return cmp.Or(strings.Compare(a.name, b.name), strings.Compare(a.externalName, b.externalName))
	})
	for n, one := range all {
		name := notInName.ReplaceAllString(strings.ToLower(one.name), "-")
		name = strings.Trim(name[:min(len(name), 56)], "-")
		for seed := one.region + one.name; name != one.name && all[n].name == one.name || taken[all[n].name]; seed += "+" {
			all[n].name = strings.TrimPrefix(fmt.Sprintf("%s-%.3x", name, sha256.Sum256([]byte(seed))), "-")
		}
		taken[all[n].name] = true
	}
	return all, nil
}
