// Package labaws configures the AWS SDK for a lab.
package labaws

import (
	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"
)

// Config sends every call to one endpoint, with dummy keys. It reads nothing
// from the environment, so no real profile can get in.
func Config(endpoint, region string) aws.Config {
	return aws.Config{Region: region, BaseEndpoint: &endpoint, Credentials: credentials.NewStaticCredentialsProvider("test", "test", "")}
}
