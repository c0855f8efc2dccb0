package table_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"k8s-lab.local/awslab/internal/awsapi/fields"
	"k8s-lab.local/awslab/internal/check/input"
	"k8s-lab.local/awslab/internal/check/plan"
	"k8s-lab.local/awslab/internal/check/render"
	"k8s-lab.local/awslab/internal/check/schema"
	"k8s-lab.local/awslab/internal/offline/provider/table"
	"k8s-lab.local/awslab/internal/offline/provider/terraform"
	"k8s-lab.local/awslab/internal/testutil"
	"k8s-lab.local/awslab/internal/testutil/admit"
	"k8s-lab.local/awslab/platform/config"
)

// forProvider is settings as a manifest has them.
func forProvider(all []table.Field, s settings) settings {
	out := settings{}
	for _, f := range all {
		value := s[f.Terraform]
		var blocks []any
		for _, block := range table.Blocks(value) {
			blocks = append(blocks, forProvider(f.Children, block))
		}
		switch {
		case value == nil || f.Sensitive:
		case f.Children == nil:
			out[f.Name] = value
		case f.Single && blocks != nil:
			out[f.Name] = blocks[0]
		case blocks != nil:
			out[f.Name] = blocks
		}
	}
	return out
}

func (o oracle) document(s, seen settings) input.Document {
	s = maps.Clone(s)
	if completions[o.Kind.String()] != nil {
		completions[o.Kind.String()](s)
	}
	if o.Fills != "" {
		delete(s, o.Fills)
	}
	service, kind := o.Kind.Service, o.Kind.Name
	data, err := json.Marshal(settings{
		"apiVersion": service + ".aws.m.upbound.io/v1beta1", "kind": kind, "metadata": settings{"name": "example"},
		"spec": settings{"forProvider": forProvider(o.fields, s)}, "status": settings{"atProvider": forProvider(o.fields, seen)},
	})
	require.NoError(o.t, err)
	documents, faults := input.Parse("a.json", data)
	require.Empty(o.t, faults)
	documents[0].Object["status"].(settings)["atProvider"].(settings)["id"] = "example"
	return documents[0]
}

// side leaves out validate's checks, which know more of AWS than Terraform does.
func side(cfg *config.Config, d input.Document) *plan.Side {
	return plan.NewSide(cfg, []render.Tree{{Object: &schema.Object{Object: input.NewObject(d), Class: schema.ManagedResource}}})
}

// randomEdit sets a few fields, and then sets, changes or removes one or two.
func (o oracle) randomEdit(random *rand.Rand) (before, after settings) {
	all := slices.DeleteFunc(chains(o.fields), func(chain []table.Field) bool {
		return slices.ContainsFunc(chain, func(f table.Field) bool { return f.Sensitive || strings.HasSuffix(f.Terraform, "_wo") })
	})
	var chosen [][]table.Field
	for range 4 {
		chosen = append(chosen, all[random.IntN(len(all))])
	}
	set := func(s settings, chain []table.Field) settings {
		f, which := chain[len(chain)-1], random.IntN(3)
		if which == 2 && !f.Required && f.Path != "region" {
			return o.with(s, chain, nil)
		}
		return o.with(s, chain, o.sample(f, which%2))
	}
	before = o.around(slices.Concat(chosen...))
	for _, chain := range chosen {
		before = set(before, chain)
	}
	after = before
	for _, chain := range chosen[:1+random.IntN(2)] {
		after = set(after, chain)
	}
	return before, after
}

// valid reports whether settings have just one of the fields that exclude each other. Terraform checks that before it compares.
func (o oracle) valid(s settings) bool {
	count := func(block settings, names string) int {
		return len(slices.DeleteFunc(strings.Fields(names), func(name string) bool { return block[name] == nil }))
	}
	for _, rule := range table.Blocks(s["rule"]) {
		for _, filter := range table.Blocks(rule["filter"]) {
			if count(filter, "and prefix tag object_size_greater_than object_size_less_than") > 1 {
				return false
			}
		}
	}
	for _, address := range table.Blocks(s["availability_zone_address"]) {
		if count(address, "availability_zone availability_zone_id") != 1 {
			return false
		}
	}
	return !strings.HasSuffix(o.Kind.String(), "gressRule") || count(s, "cidr_ipv4 cidr_ipv6 prefix_list_id referenced_security_group_id") == 1
}

// addsKeptBlock reports whether an edit writes out a block that AWS fills in. Terraform's state here lacks what AWS would put there.
func addsKeptBlock(before, after input.Document, kind string) bool {
	service, name, _ := strings.Cut(kind, "/")
	for key := range after.Object["spec"].(settings)["forProvider"].(settings) {
		f := fields.Of(service, name).Child(key)
		if f.IsBlock() && f.Kept && before.Object["spec"].(settings)["forProvider"].(settings)[key] == nil {
			return true
		}
	}
	return false
}

func TestThePlanAndTheClusterAgreeWithTerraformOnRandomEdits(t *testing.T) {
	cfg, judge := testutil.Config(t, "lab"), admit.New(t, fields.Admission("provider"))
	counts := map[string]int{}
	for i, o := range oracles(t) {
		random := rand.New(rand.NewPCG(15, uint64(i)))
		for range 8 + len(o.fields)/2 {
			before, after := o.randomEdit(random)
			state, err := o.create(before)
			if err != nil || !o.valid(before) || !o.valid(after) {
				continue
			}
			change, err := o.diff(state, after)
			// Terraform must accept both, and have nothing left to do for the first.
			same, sameErr := o.diff(state, before)
			if err != nil || sameErr != nil || !same.Empty() {
				continue
			}
			want := "none"
			if len(change.Replaces) > 0 {
				want = string(plan.Refused)
			} else if !change.Empty() {
				want = string(plan.Update)
			}
			old, edited := o.document(before, terraform.Plain(state).(settings)), o.document(after, nil)
			got, notes := "none", ""
			for _, c := range plan.Compare(side(cfg, old), side(cfg, edited)).Changes {
				got, notes = string(c.Action), strings.Join(c.Notes, "\n")
			}
			about := fmt.Sprintf("%s\nfrom %v\nto   %v\n%s", o.Kind.String(), old.Object["spec"], edited.Object["spec"], notes)
			switch {
			case got == want:
			case strings.Contains(notes, "AWS does not allow that"), strings.Contains(notes, "the provider cannot make that change"):
				got = "refused by AWS alone"
			case strings.Contains(notes, "only AWS knows") || addsKeptBlock(old, edited, o.Kind.String()):
				got = "known only to AWS"
			default:
				t.Errorf("Terraform says %s, and the plan %s: %s", want, got, about)
			}
			counts[got]++
			refusal := judge(t, "user", old.Unstructured, edited.Unstructured)
			if refusal != "" {
				counts["refused by the cluster"]++
				assert.True(t, strings.HasPrefix(got, "refused"), "the cluster says %q: %s", refusal, about)
			}
		}
	}
	t.Log(counts)
	for _, verdict := range []string{"none", "update", "refused", "refused by the cluster"} {
		assert.Greater(t, counts[verdict], 60, verdict)
	}
	assert.Less(t, counts["known only to AWS"]+counts["refused by AWS alone"], counts["refused"]/4)
}
