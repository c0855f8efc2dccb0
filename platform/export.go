package platform

import (
	"cmp"
	"encoding/json"
	"reflect"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"k8s-lab.local/awslab/platform/outputs"
	"k8s-lab.local/awslab/platform/provisioner"
)

// export publishes each field of outputs.Outputs, once the stack is usable.
func (s *stack) export() {
	all := s.guard.Ready.ApplyT(func([]pulumi.Resource) (map[string]any, error) {
		data, err := json.Marshal(s.outputs())
		if err != nil {
			return nil, err
		}
		var fields map[string]any
		err = json.Unmarshal(data, &fields)
		return fields, err
	}).(pulumi.MapOutput)
	for field := range reflect.TypeFor[outputs.Outputs]().Fields() {
		name := field.Tag.Get("json")
		s.ctx.Export(name, all.MapIndex(pulumi.String(name)))
	}
}

// outputs are those of the config, completed with what only the cluster knows and with the provisioner's policies.
func (s *stack) outputs() outputs.Outputs {
	out := s.cfg.Outputs()
	out.ClusterID = s.cluster.ID
	out.Provisioner = provisioner.Policies(s.cfg)
	if s.cfg.Lab() && s.ingress.Class.Namespace == "" {
		// The cluster's own controller serves the Ingress, so there is no Traefik of ours.
		route := s.cfg.LocalStack.Ingress
		out.Namespaces.Ingress = ""
		out.Endpoints.External = cmp.Or(route.URL, "http://"+route.Host)
	}
	return out
}
