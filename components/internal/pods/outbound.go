package pods

import (
	"maps"
	"slices"

	corev1 "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/core/v1"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	k8sv1 "k8s.io/api/core/v1"

	"k8s-lab.local/awslab/components/cluster"
	"k8s-lab.local/awslab/internal/kube/network"
)

const caVolume = "awslab-ca"

// Outbound gives a container that calls out of the cluster its proxy and certificates. With neither, it adds nothing.
type Outbound struct {
	cluster.Network
	// Namespace and ConfigMap are where the certificates go.
	Namespace, ConfigMap string
}

// NewBundle adds the ConfigMap, and returns what the pod must come after.
func (o Outbound) NewBundle(
	ctx *pulumi.Context, self *cluster.Part, after pulumi.ResourceArrayInput,
) (pulumi.ResourceArrayInput, error) {
	if o.CABundle == "" {
		return after, nil
	}
	bundle, err := corev1.NewConfigMap(ctx, self.Name(o.Namespace, o.ConfigMap), &corev1.ConfigMapArgs{
		Metadata: self.Meta(o.Namespace, o.ConfigMap),
		Data:     pulumi.StringMap{network.CAFile: pulumi.String(o.CABundle + "\n")},
	}, self.Child(after))
	if err != nil {
		return nil, err
	}
	return cluster.Join(after, cluster.Created(bundle)), nil
}

// Variables are the container's, by name.
func (o Outbound) Variables() map[string]string {
	// Kubernetes fills in the address of its API server, which need not be a private one.
	variables := o.Network.Env("$(KUBERNETES_SERVICE_HOST)")
	if o.CABundle != "" {
		// A program reads its certificates once, so new ones must restart the pod.
		variables["AWSLAB_NETWORK_REVISION"] = o.Sum()
	}
	return variables
}

// Env is Variables as an Input.
func (o Outbound) Env() (env corev1.EnvVarArray) {
	variables := o.Variables()
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		env = append(env, Env(name, variables[name]))
	}
	return env
}

// Volumes are the pod's.
func (o Outbound) Volumes() corev1.VolumeArray {
	if o.CABundle == "" {
		return nil
	}
	source := corev1.ConfigMapVolumeSourceArgs{Name: pulumi.String(o.ConfigMap)}
	return corev1.VolumeArray{corev1.VolumeArgs{Name: pulumi.String(caVolume), ConfigMap: source}}
}

// Mounts are the container's.
func (o Outbound) Mounts() corev1.VolumeMountArray {
	if o.CABundle == "" {
		return nil
	}
	return corev1.VolumeMountArray{
		corev1.VolumeMountArgs{Name: pulumi.String(caVolume), MountPath: pulumi.String(network.CADir)},
	}
}

// AddTo gives all of it to a container of a pod that arrived as YAML.
func (o Outbound) AddTo(pod *k8sv1.PodSpec, container *k8sv1.Container) {
	variables := o.Variables()
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		container.Env = append(container.Env, k8sv1.EnvVar{Name: name, Value: variables[name]})
	}
	if o.CABundle == "" {
		return
	}
	volume := k8sv1.Volume{Name: caVolume}
	volume.ConfigMap = &k8sv1.ConfigMapVolumeSource{LocalObjectReference: k8sv1.LocalObjectReference{Name: o.ConfigMap}}
	pod.Volumes = append(pod.Volumes, volume)
	container.VolumeMounts = append(container.VolumeMounts, k8sv1.VolumeMount{Name: caVolume, MountPath: network.CADir})
}
