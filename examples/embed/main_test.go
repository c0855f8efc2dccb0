package main

import (
	"sync"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

type mocks struct {
	mu    sync.Mutex
	names []string
}

func (*mocks) Call(pulumi.MockCallArgs) (resource.PropertyMap, error) {
	return resource.PropertyMap{}, nil
}

func (m *mocks) NewResource(args pulumi.MockResourceArgs) (string, resource.PropertyMap, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.names = append(m.names, args.Name)
	return args.Name, args.Inputs, nil
}

func TestComponentsWorkInAnotherProgram(t *testing.T) {
	for _, ownProvider := range []string{"false", "true"} {
		t.Setenv(pulumi.EnvConfig, `{"embed:kubeconfig": "any", "embed:ownProvider": "`+ownProvider+`"}`)
		m := &mocks{}
		require.NoError(t, pulumi.RunErr(run, pulumi.WithMocks("embed", "dev", m)))
		assert.Subset(t, m.names, []string{
			"crossplane", "localstack/localstack", "provider-aws-sqs", "default", "crossplane-system/awslab-guard",
		})
		assert.NotContains(t, m.names, "provider-aws-iam")
	}
}
