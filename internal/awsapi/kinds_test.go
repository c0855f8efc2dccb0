package awsapi_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/awsapi/calls"
	"k8s-lab.local/awslab/internal/testutil"
)

func TestEveryFileOfRecordsIsInTheListOfServices(t *testing.T) {
	files, err := filepath.Glob("kinds_*.go")
	require.NoError(t, err)
	want := []string{"kinds_test.go"}
	for _, service := range awsapi.SupportedServices() {
		want = append(want, "kinds_"+service+".go")
		assert.True(t, calls.Knows(service), "package calls cannot call %s", service)
	}
	assert.ElementsMatch(t, want, files)
}

func TestEveryRecordIsWholeAndNamesOnlyKindsThatHaveOne(t *testing.T) {
	for _, service := range awsapi.SupportedServices() {
		var earlier []string
		for _, k := range awsapi.KindsOf(service) {
			assert.NotEmpty(t, awsapi.PluralOf(service, k.Name), "the provider has no %s", k)
			assert.NotContains(t, earlier, k.Name, "%s has two records", k)
			assert.NotEmpty(t, k.Versions, k.String())
			assert.NotEmpty(t, k.Terraform.Type, k.String())
			assert.NotEqual(t, k.Listing.Name == "", k.Listing.LeftOut == "", "%s is listed, or left out for a reason", k)
			if k.Retained.Delete != "" {
				assert.NotEmpty(t, k.Retained.TagCall, "%s can be deleted, so its owner must be known for sure", k)
			}
			if k.Listing.Parent != "" {
				assert.Contains(t, earlier, k.Listing.Parent, "%s must come after its parent", k)
			}
			for _, other := range namedBy(k) {
				service, name, _ := strings.Cut(other, "/")
				_, found := awsapi.FindKind(service, name)
				assert.True(t, found, "%s names %s", k, other)
			}
			earlier = append(earlier, k.Name)
		}
	}
}

// namedBy lists the kinds that a record names, each as <service>/<Kind>.
func namedBy(k awsapi.Kind) (all []string) {
	for _, name := range []string{k.Parent.Kind, k.Overwrite.Parent.Kind, k.Target.Kind} {
		if name != "" {
			all = append(all, k.Service+"/"+name)
		}
	}
	for entry := range strings.FieldsSeq(k.Terraform.Refs) {
		_, target, _ := strings.Cut(entry, ">")
		kind, _, _ := strings.Cut(target, ".")
		all = append(all, kind)
	}
	return all
}

func TestTheManualsTableOfKindsIsCurrent(t *testing.T) {
	table := "| Service | Kinds |\n| --- | --- |\n"
	path := filepath.Join(testutil.Root(), "docs", "validate.md")
	page, err := os.ReadFile(path)
	require.NoError(t, err)
	before, rest, found := strings.Cut(string(page), table)
	require.True(t, found)
	_, after, _ := strings.Cut(rest, "\n\n")
	for _, service := range slices.Sorted(slices.Values(awsapi.SupportedServices())) {
		var names []string
		for _, k := range awsapi.Sorted(awsapi.KindsOf(service)) {
			names = append(names, k.Name)
		}
		table += fmt.Sprintf("| %s | %s |\n", service, strings.Join(names, ", "))
	}
	testutil.Golden(t, path, before+table+"\n"+after)
}
