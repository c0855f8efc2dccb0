package cluster

import (
	"cmp"
	"errors"
	"fmt"
	"os"

	"github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/client-go/tools/clientcmd/api"

	"k8s-lab.local/awslab/components/arg"
	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/internal/suggest"
	"k8s-lab.local/awslab/internal/ui"
)

// newProvider registers the cluster's own Kubernetes provider.
func (c *Cluster) newProvider(name string, opts []pulumi.ResourceOption) (err error) {
	c.connection = &connection{immediate: true, settled: pulumi.URN("").ToURNOutput()}
	c.UID = pulumi.String("").ToStringOutput()
	args := &kubernetes.ProviderArgs{
		// If this is left out, the SDK copies KUBECONFIG, which may be a list of files.
		Kubeconfig:             pulumi.String(c.Kubeconfig),
		Context:                pulumi.String(c.Context),
		EnableConfigMapMutable: pulumi.Bool(true),
		EnableSecretMutable:    pulumi.Bool(true),
		// An interrupted update leaves objects that the state lacks. The
		// ownership guard has checked that any object which exists is ours.
		UpsertExistingObjects: pulumi.Bool(true),
		// A stale entry in the user's own list of repositories would fail the install.
		HelmReleaseSettings: kubernetes.HelmReleaseSettingsArgs{RepositoryConfigPath: pulumi.String(os.DevNull)},
	}
	switch {
	case c.PlanOnly:
		// A provider with unknown settings contacts nothing.
		args.Kubeconfig = unknownText()
	case c.KubeconfigContent != nil:
		c.connection.immediate = false
		content := c.KubeconfigContent.ToStringOutput()
		c.UID = pulumi.Unsecret(content.ApplyT(func(content string) (string, error) {
			if c.isolated() {
				return "", nil
			}
			raw, err := parseKubeconfig(content)
			if err != nil {
				return "", err
			}
			return c.connect(name, raw, cmp.Or(c.Context, raw.CurrentContext))
		})).(pulumi.StringOutput)
		args.ClusterIdentifier = c.UID
		id := c.state.clusters[c.recordName(name)]
		if id != "" && cmp.Or(c.Confirm, id) == id {
			// connect refuses any other cluster. An unknown ID would make a preview replace every object.
			args.ClusterIdentifier = pulumi.String(id)
		}
		// It is marked secret once it is known, because Pulumi's mocks reject a secret that is unknown.
		args.Kubeconfig = pulumi.Unsecret(pulumi.All(content, c.UID)).ApplyT(func(values []any) pulumi.StringOutput {
			return pulumi.ToSecret(pulumi.String(values[0].(string))).(pulumi.StringOutput)
		}).(pulumi.StringOutput)
	case !c.isolated():
		raw, err := kube.Rules(c.Kubeconfig).Load()
		if err != nil {
			return fmt.Errorf("cannot read the kubeconfig: %w", err)
		}
		c.ID, err = c.connect(name, raw, c.Context)
		if err != nil {
			return err
		}
		c.UID, args.ClusterIdentifier = pulumi.String(c.ID).ToStringOutput(), pulumi.String(c.ID)
	}
	c.Provider, err = kubernetes.NewProvider(c.ctx, c.recordName(name), args, opts...)
	if err != nil {
		return err
	}
	c.applier = c.Provider
	if !c.connection.immediate {
		// The provider is registered only after connect has returned, since its Kubeconfig waits for UID.
		c.connection.settled = c.Provider.URN()
	}
	return nil
}

func unknownText() pulumi.StringOutput {
	return pulumi.UnsafeUnknownOutput(nil).ApplyT(func(any) string { return "" }).(pulumi.StringOutput)
}

func (c *Cluster) connect(name string, raw *api.Config, contextName string) (string, error) {
	client, err := c.newClient(raw, contextName)
	if err != nil {
		return "", err
	}
	id, err := c.connection.open(c.waits, client)
	if err != nil {
		return "", err
	}
	_ = c.ctx.Log.Info("using context "+ui.Line(contextName), nil)
	return id, c.translate(c.refuseMove(name, contextName, id))
}

// newClient connects to a context. If there is none of that name, its error names the argument to correct.
func (c *Cluster) newClient(raw *api.Config, contextName string) (*Client, error) {
	client, err := kube.ConnectWith(raw, contextName)
	missing, ok := errors.AsType[*kube.NoContextError](err)
	if !ok {
		return client, err
	}
	hint := arg.Errorf("it has no contexts, so set KUBECONFIG or %s", arg.Kubeconfig)
	if len(missing.Known) > 0 {
		hint = errors.New(suggest.Hint(contextName, missing.Known))
	}
	return nil, c.translate(arg.Errorf("%s: the kubeconfig has no context %q; %w", arg.Context, contextName, hint))
}

func parseKubeconfig(content string) (*api.Config, error) {
	raw, err := clientcmd.Load([]byte(content))
	if err != nil || len(raw.Contexts) == 0 {
		// The parser's message may quote a credential, so it is left out.
		return nil, errors.New("cluster: the kubeconfig's content is not YAML or JSON with a context; " +
			"for the path of a file, set Args.Kubeconfig")
	}
	return raw, nil
}
