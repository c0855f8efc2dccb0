package table_test

import (
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/vendored/opentofu/configs/configschema"
	"github.com/stretchr/testify/require"
	"github.com/zclconf/go-cty/cty"

	"k8s-lab.local/awslab/internal/offline/provider/table"
	"k8s-lab.local/awslab/internal/offline/provider/terraform"
	"k8s-lab.local/awslab/internal/offline/tools"
)

// oracle asks Terraform what it would do with one kind. It changes nothing.
type oracle struct {
	table.Row
	t       *testing.T
	process *terraform.Process
	schema  *configschema.Block
	fields  []table.Field
}

// answer is AWS for the few calls that Terraform makes while it compares. It refuses all but those that must succeed.
func answer(w http.ResponseWriter, r *http.Request) {
	_, action, _ := strings.Cut(r.Header.Get("X-Amz-Target"), ".")
	switch action + r.FormValue("Action") {
	case "DescribeTags":
		_, _ = io.WriteString(w, "<DescribeTagsResponse><tagSet/></DescribeTagsResponse>")
	case "ValidateStateMachineDefinition":
		_, _ = io.WriteString(w, `{"result": "OK"}`)
	case "DescribeTable":
		w.WriteHeader(http.StatusBadRequest)
		_, _ = io.WriteString(w, `{"__type": "ResourceNotFoundException"}`)
	default:
		w.WriteHeader(http.StatusForbidden)
	}
}

// oracles has one for each row. All their calls go to a server on loopback.
func oracles(t *testing.T) (all []oracle) {
	if !tools.Schemas.Cached() {
		t.Skip("Terraform is not cached; `awslab up --cluster embedded` fetches it")
	}
	aws := httptest.NewServer(http.HandlerFunc(answer))
	t.Cleanup(aws.Close)
	for _, name := range []string{"AWS_ENDPOINT_URL", "HTTP_PROXY", "HTTPS_PROXY"} {
		t.Setenv(name, aws.URL)
	}
	terraform.GCPercent = 200
	schemas, err := terraform.ReadSchemas(tools.Schemas.Path(tools.SchemaFile))
	require.NoError(t, err)
	e, err := terraform.Start(t.Context(), tools.TerraformBinary(), schemas, map[string]any{
		"region": "us-east-1", "access_key": "test", "secret_key": "test", "max_retries": 1,
		"skip_credentials_validation": true, "skip_requesting_account_id": true, "skip_metadata_api_check": "true",
	})
	require.NoError(t, err)
	t.Cleanup(e.Close)
	for _, row := range table.Rows("") {
		schema := schemas.Resource(row.TerraformType())
		all = append(all, oracle{row, t, e, schema, row.Fields(schema)})
	}
	return all
}

// settings are a resource's arguments, under Terraform's names and with every block as a list.
type settings = map[string]any

// sample returns one of two values that a field can have.
func (o oracle) sample(f table.Field, which int) any {
	if f.Children != nil {
		return []any{o.least(f.Children)}
	}
	value := any([]string{"a", "b"}[which])
	element := f.Type
	switch {
	case element.IsCollectionType() && element.ElementType() == cty.Number, element == cty.Number:
		value = int64(which + 7)
	case element.IsCollectionType() && element.ElementType() == cty.Bool, element == cty.Bool:
		value = which == 0
	case strings.HasSuffix(f.Terraform, "arn"), strings.HasSuffix(f.Terraform, "arns"):
		value = "arn:aws:iam::111111111111:role/" + value.(string)
	case strings.HasSuffix(f.Terraform, "policy"):
		value = `{"Version":"2012-10-17","Statement":[{"Effect":"Allow","Principal":"*","Action":"s3:` + value.(string) + `"}]}`
	}
	for _, key := range []string{f.Terraform, o.Kind.String() + "." + f.Path} {
		if pair, ok := samples[key]; ok {
			value = pair[which]
		}
	}
	switch {
	case f.Type.IsMapType():
		return map[string]any{"k": value}
	case f.Type.IsCollectionType():
		return []any{value}
	}
	return value
}

// least has what a block cannot do without.
func (o oracle) least(fields []table.Field) settings {
	block := settings{}
	for _, f := range fields {
		if f.Argument && (f.Required || f.Path == "region" || slices.Contains(strings.Fields(needed[o.Kind.String()]), f.Path)) {
			block[f.Terraform] = o.sample(f, 0)
		}
	}
	return block
}

// with returns the settings with another value, or none, for the last of a chain of fields.
func (o oracle) with(block settings, chain []table.Field, value any) settings {
	block, f := maps.Clone(block), chain[0]
	if len(chain) > 1 {
		inner := o.least(f.Children)
		if items, ok := block[f.Terraform].([]any); ok {
			inner = items[0].(settings)
		}
		value = []any{o.with(inner, chain[1:], value)}
	}
	block[f.Terraform] = value
	if value == nil {
		delete(block, f.Terraform)
	}
	return block
}

func (o oracle) diff(prior cty.Value, s settings) (terraform.Change, error) {
	s = maps.Clone(s)
	if o.Fills != "" {
		s[o.Fills] = "example"
	}
	complete := completions[o.Kind.String()]
	if complete != nil {
		complete(s)
	}
	config, err := terraform.Value(o.schema, s)
	require.NoError(o.t, err, o.Kind.String())
	return o.process.Diff(o.t.Context(), o.TerraformType(), o.schema, prior, config)
}

// create returns the state of a resource with these settings. What only AWS could tell is empty.
func (o oracle) create(s settings) (cty.Value, error) {
	change, err := o.diff(cty.NullVal(o.schema.ImpliedType()), s)
	if err != nil {
		return cty.NilVal, err
	}
	return cty.Transform(change.Planned, func(path cty.Path, v cty.Value) (cty.Value, error) {
		t := v.Type()
		switch {
		case v.IsKnown():
			return v, nil
		case path.Equals(cty.GetAttrPath("id")):
			return cty.StringVal("example"), nil
		case t.IsListType():
			return cty.ListValEmpty(t.ElementType()), nil
		case t.IsSetType():
			return cty.SetValEmpty(t.ElementType()), nil
		case t.IsMapType():
			return cty.MapValEmpty(t.ElementType()), nil
		case t.IsPrimitiveType():
			return map[cty.Type]cty.Value{cty.String: cty.StringVal(""), cty.Number: cty.Zero, cty.Bool: cty.False}[t], nil
		}
		return cty.NullVal(v.Type()), nil
	})
}

// chains lists each argument, after the blocks that hold it.
func chains(fields []table.Field, above ...table.Field) (all [][]table.Field) {
	for _, f := range fields {
		chain := append(slices.Clone(above), f)
		if f.Argument {
			all = append(append(all, chain), chains(f.Children, chain...)...)
		}
	}
	return all
}

// around is the least that a resource needs in order to have the last of a chain of fields.
func (o oracle) around(chain []table.Field) settings {
	s := o.least(o.fields)
	for _, f := range chain {
		maps.Copy(s, company[o.Kind.String()+"."+f.Path])
	}
	maps.DeleteFunc(s, func(_ string, value any) bool { return value == nil })
	return s
}

// at is the value of the last of a chain of fields in a state.
func at(state cty.Value, chain []table.Field) (value any) {
	value = terraform.Plain(state)
	for _, f := range chain {
		blocks := table.Blocks(value)
		if len(blocks) == 0 {
			return nil
		}
		value = blocks[0][f.Terraform]
	}
	return value
}
