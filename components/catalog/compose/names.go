package compose

import (
	"crypto/sha256"
	"fmt"
	"reflect"
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"
)

// writes is a CEL expression for the objects that a catalog object writes and another could write too,
// each as "<Kind> <name>". The names of its other parts have its own kind and name in them.
func (c Catalog) writes(object string) string {
	withSecret := []string{}
	for _, e := range c.Engines {
		if e.Secret {
			withSecret = append(withSecret, e.Name)
		}
	}
	views := map[string]string{}
	for _, kind := range Kinds() {
		views[kind.Name] = kind.Engine
	}
	return strings.NewReplacer("OBJECT", object, "VIEWS", literal(views), "ENGINES", literal(withSecret)).Replace(
		`(VIEWS[string(OBJECT.kind)] != '' ` +
			`? [VIEWS[string(OBJECT.kind)]].filter(e, e in ENGINES)` +
			`.map(e, 'Secret ' + string(OBJECT.metadata.name) + '-conn') ` +
			`: ['ServiceAccount ' + string(OBJECT.spec.?serviceAccount.orValue(OBJECT.metadata.name))] + ` +
			`OBJECT.spec.?resources.orValue({}).filter(n, OBJECT.spec.resources[n].engine in ENGINES)` +
			`.map(n, 'Secret ' + string(OBJECT.metadata.name) + '-' + string(n) + '-conn'))`)
}

const takenAdvice = "; rename the object or its entry, or set another spec.serviceAccount"

// Taken is the refusal of an object that would write what another, named "<Kind> <name>", writes.
func Taken(what, other string) error {
	return fmt.Errorf("it would write %s, as %s does%s", what, other, takenAdvice)
}

// Exclusive refuses an object that would write what another of its namespace writes. The
// API server gives it each other object as params. Only new names are judged, so that two
// objects which already collide can still be changed and removed.
func (c Catalog) Exclusive() ([]admissionv1.Variable, []admissionv1.Validation) {
	variables := []admissionv1.Variable{
		{Name: "before", Expression: "oldObject == null ? [] : " + c.writes("oldObject")},
		{Name: "added", Expression: c.writes("object") + ".filter(name, !(name in variables.before))"},
		{Name: "taken", Expression: "variables.added.filter(name, name in " + c.writes("params") + ")"},
	}
	return variables, []admissionv1.Validation{{
		Expression: "size(variables.taken) == 0 || has(params.metadata.deletionTimestamp) || " +
			"(params.kind == object.kind && params.metadata.name == object.metadata.name)",
		MessageExpression: "'it would write ' + string(variables.taken[0]) + ', as ' + string(params.kind) + ' ' + " +
			"string(params.metadata.name) + ' does" + takenAdvice + "'",
	}}
}

// Writes compiles the expression by which Exclusive lists the names of an object that has its defaults.
func (c Catalog) Writes() (func(object map[string]any) ([]string, error), error) {
	env, err := newEnv()
	if err != nil {
		return nil, err
	}
	program, err := compile(env, c.writes("object"))
	if err != nil {
		return nil, err
	}
	return func(object map[string]any) ([]string, error) {
		value, _, err := program.Eval(map[string]any{"object": object})
		if err != nil {
			return nil, err
		}
		native, err := value.ConvertToNative(reflect.TypeFor[[]string]())
		names, _ := native.([]string)
		return names, err
	}, nil
}

// Entry is what a resource is named after. A single-purpose kind has no Entry.
type Entry struct{ Region, Kind, Namespace, Name, Entry string }

// NameHash is how the AWS name of an entry ends.
func (c Catalog) NameHash(e Entry) string {
	values := []string{c.AccountID, c.NamePrefix, e.Region, e.Kind, e.Namespace, e.Name, e.Entry}
	return fmt.Sprintf("%.8x", sha256.Sum256([]byte(literal(values))))
}
