package entries

import (
	"context"
	"errors"
	"slices"

	"k8s-lab.local/awslab/internal/live/adopt/tfstate"
)

// lifecycleRule has the fields of a rule of its own resource, and those of one that is written inside a bucket.
type lifecycleRule struct {
	Status     string
	Enabled    bool
	Expiration block[struct {
		Days int
		Date string
	}]
	NoncurrentVersionExpiration block[struct {
		NoncurrentDays, Days int
		// Some providers have this as a text.
		NewerNoncurrentVersions any
	}]

	// A tag counts even if its value is empty.
	Tags map[string]any

	Prefix, Filter, Transition, NoncurrentVersionTransition any
}

// bucketFacts are what a bucket and its settings say about expiry.
type bucketFacts struct {
	rules     []lifecycleRule
	versioned bool
}

func (b *builder) factsOf(d *draft, resources []tfstate.Resource) bucketFacts {
	// A rule that cannot be read is not carried, and the catalog then asks before it replaces that.
	own, _ := decode[struct {
		LifecycleRule []lifecycleRule
		Versioning    block[struct{ Enabled bool }]
	}](d.source)
	facts := bucketFacts{rules: own.LifecycleRule, versioned: own.Versioning.value.Enabled}
	for _, r := range resources {
		if r.Type == "aws_s3_bucket_versioning" && b.parentOf(r) == d {
			facts.versioned = true
		}
		if r.Type == "aws_s3_bucket_lifecycle_configuration" && b.parentOf(r) == d {
			// A bucket's own copy of this may be older.
			a, _ := decode[struct{ Rule []lifecycleRule }](r)
			facts.rules = a.Rule
		}
	}
	isOff := func(r lifecycleRule) bool { return r.Status != "Enabled" && !r.Enabled }
	facts.rules = slices.DeleteFunc(facts.rules, isOff)
	return facts
}

// expiry puts a bucket's rules into its entry, unless the entry would then delete something that they keep.
func (f bucketFacts) expiry(e *Entry) (matches bool) {
	var days, oldDays int
	for _, rule := range f.rules {
		expiration, old := rule.Expiration.value, rule.NoncurrentVersionExpiration.value
		others := []any{
			rule.Prefix, len(rule.Tags), rule.Filter, rule.Transition, rule.NoncurrentVersionTransition,
			expiration.Date, old.NewerNoncurrentVersions,
		}
		if !isUnset(others) {
			return false
		}
		days = earlier(days, expiration.Days)
		oldDays = earlier(oldDays, max(old.NoncurrentDays, old.Days))
	}
	if days > 0 && oldDays == 0 && f.versioned {
		// retentionDays would expire the old versions too.
		return false
	}
	e.RetentionDays = days
	if oldDays != days {
		e.OldVersionDays = oldDays
	}
	return true
}

// earlier is the smaller of two numbers of days, of which 0 means never.
func earlier(a, b int) int {
	if a == 0 || b == 0 {
		return max(a, b)
	}
	return min(a, b)
}

func (b *builder) addExpiry(ctx context.Context, d *draft, others []tfstate.Resource) {
	if d.Engine != "s3" {
		return
	}
	entry := d.Entry
	if !b.factsOf(d, others).expiry(&entry) || b.set(ctx, d, entry) != nil {
		d.note("no option matches its lifecycle rules, so the entry has none of them")
	}
}

// hasExpiry fails for an entry with none, since the catalog then leaves the bucket's rules alone.
func (*builder) hasExpiry(e *Entry, _ tfstate.Resource) error {
	if e.RetentionDays == 0 && e.OldVersionDays == 0 {
		return errors.New("retentionDays and oldVersionDays do not match their rules")
	}
	return nil
}
