package platform_test

import (
	"encoding/base64"
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/client-go/kubernetes/scheme"
	"sigs.k8s.io/yaml"

	"k8s-lab.local/awslab/components/catalog/compose"
	"k8s-lab.local/awslab/internal/check/input"
	"k8s-lab.local/awslab/internal/check/schema"
	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/internal/testutil"
	"k8s-lab.local/awslab/internal/versions"
	"k8s-lab.local/awslab/platform/outputs"
)

const (
	teams  = "teams: {shop: {namespaces: [shop], allowedEngines: [s3], repoURL: 'git@git.example.com:shop.git', sshKey: '-----BEGIN PRIVATE KEY-----hidden-key'}}"
	sealed = "localstack: {dockerSidecar: true, networkPolicy: true, authToken: hidden-token}"
)

func argoCD(t *testing.T) string {
	return testutil.Module(t, "github.com/argoproj/argo-cd/v3@"+versions.ArgoCD)
}

func gitOps(t *testing.T, more string) string {
	return "gitops: {repoURL: 'https://git.example.com/infra.git', token: hidden-password, manifests: '" + argoCD(t) + "/manifests/install.yaml', " + more + "}"
}

func stacks(t *testing.T) map[string]*program {
	chained := strings.NewReplacer("clusterName", "identity: pod-identity, assumeRoleChain: [{roleArn: 'arn:aws:iam::012345678901:role/next', externalId: abc}], clusterName")
	return map[string]*program{
		"lab":      run(t, "lab"),
		"lab-full": run(t, "lab", sealed, teams, gitOps(t, "nodePath: /repo"), "registryMirror: mirror.example.com"),
		"staging":  run(t, "staging", chained.Replace(testutil.AWS), gitOps(t, "install: false")),
		"prod":     run(t, "prod", testutil.AWS, "production: true", teams, gitOps(t, "")),
	}
}

func TestEveryObjectPassesTheRealCRDs(t *testing.T) {
	dirs := []string{testutil.Provider(t, "crds"), testutil.Module(t, "github.com/crossplane/crossplane/v2@v"+versions.Crossplane) + "/cluster/crds", argoCD(t) + "/manifests/crds"}
	checks := map[string]*schema.Kind{}
	for _, dir := range dirs {
		files, _ := filepath.Glob(dir + "/*.yaml")
		for _, file := range slices.DeleteFunc(files, regexp.MustCompile(`/\w+\.aws\.[^/]*$|applicationset`).MatchString) {
			data, err := os.ReadFile(file)
			require.NoError(t, err)
			var crd extv1.CustomResourceDefinition
			require.NoError(t, yaml.Unmarshal(data, &crd))
			for _, version := range crd.Spec.Versions {
				checks[crd.Spec.Group+"/"+version.Name+crd.Spec.Names.Kind], err = schema.Compile(version.Schema.OpenAPIV3Schema)
				require.NoError(t, err)
			}
		}
	}
	keeper, err := schema.Compile(compose.KeeperSchema())
	require.NoError(t, err)
	checks[kube.Keepers.GroupVersion().String()+kube.KeeperKind] = keeper
	for name, p := range stacks(t) {
		checked := 0
		for _, r := range p.resources {
			documents, faults := input.Parse(name, r.json(true))
			require.Empty(t, faults)
			d := documents[0]
			// The built-in kinds are typed, and Argo CD's definitions are its own.
			if d.GetKind() == "" || d.GetKind() == "CustomResourceDefinition" || scheme.Scheme.Recognizes(d.GroupVersionKind()) {
				continue
			}
			require.Contains(t, checks, d.GetAPIVersion()+d.GetKind())
			o := input.NewObject(d)
			checks[d.GetAPIVersion()+d.GetKind()].Check(o)
			assert.Empty(t, o.Findings, r.urn)
			checked++
		}
		assert.Greater(t, checked, 25, name)
	}
}

func TestLabInputs(t *testing.T) {
	p := run(t, "lab")
	const pod, runtime = "spec.template.spec.containers.0.", "spec.deploymentTemplate.spec.template.spec."
	for _, c := range [][4]string{
		{"Release", "crossplane", "version", `"2.4.3"`},
		{"Release", "crossplane", "values.resourcesCrossplane", `{"limits":{"cpu":"2","memory":"1Gi"},"requests":{"cpu":"100m","memory":"256Mi"}}`},
		{"Release", "crossplane", "values.provider.defaultActivations", `["none.k8s-lab.local"]`},
		{"Release", "crossplane", "values.args.2", `"--max-concurrent-reconciles=2"`},
		{"Release", "crossplane", "values.metrics.enabled", `true`},
		{"Provider", "crossplane-contrib-provider-family-aws", "spec.skipDependencyResolution", `false`},
		{"Provider", "provider-aws-s3", "spec.skipDependencyResolution", `true`},
		{"Provider", "provider-aws-s3", "spec.package", `"xpkg.crossplane.io/crossplane-contrib/provider-aws-s3:v2.6.0"`},
		{"DeploymentRuntimeConfig", "provider-aws", runtime + "containers.0.args", `["--poll=1m","--max-reconcile-rate=100"]`},
		{"DeploymentRuntimeConfig", "provider-aws", runtime + "containers.0.env.0", `{"name":"AWS_EC2_METADATA_DISABLED","value":"true"}`},
		{"DeploymentRuntimeConfig", "provider-aws", runtime + "hostAliases", `[{"hostnames":["000000000000.localstack.localstack.svc.cluster.local"],"ip":"10.96.0.7"}]`},
		{"Deployment", "localstack/localstack", "spec.strategy.type", `"Recreate"`},
		{"Deployment", "localstack/localstack", pod + "image", `"` + versions.LocalStackImage + "@" + versions.LocalStackDigest + `"`},
		{"Deployment", "localstack/localstack", pod + "resources", `{"limits":{"cpu":"1","memory":"2Gi"},"requests":{"cpu":"200m","memory":"512Mi"}}`},
		{"PersistentVolumeClaim", "localstack/localstack-data", "spec", `{"accessModes":["ReadWriteOnce"],"resources":{"requests":{"storage":"10Gi"}}}`},
		{"Ingress", "localstack/localstack", "spec.rules.0.host", `"localstack.k8s-lab.local"`},
		{"ClusterProviderConfig", "default", "spec.endpoint.services", `["apigateway","dynamodb","iam","kinesis","kms","lambda","logs","s3","s3control","sns","sqs","sts"]`},
		{"ProviderConfig", "localstack", "spec.endpoint.url.static", `"http://localstack.localstack.svc.cluster.local:4566"`},
	} {
		assert.JSONEq(t, c[3], p.find(t, c[0], c[1]).at(c[2]), c[:3])
	}
	emulator := p.find(t, "Deployment", "localstack/localstack")
	for name, value := range map[string]string{
		"SHUTDOWN_TIMEOUT": "55", "LAMBDA_IGNORE_ARCHITECTURE": "1", "DNS_ADDRESS": "0",
		"PERSIST_FREQUENCY": "1", "SNAPSHOT_FLUSH_INTERVAL": "1",
	} {
		assert.Contains(t, emulator.at(pod+"env"), `{"name":"`+name+`","value":"`+value+`"}`)
	}
	assert.Equal(t, "60", emulator.at("spec.template.spec.terminationGracePeriodSeconds"))
	assert.Contains(t, p.find(t, "Deployment", "crossplane-system/awslab-prober").at(pod+"command"), "~ssl.VERIFY_X509_STRICT")
	assert.Contains(t, string(p.find(t, "kubernetes", "cluster").json(true)), `repositoryConfigPath`)
	assert.NotContains(t, p.find(t, "ManagedResourceActivationPolicy", "awslab").at("spec.activate"), "*")
	assert.NotContains(t, string(p.find(t, "Deployment", "localstack/localstack").json(true)), "privileged")
}

func TestWorkersThatAnOldCrossplaneWouldIgnoreAreWarnedOf(t *testing.T) {
	for value, want := range map[string][]string{
		"{version: 2.3.1, workers: 5}": {"awslab:crossplane.workers has no effect on Crossplane 2.3.1; remove it, or move to 2.4.0 or later"},
		"{version: 2.3.1}":             nil,
		"{version: 2.4.0, workers: 5}": nil,
	} {
		warnings := slices.DeleteFunc(run(t, "lab", "crossplane: "+value).warnings, func(text string) bool { return !strings.Contains(text, "workers") })
		assert.ElementsMatch(t, want, warnings, value)
	}
}

func TestOrderLetsAFirstInstallAndADestroyWork(t *testing.T) {
	p := run(t, "lab", gitOps(t, ""))
	find := func(ref string) registered {
		kind, name, _ := strings.Cut(ref, " ")
		return p.find(t, kind, name)
	}
	for _, chain := range [][]string{
		{"Namespace crossplane-system", "Release crossplane", "DeploymentRuntimeConfig provider-aws", "Provider crossplane-contrib-provider-family-aws", "Provider provider-aws-s3", "ProviderConfig default", "Application argocd/awslab"},
		{"Deployment localstack/localstack", "Secret crossplane-system/localstack-creds", "ClusterProviderConfig default"},
		{"Function function-go-templating", "Composition workloads.platform.io", "CompositeResourceDefinition workloads.platform.io", "Application argocd/awslab"},
		{"Provider provider-aws-s3", "CompositeResourceDefinition workloads.platform.io"},
		{"StatefulSet argocd/argocd-application-controller", "AppProject argocd/awslab", "Application argocd/awslab"},
	} {
		for i := 1; i < len(chain); i++ {
			assert.True(t, p.follows(find(chain[i]), find(chain[i-1])), "%s comes after %s", chain[i], chain[i-1])
		}
	}
	assert.False(t, p.follows(find("Provider provider-aws-s3"), find("Deployment localstack/localstack")), "they start side by side")
	guard := find("ConfigMap crossplane-system/awslab-guard")
	for _, r := range p.resources {
		if strings.Contains(r.urn, "$kubernetes:") && r.urn != guard.urn {
			assert.True(t, p.follows(guard, r), "a destroy must meet the guard before %s", r.urn)
		}
	}
}

func TestSecretsReachPulumiOnlyAsSecrets(t *testing.T) {
	p := run(t, "lab", sealed, teams, gitOps(t, ""))
	var plain, all strings.Builder
	for _, r := range p.resources {
		plain.Write(r.json(false))
		all.Write(r.json(true))
	}
	for _, secret := range []string{"hidden-token", "hidden-password", "-----BEGIN PRIVATE KEY-----hidden-key\n"} {
		encoded := base64.StdEncoding.EncodeToString([]byte(secret))
		assert.Contains(t, all.String(), encoded)
		assert.NotContains(t, plain.String(), encoded)
	}
	assert.NotContains(t, plain.String(), "hidden-")
	assert.Contains(t, p.find(t, "Deployment", "localstack/localstack").at("spec.template.spec.containers.0.image"), "localstack-pro")
}

func TestALabWithEverythingOnRequestsUnder900m(t *testing.T) {
	p := run(t, "lab", sealed, gitOps(t, "nodePath: /repo"))
	var total int64
	for _, r := range p.resources {
		text := r.json(true)
		if r.kind == "Provider" {
			text = p.find(t, "DeploymentRuntimeConfig", "provider-aws").json(true)
		}
		for _, m := range regexp.MustCompile(`"requests":\{"cpu":"(\w+)"`).FindAllSubmatch(text, -1) {
			total += new(resource.MustParse(string(m[1]))).MilliValue()
		}
	}
	// LocalStack's init container ends before it starts.
	assert.Less(t, total-200, int64(900))
	assert.Greater(t, total, int64(600))
}

func TestProductionReservesMemoryButLittleCPU(t *testing.T) {
	p := run(t, "prod", testutil.AWS, "production: true")
	assert.JSONEq(t, `{"limits":{"cpu":"1","memory":"1Gi"},"requests":{"cpu":"50m","memory":"1Gi"}}`,
		p.find(t, "DeploymentRuntimeConfig", "provider-aws").at("spec.deploymentTemplate.spec.template.spec.containers.0.resources"))
}

func TestAnExternalIDIsSecretInTheStateAndInMessages(t *testing.T) {
	chain := func(id string) string {
		return strings.Replace(testutil.AWS, "clusterName",
			"assumeRoleChain: [{roleArn: 'arn:aws:iam::012345678901:role/next', externalId: "+id+"}], clusterName", 1)
	}
	config := run(t, "prod", chain("hidden-id")).find(t, "ClusterProviderConfig", "default")
	assert.Contains(t, string(config.json(true)), "hidden-id")
	assert.NotContains(t, string(config.json(false)), "hidden-id")
	_, err := try(t, "prod", "kubeContext: test", chain("hidden id"))
	require.ErrorContains(t, err, "externalId: is not an external id")
	assert.NotContains(t, err.Error(), "hidden")
	assert.NotEmpty(t, testutil.Config(t, "prod", chain("{secure: 'v1:abc'}")).AWS.AssumeRoleChain[0].ExternalID)
}

func TestLoadedPackagesPinTheStacksOwnAndAddOthers(t *testing.T) {
	digest := "@sha256:" + strings.Repeat("a", 64)
	s3, mine := versions.PackageSource+"provider-aws-s3:v2.6.0"+digest, versions.PackageSource+"function-mine:v0.0.0"+digest
	p := run(t, "lab", "loadedPackages: [{kind: Provider, name: provider-aws-s3, source: '"+s3+"'}, "+
		"{kind: Function, name: function-mine, source: '"+mine+"'}]")
	assert.Equal(t, `"`+s3+`"`, p.find(t, "Provider", "provider-aws-s3").at("spec.package"))
	assert.NotContains(t, p.find(t, "Provider", "provider-aws-sqs").at("spec.package"), "@")
	assert.Equal(t, `"`+mine+`"`, p.find(t, "Function", "function-mine").at("spec.package"))
}

func TestRealAWSHasNothingOfALab(t *testing.T) {
	for name, p := range stacks(t) {
		if strings.HasPrefix(name, "lab") {
			continue
		}
		for _, r := range p.resources {
			if r.kind != "Composition" {
				assert.NotRegexp(t, `(?i)localstack|skip_|aws_access_key|AWS_ENDPOINT_URL|max-concurrent-reconciles`, string(r.json(true)), r.urn)
			}
		}
		var spec struct{ Credentials struct{ Source string } }
		require.NoError(t, json.Unmarshal([]byte(p.find(t, "ClusterProviderConfig", "default").at("spec")), &spec))
		assert.Equal(t, map[string]string{"staging": "PodIdentity", "prod": "IRSA"}[name], spec.Credentials.Source)
		assert.JSONEq(t, `{"allowEmpty":false,"prune":false,"selfHeal":true}`, p.find(t, "Application", "argocd/awslab").at("spec.syncPolicy.automated"))
		assert.Equal(t, "null", p.find(t, "Application", "argocd/awslab").at("metadata.finalizers"))
	}
}

func TestTeamProjectIsLimitedToItsNamespacesAndTheCatalog(t *testing.T) {
	project := run(t, "lab", teams, gitOps(t, "")).find(t, "AppProject", "argocd/team-shop")
	assert.JSONEq(t, `[{"namespace":"shop","server":"https://kubernetes.default.svc"}]`, project.at("spec.destinations"))
	assert.Equal(t, "null", project.at("spec.clusterResourceWhitelist"))
	assert.NotRegexp(t, `\*|upbound`, project.at("spec.namespaceResourceWhitelist"))
	assert.Contains(t, project.at("spec.namespaceResourceWhitelist"), `"Workload"`)
}

func TestNetworkPolicyAllowsOnlyDNSAndLocalStackBesidesTheAPIServer(t *testing.T) {
	policy := run(t, "lab", sealed).find(t, "NetworkPolicy", "crossplane-system/provider-aws")
	assert.Equal(t, []string{`"port":53`, `"port":53`, `"port":4566`, `"port":4567`}, regexp.MustCompile(`"port":\d+`).FindAllString(policy.at("spec.egress"), -1))
	assert.JSONEq(t, `["Egress"]`, policy.at("spec.policyTypes"))
}

func TestBadConfigRegistersNothing(t *testing.T) {
	for says, entries := range map[string][]string{
		"AWSLAB_CLUSTER_FILE, or name a cluster": nil,
		`did you mean "region"`:                  {"kubeContext: test", "regoin: x"},
		"cannot be set together":                 {"kubeContext: test", testutil.AWS, "localstack: {}"},
	} {
		p, err := try(t, "lab", entries...)
		assert.ErrorContains(t, err, says)
		assert.Empty(t, p.resources)
	}
}

func TestAComponentsPodSettingsReplaceTheStacks(t *testing.T) {
	own := func(name string) string { return "priorityClassName: " + name + ", tolerations: [], " }
	p := run(t, "lab", "nodeSelector: {pool: platform}", "tolerations: [{operator: Exists}]", "priorityClassName: stack",
		"imagePullSecrets: [{name: images}]", "packagePullSecrets: packages",
		"crossplane: {"+own("crossplane")+"}", "provider: {"+own("provider")+"packagePullSecrets: [aws]}",
		"localstack: {"+own("localstack")+"ingress: {"+own("ingress")+"}}", "catalog: {"+own("catalog")+"}",
		gitOps(t, own("gitops")))
	const pod, runtime = "spec.template.spec.", "spec.deploymentTemplate.spec.template.spec."
	for _, c := range [][4]string{
		{"Release", "crossplane", "values.", "crossplane"},
		{"DeploymentRuntimeConfig", "provider-aws", runtime, "provider"},
		{"DeploymentRuntimeConfig", "function-go-templating", runtime, "catalog"},
		{"Deployment", "localstack/localstack", pod, "localstack"},
		{"Deployment", "crossplane-system/awslab-prober", pod, "localstack"},
		{"Deployment", "awslab-ingress/traefik", pod, "ingress"},
		{"StatefulSet", "argocd/argocd-application-controller", pod, "gitops"},
	} {
		r := p.find(t, c[0], c[1])
		assert.Equal(t, `"`+c[3]+`"`, r.at(c[2]+"priorityClassName"), c[1])
		assert.Equal(t, "null", r.at(c[2]+"tolerations"), c[1])
		assert.Equal(t, `"platform"`, r.at(c[2]+"nodeSelector.pool"), c[1])
		assert.Contains(t, r.at(c[2]+"imagePullSecrets"), `"images"`, c[1])
	}
	const secrets = "spec.packagePullSecrets"
	assert.JSONEq(t, `[{"name":"aws"},{"name":"images"}]`, p.find(t, "Provider", "provider-aws-s3").at(secrets))
	assert.JSONEq(t, `[{"name":"images"},{"name":"packages"}]`, p.find(t, "Function", "function-go-templating").at(secrets))
}

func TestTheOutputsDescribeWhatIsInstalled(t *testing.T) {
	for name, p := range stacks(t) {
		data, err := json.Marshal(p.outputs)
		require.NoError(t, err)
		out, err := outputs.Decode(data)
		require.NoError(t, err)
		installed := map[string][]string{}
		for _, r := range p.resources {
			installed[r.kind] = append(installed[r.kind], r.name)
		}
		providers := []string{kube.FamilyProvider}
		for _, service := range out.Services {
			providers = append(providers, kube.ProviderName(service))
		}
		assert.ElementsMatch(t, providers, installed["Provider"], name)
		assert.ElementsMatch(t, out.ProviderConfigs, installed["ClusterProviderConfig"], name)
		assert.Contains(t, p.find(t, "Provider", kube.FamilyProvider).at("spec.package"), ":"+out.Versions.Provider)
		assert.Contains(t, p.find(t, "Function", kube.Function).at("spec.package"), ":"+out.Versions.Function)
		assert.Contains(t, installed["Namespace"], out.Namespaces.Crossplane, name)
		if out.Lab {
			assert.Subset(t, installed["Namespace"], []string{out.Namespaces.LocalStack, out.Namespaces.Ingress}, name)
			image := p.find(t, "Deployment", "localstack/localstack").at("spec.template.spec.containers.0.image")
			assert.Equal(t, `"`+out.Versions.LocalStackImage+`"`, image, name)
		}
	}
}
