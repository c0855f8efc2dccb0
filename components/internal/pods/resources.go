package pods

import (
	corev1 "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/core/v1"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	k8sv1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"k8s-lab.local/awslab/internal/defaults"
)

// OrDefault returns given, unless it is empty.
func OrDefault(given k8sv1.ResourceRequirements, fallback defaults.Resources) k8sv1.ResourceRequirements {
	if len(given.Requests)+len(given.Limits) > 0 {
		return given
	}
	list := func(cpu, memory string) k8sv1.ResourceList {
		return k8sv1.ResourceList{"cpu": resource.MustParse(cpu), "memory": resource.MustParse(memory)}
	}
	return k8sv1.ResourceRequirements{
		Requests: list(fallback.CPU, fallback.Memory),
		Limits:   list(fallback.CPULimit, fallback.MemoryLimit),
	}
}

// Resources is OrDefault as an Input.
func Resources(given k8sv1.ResourceRequirements, fallback defaults.Resources) corev1.ResourceRequirementsArgs {
	r := OrDefault(given, fallback)
	return corev1.ResourceRequirementsArgs{Requests: quantities(r.Requests), Limits: quantities(r.Limits)}
}

// Fixed are the resources of a container that users cannot size.
func Fixed(cpu, memory, cpuLimit, memoryLimit string) corev1.ResourceRequirementsArgs {
	size := defaults.Resources{CPU: cpu, Memory: memory, CPULimit: cpuLimit, MemoryLimit: memoryLimit}
	return Resources(k8sv1.ResourceRequirements{}, size)
}

func quantities(list k8sv1.ResourceList) pulumi.StringMapInput {
	if len(list) == 0 {
		return nil
	}
	texts := pulumi.StringMap{}
	for name, quantity := range list {
		texts[string(name)] = pulumi.String(quantity.String())
	}
	return texts
}
