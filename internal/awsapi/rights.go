package awsapi

import (
	"cmp"
	"strings"
)

const (
	// LookForRole is how the provider finds out that a role does not exist yet.
	LookForRole = "iam:GetRole"
	// FunctionKey is the condition key that has the function of an event source mapping.
	FunctionKey = "lambda:FunctionArn"
)

// Rights are the main actions that the provider needs for a kind. Only a trace of its calls shows all of them.
type Rights struct {
	// Read, Create and Delete are empty if they are not on the same resource as the others.
	Read, Create, Delete string
	// Of names the resource that the actions are on, if that is not the kind's own.
	Of Parent
	// Uses are the other resources that a creation needs a right to.
	Uses []Use
	// form is the end of the resource's ARN, up to its name.
	form string
}

// Use is a field that names a resource of another "<service>/<Kind>".
type Use struct {
	Field, Kind string
	// PassedTo is the service that is given a role, and Key the field that names an object which is read from a
	// bucket. With neither, the action is that of the creation.
	PassedTo, Key string
}

// RightsOf takes a "<service>/<Kind>". It knows the kinds of the services that the provisioner's policy covers.
func RightsOf(kind string) (Rights, bool) {
	r, known := rights[kind]
	service, _, _ := strings.Cut(kind, "/")
	for _, action := range []*string{&r.Read, &r.Create, &r.Delete} {
		if *action != "" {
			*action = ActionPrefix(service) + ":" + *action
		}
	}
	return r, known
}

// ARNOf returns the ARN of a resource of a "<service>/<Kind>", by its name, its ARN or a queue's URL. That of a role
// or the like has the root for its path, and that of a secret lacks its random end.
func ARNOf(kind, name, region, account string) (ARN, bool) {
	if strings.HasPrefix(name, "arn:") {
		return ParseARN(name)
	}
	service, _, _ := strings.Cut(kind, "/")
	partition := Partition(region)
	switch service {
	case "apigateway":
		// Its ARNs have only IDs.
		return ARN{}, false
	case "s3":
		region, account = "", ""
	case "iam":
		region = ""
	case "sqs":
		name = name[strings.LastIndex(name, "/")+1:]
	}
	r, known := rights[kind]
	if !known || name == "" || strings.Contains(name, ":") {
		return ARN{}, false
	}
	resource := r.form + strings.TrimPrefix(name, "/")
	return ParseARN(strings.Join([]string{"arn", partition, service, region, account, resource}, ":"))
}

var actionPrefixes = map[string]string{
	"apigatewayv2": "apigateway", "docdb": "rds", "efs": "elasticfilesystem", "elb": "elasticloadbalancing",
	"elbv2": "elasticloadbalancing", "emr": "elasticmapreduce", "kinesisanalyticsv2": "kinesisanalytics",
	"mwaa": "airflow", "neptune": "rds", "opensearch": "es", "s3control": "s3", "sesv2": "ses", "sfn": "states",
}

// ActionPrefix starts the actions of one of the provider's services.
func ActionPrefix(service string) string {
	return cmp.Or(actionPrefixes[service], EmulatorName(service))
}
