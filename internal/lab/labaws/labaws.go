// Package labaws configures the AWS SDK for a lab.
package labaws

import (
	"os"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"
)

// Key is the access key of a lab's administrator, and the secret key of everyone.
const Key = "test"

// RoleKeyPrefix and the name of a role are the access key with which a program acts as that role.
const RoleKeyPrefix = "role."

// Config sends every call to one endpoint, with dummy keys. It reads nothing
// from the environment, so no real profile can get in.
func Config(endpoint, region string) aws.Config { return ConfigAs(Key, endpoint, region) }

// ConfigAs is Config with another access key than the administrator's.
func ConfigAs(accessKey, endpoint, region string) aws.Config {
	keys := credentials.NewStaticCredentialsProvider(accessKey, Key, "")
	return aws.Config{Region: region, BaseEndpoint: &endpoint, Credentials: keys}
}

// Misleading lists the variables that would send a program's call to real AWS, or with a real identity.
func Misleading() []string {
	names := []string{"AWS_PROFILE", "AWS_DEFAULT_PROFILE", "AWS_SESSION_TOKEN", "AWS_IGNORE_CONFIGURED_ENDPOINT_URLS"}
	for _, entry := range os.Environ() {
		name, _, _ := strings.Cut(entry, "=")
		if strings.HasPrefix(name, "AWS_ENDPOINT_URL_") {
			names = append(names, name)
		}
	}
	return names
}
