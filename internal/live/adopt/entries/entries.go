// Package entries writes a Workload whose entries adopt resources that exist. It knows a resource by its attributes
// in Terraform, which are also what the AWS provider reports.
package entries

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws/arn"

	"k8s-lab.local/awslab/components/catalog/compose"
	"k8s-lab.local/awslab/components/catalog/engine"
	"k8s-lab.local/awslab/internal/check/schema"
	"k8s-lab.local/awslab/internal/iam"
	"k8s-lab.local/awslab/internal/live/adopt/tfstate"
)

// Request says which Workload to write.
type Request struct {
	Catalog         compose.Catalog
	Name, Namespace string
	// Region, if set, and Only, if it has any, choose the resources. An item of Only is a name in AWS or an address,
	// with * for any text.
	Region string
	Only   []string
	// Terraform is true if the resources are those of a state, and have its addresses.
	Terraform bool
}

// Result is a Workload, and what its author must know.
type Result struct {
	Workload Workload
	// Notes say where an entry does not match its resource.
	Notes []string
	// LeftOut has the addresses of what no entry takes, by the reason.
	LeftOut map[string][]string
	// Taken has the addresses of the resources and settings that the Workload will manage.
	Taken []string
	// Unlisted has ENGINE:NAME for each resource that the namespace's team may not adopt yet.
	Unlisted []string
}

// Reads reports whether a type of resource can become an entry, or a part of one.
func Reads(resourceType string) bool {
	return readers[resourceType] != nil || settings[resourceType].engine != ""
}

type builder struct {
	Request
	Result
	checker *schema.Checker
	drafts  []*draft
	// maxEntries is how many a Workload can have.
	maxEntries int
}

// Build returns a Workload that the catalog's schema admits. It has no entries if none can take a resource.
func Build(ctx context.Context, request Request, resources []tfstate.Resource) (Result, error) {
	b, err := newBuilder(ctx, request)
	if err != nil {
		return Result{}, err
	}
	var others []tfstate.Resource
	for _, r := range resources {
		switch {
		case r.Deposed:
			b.leaveOut(r, errors.New("they are deposed, and wait for Terraform to destroy them"))
		case readers[r.Type] != nil:
			b.leaveOut(r, b.add(ctx, r))
		default:
			others = append(others, r)
		}
	}
	for _, d := range b.drafts {
		b.addExpiry(ctx, d, others)
	}
	for _, r := range others {
		b.leaveOut(r, b.addSetting(ctx, r))
	}
	for _, d := range b.drafts {
		for _, note := range d.notes {
			b.Notes = append(b.Notes, d.name+": "+note)
		}
	}
	b.Unlisted, err = b.unlisted()
	return b.Result, errors.Join(err, ctx.Err())
}

// leaveOut notes why no entry takes a resource, unless there is no reason.
func (b *builder) leaveOut(r tfstate.Resource, why error) {
	if why != nil {
		b.LeftOut[why.Error()] = append(b.LeftOut[why.Error()], r.Address)
	}
}

var errFull = errors.New("the Workload is full")

// add gives a resource an entry, or says why not.
func (b *builder) add(ctx context.Context, r tfstate.Resource) error {
	d, err := readers[r.Type](r)
	if err != nil {
		return err
	}
	e := b.engine(d.Engine)
	if err := b.place(&d, r, e); err != nil {
		return err
	}
	isSame := func(other *draft) bool {
		return other.Engine == d.Engine && other.Existing == d.Existing && other.region == d.region
	}
	if slices.ContainsFunc(b.drafts, isSame) {
		// A state can have one resource at two addresses.
		b.Taken = append(b.Taken, r.Address)
		return nil
	}
	if !b.chosen(d) {
		return errors.New("--only or --region does not choose them")
	}
	if len(b.drafts) == b.maxEntries {
		return errFull
	}
	address := ""
	if b.Terraform {
		address = r.Address
	}
	d.name = freeName(address, d.Existing, e.Kind, func(name string) bool {
		return slices.ContainsFunc(b.drafts, func(other *draft) bool { return other.name == name })
	})
	if e.Secret {
		d.note("the catalog will ask to replace its password, which locks out the clients that it has now")
	}
	for _, entry := range append([]Entry{d.Entry}, d.plainer...) {
		if !e.Network {
			entry.Region = d.region
		}
		if len(e.Read) == 0 {
			entry.Access = "readwrite"
		}
		err = b.set(ctx, &d, entry)
		if err == nil {
			b.drafts, b.Taken = append(b.drafts, &d), append(b.Taken, r.Address)
			return nil
		}
	}
	return err
}

func (b *builder) engine(name string) engine.Engine {
	return b.Catalog.Engines[slices.IndexFunc(b.Catalog.Engines, func(e engine.Engine) bool { return e.Name == name })]
}

// place gives a draft its source and its region, and fails if the stack's entries cannot reach the resource.
func (b *builder) place(d *draft, r tfstate.Resource, e engine.Engine) error {
	a, err := decode[struct{ ARN, Region string }](r)
	if err != nil {
		return err
	}
	// A bucket's ARN has neither region nor account.
	parsed, _ := arn.Parse(a.ARN)
	d.source, d.arn, d.region = r, a.ARN, cmp.Or(parsed.Region, a.Region)
	onAWS := b.Catalog.Endpoint == ""
	_, _, ofCatalog := b.Catalog.SplitName(d.Existing)
	switch {
	case d.Existing == "":
		return errors.New("the state has no name for them")
	case ofCatalog:
		return errors.New("the catalog made them; `awslab status --retained` says how to adopt each")
	case onAWS && cmp.Or(parsed.AccountID, b.Catalog.AccountID) != b.Catalog.AccountID:
		return fmt.Errorf("they are in account %s, and the stack is in %s", parsed.AccountID, b.Catalog.AccountID)
	case !e.Network || cmp.Or(d.region, b.Catalog.Region) == b.Catalog.Region:
	case onAWS:
		return fmt.Errorf("they are in %s, and a %s must be in the stack's region, %s", d.region, e.Kind, b.Catalog.Region)
	default:
		d.note("only a stack in %s can adopt it", d.region)
	}
	return nil
}

func (b *builder) chosen(d draft) bool {
	if b.Region != "" && d.region != b.Region {
		return false
	}
	return len(b.Only) == 0 || slices.ContainsFunc(b.Only, func(pattern string) bool {
		return iam.Match(pattern, d.Existing) || iam.Match(pattern, d.source.Address)
	})
}
