package components_test

import (
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"k8s-lab.local/awslab/components/cluster"
	"k8s-lab.local/awslab/components/replacement"
)

func TestReplacementsAreRefusedUnlessTheModeIsWarn(t *testing.T) {
	const binding = "ValidatingAdmissionPolicyBinding awslab-replacements"
	// The stack has the provider, and has only warned so far.
	installed := state{
		"kubernetes:core/v1:ServiceAccount::crossplane-system/provider-aws":                                     nil,
		"kubernetes:admissionregistration.k8s.io/v1:ValidatingAdmissionPolicyBinding::awslab-replacements-warn": nil,
	}
	update := func(mode replacement.Mode) *pulumiMocks {
		m := &pulumiMocks{preview: true, state: installed}
		require.NoError(t, m.run(onCluster(newAPIServer(t, "a").args(), func(ctx *pulumi.Context, c *cluster.Cluster) error {
			return errOf(replacement.New(ctx, "replacements", replacement.Args{Cluster: c, Mode: mode}))
		})))
		return m
	}
	assert.Contains(t, inputs(update("").find(t, binding), false), `["Deny"]`)
	warns := update(replacement.Warn)
	assert.Contains(t, inputs(warns.find(t, binding+"-warn"), false), `["Warn"]`)
	assert.NotContains(t, warns.refs(), binding)
}
