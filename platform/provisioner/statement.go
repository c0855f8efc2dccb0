package provisioner

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"
)

type statement struct {
	Effect      string
	Principal   map[string]string `json:",omitempty"`
	Action      []string          `json:",omitempty"`
	NotAction   []string          `json:",omitempty"`
	Resource    []string          `json:",omitempty"`
	NotResource []string          `json:",omitempty"`
	Condition   conditions        `json:",omitempty"`
}

type conditions = map[string]map[string][]string

// with returns the conditions with one more.
func with(c conditions, operator, key string, values ...string) conditions {
	more := conditions{operator: {}}
	for op, keys := range c {
		more[op] = maps.Clone(keys)
	}
	more[operator][key] = values
	return more
}

func document(statements ...statement) string {
	//nolint:errchkjson // only strings
	data, _ := json.Marshal(struct {
		Version   string
		Statement []statement
	}{"2012-10-17", statements})
	return string(data)
}

func actions(service, names string) []string {
	var all []string
	for name := range strings.FieldsSeq(names) {
		all = append(all, service+":"+name)
	}
	return all
}

func serviceOf(action string) string {
	service, _, _ := strings.Cut(action, ":")
	return service
}

// merged adds s to an earlier statement, if that allows no more than the two do apart. IAM limits a policy's length.
func merged(all []statement, s statement) []statement {
	for i, earlier := range all {
		if s.Resource == nil || earlier.Resource == nil || !reflect.DeepEqual(earlier.Condition, s.Condition) {
			continue
		}
		if slices.Equal(earlier.Resource, s.Resource) {
			all[i].Action = slices.Concat(earlier.Action, s.Action)
			return all
		}
		if !earlier.reaches(s.Resource) && !s.reaches(earlier.Resource) {
			all[i].Action = slices.Concat(earlier.Action, s.Action)
			all[i].Resource = slices.Concat(earlier.Resource, s.Resource)
			return all
		}
	}
	return append(all, s)
}

// reaches reports whether one of the statement's actions could apply to one of some resources.
func (s statement) reaches(resources []string) bool {
	for _, resource := range resources {
		arn := strings.Split(resource, ":")
		if len(arn) < 3 {
			return true
		}
		if slices.ContainsFunc(s.Action, func(action string) bool { return serviceOf(action) == arn[2] }) {
			return true
		}
	}
	return false
}
