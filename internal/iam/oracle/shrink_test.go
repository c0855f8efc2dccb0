//go:build oracle

package oracle_test

import (
	"encoding/json"
	"maps"
	"slices"

	"k8s-lab.local/awslab/internal/iam"
)

func (c example) String() string {
	text, _ := json.Marshal(c)
	return string(text)
}

func (c example) clone() (twin example) {
	if err := json.Unmarshal([]byte(c.String()), &twin); err != nil {
		panic(err)
	}
	return twin
}

func (c example) policies() (all []*iam.Policy) {
	for i := range c.Policies.Identity {
		all = append(all, &c.Policies.Identity[i])
	}
	all = append(all, c.Policies.Boundary, c.Policies.Resource)
	return slices.DeleteFunc(all, func(p *iam.Policy) bool { return p == nil })
}

// shrink takes from an example all that the difference does not need, so that what is left shows its cause.
func shrink(c example, differs func(example) bool) example {
	for i := 0; ; i++ {
		smaller := c.clone()
		cuts := smaller.cuts()
		if i >= len(cuts) {
			return c
		}
		cuts[i]()
		if differs(smaller) {
			c, i = smaller, -1
		}
	}
}

// cuts lists the ways to make the example simpler.
func (c *example) cuts() (all []func()) {
	if c.Policies.Boundary != nil {
		all = append(all, func() { c.Policies.Boundary = nil })
	}
	for _, p := range c.policies() {
		if p.Version == firstVersion {
			all = append(all, func() { p.Version = "" })
		}
		for i := range p.Statement {
			all = append(all, func() { p.Statement = slices.Delete(p.Statement, i, i+1) })
			all = append(all, cutsOf(&p.Statement[i])...)
		}
	}
	return all
}

const firstVersion = "2008-10-17"

var everything = []string{"*"}

func cutsOf(s *iam.Statement) (all []func()) {
	if !slices.Equal(s.Action, everything) {
		all = append(all, func() { s.Action, s.NotAction = everything, nil })
	}
	if s.NotResource != nil || (s.Resource != nil && !slices.Equal(s.Resource, everything)) {
		all = append(all, func() { s.Resource, s.NotResource = everything, nil })
	}
	if s.NotPrincipal != nil || (s.Principal != nil && !slices.Equal(s.Principal["AWS"], everything)) {
		all = append(all, func() { s.Principal, s.NotPrincipal = iam.Principals{"AWS": everything}, nil })
	}
	all = append(all, halves(s.Resource, func(half []string) { s.Resource = half })...)
	all = append(all, halves(s.NotResource, func(half []string) { s.NotResource = half })...)
	all = append(all, halves(s.Principal["AWS"], func(half []string) { s.Principal["AWS"] = half })...)
	for _, operator := range slices.Sorted(maps.Keys(s.Condition)) {
		keys := s.Condition[operator]
		all = append(all, func() { delete(s.Condition, operator) })
		for _, key := range slices.Sorted(maps.Keys(keys)) {
			if len(keys) > 1 {
				all = append(all, func() { delete(keys, key) })
			}
			all = append(all, halves(keys[key], func(half []string) { keys[key] = half })...)
		}
	}
	return all
}

// halves keeps one or the other of a list of two.
func halves(list []string, keep func([]string)) []func() {
	if len(list) < 2 {
		return nil
	}
	return []func(){func() { keep(list[:1]) }, func() { keep(list[1:]) }}
}
