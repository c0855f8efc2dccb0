package workload

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"k8s-lab.local/awslab/components/catalog/compose"
	"k8s-lab.local/awslab/components/catalog/engine"
	"k8s-lab.local/awslab/internal/gateway/trace"
	"k8s-lab.local/awslab/internal/iam"
)

// place is an entry of a Workload.
type place struct {
	owner  Workload
	name   string
	engine engine.Engine
	entry
}

// placeOf finds the entry whose resource a check is about.
func (a Advisor) placeOf(check trace.Check) (place, bool) {
	catalog := compose.Catalog{AccountID: a.Stack.AccountID, NamePrefix: a.Stack.NamePrefix}
	arn := trace.Holder(check.Resource)
	for _, w := range a.Workloads {
		for name, e := range w.Spec.Resources {
			at := place{owner: w, name: name, entry: e}
			at.Region = cmp.Or(e.Region, a.Stack.Region)
			if i := slices.IndexFunc(a.Engines, func(known engine.Engine) bool { return known.Name == e.Engine }); i >= 0 {
				at.engine = a.Engines[i]
			}
			if strings.Contains(arn, catalog.NameHash(at.namedAfter())) || at.adopts(arn) {
				return at, true
			}
		}
	}
	return place{}, false
}

var beforeName = regexp.MustCompile(`^[^a-z0-9]+`)

// namedAfter is what the catalog's own names for the entry come from. With existing, those are for what it makes besides.
func (p place) namedAfter() compose.Entry {
	if p.Existing != "" {
		readable := cmp.Or(beforeName.ReplaceAllString(strings.ToLower(p.Existing), ""), "x")
		return compose.Entry{Region: p.Region, Kind: p.Engine, Namespace: p.Existing, Name: readable}
	}
	return compose.Entry{
		Region: p.Region, Kind: "Workload", Namespace: cmp.Or(p.MovedFrom.Namespace, p.owner.Namespace),
		Name: cmp.Or(p.MovedFrom.Workload, p.owner.Name), Entry: cmp.Or(p.MovedFrom.Resource, p.name),
	}
}

// afterName matches, by service, what follows a resource's name in its ARNs.
var afterName = map[string]string{"secretsmanager": `(-.{6})?`, "dynamodb": `(/.+)?`}

// adopts reports whether an ARN is that of the entry's existing resource.
func (p place) adopts(arn string) bool {
	actions := compose.ActionsOf(p.engine, compose.ReadWrite)
	if p.Existing == "" || len(actions) == 0 {
		return false
	}
	service, _, _ := strings.Cut(actions[0], ":")
	pattern := fmt.Sprintf(`^arn:[^:]+:%s:(%s)?:\d*:([a-z-]+[:/])?%s%s$`,
		service, regexp.QuoteMeta(p.Region), regexp.QuoteMeta(strings.TrimPrefix(p.Existing, "/")), afterName[service])
	matches, _ := regexp.MatchString(pattern, arn)
	return matches
}

// aliasIn is the name under which a Workload uses the entry, or "" if it does not.
func (p place) aliasIn(user Workload) string {
	for _, alias := range slices.Sorted(maps.Keys(user.Spec.Uses)) {
		named := user.Spec.Uses[alias].Address
		named.Namespace = cmp.Or(named.Namespace, user.Namespace)
		if named == (Address{Workload: p.owner.Name, Namespace: p.owner.Namespace, Resource: p.name}) {
			return alias
		}
	}
	return ""
}

func (p place) includes(access, action string) bool {
	return slices.Contains(compose.ActionsOf(p.engine, access), action)
}

// offers reports whether some access to the entry, or its engine's list, has an action.
func (p place) offers(action string) bool {
	return p.includes(compose.ReadWrite, action) || slices.Contains(p.engine.Actions, action)
}

// least returns the smallest rights that allow some actions, all of which the entry offers.
func (p place) least(actions []string) Rights {
	best := Rights{Access: compose.ReadWrite}
	best.Actions = p.beyond(best.Access, actions)
	for _, access := range []string{compose.Read, compose.Write} {
		more := p.beyond(access, actions)
		unlisted := slices.ContainsFunc(more, func(action string) bool { return !slices.Contains(p.engine.Actions, action) })
		if unlisted || len(compose.ActionsOf(p.engine, access)) == 0 {
			continue
		}
		if best.Access == compose.ReadWrite || len(more) < len(best.Actions) {
			best = Rights{access, more}
		}
	}
	return best
}

// beyond lists those of some actions that an access lacks.
func (p place) beyond(access string, actions []string) []string {
	return slices.DeleteFunc(iam.Unique(actions), func(action string) bool { return p.includes(access, action) })
}

// widen returns the smallest edit of a Workload's field that adds an action to its rights, and what they then are.
// The edit is "" if they have the action already.
func (p place) widen(w Workload, field string, has Rights, action string) (edit string, _ Rights) {
	has.Access = cmp.Or(has.Access, compose.Read)
	where := fmt.Sprintf("in Workload %s/%s", w.Namespace, w.Name)
	switch {
	case p.includes(has.Access, action) || slices.Contains(has.Actions, action):
		return "", has
	case slices.Contains(p.engine.Actions, action):
		has.Actions = append(slices.Clone(has.Actions), action)
		return fmt.Sprintf("add %s to %s.actions %s", action, field, where), has
	}
	edit = fmt.Sprintf("set %s.access to readwrite %s", field, where)
	if has.Access == compose.Read && p.includes(compose.Write, action) {
		edit += " (or to write, if it never reads)"
	}
	has.Access = compose.ReadWrite
	return edit, has
}
