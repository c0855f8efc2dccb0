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
	"k8s-lab.local/awslab/internal/managed"
)

// found is a resource in AWS.
type found struct {
	*record
	kind awsapi.Kind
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
	for _, service := range awsapi.SupportedServices() {
		if !slices.Contains(f.Services, service) {
			continue
		}
		for _, kind := range awsapi.KindsOf(service) {
			some, err := f.findKind(ctx, kind)
			if err != nil {
				return nil, fmt.Errorf("cannot list %s: %w", kind, err)
			}
			all = append(all, some...)
		}
	}
	return all, nil
}

func (f *finder) findKind(ctx context.Context, kind awsapi.Kind) ([]found, error) {
	if kind.Listing.LeftOut != "" {
		f.omit(kind.Listing.LeftOut, kind.String())
		return nil, nil
	}
	if slices.Contains(f.MissingKinds, kind.String()) {
		f.omit("the emulator lacks it", kind.String())
		return nil, nil
	}
	records, err := f.list(ctx, kind, kind.Listing)
	f.records[kind.String()] = records
	if why, ok := errors.AsType[calls.Refusal](err); ok {
		f.omit(string(why), kind.String())
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	return f.unmanaged(ctx, kind)
}

// ask makes a listing's call for a record.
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

// parents returns the records for which a listing's call is made.
func (f *finder) parents(ctx context.Context, kind awsapi.Kind, l awsapi.Listing) ([]*record, error) {
	switch {
	case l.Through != nil:
		return f.list(ctx, kind, *l.Through)
	case l.Parent != "":
		return f.records[kind.Service+"/"+l.Parent], nil
	}
	return []*record{{region: f.AWS.Region}}, nil
}

// list returns a listing's records. With an error, they are those that came before it.
func (f *finder) list(ctx context.Context, kind awsapi.Kind, l awsapi.Listing) (all []*record, _ error) {
	parents, err := f.parents(ctx, kind, l)
	if err != nil {
		return nil, err
	}
	for _, parent := range parents {
		if parent.ofAWS && !l.Shared {
			f.omit("those of a resource that AWS makes by itself, such as a default security group", kind.String())
			continue
		}
		pages, err := f.ask(ctx, kind.Service, l.Call, parent)
		if err != nil {
			return all, err
		}
		for _, value := range calls.Descend(pages, l.Items) {
			r := &record{value: value, parent: parent, region: parent.region}
			if err := f.complete(ctx, kind, l, r); err != nil {
				return all, err
			}
			r.ofAWS = r.matches(l.OfAWS)
			if !r.matches(l.None) {
				all = append(all, r)
			}
		}
	}
	return all, nil
}

// complete adds what a list does not tell of a record.
func (f *finder) complete(ctx context.Context, kind awsapi.Kind, l awsapi.Listing, r *record) (err error) {
	var pages []any
	switch {
	case kind.String() == "route53/Record":
		// The provider has the name as people write it.
		if fields, ok := r.value.(map[string]any); ok {
			fields["Name"] = strings.TrimSuffix(strings.ReplaceAll(r.text("Name"), `\052`, "*"), ".")
			// An NS record below the zone's own name is the user's.
			fields["Apex"] = fmt.Sprint(r.text("Type"), " ", r.text("Name")+"." == r.parent.text("Name"))
		}
		r.region = ""
	case kind.Service == "iam" || kind.Service == "route53":
		r.region = ""
	case kind.String() == "s3/Bucket":
		// The list has the buckets of every region.
		pages, err = f.ask(ctx, kind.Service, "/{Name} location=", r)
		r.region = cmp.Or((&record{value: pages}).text(""), "us-east-1")
	case l.Detail != "":
		pages, err = f.ask(ctx, kind.Service, l.Detail, r)
		r.value = pages
	}
	return err
}

// identity tells one resource of a kind from the others. Its region is among its arguments.
func identity(kind awsapi.Kind, name string, argument func(field string) string) managed.Identity {
	if kind.Listing.BySpec {
		var values []string
		for entry := range strings.FieldsSeq(kind.Listing.Spec) {
			field, _, _ := strings.Cut(entry, "=")
			values = append(values, argument(field))
		}
		name = fmt.Sprintf("%q", values)
	}
	id, _ := managed.Facts{Service: kind.Service, Kind: kind.Name, Name: name, Argument: argument}.Identity()
	return id
}

// unmanaged returns a kind's resources that have no object, each with a free Kubernetes name.
func (f *finder) unmanaged(ctx context.Context, kind awsapi.Kind) (all []found, _ error) {
	l, records := kind.Listing, f.records[kind.String()]
	if len(records) == 0 {
		return nil, nil
	}
	hasObject, taken := map[managed.Identity]bool{}, map[string]bool{}
	for _, namespaced := range []bool{false, true} {
		objects, err := kube.List[health.Object](ctx, f.Client, kind.GVR(namespaced), "")
		if err != nil {
			return nil, err
		}
		for _, o := range objects {
			taken[o.Name] = taken[o.Name] || o.Namespace == f.Namespace
			// A queue that is being made has no external name yet.
			externalName := cmp.Or(o.Annotations[awsapi.ExternalName], o.Argument("name"), o.Name)
			hasObject[identity(kind, externalName, o.Argument)] = true
		}
	}
	for _, r := range records {
		one := found{r, kind, r.expand(cmp.Or(l.Label, l.Name)), r.expand(l.Name), map[string]string{}}
		for entry := range strings.FieldsSeq(l.Spec) {
			field, value, _ := strings.Cut(entry, "=")
			one.spec[field] = r.expand(value)
		}
		argument := func(field string) string {
			if field == "region" {
				return r.region
			}
			return one.spec[field]
		}
		r.managed = hasObject[identity(kind, one.externalName, argument)] || hasObject[identity(kind, one.name, argument)]
		switch {
		case r.managed:
		case r.ofAWS:
			// So the resources under an API's root count as those of the API.
			r.managed = r.parent.managed
			f.omit("AWS makes them by itself", kind.String())
		case r.parent.managed:
			r.managed = true
			f.omit("they are part of a resource that Kubernetes manages, whose object may set them", kind.String())
		default:
			all = append(all, one)
		}
	}
	slices.SortFunc(all, func(a, b found) int {
		return cmp.Or(strings.Compare(a.name, b.name), strings.Compare(a.externalName, b.externalName))
	})
	for i := range all {
		all[i].name = freeName(all[i], taken)
		taken[all[i].name] = true
	}
	return all, nil
}

var notInName = regexp.MustCompile(`[^a-z0-9]+`)

// freeName is a resource's own name if an object can have that. Otherwise it is a likeness that ends in a hash.
func freeName(one found, taken map[string]bool) string {
	stem := notInName.ReplaceAllString(strings.ToLower(one.name), "-")
	stem = strings.Trim(stem[:min(len(stem), 56)], "-")
	if stem == one.name && !taken[stem] {
		return stem
	}
	for seed := one.region + one.name; ; seed += "+" {
		name := strings.TrimPrefix(fmt.Sprintf("%s-%.3x", stem, sha256.Sum256([]byte(seed))), "-")
		if !taken[name] {
			return name
		}
	}
}
