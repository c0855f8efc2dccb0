package config

import (
	"maps"
	"slices"
	"strings"

	"k8s-lab.local/awslab/components/catalog/compose"
	"k8s-lab.local/awslab/components/catalog/engine"
	"k8s-lab.local/awslab/internal/suggest"
)

// shortestStart is the least that must come before a *.
const shortestStart = 3

// claim is what one item of a team's list reaches in one service, or among the entries of Workloads.
type claim struct {
	team, text    string
	service, name string
	prefix        bool
}

func (a claim) overlaps(b claim) bool {
	return a.service == b.service && (a.name == b.name ||
		(a.prefix && strings.HasPrefix(b.name, a.name)) || (b.prefix && strings.HasPrefix(a.name, b.name)))
}

// validateAdoptable checks each item, and that no two teams can take over the same resource.
func (c *Config) validateAdoptable(r *report) {
	var others []claim
	for _, name := range slices.Sorted(maps.Keys(c.Teams)) {
		list := c.Teams[name].Adoptable
		var own []claim
		for i, text := range list {
			key := indexKey("teams."+name+".adoptable", i)
			if slices.Index(list, text) < i {
				r.add(key, "%q is listed twice; keep one", text)
			}
			for _, mine := range c.claims(r, key, name, text) {
				j := slices.IndexFunc(others, mine.overlaps)
				if j >= 0 {
					r.add(key, "%q can match the same name as %q of team %s; a resource belongs to one team, so narrow "+
						"or remove one of them", text, others[j].text, others[j].team)
				}
				own = append(own, mine)
			}
		}
		others = append(others, own...)
	}
}

// claims checks an item of a team's list, and returns what it reaches.
func (c *Config) claims(r *report, key, teamName, text string) (all []claim) {
	item, err := compose.ParseAdoptable(text)
	switch {
	case err != nil:
		r.add(key, "%s", err)
		return nil
	case item.Engine == compose.MovedEntry:
		return []claim{{teamName, text, compose.MovedEntry, item.Name, item.Prefix}}
	case item.Prefix && len(strings.TrimPrefix(item.Name, "/")) < shortestStart:
		r.add(key, "%q would match too much; write %d characters or more before the *, such as acme-*", text, shortestStart)
		return nil
	}
	team, engines := compose.Team{AllowedEngines: c.Teams[teamName].AllowedEngines}, c.Engines()
	for _, e := range engines {
		if !team.Reaches(item, e) {
			continue
		}
		name := item.Name
		if e.Service == "ssm" {
			// With and without that slash, it is one parameter.
			name = strings.TrimPrefix(name, "/")
		}
		all = append(all, claim{teamName, text, e.Service, name, item.Prefix})
	}
	if all != nil {
		return all
	}
	i := slices.IndexFunc(engines, func(e engine.Engine) bool { return e.Name == item.Engine })
	switch {
	case item.Engine == "":
		r.add(key, "%q is no name in AWS for any of the team's allowedEngines; correct it, or add its engine there", text)
	case i < 0:
		r.add(key, "%q is not an engine; %s", item.Engine,
			suggest.Hint(item.Engine, append(c.engineNames(), compose.MovedEntry)))
	case item.CheckName(engines[i]) != nil:
		r.add(key, "%q %s", item.Name, item.CheckName(engines[i]))
	default:
		r.add(key, "%q is for an engine that the team may not use; add %s to its allowedEngines, or remove the item",
			text, item.Engine)
	}
	return nil
}
