package provider

import (
	"context"
	"fmt"
	"maps"
	"regexp"
	"strconv"
	"strings"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/offline/provider/table"
	"k8s-lab.local/awslab/internal/offline/provider/terraform"
)

// toTerraform renames an object's fields, and makes every block a list.
func toTerraform(fields []table.Field, object map[string]any) map[string]any {
	out := map[string]any{}
	for _, f := range fields {
		value, ok := object[f.Name]
		if ok && f.Children != nil {
			var blocks []any
			for _, block := range table.Blocks(value) {
				blocks = append(blocks, toTerraform(f.Children, block))
			}
			value = blocks
		}
		if ok {
			out[f.Terraform] = value
		}
	}
	return out
}

// fromTerraform is the opposite, for the fields that keep accepts.
func fromTerraform(fields []table.Field, state map[string]any, keep func(table.Field, any) bool) map[string]any {
	out := map[string]any{}
	for _, f := range fields {
		value := state[f.Terraform]
		if f.Children != nil {
			var blocks []any
			for _, block := range table.Blocks(value) {
				blocks = append(blocks, fromTerraform(f.Children, block, keep))
			}
			switch {
			case len(blocks) == 0:
				value = nil
			case f.Single:
				value = blocks[0]
			default:
				value = blocks
			}
		}
		if value != nil && !f.Sensitive && keep(f, value) {
			out[f.Name] = value
		}
	}
	return out
}

func observed(fields []table.Field, state map[string]any) map[string]any {
	return fromTerraform(fields, state, func(table.Field, any) bool { return true })
}

// lateInitialize copies observed arguments into those that the spec leaves unset.
func lateInitialize(fields []table.Field, p *parameters, state map[string]any) (changed bool) {
	values := fromTerraform(fields, state, func(f table.Field, value any) bool {
		return f.Argument && f.LateInit && !terraform.Zero(value)
	})
	for name, value := range values {
		if p.ForProvider[name] == nil && p.InitProvider[name] == nil {
			p.ForProvider[name], changed = value, true
		}
	}
	return changed
}

// expression is what the real provider would evaluate as HCL.
var expression = regexp.MustCompile(`\$\{\w+\s*\([\S\s]*\}`)

// arguments are the Terraform arguments that an object asks for. Those of initProvider fill the gaps.
func (k *kind) arguments(ctx context.Context, o object, externalName string) (map[string]any, error) {
	p := o.parameters().copy()
	spec := map[string]any{}
	maps.Copy(spec, p.InitProvider)
	maps.Copy(spec, p.ForProvider)
	if initial, ok := p.InitProvider["tags"].(map[string]any); ok {
		spec["tags"] = p.tags(initial)
	}
	err := table.Each(k.fields, spec, func(f table.Field, holder map[string]any) error {
		text, _ := holder[f.Name].(string)
		if expression.MatchString(text) {
			return fmt.Errorf("%s holds a ${function(...)} expression, "+
				"which the real provider would evaluate and this stand-in does not", f.Name)
		}
		ref, ok := holder[f.Name+"SecretRef"].(map[string]any)
		if ok && f.Sensitive {
			// As in the real provider, a Secret that is missing gives an empty value.
			secret, key, err := k.secretOf(ctx, o, ref)
			if client.IgnoreNotFound(err) != nil {
				return fmt.Errorf("cannot get the secret of %s: %w", f.Name, err)
			}
			holder[f.Name] = string(secret.Data[key])
		}
		return nil
	})
	arguments := toTerraform(k.fields, spec)
	if k.Fills != "" {
		arguments[k.Fills] = k.Prefix + strings.TrimPrefix(externalName, k.Prefix)
	}
	return arguments, err
}

// followState gives each argument and tag that is only in initProvider the value that AWS has now,
// since those count only at creation. The real provider drops an empty list, which therefore has no effect.
func followState(fields []table.Field, p *parameters, arguments, state map[string]any) {
	for _, f := range fields {
		initial, set := p.InitProvider[f.Name]
		list, isList := initial.([]any)
		if !set || (isList && len(list) == 0) {
			continue
		}
		if _, enforced := p.ForProvider[f.Name]; !enforced {
			arguments[f.Terraform] = state[f.Terraform]
		}
	}
	initial, _ := p.InitProvider["tags"].(map[string]any)
	if len(initial) > 0 && p.ForProvider["tags"] != nil {
		now, _ := state["tags"].(map[string]any)
		arguments["tags"] = p.tags(now)
	}
}

// keepNewerVersion ignores a database's version that is older than the one that AWS has, as the real provider does.
func keepNewerVersion(arguments, state map[string]any) {
	const name = "engine_version"
	wanted, has := strings.Split(text(arguments, name), "."), strings.Split(text(state, name), ".")
	for i := range min(len(wanted), len(has)) {
		a, errA := strconv.Atoi(wanted[i])
		b, errB := strconv.Atoi(has[i])
		if errA != nil || errB != nil || a > b {
			return
		}
		if a < b {
			arguments[name] = state[name]
			return
		}
	}
}

// tags are those of forProvider, and each that is only in initProvider with its value in from.
func (p parameters) tags(from map[string]any) map[string]any {
	initial, _ := p.InitProvider["tags"].(map[string]any)
	enforced, _ := p.ForProvider["tags"].(map[string]any)
	tags := map[string]any{}
	for key := range initial {
		if value, ok := from[key]; ok {
			tags[key] = value
		}
	}
	maps.Copy(tags, enforced)
	return tags
}

var placeholder = regexp.MustCompile(`\{\w+\}`)

// expand fills a row's template. An empty one gives fallback.
func (e *external) expand(template, fallback string, attributes map[string]any) string {
	if template == "" {
		return fallback
	}
	return placeholder.ReplaceAllStringFunc(template, func(match string) string {
		name := strings.Trim(match, "{}")
		if value, ok := attributes[name].(string); ok {
			return value
		}
		return map[string]string{"account": awsapi.LabAccountID, "partition": e.partition, "path": "/"}[name]
	})
}
