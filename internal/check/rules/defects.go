package rules

import (
	"fmt"
	"strings"
)

// defective is the version of the provider in which checkDefects' faults were seen.
const defective = "v2.6.0"

// checkDefects finds what AWS would take, and the provider cannot keep in sync.
func checkDefects(o resource) {
	indexes, _ := o.Get(forProvider + "globalSecondaryIndex").([]any)
	for i, item := range indexes {
		if index, _ := item.(map[string]any); index["hashKey"] == nil || index["rangeKey"] == nil {
			o.Fail(fmt.Sprintf("%sglobalSecondaryIndex[%d]", forProvider, i), "lacks hashKey or rangeKey, and provider %s can "+
				"neither sync nor delete such a table; set both, rather than keySchema", defective)
		}
	}
	fields, _ := o.Get("spec.forProvider").(map[string]any)
	var references []string
	for name := range fields {
		if strings.HasSuffix(name, "Ref") && !strings.HasSuffix(name, "SecretRef") || strings.HasSuffix(name, "Selector") {
			references = append(references, name)
		}
	}
	for _, name := range references {
		if path := forProvider + name + ".policy.resolve"; len(references) > 1 && o.Text(path) == "Always" {
			o.Warn(path, "when this resolves to a new value, provider %s drops the values of the other references, and "+
				"never settles; remove it, and write a later value into the field itself", defective)
		}
	}
}
