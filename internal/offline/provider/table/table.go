// Package table derives the fields and the CRDs of the provider stand-in's kinds, each from its record in awsapi and
// from Terraform's schema.
package table

import (
	"slices"
	"strings"

	"k8s-lab.local/awslab/internal/awsapi"
)

// Row is a kind as the stand-in sees it.
type Row struct {
	awsapi.Mapping
	Kind awsapi.Kind
}

// Rows lists the kinds of one service, or with "" all of them.
func Rows(service string) (rows []Row) {
	services := []string{service}
	if service == "" {
		services = awsapi.SupportedServices()
	}
	for _, name := range services {
		for _, kind := range awsapi.Sorted(awsapi.KindsOf(name)) {
			rows = append(rows, Row{kind.Terraform, kind})
		}
	}
	return rows
}

// TerraformType is the type's full name.
func (r Row) TerraformType() string { return "aws_" + r.Type }

func listed(list, entry string) bool { return slices.Contains(strings.Fields(list), entry) }
