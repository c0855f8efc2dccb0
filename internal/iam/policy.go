// Package iam reads, checks, compares and evaluates documents in IAM's policy language.
package iam

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s-lab.local/awslab/internal/suggest"
)

// Policy is a policy document. Wherever IAM takes one item or a list of them, it has a list.
type Policy struct {
	// Version is that of the policy language. Empty stands for the current one.
	Version   string
	Statement []Statement
}

const (
	currentVersion = "2012-10-17"
	// firstVersion has no variables. It is that of a document that names none.
	firstVersion = "2008-10-17"
)

// MarshalJSON writes the policy as IAM takes it.
func (p Policy) MarshalJSON() ([]byte, error) {
	if p.Version == "" {
		p.Version = currentVersion
	}
	if p.Statement == nil {
		p.Statement = []Statement{}
	}
	type fields Policy
	return json.Marshal(fields(p))
}

// Statement is one statement. An element that it lacks is nil.
type Statement struct {
	Sid, Effect             string     `json:",omitempty"`
	Principal, NotPrincipal Principals `json:",omitempty"`
	Action, NotAction       []string   `json:",omitempty"`
	Resource, NotResource   []string   `json:",omitempty"`
	// Condition has the values of each key, under its operator.
	Condition map[string]map[string][]string `json:",omitempty"`
}

// Principals are listed by their type, such as Service. The principal "*" is of the type AWS.
type Principals map[string][]string

type object = map[string]any

// Parse reads a policy. Its error says where the text has not the shape of one, and how to correct that.
func Parse(text string) (Policy, error) {
	if !json.Valid([]byte(text)) {
		return Policy{}, errors.New("is not JSON; correct its quotes and commas")
	}
	decoder := json.NewDecoder(strings.NewReader(text))
	// An account's ID may be written as a number.
	decoder.UseNumber()
	var document object
	if err := decoder.Decode(&document); err != nil {
		return Policy{}, fmt.Errorf("is not a JSON object (%w)", err)
	}
	if err := onlyKeys(document, "Version", "Id", "Statement"); err != nil {
		return Policy{}, err
	}
	if version, set := document["Version"]; set && version != currentVersion && version != firstVersion {
		return Policy{}, fmt.Errorf(`has Version %.40q, which is not one of the policy language; write "2012-10-17"`,
			fmt.Sprint(version))
	}
	policy := Policy{Version: firstVersion}
	if document["Version"] == currentVersion {
		policy.Version = currentVersion
	}
	for i, item := range asList(document["Statement"]) {
		fields, ok := item.(object)
		if !ok {
			return Policy{}, errNoStatement
		}
		statement, err := readStatement(fields)
		if err != nil {
			return Policy{}, fmt.Errorf("statement %d %w", i+1, err)
		}
		policy.Statement = append(policy.Statement, statement)
	}
	return policy, nil
}

var errNoStatement = errors.New("needs Statement, with one statement or a list of them")

func readStatement(fields object) (Statement, error) {
	err := onlyKeys(fields,
		"Sid", "Effect", "Principal", "NotPrincipal", "Action", "NotAction", "Resource", "NotResource", "Condition")
	if err != nil {
		return Statement{}, err
	}
	for _, key := range []string{"Principal", "Action", "Resource"} {
		if fields[key] != nil && fields["Not"+key] != nil {
			return Statement{}, fmt.Errorf("has both %s and Not%[1]s; keep one", key)
		}
	}
	s := Statement{
		Action: texts(fields["Action"]), NotAction: texts(fields["NotAction"]),
		Resource: texts(fields["Resource"]), NotResource: texts(fields["NotResource"]),
	}
	s.Sid, _ = fields["Sid"].(string)
	s.Effect, _ = fields["Effect"].(string)
	s.Principal, err = readPrincipals(fields["Principal"])
	if err != nil {
		return Statement{}, err
	}
	s.NotPrincipal, err = readPrincipals(fields["NotPrincipal"])
	if err != nil {
		return Statement{}, err
	}
	s.Condition, err = readCondition(fields["Condition"])
	return s, err
}

func readPrincipals(value any) (Principals, error) {
	byType, isObject := value.(object)
	switch {
	case value == "*":
		return Principals{"AWS": {"*"}}, nil
	case value != nil && !isObject:
		return nil, errors.New(`has a Principal that is neither "*" nor an object; write one such as {"AWS": "ARN"}`)
	}
	return textsByKey(byType), onlyKeys(byType, "AWS", "Service", "Federated", "CanonicalUser")
}

func readCondition(value any) (map[string]map[string][]string, error) {
	wrongForm := errors.New(`has a Condition of the wrong form; write one such as {"StringEquals": {"KEY": "VALUE"}}`)
	operators, isObject := value.(object)
	if value != nil && !isObject {
		return nil, wrongForm
	}
	condition := map[string]map[string][]string{}
	for operator, value := range operators {
		keys, isObject := value.(object)
		if !isObject {
			return nil, wrongForm
		}
		condition[operator] = textsByKey(keys)
	}
	return condition, nil
}

func onlyKeys(fields object, known ...string) error {
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		if !slices.Contains(known, key) {
			return fmt.Errorf("has the unknown key %q; %s", key, suggest.Hint(key, known))
		}
	}
	return nil
}

func asList(value any) []any {
	items, isList := value.([]any)
	if !isList && value != nil {
		return []any{value}
	}
	return items
}

// texts reads one value or a list of them. IAM takes a number or true as its text.
func texts(value any) (all []string) {
	for _, item := range asList(value) {
		all = append(all, fmt.Sprint(item))
	}
	return all
}

func textsByKey(fields object) map[string][]string {
	if fields == nil {
		return nil
	}
	all := map[string][]string{}
	for key, value := range fields {
		all[key] = texts(value)
	}
	return all
}
