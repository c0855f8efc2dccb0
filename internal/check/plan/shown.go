package plan

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/awsapi/fields"
	"k8s-lab.local/awslab/internal/managed"
)

var (
	// secretName matches the fields and keys that people put secrets in, and harmlessName those that only look so.
	secretName   = regexp.MustCompile(`(?i)passw|secret|token|credential|(api|private|access).?key|^userdata|authoriz|insecurevalue`)
	harmlessName = regexp.MustCompile(`(Ref|Refs|Selector|Arn|Id|Name|Type|Version|Strategy|Tokens|Source)$|^authorization(Scopes)?$`)
	// word is a name, an ID, an ARN or a URL: anything with no spaces, quotes or braces.
	word = regexp.MustCompile(`^[^\s"'{}]{0,200}$`)
	// standIn matches what a plan prints in place of a value.
	standIn = regexp.MustCompile(`^\((sensitive|(changed, )?\d+ bytes?|known (after creation|only to AWS)\b.*)\)$`)

	placeholders = strings.NewReplacer(managed.Unknown, afterCreation+")", "db-KNOWNAFTERCREATION", afterCreation+")")
)

var (
	// contentFields hold whatever the user likes, in any kind. AWS stores or passes on their text, and all below them.
	contentFields = strings.Fields(`args body command content contentBase64 data definition entryPoint headerParameters
		input inputTemplate item metadata parameters pathParameterValues pipelineParameterList
		queryStringParameters requestParameters requestTemplates sql stageVariableOverrides triggers`)
	// proseFields are written for people to read.
	proseFields = strings.Fields("alarmDescription comment description displayName tags")
)

// Sensitive reports whether the text under some keys may be a secret. A function's variables often are.
func Sensitive(keys []string) bool {
	return slices.ContainsFunc(keys, func(key string) bool {
		return key == "variables" || strings.HasPrefix(key, "environment") && key != keys[len(keys)-1] ||
			secretName.MatchString(key) && !harmlessName.MatchString(key)
	})
}

func hasAny(keys, names []string) bool {
	return slices.ContainsFunc(keys, func(key string) bool { return slices.Contains(names, key) })
}

// freeForm reports whether a text is content, which a plan never prints. Anything is, unless it is known to be
// a setting: one word, prose, or one line or a document in a field that the table has.
func (at place) freeForm(text string) bool {
	keys := at.keys
	if len(keys) > 2 && keys[0] == "spec" {
		// Many composites keep all their settings under spec.parameters.
		keys = keys[2:]
	}
	switch {
	case text == "":
		return false
	case hasAny(keys, contentFields) || holdsSecret(text):
		return true
	case word.MatchString(text) || hasAny(at.keys, proseFields):
		return false
	case at.field == nil:
		return true
	}
	service, kind, _ := strings.Cut(at.field.Kind, "/")
	isDocument := awsapi.DocumentOf(service, kind, at.keys[len(at.keys)-1], text) != awsapi.NoDocument
	return !isDocument && strings.ContainsAny(text, "\n{")
}

func size(text string) string {
	if len(text) == 1 {
		return "1 byte"
	}
	return fmt.Sprint(len(text), " bytes")
}

// show is a value as a plan prints it. Changed says that it takes the place of another.
func (at place) show(value any, changed bool) any {
	switch v := value.(type) {
	case *reference:
		if text, _ := v.value.(string); standIn.MatchString(text) {
			return Redact(placeholders.Replace(text))
		}
		return at.show(v.value, changed)
	case *secret:
		if Sensitive(at.keys) {
			return hidden
		}
		return plain(v)
	case string:
		return at.showText(v, changed)
	case settings:
		out := make(settings, len(v))
		for name, child := range v {
			out[Redact(name)] = at.child(name).show(child, false)
		}
		return out
	case []any:
		out := make([]any, len(v))
		for i, item := range v {
			out[i] = at.show(item, false)
		}
		return out
	}
	return value
}

func (at place) showText(text string, changed bool) string {
	switch {
	case at.field.Is(fields.List, fields.Set) && standIn.MatchString(text):
		return Redact(text)
	case Sensitive(at.keys):
		return hidden
	case !at.freeForm(text):
		return redactValue(placeholders.Replace(text))
	case changed:
		return "(changed, " + size(text) + ")"
	}
	return "(" + size(text) + ")"
}

func (e edit) shown() Field {
	f := Field{Path: Redact(placeholders.Replace(e.path)), access: e.access}
	f.Old, f.New = e.show(e.before, false), e.show(e.after, e.before != nil)
	if _, isSecret := e.after.(*secret); isSecret && f.Old == f.New {
		f.Old, f.New = hidden, hidden
	}
	return f
}
