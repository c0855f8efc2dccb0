package table_test

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/stretchr/testify/require"
	"github.com/zclconf/go-cty/cty"

	"k8s-lab.local/awslab/internal/offline/provider/table"
	"k8s-lab.local/awslab/internal/offline/provider/terraform"
)

// The plugin protocol has no list of Terraform's checks, so these are read from its complaints.
var (
	lacksOne   = regexp.MustCompile("(?i)one (?:\\(and only one\\) )?(?:attribute out )?of (?:these attributes must be configured: )?[`\\[]([a-z0-9_,]+)[`\\]]")
	hasTwo     = regexp.MustCompile(`(?i)only one|exactly one`)
	hasChoices = regexp.MustCompile(`(?:to be one of|must be one of:|Valid Values:) \[([^\]]+)\]`)
)

func (o oracle) complaints(s settings) string {
	s = maps.Clone(s)
	if o.Fills != "" {
		s[o.Fills] = "example"
	}
	config, err := terraform.Value(o.schema, s)
	require.NoError(o.t, err, o.Kind.String())
	if err := o.process.Validate(o.t.Context(), o.TerraformType(), config); err != nil {
		return err.Error()
	}
	return ""
}

// probeText says whether a field takes only a range of addresses, or only some choices.
func (o oracle) probeText(chain []table.Field) []string {
	const nonsense = "zqzq"
	f := chain[len(chain)-1]
	var value any
	switch {
	case f.Children != nil || f.Sensitive || f.Path == "region":
		return nil
	case f.Type == cty.String:
		value = nonsense
	case (f.Type.IsListType() || f.Type.IsSetType()) && f.Type.ElementType() == cty.String:
		value = []any{nonsense}
	default:
		return nil
	}
	base := o.around(chain)
	usual := o.complaints(o.with(base, chain, o.sample(f, 0)))
	var flags []string
	for line := range strings.Lines(o.complaints(o.with(base, chain, value))) {
		found := hasChoices.FindStringSubmatch(line)
		switch {
		case !strings.Contains(line, nonsense) && strings.Contains(usual, strings.TrimSpace(line)) && !strings.HasPrefix(line, "Valid"):
		case found != nil && strings.Contains(found[1], `"`):
			choices := strings.Split(strings.Trim(found[1], `"`), `" "`)
			flags = append(flags, "choices="+strings.Join(choices, ","))
		case strings.Contains(line, "CIDR") && strings.Contains(f.Terraform, "cidr"):
			return []string{"cidr"}
		default:
			// A field that also takes something else, such as an ARN, has no closed list.
			flags = append(flags, "")
		}
	}
	if len(flags) != 1 || flags[0] == "" || strings.Contains(flags[0], " ") {
		return nil
	}
	return flags
}

// groups has a line for each set of fields of which the kind needs one.
func (o oracle) groups() string {
	required, byName := settings{}, map[string]table.Field{}
	for _, f := range o.fields {
		if f.Argument && f.Required {
			required[f.Terraform] = o.sample(f, 0)
		} else if f.Argument {
			byName[f.Terraform] = f
		}
	}
	lines := map[string]bool{}
	for _, found := range lacksOne.FindAllStringSubmatch(o.complaints(required), -1) {
		var names []string
		two := maps.Clone(required)
		for name := range strings.SplitSeq(found[1], ",") {
			if f, ok := byName[name]; ok {
				names = append(names, pathOf([]table.Field{f}))
				if len(names) <= 2 {
					two[name] = o.sample(f, 0)
				}
			}
		}
		slices.Sort(names)
		word := "anyOf"
		if hasTwo.MatchString(strings.Join(linesWith(o.complaints(two), found[1]), "")) {
			word = "oneOf"
		}
		if len(names) > 0 {
			lines[fmt.Sprintf("\n  %s: %s", word, strings.Join(names, " "))] = true
		}
	}
	return strings.Join(slices.Sorted(maps.Keys(lines)), "")
}

func linesWith(text, part string) []string {
	return slices.DeleteFunc(strings.Split(text, "\n"), func(line string) bool { return !strings.Contains(line, part) })
}
