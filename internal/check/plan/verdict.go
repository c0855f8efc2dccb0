package plan

import (
	"slices"
	"strings"
	"sync"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/ext"

	"k8s-lab.local/awslab/internal/awsapi/fields"
	"k8s-lab.local/awslab/internal/managed"
)

func (r *resource) root() place { return place{path: "spec.forProvider", field: r.Fields} }

// describe lists a resource's settings as a creation gives them.
func (r *resource) describe() []edit {
	d := differ{service: r.Service, kind: r.GetKind()}
	at := r.root()
	at.whole = true
	d.compareBlocks(at, nil, r.initial(), 0)
	return d.edits
}

// edits compares a resource with what it was. It also returns the settings that it compared.
func (r *resource) edits(was *resource) (_ []edit, before, after settings) {
	before, after = was.initial(), r.wanted()
	initial, written, observed := r.initProvider(), was.written(), was.observed()
	if r.owner.ofCatalog() && r.dropsExpiry(was) {
		// The catalog switches it off, once it sees in the cluster that it is on.
		after["ttl"] = merged(before["ttl"].(settings), settings{"enabled": false})
	}
	if r.dropsLastIndex(was) {
		after[tableIndexes] = []any{}
	}
	d := differ{service: r.Service, kind: r.GetKind(), removes: func(keys []string) bool {
		// The provider no longer enforces a field that has moved to initProvider.
		return lookUp(initial, keys...) == nil && written(keys)
	}}
	enforced := was.wanted()
	for name, value := range observed {
		if enforced[name] == nil {
			before[name] = value
		}
	}
	ofEntries := r.entry != nil && was.entry != nil
	for _, name := range sortedKeys(before, after) {
		at := r.root().child(name)
		if ofEntries && at.field.Is(fields.Secret) && before[name] != nil && after[name] != nil {
			// The Secret is named after the entry, but its password follows the resource.
			continue
		}
		// An edit that only returns to what AWS has is a repair.
		if !was.owner.side.live || at.field.Is(fields.Secret) || !d.same(at, observed[name], plain(after[name])) {
			d.compare(at, before[name], after[name])
		}
	}
	return d.edits, before, after
}

// judge adds the edits of a resource to its change, and refuses the change if AWS cannot make one.
func (p *Plan) judge(c *Change, was *resource) {
	r := c.resource
	edits, before, after := r.edits(was)
	for _, e := range edits {
		field, refusal := e.shown(), brokenRule(e, r.Fields, before, after)
		if refusal != "" && was.seen() != nil && brokenRule(e, r.Fields, was.observed(), after) == "" {
			// The cluster's value has never reached AWS.
			refusal = ""
		}
		refusal = judgeVersion(c, was, e, refusal)
		replaces := e.field != nil && e.field.Replaces || e.block != nil && e.block.Replaces
		switch {
		case refusal != "":
		case e.field != nil && e.field.Ignored && !e.whole:
			p.warn("%s: the provider ignores an edit of %s, so AWS keeps the old value", r.label(), e.path)
			continue
		// The file of an object that only observes need not say what AWS has.
		case replaces && (!e.certain() || (!was.manages() && was.seen() == nil)):
			c.note("%s cannot change, and only AWS knows whether this is the value that it has; if not, the edit is refused",
				e.path)
		case replaces && e.block != nil && e.block.Replaces:
			refusal = e.block.Message()
		case replaces:
			refusal = e.field.Message()
		}
		field.Replaces = refusal != ""
		if field.Replaces {
			c.Action = Refused
			c.note("%s", refusal)
		} else {
			noteCatches(c, e)
			noteEffect(c, e, before, after)
		}
		c.Fields = append(c.Fields, field)
	}
	if c.Action != Refused {
		c.noteLosses(r.losses(was))
	}
	if r.rotates(was) {
		c.note(rotation)
	}
	if !r.owner.ofCatalog() && r.dropsExpiry(was) {
		p.warn("%s no longer has ttl, but AWS goes on expiring its items; to stop that, keep ttl with enabled: false", r.label())
	}
	if r.Fields == nil && len(edits) > 0 {
		c.note("replacement was not checked, since awslab has no table for this kind")
	}
}

// noteCatches says where the provider does otherwise than the files suggest.
func noteCatches(c *Change, e edit) {
	if ref, ok := e.after.(*reference); ok && !ref.always && e.before != nil {
		c.note("the provider resolves a reference only once; give that of %s policy.resolve: Always, or it keeps its value", e.path)
	}
	written := c.resource.section("spec", "forProvider")
	if e.after != nil && lookUp(written, e.keys...) == nil && lookUp(c.resource.initProvider(), e.keys...) != nil {
		c.note("the provider enforces %s although it is in initProvider, since forProvider has that block too", e.path)
	}
	if e.after == nil && len(e.keys) == 1 && c.resource.Policies().May(managed.LateInitialize) {
		c.note("the provider may copy a removed field back from AWS; to be sure of %s, write its new value out", e.path)
	}
}

// certain reports whether the two values differ in AWS too, although the plan may not know them.
func (e edit) certain() bool {
	before, after := canonical(e.before), canonical(e.after)
	a, wasSecret := e.before.(*secret)
	b, isSecret := e.after.(*secret)
	switch {
	case wasSecret && isSecret:
		return a.value != "" && b.value != ""
	case e.whole || e.after == nil || strings.Contains(after, afterCreation):
		return true
	case e.before == nil:
		return e.field == nil || !e.field.Kept || e.field.Default != nil
	}
	return !strings.Contains(before+after, managed.Unknown) && !strings.Contains(before+after, elsewhere) &&
		strings.Contains(before, onlyInAWS) == strings.Contains(after, onlyInAWS)
}

// brokenRule returns the message of a rule that refuses an edit. The rule may be that of a block around it.
func brokenRule(e edit, f *fields.Field, before, after settings) string {
	for _, key := range e.keys {
		f = f.Child(key)
		rules := f.Rules()
		broken := slices.IndexFunc(rules, func(rule fields.Rule) bool {
			// An error comes from a value that is not known yet.
			holds, _, err := program(rule).Eval(map[string]any{"before": plain(before), "after": plain(after)})
			return err == nil && holds.Value() == true
		})
		if broken >= 0 {
			return rules[broken].Message()
		}
	}
	return ""
}

var programs sync.Map

func program(rule fields.Rule) cel.Program {
	if known, ok := programs.Load(rule); ok {
		return known.(cel.Program)
	}
	compiled, err := cel.Compile(rule.Expression("before", "after"), cel.OptionalTypes(), ext.Strings(),
		cel.Variable("before", cel.DynType), cel.Variable("after", cel.DynType))
	if err != nil {
		panic(err) // The rules are part of the program, and a test runs each.
	}
	programs.Store(rule, compiled)
	return compiled
}
