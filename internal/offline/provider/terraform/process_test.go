package terraform

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/vendored/opentofu/configs/configschema"
	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/vendored/tfplugin5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/zclconf/go-cty/cty"
	"google.golang.org/grpc"
)

// slowTerraform takes a minute for each call, and then tells whether the call was cancelled.
type slowTerraform struct {
	tfplugin5.ProviderClient
	ended chan error
}

func (s slowTerraform) work(ctx context.Context) {
	time.Sleep(time.Minute)
	s.ended <- ctx.Err()
}

func (s slowTerraform) ReadResource(
	ctx context.Context, _ *tfplugin5.ReadResource_Request, _ ...grpc.CallOption,
) (*tfplugin5.ReadResource_Response, error) {
	s.work(ctx)
	return &tfplugin5.ReadResource_Response{}, nil
}

func (s slowTerraform) PlanResourceChange(
	ctx context.Context, _ *tfplugin5.PlanResourceChange_Request, _ ...grpc.CallOption,
) (*tfplugin5.PlanResourceChange_Response, error) {
	s.work(ctx)
	return &tfplugin5.PlanResourceChange_Response{}, nil
}

func TestACallerThatGivesUpDoesNotCancelAReadInTerraform(t *testing.T) {
	for name, call := range map[string]func(context.Context, *Process) error{
		"Read": func(ctx context.Context, p *Process) error {
			_, err := p.Read(ctx, "aws_s3_bucket", cty.EmptyObjectVal)
			return err
		},
		"Diff": func(ctx context.Context, p *Process) error {
			_, err := p.Diff(ctx, "aws_s3_bucket", &configschema.Block{}, cty.EmptyObjectVal, cty.EmptyObjectVal)
			return err
		},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				slow := slowTerraform{ended: make(chan error, 1)}
				ctx, cancel := context.WithTimeout(t.Context(), time.Second)
				defer cancel()
				require.ErrorIs(t, call(ctx, &Process{rpc: slow}), context.DeadlineExceeded)
				assert.Empty(t, slow.ended, "the caller has waited for the call's end")
				assert.NoError(t, <-slow.ended)
			})
		})
	}
}
