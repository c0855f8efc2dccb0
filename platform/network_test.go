package platform_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/client-go/util/cert"

	"k8s-lab.local/awslab/internal/testutil"
)

func companyNetwork(t *testing.T) string {
	bundle, _, err := cert.GenerateSelfSignedCertKey("proxy.example.com", nil, nil)
	require.NoError(t, err)
	return fmt.Sprintf("network: {proxy: 'http://proxy.example.com:3128', noProxy: [.corp.example.com], caBundle: %q}", bundle)
}

func TestWhatCallsOutGetsTheProxyAndTheBundleButALabsProviderDoesNot(t *testing.T) {
	lab := run(t, "lab", companyNetwork(t), "localstack: {dockerSidecar: true}", gitOps(t, ""))
	prod := run(t, "prod", companyNetwork(t), testutil.AWS)
	for _, c := range []struct {
		in                    *program
		kind, name, configMap string
	}{
		{lab, "Release", "crossplane", "crossplane-system/awslab-ca-crossplane"},
		{lab, "Deployment", "localstack/localstack", "localstack/awslab-ca-docker"},
		{lab, "Deployment", "argocd/argocd-repo-server", "argocd/awslab-ca-argocd"},
		{prod, "DeploymentRuntimeConfig", "provider-aws", "crossplane-system/awslab-ca-provider"},
	} {
		user, bundle := c.in.find(t, c.kind, c.name), c.in.find(t, "ConfigMap", c.configMap)
		assert.True(t, c.in.follows(user, bundle), c.name)
		assert.Contains(t, bundle.at("data"), "BEGIN CERTIFICATE")
		for _, want := range []string{
			"HTTPS_PROXY", "http://proxy.example.com:3128", ".crossplane-system,", "$(KUBERNETES_SERVICE_HOST),.corp.example.com",
			`"/etc/ssl/certs:/etc/awslab-ca"`, `"mountPath":"/etc/awslab-ca"`, `"configMap":{"name":` + bundle.at("metadata.name"),
		} {
			assert.Contains(t, string(user.json(true)), want, c.name)
		}
	}
	assert.NotContains(t, string(lab.find(t, "DeploymentRuntimeConfig", "provider-aws").json(true)), "PROXY")

	renewed := run(t, "prod", companyNetwork(t), testutil.AWS)
	assert.NotEqual(t, prod.find(t, "Release", "crossplane").at("values"), renewed.find(t, "Release", "crossplane").at("values"),
		"another certificate restarts the pod")
}

func TestTheEmulatorsVariablesReplaceOursButLeaveFunctionsBehindTheGateway(t *testing.T) {
	p := run(t, "lab", "localstack: {gatewayImage: 'example.com/gateway:1', "+
		"env: {LOCALSTACK_HOST: mine, LS_LOG: trace, LAMBDA_DOCKER_FLAGS: '-e A=b'}}")
	env := p.find(t, "Deployment", "localstack/localstack").at("spec.template.spec.containers.0.env")
	assert.Contains(t, env, `{"name":"LOCALSTACK_HOST","value":"mine"},{"name":"LS_LOG","value":"trace"}`)
	assert.NotContains(t, env, "svc.cluster.local")
	assert.Contains(t, env, `"value":"-e A=b -e AWS_ENDPOINT_URL=`)
}
