//go:build oracle

package oracle_test

import (
	"math/rand/v2"
	"strings"

	"k8s-lab.local/awslab/internal/iam"
)

type example struct {
	Request  iam.Request
	Policies iam.Policies
}

// dice makes random examples.
type dice struct{ *rand.Rand }

func (d dice) chance(percent int) bool { return d.IntN(100) < percent }

func (d dice) one(words []string) string { return words[d.IntN(len(words))] }

func (d dice) some(words []string) []string {
	if d.chance(60) {
		return []string{d.one(words)}
	}
	return []string{d.one(words), d.one(words)}
}

func (d dice) example() (c example) {
	s := subjects[d.IntN(len(subjects))]
	caller := callers[d.IntN(len(callers))]
	c.Request = iam.Request{Principal: caller, Action: d.one(s.actions), Resource: d.one(s.resources)}
	c.Request.Context = d.context()
	if caller.ARN != "" && caller != root {
		for range d.IntN(3) {
			c.Policies.Identity = append(c.Policies.Identity, d.policy(s))
		}
		if d.chance(35) {
			c.Policies.Boundary = new(d.policy(s))
		}
	}
	isRole, isKey := strings.HasPrefix(c.Request.Action, "sts:"), strings.HasPrefix(c.Request.Action, "kms:")
	if isRole || isKey || d.chance(60) {
		c.Policies.Resource = new(d.resourcePolicy(s, isRole))
	}
	return c
}

func (d dice) context() iam.Context {
	// A bucket's ARN has no account.
	context := iam.Context{"aws:ResourceAccount": {home}}
	for _, f := range families {
		switch {
		case d.chance(25):
		case f.keys[0] == listKey:
			context[listKey] = d.some(f.given)
		default:
			context[f.keys[0]] = []string{d.one(f.given)}
		}
	}
	return context
}

func (d dice) policy(s subject) (p iam.Policy) {
	if d.chance(5) {
		p.Version = firstVersion
	}
	for range 1 + d.IntN(3) {
		p.Statement = append(p.Statement, d.statement(s))
	}
	return p
}

func (d dice) resourcePolicy(s subject, isTrust bool) iam.Policy {
	p := d.policy(s)
	for i := range p.Statement {
		statement := &p.Statement[i]
		statement.Principal = iam.Principals{"AWS": d.some(awsPrincipals)}
		if d.chance(20) {
			statement.Principal["Service"] = d.some([]string{service.Service, "s3.amazonaws.com"})
		}
		if isTrust {
			statement.Resource, statement.NotResource = nil, nil
		} else if d.chance(8) {
			statement.Principal, statement.NotPrincipal = nil, statement.Principal
		}
	}
	return p
}

func (d dice) statement(about subject) iam.Statement {
	s := iam.Statement{Effect: "Allow", Action: d.some(about.actionPatterns), Resource: d.some(about.resourcePatterns)}
	if d.chance(20) {
		s.Effect = "Deny"
	}
	switch {
	case d.chance(25):
		s.Action = []string{"*"}
	case d.chance(15):
		s.Action, s.NotAction = nil, s.Action
	}
	switch {
	case d.chance(35):
		s.Resource = []string{"*"}
	case d.chance(15):
		s.Resource, s.NotResource = nil, s.Resource
	}
	s.Condition = map[string]map[string][]string{}
	for d.chance(45) {
		f := families[d.IntN(len(families))]
		operator := d.operator(f)
		if s.Condition[operator] == nil {
			s.Condition[operator] = map[string][]string{}
		}
		s.Condition[operator][d.one(f.keys)] = d.some(f.wanted)
	}
	return s
}

func (d dice) operator(f family) string {
	operator := d.one(f.operators)
	if operator == "Null" {
		return operator
	}
	// AWS does not say what an operator without one of these makes of a list.
	if f.keys[0] == listKey || d.chance(10) {
		operator = d.one([]string{"ForAllValues:", "ForAnyValue:"}) + operator
	}
	if d.chance(20) {
		operator += "IfExists"
	}
	return operator
}
