package validate

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/suggest"
)

const (
	forProvider  = "spec.forProvider."
	externalName = "crossplane.io/external-name"
)

// What the CRDs let through and AWS refuses, by <service>/<Kind>.
var (
	ranges = map[string]map[string][2]int64{
		"lambda/Function": {"memorySize": {128, 10240}, "timeout": {1, 900}},
		"sqs/Queue": {
			"delaySeconds": {0, 900}, "visibilityTimeoutSeconds": {0, 43200}, "messageRetentionSeconds": {60, 1209600},
			"receiveWaitTimeSeconds": {0, 20}, "maxMessageSize": {1024, 1048576},
		},
		"kinesis/Stream": {"retentionPeriod": {24, 8760}},
		"iam/Role":       {"maxSessionDuration": {3600, 43200}},
	}
	choices = map[string]map[string]string{
		"dynamodb/Table":         {"billingMode": "PROVISIONED PAY_PER_REQUEST", "streamViewType": "KEYS_ONLY NEW_IMAGE OLD_IMAGE NEW_AND_OLD_IMAGES"},
		"s3/BucketVersioning":    {"versioningConfiguration.status": "Enabled Suspended Disabled"},
		"kinesis/Stream":         {"streamModeDetails.streamMode": "PROVISIONED ON_DEMAND", "encryptionType": "NONE KMS"},
		"apigateway/Method":      {"httpMethod": "GET POST PUT PATCH DELETE HEAD OPTIONS ANY"},
		"apigateway/Integration": {"type": "HTTP HTTP_PROXY AWS AWS_PROXY MOCK"},
		"sns/TopicSubscription":  {"protocol": "sqs lambda http https email email-json sms application firehose"},
	}
	// A field that a reference can fill has no rule in the CRD.
	needed = map[string]string{
		"lambda/Function": "role", "lambda/Permission": "functionName", "lambda/EventSourceMapping": "functionName",
		"iam/RolePolicy": "role", "iam/RolePolicyAttachment": "role policyArn", "sqs/QueuePolicy": "queueUrl", "sns/TopicSubscription": "topicArn endpoint",
		"apigateway/Resource": "restApiId parentId", "apigateway/Method": "restApiId resourceId", "apigateway/Integration": "restApiId resourceId httpMethod",
		"apigateway/Deployment": "restApiId", "apigateway/Stage": "restApiId deploymentId",
	}
	expression = regexp.MustCompile(`\$\{\w+\s*\(`)
)

func checkValues(o object, s *kindSchema) {
	service, _ := awsapi.ServiceOf(o.GroupVersionKind().Group)
	kind := service + "/" + o.GetKind()
	if region := o.get(forProvider + "region"); typeOf(region) == "string" && service != "iam" {
		if err := awsapi.CheckRegion(region.(string)); err != nil {
			o.fail(forProvider+"region", "%q %s", region, err)
		}
	}
	checkName(o, service)
	tags, _ := o.get(forProvider + "tags").(map[string]any)
	for key, value := range tags {
		if text, ok := value.(string); ok && awsapi.CheckTag(key, text) != nil {
			o.fail(forProvider+"tags."+key, "%q %s", text, awsapi.CheckTag(key, text))
		}
	}
	for name, limits := range ranges[kind] {
		if value, ok := o.get(forProvider + name).(int64); ok && (value < limits[0] || value > limits[1]) {
			o.fail(forProvider+name, "%d is refused by AWS; write %d to %d", value, limits[0], limits[1])
		}
	}
	for name, list := range choices[kind] {
		if value := o.text(forProvider + name); value != "" && !slices.Contains(strings.Fields(list), value) {
			o.fail(forProvider+name, "%q is refused by AWS; %s", value, suggest.Hint(value, strings.Fields(list)))
		}
	}
	for _, name := range []string{"policy", "assumeRolePolicy", "redrivePolicy", "filterPolicy"} {
		var document map[string]json.RawMessage
		if text := o.text(forProvider + name); text != "" && !expression.MatchString(text) {
			if err := json.Unmarshal([]byte(text), &document); err != nil {
				o.fail(forProvider+name, "is not a JSON object (%s); correct its quotes and commas", err)
			}
		}
	}
	if policies, _ := o.get("spec.managementPolicies").([]any); !slices.Contains(policies, "*") && !slices.Contains(policies, "Create") {
		return
	}
	names := strings.Fields(needed[kind])
	if _, ok := s.root.Properties["spec"].Properties["forProvider"].Properties["bucketRef"]; ok && service == "s3" {
		names = []string{"bucket"}
	}
	for _, name := range names {
		if !o.has(name, name+"Ref", name+"Selector") {
			o.fail(forProvider+name, "is missing; set it, or %sRef or %[1]sSelector", name)
		}
	}
	if kind == "dynamodb/Table" {
		checkTable(o)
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
	annotated := o.GetAnnotations()[externalName]
	path, name := "metadata.name", cmp.Or(annotated, o.GetName())
	if annotated != "" {
		path = "metadata.annotations." + externalName
	}
	if rule.Field != "" {
		if annotated != "" && !o.has(rule.Field) && !strings.Contains(annotated, "/") && !strings.HasPrefix(annotated, "db-") {
			o.fail(path, "AWS assigns this kind's external name, so %q names nothing; write spec.forProvider.%s", annotated, rule.Field)
		}
		path, name = forProvider+rule.Field, o.text(forProvider+rule.Field)
	}
	if name == "" {
		return
	}
	if err := rule.Check(name); err != nil {
		o.fail(path, "%q %s", name, err)
	}
	if field := map[string]string{"Queue": "fifoQueue", "Topic": "fifoTopic"}[o.GetKind()]; field != "" {
		policies, _ := o.get("spec.managementPolicies").([]any)
		fifo := o.get(forProvider+field) == true || o.get("spec.initProvider."+field) == true
		if fifo != strings.HasSuffix(name, ".fifo") && !slices.Equal(policies, []any{"Observe"}) {
			o.fail(path, "%q must end in .fifo exactly when %s is true; change one of them", name, field)
		}
	}
}

func checkTable(o object) {
	attributes, _ := o.get(forProvider + "attribute").([]any)
	var names []string
	for i, item := range attributes {
		attribute, _ := item.(map[string]any)
		if kind, ok := attribute["type"].(string); ok && !slices.Contains([]string{"S", "N", "B"}, kind) {
			o.fail(fmt.Sprintf("%sattribute[%d].type", forProvider, i), `%q is refused by AWS; write S, "N" or B`, kind)
		}
		name, _ := attribute["name"].(string)
		if names = append(names, name); slices.Index(names, name) < i {
			o.fail(fmt.Sprintf("%sattribute[%d].name", forProvider, i), "%q is listed twice; a table's keys must differ", name)
		}
	}
	for _, key := range []string{"hashKey", "rangeKey"} {
		if name := o.text(forProvider + key); name != "" && !slices.Contains(names, name) && o.get("spec.initProvider.attribute") == nil {
			o.fail(forProvider+key, "%q is not in attribute; add {name: %[1]s, type: S} there", name)
		}
	}
}
