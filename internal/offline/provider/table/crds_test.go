package table_test

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/yaml"

	"k8s-lab.local/awslab/internal/offline/provider/table"
	"k8s-lab.local/awslab/internal/offline/provider/terraform"
	"k8s-lab.local/awslab/internal/offline/tools"
	"k8s-lab.local/awslab/internal/testutil"
)

// compare returns what only ours admits, and what only the real schema does.
func compare(path string, ours, real *extv1.JSONSchemaProps) (lenient, lacking []string) {
	if ours.Type != real.Type && (ours.Type != "integer" || real.Type != "number") {
		return []string{fmt.Sprintf("%s is %s, not %s", path, ours.Type, real.Type)}, nil
	}
	for _, name := range real.Required {
		_, has := ours.Properties[name]
		if has && !slices.Contains(ours.Required, name) {
			lenient = append(lenient, path+"."+name+" is not required")
		}
	}
	for _, rule := range real.XValidations {
		if !slices.ContainsFunc(ours.XValidations, func(r extv1.ValidationRule) bool { return r.Message == rule.Message }) {
			lenient = append(lenient, path+" lacks the rule: "+rule.Message)
		}
	}
	for _, rule := range ours.XValidations {
		if !slices.ContainsFunc(real.XValidations, func(r extv1.ValidationRule) bool { return r.Message == rule.Message }) {
			lacking = append(lacking, path+" adds the rule: "+rule.Message)
		}
	}
	if len(real.Enum) > 0 && (len(ours.Enum) == 0 || slices.ContainsFunc(ours.Enum, func(v extv1.JSON) bool {
		return !slices.ContainsFunc(real.Enum, func(r extv1.JSON) bool { return string(r.Raw) == string(v.Raw) })
	})) {
		lenient = append(lenient, path+" has more values")
	}
	descend := func(path string, ours, real *extv1.JSONSchemaProps) {
		more, less := compare(path, ours, real)
		lenient, lacking = append(lenient, more...), append(lacking, less...)
	}
	for _, name := range slices.Sorted(maps.Keys(ours.Properties)) {
		if theirs, ok := real.Properties[name]; ok {
			descend(path+"."+name, new(ours.Properties[name]), &theirs)
		} else {
			lenient = append(lenient, path+"."+name+" does not exist")
		}
	}
	for _, name := range slices.Sorted(maps.Keys(real.Properties)) {
		if _, ok := ours.Properties[name]; !ok {
			lacking = append(lacking, path+"."+name)
		}
	}
	if ours.Items != nil {
		descend(path, ours.Items.Schema, real.Items.Schema)
	}
	if ours.AdditionalProperties != nil && real.AdditionalProperties == nil {
		lenient = append(lenient, path+" is not a map")
	} else if ours.AdditionalProperties != nil {
		descend(path, ours.AdditionalProperties.Schema, real.AdditionalProperties.Schema)
	}
	return lenient, lacking
}

// Run it with -v for the list of what only the real CRDs admit.
func TestStandInAdmitsNothingThatTheRealCRDsRefuse(t *testing.T) {
	dir := testutil.Provider(t, "crds")
	if !tools.Schemas.Cached() {
		t.Skip("Terraform's schemas are not cached; `awslab up --cluster embedded` extracts them")
	}
	schemas, err := terraform.ReadSchemas(tools.Schemas.Path(tools.SchemaFile))
	require.NoError(t, err)
	crds := table.ConfigCRDs()
	for _, row := range table.Rows("") {
		fields := row.Fields(schemas.Resource(row.TerraformType()))
		crds = append(crds, row.CRD(fields, false), row.CRD(fields, true))
	}
	for _, ours := range crds {
		data, err := os.ReadFile(filepath.Join(dir, ours.Spec.Group+"_"+ours.Spec.Names.Plural+".yaml"))
		require.NoError(t, err)
		var real extv1.CustomResourceDefinition
		require.NoError(t, yaml.Unmarshal(data, &real))
		assert.Equal(t, real.Spec.Scope, ours.Spec.Scope, ours.Name)
		assert.Equal(t, real.Spec.Names.Kind, ours.Spec.Names.Kind, ours.Name)
		require.Len(t, ours.Spec.Versions, len(real.Spec.Versions), ours.Name)
		for i, version := range ours.Spec.Versions {
			theirs := real.Spec.Versions[i]
			require.Equal(t, theirs.Name, version.Name, ours.Name)
			assert.Equal(t, theirs.Deprecated, version.Deprecated, "%s %s is deprecated", ours.Name, version.Name)
			lenient, lacking := compare("", version.Schema.OpenAPIV3Schema, theirs.Schema.OpenAPIV3Schema)
			for _, fault := range lenient {
				t.Errorf("%s %s: %s", ours.Name, version.Name, fault)
			}
			lacking = slices.DeleteFunc(lacking, func(path string) bool { return strings.Contains(path, ".initProvider.") })
			if len(lacking) > 0 {
				t.Logf("only the real %s %s admits: %s", ours.Name, version.Name, strings.Join(lacking, " "))
			}
		}
	}
}
