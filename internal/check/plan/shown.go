package plan

import (
	"regexp"
	"slices"
	"strings"

	"k8s-lab.local/awslab/internal/check/pipeline"
)

const hidden = "(sensitive)"

var (
	// secretName matches the fields and keys that people put secrets in, and harmlessName those that only look so.
	secretName   = regexp.MustCompile(`(?i)passw|secret|token|credential|(api|private|access).?key|^userdata|authoriz|insecurevalue`)
	harmlessName = regexp.MustCompile(`(Ref|Refs|Selector|Arn|Id|Name|Type|Version|Strategy|Tokens|Source)$|^authorization(Scopes)?$`)
	urlPassword  = regexp.MustCompile(`(://[^/:@\s]*:)[^/@\s]+@`)
	// secretParameter is as in a URL's query, and secretInJSON is a key, or the name of a variable.
	secretParameter = regexp.MustCompile(`(?i)((?:passw|secret|token|api.?key)[\w-]*=)[^&;\s]+`)
	secretInJSON    = regexp.MustCompile(`(?i)"[\w-]*(passw|secret|token|api.?key)[\w-]*"`)

	placeholders = strings.NewReplacer(pipeline.Unknown, afterCreation+")", "db-KNOWNAFTERCREATION", afterCreation+")")
)

// sensitive reports whether the text under some keys may be a secret. A function's variables often are.
func sensitive(keys []string) bool {
	return slices.ContainsFunc(keys, func(key string) bool {
		return key == "variables" || strings.HasPrefix(key, "environment") && key != keys[len(keys)-1] ||
			secretName.MatchString(key) && !harmlessName.MatchString(key)
	})
}

// shown is a value as a plan prints it.
func shown(keys []string, value any) any {
	switch v := plain(value).(type) {
	case string:
		if (sensitive(keys) || secretInJSON.MatchString(v)) && !strings.HasPrefix(v, afterCreation) && !strings.HasPrefix(v, onlyInAWS) {
			return hidden
		}
		v = secretParameter.ReplaceAllString(placeholders.Replace(v), "${1}"+hidden)
		return urlPassword.ReplaceAllString(v, "${1}"+hidden+"@")
	case settings:
		for name, child := range v {
			v[name] = shown(append(slices.Clip(keys), name), child)
		}
		return v
	case []any:
		for i, item := range v {
			v[i] = shown(keys, item)
		}
		return v
	default:
		return v
	}
}

func (e edit) shown() Field {
	f := Field{Path: placeholders.Replace(e.path), Old: shown(e.keys, e.before), New: shown(e.keys, e.after), access: e.access}
	if _, isSecret := e.after.(*secret); isSecret && f.Old == f.New {
		f.Old, f.New = hidden, hidden
	}
	return f
}
