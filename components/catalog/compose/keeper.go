package compose

import (
	_ "embed"
	"fmt"

	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
)

//go:embed keeper.tmpl
var keeperTemplate string

// KeeperTemplate is the Go template of the keeper, the one composite that switches off the expiry of retained tables.
func KeeperTemplate() (string, error) {
	others, err := templates.ReadFile("template/others.tmpl")
	if err != nil {
		return "", err
	}
	data := literal(resets("dynamodb", "Table"))
	return fmt.Sprintf("{{- $resets := fromJson %q }}\n%s%s", data, others, keeperTemplate), nil
}

// KeeperSchema is the keeper's OpenAPI schema, less what Crossplane adds.
func KeeperSchema() *extv1.JSONSchemaProps {
	table := props{Type: "object", Properties: fields{
		"name":        {Type: "string"},
		"label":       {Type: "string"},
		"forProvider": {Type: "object", XPreserveUnknownFields: new(true)},
	}}
	tables := props{
		Type: "array", Description: "The tables that have an expiry of the catalog's.",
		Items: &extv1.JSONSchemaPropsOrArray{Schema: &table},
	}
	return &props{
		Type: "object", Description: "Switches off the expiry of the catalog's tables when they are retained.",
		Properties: fields{"spec": {Type: "object"}, "status": {Type: "object", Properties: fields{"tables": tables}}},
	}
}
