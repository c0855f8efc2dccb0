// Package request works out what a request to AWS needs of IAM, and refuses it as its service would.
package request

import "k8s-lab.local/awslab/internal/iam"

// Call is a request to AWS, as IAM sees it.
type Call struct {
	// AccessKey is empty if the request is not signed.
	AccessKey string
	// Region is us-east-1 if the request names none, as one that is unsigned or has a signature of version 2 may.
	Region string
	// Service is the prefix of its actions, such as s3, and Operation its name in the API, such as HeadObject.
	// Service is empty for a call to the emulator itself, or to an API or a function's URL that it serves.
	// An operation that has no name here is given by its method and the start of its path: "GET /things".
	Service, Operation string
	// Needs must all be allowed. A call that anyone may make has none.
	Needs []Need
	// ToMiss is what an S3 caller needs to be told that a key does not exist, rather than be refused.
	ToMiss *Need

	protocol protocol
	// head is set if the answer can have no body.
	head bool
}

// Need is one action on one resource.
type Need struct {
	// Action is "SERVICE:*" if awslab cannot name the operation.
	Action string
	// Resource is an ARN, or "*" for an action that names none. It is empty if awslab cannot tell it.
	// A listing has the ARN that AWS checks it against, such as that of table/* for dynamodb:ListTables.
	// It is spelled as the request has it, so a role may lack its path, a secret the random end of its
	// name, and a key may be named by an alias.
	Resource string
	// Context has the condition keys that the request itself gives. It is not nil, and no other Need shares it.
	Context iam.Context
}
