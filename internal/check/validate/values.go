package validate

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/awsapi/fields"
	"k8s-lab.local/awslab/internal/suggest"
)

const forProvider = "spec.forProvider."

func checkValues(o object) {
	service, _ := awsapi.ServiceOf(o.GroupVersionKind().Group)
	rules := awsapi.ValueRulesOf(service, o.GetKind())
	if region := o.get(forProvider + "region"); typeOf(region) == "string" && service != "iam" {
		if err := awsapi.CheckRegion(region.(string)); err != nil {
			o.fail(forProvider+"region", "%q %s", region, err)
		}
	}
	checkName(o, service)
	tags, _ := o.get(forProvider + "tags").(map[string]any)
	for _, key := range slices.Sorted(maps.Keys(tags)) {
		if text, ok := tags[key].(string); ok && awsapi.CheckTag(key, text) != nil {
			o.fail(forProvider+"tags."+key, "%q %s", text, awsapi.CheckTag(key, text))
		}
	}
	for name, limits := range rules.Ranges {
		if value, ok := o.get(forProvider + name).(int64); ok && (value < limits[0] || value > limits[1]) {
			o.fail(forProvider+name, "%d is refused by AWS; write %d to %d", value, limits[0], limits[1])
		}
	}
	for name, list := range rules.Choices {
		if value := o.text(forProvider + name); value != "" && !slices.Contains(list, value) {
			o.fail(forProvider+name, "%q is refused by AWS; %s", value, suggest.Hint(value, list))
		}
	}
	if !o.may("Create") {
		return
	}
	names := rules.Required
	if service == "s3" && fields.Of(service, o.GetKind()).Child("bucket") != nil {
		names = []string{"bucket"}
	}
	for _, name := range names {
		if !o.has(name, name+"Ref", name+"Selector") {
			o.fail(forProvider+name, "is missing; set it, or %sRef or %[1]sSelector", name)
		}
	}
	if service == "dynamodb" && o.GetKind() == "Table" {
		checkTable(o)
	}
	if o.GetKind() == "BucketServerSideEncryptionConfiguration" {
		checkEncryption(o)
	}
}

func checkEncryption(o object) {
	rules, _ := o.get(forProvider + "rule").([]any)
	for i, item := range rules {
		if rule, _ := item.(map[string]any); rule["blockedEncryptionTypes"] == nil {
			o.warn(fmt.Sprintf("%srule[%d]", forProvider, i), "lacks blockedEncryptionTypes, which AWS sets on a new "+
				"bucket, so the provider would write the rule again and again; add blockedEncryptionTypes: [SSE-C]")
		}
	}
}

func (o object) has(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		return o.get(forProvider+name) != nil || o.get("spec.initProvider."+name) != nil
	})
}

func checkName(o object, service string) {
	rule, ok := awsapi.NameRuleOf(service, o.GetKind())
	if !ok {
		return
	}
	annotated := o.GetAnnotations()[awsapi.ExternalName]
	path, name := "metadata.name", cmp.Or(annotated, o.GetName())
	if annotated != "" {
		path = "metadata.annotations." + awsapi.ExternalName
	}
	if rule.Field != "" {
		if annotated != "" && !o.has(rule.Field) && !strings.ContainsAny(annotated, "/:") &&
			!strings.HasPrefix(annotated, "db-") {
			o.fail(path, "AWS assigns this kind's external name, so %q names nothing; write spec.forProvider.%s",
				annotated, rule.Field)
		}
		path, name = forProvider+rule.Field, o.text(forProvider+rule.Field)
	}
	if name == "" {
		return
	}
	if err := rule.Check(name); err != nil {
		o.fail(path, "%q %s", name, err)
	}
	if field := awsapi.ValueRulesOf(service, o.GetKind()).FIFO; field != "" {
		policies, _ := o.get("spec.managementPolicies").([]any)
		fifo := o.get(forProvider+field) == true || o.get("spec.initProvider."+field) == true
		if fifo != strings.HasSuffix(name, ".fifo") && !slices.Equal(policies, []any{"Observe"}) {
			o.fail(path, "%q must end in .fifo exactly when %s is true; change one of them", name, field)
		}
	}
}
