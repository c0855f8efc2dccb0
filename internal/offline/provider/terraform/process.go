// Package terraform drives terraform-provider-aws, which the real provider embeds,
// over its plugin protocol.
package terraform

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"

	"github.com/hashicorp/go-hclog"
	"github.com/hashicorp/go-plugin"
	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/vendored/opentofu/configs/configschema"
	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/vendored/opentofu/plans/objchange"
	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/vendored/tfplugin5"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/msgpack"
	"google.golang.org/grpc"

	"k8s-lab.local/awslab/internal/run"
)

// Process is a running terraform-provider-aws.
type Process struct {
	client *plugin.Client
	rpc    tfplugin5.ProviderClient
	meta   *tfplugin5.DynamicValue
}

type grpcPlugin struct{ plugin.NetRPCUnsupportedPlugin }

func (grpcPlugin) GRPCServer(*plugin.GRPCBroker, *grpc.Server) error { return errors.ErrUnsupported }

func (grpcPlugin) GRPCClient(_ context.Context, _ *plugin.GRPCBroker, conn *grpc.ClientConn) (any, error) {
	return tfplugin5.NewProviderClient(conn), nil
}

// GCPercent is a process's GOGC. Most of its heap is schemas that never change. The default would double that,
// and with much less, a busy process spends most of its time marking them.
var GCPercent = 35

func launch(binary string) (*Process, error) {
	cmd := exec.Command(binary) //nolint:noctx // it lives until Close
	cmd.Env = append(os.Environ(), fmt.Sprint("GOGC=", GCPercent), "AWS_EC2_METADATA_DISABLED=true", "TF_LOG=off",
		"TF_LOG_SDK=off", "TF_LOG_PROVIDER_AWS=off")
	p := &Process{client: plugin.NewClient(&plugin.ClientConfig{
		HandshakeConfig: plugin.HandshakeConfig{
			MagicCookieKey:   "TF_PLUGIN_MAGIC_COOKIE",
			MagicCookieValue: "d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2",
		},
		VersionedPlugins: map[int]plugin.PluginSet{5: {"provider": grpcPlugin{}}},
		AllowedProtocols: []plugin.Protocol{plugin.ProtocolGRPC},
		Cmd:              cmd, SkipHostEnv: true,
		// This level has Terraform's panics and exit status. The lower ones have resources' values.
		Logger: hclog.New(&hclog.LoggerOptions{Name: "terraform", Level: hclog.Error}),
	})}
	conn, err := p.client.Client()
	if err == nil {
		var client any
		client, err = conn.Dispense("provider")
		p.rpc, _ = client.(tfplugin5.ProviderClient)
	}
	if err != nil {
		p.Close()
		return nil, fmt.Errorf("cannot start the Terraform provider: %w", err)
	}
	return p, nil
}

// Start launches a process with the settings of a Terraform provider block.
func Start(ctx context.Context, binary string, schemas *Schemas, settings map[string]any) (*Process, error) {
	config, err := Value(blockOf(schemas.response.Provider.GetBlock()), settings)
	if err != nil {
		return nil, err
	}
	p, err := launch(binary)
	if err != nil {
		return nil, err
	}
	meta := schemas.response.ProviderMeta.GetBlock()
	if meta != nil {
		p.meta = encode(cty.NullVal(blockOf(meta).ImpliedType()))
	}
	response, err := p.rpc.Configure(ctx, &tfplugin5.Configure_Request{TerraformVersion: "1.5.5", Config: encode(config)})
	if err := failure(response.GetDiagnostics(), err); err != nil {
		p.Close()
		return nil, err
	}
	return p, nil
}

// Close ends the process.
func (p *Process) Close() { p.client.Kill() }

// Exited reports whether the process has ended.
func (p *Process) Exited() bool { return p.client.Exited() }

func encode(v cty.Value) *tfplugin5.DynamicValue {
	// Only marked or infinite values fail, and JSON makes neither.
	data, _ := msgpack.Marshal(v, v.Type())
	return &tfplugin5.DynamicValue{Msgpack: data}
}

func decode(v *tfplugin5.DynamicValue, t cty.Type) (cty.Value, error) {
	if len(v.GetMsgpack()) == 0 {
		return cty.NullVal(t), nil
	}
	return msgpack.Unmarshal(v.Msgpack, t)
}

func failure(diagnostics []*tfplugin5.Diagnostic, err error) error {
	for _, d := range diagnostics {
		if d.Severity == tfplugin5.Diagnostic_ERROR {
			err = errors.Join(err, errors.New(strings.TrimSpace(d.Summary+" "+d.Detail)))
		}
	}
	return err
}

// uncancelled makes a call that Terraform runs to its end, even if the caller stops waiting.
// A read that is cancelled halfway can panic, which ends the process and every other call to it.
func uncancelled[Request, Response any](
	ctx context.Context, call func(context.Context, Request, ...grpc.CallOption) (*Response, error), request Request,
) (*Response, error) {
	return run.Interruptible(ctx, func() (*Response, error) { return call(context.WithoutCancel(ctx), request) })
}

// Read refreshes a state. The result is null if the resource is gone.
func (p *Process) Read(ctx context.Context, resourceType string, state cty.Value) (cty.Value, error) {
	response, err := uncancelled(ctx, p.rpc.ReadResource,
		&tfplugin5.ReadResource_Request{TypeName: resourceType, CurrentState: encode(state), ProviderMeta: p.meta})
	if err := failure(response.GetDiagnostics(), err); err != nil {
		// Some resource types, such as a security group's rules, say in this way that the resource is gone.
		if strings.HasPrefix(err.Error(), "Missing Resource Identity After Read") {
			return cty.NullVal(state.Type()), nil
		}
		return state, err
	}
	return decode(response.NewState, state.Type())
}

// Change takes a resource from one state to another.
type Change struct {
	Type                   string
	Prior, Config, Planned cty.Value
	// Replaces names the changed arguments that only a new resource can have.
	Replaces []string
	// Fixes names those arguments in a creation.
	Fixes   []string
	private []byte
}

// Empty reports whether there is nothing to do.
func (c Change) Empty() bool { return same(c.Prior, c.Planned) }

// Deletion is the change that removes a resource.
func Deletion(resourceType string, state cty.Value) Change {
	gone := cty.NullVal(state.Type())
	return Change{Type: resourceType, Prior: state, Config: gone, Planned: gone}
}

// Validate returns what Terraform's own checks have against a configuration. The real provider does not run them,
// but most of them say what AWS refuses.
func (p *Process) Validate(ctx context.Context, resourceType string, config cty.Value) error {
	response, err := p.rpc.ValidateResourceTypeConfig(ctx,
		&tfplugin5.ValidateResourceTypeConfig_Request{TypeName: resourceType, Config: encode(config)})
	return failure(response.GetDiagnostics(), err)
}

// Diff works out the change from a state, null for none, to a configuration.
func (p *Process) Diff(
	ctx context.Context, resourceType string, schema *configschema.Block, prior, config cty.Value,
) (Change, error) {
	change := Change{Type: resourceType, Prior: prior, Config: config}
	response, err := uncancelled(ctx, p.rpc.PlanResourceChange, &tfplugin5.PlanResourceChange_Request{
		TypeName: resourceType, PriorState: encode(prior), Config: encode(config), ProviderMeta: p.meta,
		ProposedNewState: encode(objchange.ProposedNew(schema, prior, config)),
	})
	if err := failure(response.GetDiagnostics(), err); err != nil {
		return change, err
	}
	change.Planned, err = decode(response.PlannedState, prior.Type())
	if err != nil {
		return change, err
	}
	change.private = response.PlannedPrivate
	for _, path := range response.RequiresReplace {
		name := path.Steps[0].GetAttributeName()
		// A security group's rule with no source is reported under an empty name.
		switch {
		case name == "id" || name == "":
		case prior.IsNull():
			change.Fixes = append(change.Fixes, name)
		case !same(prior.GetAttr(name), change.Planned.GetAttr(name)):
			change.Replaces = append(change.Replaces, name)
		}
	}
	return change, nil
}

// Apply carries a change out. It returns the new state even with an error.
func (p *Process) Apply(ctx context.Context, c Change) (cty.Value, error) {
	response, err := p.rpc.ApplyResourceChange(ctx, &tfplugin5.ApplyResourceChange_Request{
		TypeName: c.Type, PriorState: encode(c.Prior), PlannedState: encode(c.Planned), Config: encode(c.Config),
		PlannedPrivate: c.private, ProviderMeta: p.meta,
	})
	if err != nil {
		return c.Prior, err
	}
	state, err := decode(response.NewState, c.Prior.Type())
	if err != nil {
		return c.Prior, err
	}
	return cty.UnknownAsNull(state), failure(response.Diagnostics, nil)
}
