package rules

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/managed"
	"k8s-lab.local/awslab/internal/suggest"
)

const forProvider = "spec.forProvider."

// checkValues refuses the values that the CRD admits and AWS does not.
func checkValues(o resource) {
	rules := awsapi.ValueRulesOf(o.Service, o.GetKind())
	if region, ok := o.Get(forProvider + "region").(string); ok && o.Service != "iam" {
		if err := awsapi.CheckRegion(region); err != nil {
			o.Fail(forProvider+"region", "%q %s", region, err)
		}
	}
	checkName(o)
	tags, _ := o.Get(forProvider + "tags").(map[string]any)
	for _, key := range slices.Sorted(maps.Keys(tags)) {
		if text, ok := tags[key].(string); ok && awsapi.CheckTag(key, text) != nil {
			o.Fail(forProvider+"tags."+key, "%q %s", text, awsapi.CheckTag(key, text))
		}
	}
	for name, limits := range rules.Ranges {
		if value, ok := o.Get(forProvider + name).(int64); ok && (value < limits[0] || value > limits[1]) {
			o.Fail(forProvider+name, "%d is refused by AWS; write %d to %d", value, limits[0], limits[1])
		}
	}
	for name, list := range rules.Choices {
		if value := o.Text(forProvider + name); value != "" && !slices.Contains(list, value) {
			o.Fail(forProvider+name, "%q is refused by AWS; %s", value, suggest.Hint(value, list))
		}
	}
	if !o.Policies().May(managed.Create) {
		return
	}
	names := rules.Required
	if o.Service == "s3" && o.Fields.Child("bucket") != nil {
		names = []string{"bucket"}
	}
	for _, name := range names {
		if !o.Gives(name) {
			o.Fail(forProvider+name, "is missing; set it, or %sRef or %[1]sSelector", name)
		}
	}
	if o.Kind() == "dynamodb/Table" {
		checkTable(o)
	}
	if o.GetKind() == "BucketServerSideEncryptionConfiguration" {
		checkEncryption(o)
	}
}

func checkEncryption(o resource) {
	rules, _ := o.Get(forProvider + "rule").([]any)
	for i, item := range rules {
		if rule, _ := item.(map[string]any); rule["blockedEncryptionTypes"] == nil {
			o.Warn(fmt.Sprintf("%srule[%d]", forProvider, i), "lacks blockedEncryptionTypes, which AWS sets on a new "+
				"bucket, so the provider would write the rule again and again; add blockedEncryptionTypes: [SSE-C]")
		}
	}
}

func checkName(o resource) {
	rule, ok := awsapi.NameRuleOf(o.Service, o.GetKind())
	if !ok {
		return
	}
	name, path := o.Name()
	if rule.Field != "" && !o.Gives(rule.Field) {
		// Any name is then the external name, which for such a kind is an ID that AWS has made.
		if name != "" && !strings.ContainsAny(name, "/:") && !strings.HasPrefix(name, "db-") {
			o.Fail(path, "AWS assigns this kind's external name, so %q names nothing; write spec.forProvider.%s",
				name, rule.Field)
		}
		return
	}
	if name == "" {
		return
	}
	if err := rule.Check(name); err != nil {
		o.Fail(path, "%q %s", name, err)
	}
	if field := awsapi.ValueRulesOf(o.Service, o.GetKind()).FIFO; field != "" {
		fifo := o.Argument(field) == true
		if fifo != strings.HasSuffix(name, ".fifo") && !o.Policies().OnlyObserves() {
			o.Fail(path, "%q must end in .fifo exactly when %s is true; change one of them", name, field)
		}
	}
}
