package request

import (
	"maps"
	"strings"

	"k8s-lab.local/awslab/internal/iam"
)

// rule says what some operations of a service need.
type rule struct {
	// operations are names with spaces between them.
	operations string
	// action is without its prefix. If it is empty, it is the name of the operation.
	action string
	// on finds the resources that the action is needed on. With neither on nor also, anyone may make the call.
	on locator
	// keys has the field that gives each condition key.
	keys keys
	// tagging is the action that is needed too, on the first resource, if the request has tags.
	tagging string
	// also adds the needs that the other fields cannot express.
	also func(*reading)
	// streams is set if the body may be large, and so is not read.
	streams bool
}

type keys map[string]string

// services has the rule of each operation, by the prefix of its actions.
var services = map[string]map[string]rule{
	"cognito-identity": byOperation(cognitoIdentityRules),
	"cognito-idp":      byOperation(cognitoUserRules),
	"dynamodb":         byOperation(dynamoDBRules),
	"eks":              byOperation(eksRules),
	"elasticache":      byOperation(elastiCacheRules),
	"events":           byOperation(eventsRules),
	"iam":              byOperation(iamRules),
	"kinesis":          byOperation(kinesisRules),
	"kms":              byOperation(kmsRules),
	"lambda":           byOperation(lambdaRules),
	"logs":             byOperation(logsRules),
	"rds":              byOperation(rdsRules),
	"secretsmanager":   byOperation(secretsRules),
	"sns":              byOperation(snsRules),
	"sqs":              byOperation(sqsRules),
	"ssm":              byOperation(ssmRules),
	"sts":              byOperation(stsRules),
}

func byOperation(rules []rule) map[string]rule {
	all := map[string]rule{}
	for _, r := range rules {
		for operation := range strings.FieldsSeq(r.operations) {
			all[operation] = r
		}
	}
	return all
}

// apply works out the needs of an operation from the fields.
func (in *reading) apply(operation string) {
	if !isWord(operation) {
		in.unnamed()
		return
	}
	in.Operation = operation
	in.readTags()
	r, known := services[in.Service][operation]
	if !known {
		in.need(operation, unknown)
		return
	}
	for key, field := range r.keys {
		in.set(key, in.fields.texts(field)...)
	}
	if in.Service == "kms" {
		in.set("kms:CallerAccount", in.account)
	}
	if r.on != nil {
		action := r.action
		if action == "" {
			action = operation
		}
		resources := in.locate(r.on)
		for _, resource := range resources {
			in.need(action, resource)
		}
		if in.tagged && r.tagging != "" {
			context := in.need(r.tagging, resources[0])
			// The action that tags has none of the create's own keys, such as iam:PermissionsBoundary.
			for key := range r.keys {
				delete(context, key)
			}
		}
	}
	if r.also != nil {
		r.also(in)
	}
}

// set gives a condition key to the needs that are added after it, if it has a value.
func (in *reading) set(key string, values ...string) {
	if len(values) > 0 {
		in.context[key] = values
	}
}

// need adds an action of the call's own service. It returns the Need's context, which may be added to.
func (in *reading) need(action, resource string) iam.Context {
	context := maps.Clone(in.context)
	in.Needs = append(in.Needs, Need{Action: in.Service + ":" + action, Resource: resource, Context: context})
	return context
}

// needOther adds an action of another service, which does not see the call's condition keys.
func (in *reading) needOther(action, resource string) iam.Context {
	context := iam.Context{}
	in.Needs = append(in.Needs, Need{Action: action, Resource: resource, Context: context})
	return context
}

// passRoles adds what it takes to hand roles to a service, such as "lambda".
func (in *reading) passRoles(service string, roles ...string) {
	for _, role := range distinct(roles) {
		if role != "" {
			in.needOther("iam:PassRole", role)["iam:PassedToService"] = []string{service + ".amazonaws.com"}
		}
	}
}

// passes is the also of an operation that hands the roles in a field to a service.
func passes(service, field string) func(*reading) {
	return func(in *reading) { in.passRoles(service, in.fields.texts(field)...) }
}
