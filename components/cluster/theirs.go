package cluster

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"

	"github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi/internals"
	"k8s.io/client-go/tools/clientcmd/api"

	"k8s-lab.local/awslab/internal/kube"
)

// A provider of the caller's only says where the cluster is. If it applied the objects too, a new
// address or CA would make Pulumi replace each of them, which ends in deleting the one that exists.
// So they are applied by a twin: a provider with the same settings, which knows the cluster by its ID.

// useProvider connects through Args.Provider. An empty component records the
// cluster in the stack's state, as our own provider otherwise does.
func (c *Cluster) useProvider(name string, opts []pulumi.ResourceOption) (err error) {
	c.Provider, c.connection = c.Args.Provider, &connection{}
	t := twin{
		name: c.recordName(name), of: c.Provider, connection: c.connection,
		takesOver: c.state.resources[recordType+"::"+c.recordName(name)],
		connect: func(raw *api.Config, contextName string) (id string, moved bool, err error) {
			id, err = c.connect(name, raw, contextName)
			return id, c.moved.Load(), err
		},
	}
	c.applier, c.UID, err = c.newTwin(t, recordType, opts...)
	return err
}

// useProviderOption connects a component through a provider that was given to it as an option.
func (p *Part) useProviderOption(token string, provider pulumi.ProviderResource) (err error) {
	c, name := p.cluster, p.cluster.prefix+p.name+":connection"
	p.connection = &connection{}
	t := twin{
		name: name, of: provider, connection: p.connection,
		takesOver: c.state.resources[token+"::"+p.name],
		connect: func(raw *api.Config, contextName string) (id string, moved bool, err error) {
			client, err := c.newClient(raw, contextName)
			if err != nil {
				return "", false, err
			}
			id, err = p.connection.open(c.waits, client)
			was := c.state.identifiers[connectionType+"::"+name]
			return id, was != "" && was != id, err
		},
	}
	p.provider, _, err = c.newTwin(t, connectionType, pulumi.Parent(p.resource))
	return err
}

// twin describes the twin of one provider.
type twin struct {
	// name is that of the component which records the cluster's ID.
	name       string
	of         pulumi.ProviderResource
	connection *connection
	// takesOver is true if the state may have objects that the caller's provider applied.
	takesOver bool
	// connect opens the connection, and says whether the state's objects are in another cluster.
	connect func(raw *api.Config, contextName string) (id string, moved bool, err error)
}

// reached is what a twin learns from the caller's provider.
type reached struct {
	settings settings
	// id is the cluster's, and is empty if there is none to connect to.
	id string
}

// newTwin registers the record and the twin, settles the connection, and returns the cluster's ID.
func (c *Cluster) newTwin(
	t twin, token string, opts ...pulumi.ResourceOption,
) (_ pulumi.ProviderResource, id pulumi.StringOutput, _ error) {
	var record pulumi.ResourceState
	if err := c.ctx.RegisterComponentResource(token, t.name, &record, opts...); err != nil {
		return nil, id, err
	}
	if c.isolated() || c.PlanOnly {
		// There are no settings to read.
		t.connection.settled = t.of.URN()
		return t.of, t.of.URN().ApplyT(func(pulumi.URN) string { return "" }).(pulumi.StringOutput), nil
	}
	// The SDK leaves out a setting that is nil only if its Output depends on no resource.
	// Otherwise the provider would get the text "null".
	found := pulumi.Any(true).ApplyT(func(any) (any, error) {
		urn, err := internals.UnsafeAwaitOutput(c.ctx.Context(), t.of.URN())
		if err != nil {
			return nil, err
		}
		return c.reach(t, urn.Value.(pulumi.URN))
	})
	provider, err := kubernetes.NewProvider(c.ctx, t.name+twinSuffix, twinArgs(found),
		pulumi.Parent(&record), pulumi.DependsOn([]pulumi.Resource{t.of}))
	if err != nil {
		return nil, id, err
	}
	// The record comes second, so that an interrupted move to another cluster is still seen as one.
	id = pulumi.All(provider.URN(), found).ApplyT(func(values []any) (string, error) {
		id := values[1].(reached).id
		if id == "" {
			return "", nil
		}
		return id, c.ctx.RegisterResourceOutputs(&record, pulumi.Map{idOutput: pulumi.String(id)})
	}).(pulumi.StringOutput)
	t.connection.settled = id.ApplyT(func(string) pulumi.URN { return "" }).(pulumi.URNOutput)
	return provider, id, nil
}

// reach connects as the caller's provider does, and chooses the settings by which Pulumi
// decides whether objects have to be replaced.
func (c *Cluster) reach(t twin, urn pulumi.URN) (r reached, err error) {
	r.settings, err = c.settingsOf(urn)
	if err != nil {
		return r, err
	}
	moved := false
	if r.settings.known() && r.settings.text("renderYamlToDirectory") == "" {
		raw, contextName, err := r.settings.kubeconfig()
		if err != nil {
			return r, err
		}
		r.id, moved, err = t.connect(raw, contextName)
		if err != nil {
			return r, err
		}
	}
	if moved {
		r.settings[idOutput] = r.id
		return r, nil
	}

	// Any change of the identifier replaces everything, so the twin keeps the one that the objects were made with.
	identifier := c.state.identifiers[providerType+"::"+t.name+twinSuffix]
	if identifier == "" && t.takesOver {
		identifier = c.state.identifiers[string(urn)]
	}
	delete(r.settings, idOutput)
	identifier = cmp.Or(identifier, r.id)
	if identifier != "" {
		r.settings[idOutput] = identifier
	}
	// Objects that were made with no identifier are replaced if the old and the new kubeconfig differ in their
	// cluster's entry. With an empty name the provider finds no entry to compare, and still follows the context.
	if _, set := r.settings["cluster"]; !set {
		r.settings["cluster"] = ""
	}
	return r, nil
}

func twinArgs(found pulumi.Output) *kubernetes.ProviderArgs {
	text := func(key string) pulumi.StringPtrInput { return setting[string](found, key).(pulumi.StringPtrOutput) }
	flag := func(key string) pulumi.BoolPtrInput { return setting[bool](found, key).(pulumi.BoolPtrOutput) }
	helm := setting[kubernetes.HelmReleaseSettings](found, "helmReleaseSettings")
	client := setting[kubernetes.KubeClientSettings](found, "kubeClientSettings")
	kubeconfig := found.ApplyT(func(r any) pulumi.StringOutput {
		s := r.(reached).settings
		if !s.known() {
			return unknownText()
		}
		return pulumi.ToSecret(pulumi.String(s.text("kubeconfig"))).(pulumi.StringOutput)
	})
	return &kubernetes.ProviderArgs{
		Kubeconfig:                  kubeconfig.(pulumi.StringOutput),
		Context:                     text("context"),
		Cluster:                     text("cluster"),
		ClusterIdentifier:           text(idOutput),
		Namespace:                   text("namespace"),
		RenderYamlToDirectory:       text("renderYamlToDirectory"),
		AlwaysRender:                flag("alwaysRender"),
		DeleteUnreachable:           flag("deleteUnreachable"),
		SkipUpdateUnreachable:       flag("skipUpdateUnreachable"),
		EnablePatchForce:            flag("enablePatchForce"),
		EnableServerSideApply:       flag("enableServerSideApply"),
		SuppressDeprecationWarnings: flag("suppressDeprecationWarnings"),
		SuppressHelmHookWarnings:    flag("suppressHelmHookWarnings"),
		HelmReleaseSettings:         helm.(kubernetes.HelmReleaseSettingsPtrOutput),
		KubeClientSettings:          client.(kubernetes.KubeClientSettingsPtrOutput),
		// newProvider has the reasons for these.
		EnableConfigMapMutable: pulumi.Bool(true),
		EnableSecretMutable:    pulumi.Bool(true),
		UpsertExistingObjects:  pulumi.Bool(true),
	}
}

// setting is one of the settings that were found, as the Output type that Pulumi has for *T.
func setting[T any](found pulumi.Output, key string) pulumi.Output {
	return found.ApplyT(func(r any) (value *T, _ error) {
		given := r.(reached).settings[key]
		if plain, ok := given.(T); ok {
			return &plain, nil
		}
		data, err := json.Marshal(given)
		if text, ok := given.(string); ok {
			// Pulumi may keep a switch or an object as JSON text.
			data = []byte(text)
		}
		if err == nil {
			err = json.Unmarshal(data, &value)
		}
		if err != nil {
			return nil, fmt.Errorf("cannot read the provider's setting %s: %w", key, err)
		}
		return value, nil
	})
}

// settings are a provider's. One that a preview does not know yet is nil.
type settings map[string]any

// settingsOf asks Pulumi for them, since the SDK's Provider type does not expose them.
func (c *Cluster) settingsOf(provider pulumi.URN) (settings, error) {
	request := struct {
		URN string `pulumi:"urn"`
	}{string(provider)}
	var found struct {
		State map[string]any `pulumi:"state"`
	}
	if _, err := c.ctx.InvokePackageRaw("pulumi:pulumi:getResource", request, &found, ""); err != nil {
		return nil, fmt.Errorf("cannot read the settings of provider %s: %w", provider, err)
	}
	if found.State == nil {
		return settings{}, nil
	}
	return found.State, nil
}

func (s settings) text(key string) string {
	text, _ := s[key].(string)
	return text
}

// known reports whether the settings say yet where objects go.
func (s settings) known() bool {
	for _, key := range []string{"kubeconfig", "context", "cluster", "renderYamlToDirectory"} {
		value, set := s[key]
		if set && value == nil {
			return false
		}
	}
	return true
}

func (s settings) kubeconfig() (raw *api.Config, contextName string, err error) {
	// The provider takes a path or the content under the same key.
	rules := kube.Rules(s.text("kubeconfig"))
	_, notAFile := os.Stat(rules.ExplicitPath)
	if notAFile != nil && rules.ExplicitPath != "" {
		raw, err = parseKubeconfig(s.text("kubeconfig"))
	} else {
		raw, err = rules.Load()
	}
	if err != nil {
		return nil, "", err
	}
	contextName = cmp.Or(s.text("context"), raw.CurrentContext)
	chosen := raw.Contexts[contextName]
	if chosen != nil {
		chosen.Cluster = cmp.Or(s.text("cluster"), chosen.Cluster)
	}
	return raw, contextName, nil
}
