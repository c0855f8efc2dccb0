package automation

import (
	"context"
	"encoding/json"

	"github.com/pulumi/pulumi/sdk/v3/go/common/apitype"

	"k8s-lab.local/awslab/internal/kube"
)

// Owner returns the ID that marks the stack's objects, and whether its state has any.
// A stack that was last updated by the first release has no ID.
func (s *Stack) Owner(ctx context.Context) (id string, hasObjects bool, _ error) {
	exported, err := s.Export(ctx)
	if err != nil {
		return "", false, explain(err)
	}
	var state apitype.DeploymentV3
	if err := json.Unmarshal(exported.Deployment, &state); err != nil {
		return "", false, err
	}
	for _, r := range state.Resources {
		if r.Type == kube.OwnerType {
			id, _ = r.Outputs[kube.OwnerOutput].(string)
		}
		hasObjects = hasObjects || kube.IsStackObject(string(r.URN))
	}
	return id, hasObjects, nil
}
