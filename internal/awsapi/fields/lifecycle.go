package fields

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"
)

// expiry is what one rule of a bucket's lifecycle deletes.
type expiry struct {
	// It selects the objects with the prefix and all the tags, of a size between two limits.
	prefix       string
	tags         map[string]string
	above, below float64
	// They go after some days, or else from a date on. The newest old versions may be spared.
	days, spared float64
	date         string
}

// covers reports whether the rule deletes all that another does, and no later.
func (e expiry) covers(other expiry) bool {
	for key, value := range e.tags {
		theirs, found := other.tags[key]
		if !found || theirs != value {
			return false
		}
	}
	selects := strings.HasPrefix(other.prefix, e.prefix) && e.above <= other.above && e.below >= other.below
	if e.date != "" || other.date != "" {
		return selects && e.date != "" && e.date <= other.date
	}
	return selects && e.days <= other.days && e.spared <= other.spared
}

// selection reads a rule's filter, in each of the forms that S3 takes.
func selection(rule map[string]any) expiry {
	e := expiry{tags: map[string]string{}, below: math.Inf(1)}
	for _, filter := range slices.Concat(blocks(rule), blocks(rule["filter"]), blocks(valueAt(rule, "filter.and"))) {
		prefix, _ := filter["prefix"].(string)
		if prefix != "" {
			e.prefix = prefix
		}
		for _, tag := range blocks(filter["tag"]) {
			e.tags[fmt.Sprint(tag["key"])] = fmt.Sprint(tag["value"])
		}
		tags, _ := filter["tags"].(map[string]any)
		for key, value := range tags {
			e.tags[key] = fmt.Sprint(value)
		}
		e.above = max(e.above, count(filter["objectSizeGreaterThan"]))
		e.below = min(e.below, limit(count(filter["objectSizeLessThan"])))
	}
	return e
}

// count is a number that older API versions write in quotes. It is zero if it is not set.
func count(value any) float64 {
	if text, ok := value.(string); ok {
		n, _ := json.Number(text).Float64()
		return n
	}
	return number(value, 0)
}

// expiries lists what the enabled rules delete by one action, whose period is in a field of that name.
func expiries(rules any, action, period string) (all []expiry) {
	for _, rule := range blocks(rules) {
		e := selection(rule)
		e.days = count(valueAt(rule[action], period))
		e.spared = count(valueAt(rule[action], "newerNoncurrentVersions"))
		e.date, _ = valueAt(rule[action], "date").(string)
		if rule["status"] == "Enabled" && (e.days > 0 || e.date != "") {
			all = append(all, e)
		}
	}
	return all
}

// exceeds reports whether one of the new rules deletes something that no old one does.
func exceeds[Rule any](before, after []Rule, covers func(Rule, Rule) bool) bool {
	return slices.ContainsFunc(after, func(now Rule) bool {
		return !slices.ContainsFunc(before, func(was Rule) bool { return covers(was, now) })
	})
}

func expiresMoreObjects(before, after any) bool {
	const action, period = "expiration", "days"
	return exceeds(expiries(before, action, period), expiries(after, action, period), expiry.covers)
}

func expiresMoreVersions(before, after any) bool {
	const action, period = "noncurrentVersionExpiration", "noncurrentDays"
	return exceeds(expiries(before, action, period), expiries(after, action, period), expiry.covers)
}

// imageRule is a rule of a repository's lifecycle policy.
type imageRule struct {
	Action    struct{ Type string }
	Selection struct {
		TagStatus, CountType          string
		TagPrefixList, TagPatternList []string
		CountNumber                   float64
	}
}

func (r imageRule) covers(other imageRule) bool {
	a, b := r.Selection, other.Selection
	sameTags := a.TagStatus == b.TagStatus && slices.Equal(a.TagPrefixList, b.TagPrefixList) &&
		slices.Equal(a.TagPatternList, b.TagPatternList)
	return (sameTags || a.TagStatus == "any") && a.CountType == b.CountType && a.CountNumber <= b.CountNumber
}

// imageExpiries leaves out the rules that only archive. ECR refuses a policy that cannot be read.
func imageExpiries(value any) []imageRule {
	var policy struct{ Rules []imageRule }
	text, _ := value.(string)
	_ = json.Unmarshal([]byte(text), &policy)
	return slices.DeleteFunc(policy.Rules, func(r imageRule) bool { return r.Action.Type != "expire" })
}

func expiresMoreImages(before, after any) bool {
	return exceeds(imageExpiries(before), imageExpiries(after), imageRule.covers)
}
