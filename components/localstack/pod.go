package localstack

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strconv"

	appsv1 "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/apps/v1"
	corev1 "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/core/v1"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"k8s-lab.local/awslab/components/internal/inputs"
	"k8s-lab.local/awslab/components/internal/pods"
	"k8s-lab.local/awslab/internal/defaults"
	"k8s-lab.local/awslab/internal/kube"
)

const (
	dataDir  = "/var/lib/localstack"
	certsDir = "/opt/docker/tls"
	// saveSeconds is how long LocalStack may take to save its state as it stops.
	saveSeconds = 55
	// saveInterval is the pause, in seconds, between saves of the services that changed. The Pro image takes only
	// whole seconds. The free one would spin at zero, and a save holds up its service's requests and rewrites its file.
	saveInterval = "1"
)

// wipe empties the volume once for each epoch that `awslab reset` sets. It runs
// before LocalStack, which would otherwise save its state again as it stops.
const wipe = `cd ` + dataDir + `
if [ -n "$EPOCH" ] && [ "$EPOCH" != "$(cat .epoch 2>/dev/null)" ]; then
  rm -rf ./* ./.[!.]* && echo "$EPOCH" > .epoch
fi`

var (
	dataMount   = corev1.VolumeMountArgs{Name: pulumi.String("data"), MountPath: pulumi.String(dataDir)}
	certsMount  = corev1.VolumeMountArgs{Name: pulumi.String("docker-tls"), MountPath: pulumi.String(certsDir)}
	dockerMount = corev1.VolumeMountArgs{Name: pulumi.String("docker-data"), MountPath: pulumi.String("/var/lib/docker")}
)

func deploymentSpec(image string, args Args) *appsv1.DeploymentSpecArgs {
	resources := pods.Resources(args.Resources, defaults.LocalStack)
	mounts := corev1.VolumeMountArray{dataMount}
	volumes := corev1.VolumeArray{corev1.VolumeArgs{
		Name:                  dataMount.Name,
		PersistentVolumeClaim: corev1.PersistentVolumeClaimVolumeSourceArgs{ClaimName: pulumi.String(claimName)},
	}}
	initContainers := corev1.ContainerArray{resetContainer(image, resources)}
	if args.DockerSidecar {
		mounts = append(mounts, certsMount)
		volumes = append(volumes,
			corev1.VolumeArgs{Name: certsMount.Name, EmptyDir: corev1.EmptyDirVolumeSourceArgs{}},
			corev1.VolumeArgs{Name: dockerMount.Name, EmptyDir: corev1.EmptyDirVolumeSourceArgs{}})
		volumes = append(volumes, outbound(args).Volumes()...)
		initContainers = append(initContainers, dockerSidecar(args))
	}
	emulator := corev1.ContainerArgs{
		Name:                     pulumi.String(app),
		Image:                    pulumi.String(image),
		Env:                      environment(args),
		Resources:                resources,
		VolumeMounts:             mounts,
		StartupProbe:             pods.Probe(kube.LocalStackHealth, port, 1, 300),
		ReadinessProbe:           pods.Probe(kube.LocalStackHealth, port, 2, 5),
		LivenessProbe:            pods.Probe(kube.LocalStackHealth, port, 20, 6),
		TerminationMessagePolicy: pods.LogsOnError,
	}
	var containers corev1.ContainerArray
	if args.GatewayImage == "" {
		emulator.Ports = servicePort(port)
		containers = corev1.ContainerArray{emulator}
	} else {
		containers = corev1.ContainerArray{emulator, gatewayContainer(args)}
	}
	spec := pods.Single(app, pods.Place(&corev1.PodSpecArgs{
		AutomountServiceAccountToken:  pulumi.Bool(false),
		TerminationGracePeriodSeconds: pulumi.Int(saveSeconds + 5),
		Volumes:                       volumes,
		InitContainers:                initContainers,
		Containers:                    containers,
	}, args.Cluster.PodsOf(args.Pods)))
	// Two pods must never share the volume.
	spec.Strategy = appsv1.DeploymentStrategyArgs{Type: pulumi.String("Recreate")}
	return spec
}

// servicePort is the port that the Service leads to.
func servicePort(number int) corev1.ContainerPortArray {
	return corev1.ContainerPortArray{
		corev1.ContainerPortArgs{Name: pulumi.String("http"), ContainerPort: pulumi.Int(number)},
	}
}

func environment(args Args) corev1.EnvVarArray {
	debug := "0"
	if args.Debug {
		debug = "1"
	}
	env := corev1.EnvVarArray{
		pods.Env("DEBUG", debug),
		pods.Env("LOCALSTACK_HOST", fmt.Sprintf("%s:%d", Host, port)),
		// The only form of queue URL that both cluster DNS and Terraform accept.
		pods.Env("SQS_ENDPOINT_STRATEGY", "off"),
		// The Pro image reads the first of these, and the free image the second.
		pods.Env("PERSISTENCE", "1"),
		pods.Env("PERSIST_BASE_DIR", dataDir+"/persisted"),
		// So it is with these, whose defaults are 15 and 10 seconds.
		pods.Env("SNAPSHOT_FLUSH_INTERVAL", saveInterval),
		pods.Env("PERSIST_FREQUENCY", saveInterval),
		// LocalStack would otherwise cut its own shutdown short after five seconds.
		pods.Env("SHUTDOWN_TIMEOUT", strconv.Itoa(saveSeconds)),
		// Functions run on the node's own architecture, since an Arm node may be unable to emulate x86_64.
		pods.Env("LAMBDA_IGNORE_ARCHITECTURE", "1"),
		// The pod has the cluster's DNS, and needs no server of its own.
		pods.Env("DNS_ADDRESS", "0"),
		pods.Env("DISABLE_EVENTS", "1"),
		pods.Env("SKIP_SSL_CERT_DOWNLOAD", "1"),
	}
	if inputs.IsSet(args.AuthTokenInput) {
		// Four bytes of the token's hash restart the pod when it changes. They are too few to reveal it.
		revision := pulumi.Unsecret(args.AuthTokenInput.ToStringOutput().ApplyT(func(token string) string {
			return fmt.Sprintf("%.4x", sha256.Sum256([]byte(token)))
		})).(pulumi.StringOutput)
		env = append(env,
			corev1.EnvVarArgs{Name: pulumi.String("LOCALSTACK_AUTH_TOKEN"), ValueFrom: corev1.EnvVarSourceArgs{
				SecretKeyRef: corev1.SecretKeySelectorArgs{Name: pulumi.String(tokenSecret), Key: pulumi.String("token")},
			}},
			corev1.EnvVarArgs{Name: pulumi.String("AWSLAB_TOKEN_REVISION"), Value: revision},
		)
	}
	if args.DockerSidecar {
		env = append(env,
			pods.Env("DOCKER_HOST", "tcp://localhost:2376"),
			pods.Env("DOCKER_TLS_VERIFY", "1"),
			pods.Env("DOCKER_CERT_PATH", certsDir+"/client"),
			pods.Env("OVERRIDE_IN_DOCKER", "1"),
			// Functions call LocalStack back, and its guess at its own address fails on kind.
			corev1.EnvVarArgs{Name: pulumi.String("HOSTNAME_FROM_LAMBDA"), ValueFrom: corev1.EnvVarSourceArgs{
				FieldRef: corev1.ObjectFieldSelectorArgs{FieldPath: pulumi.String("status.podIP")},
			}},
		)
	}
	env = withUsersEnv(env, args)
	if args.GatewayImage != "" {
		// This comes last, since Kubernetes fills in only earlier variables.
		env = append(env, functionsThroughGateway(args))
	}
	return env
}

// withUsersEnv puts Args.Env after the other variables, and drops those that it replaces.
func withUsersEnv(env corev1.EnvVarArray, args Args) corev1.EnvVarArray {
	for _, name := range slices.Sorted(maps.Keys(args.Env)) {
		if name == functionFlags && args.GatewayImage != "" {
			// functionsThroughGateway adds this one to its own.
			continue
		}
		env = slices.DeleteFunc(env, func(own corev1.EnvVarInput) bool {
			return own.(corev1.EnvVarArgs).Name == pulumi.String(name)
		})
		env = append(env, pods.Env(name, args.Env[name]))
	}
	return env
}

func resetContainer(image string, resources corev1.ResourceRequirementsArgs) corev1.ContainerArgs {
	epoch := corev1.ObjectFieldSelectorArgs{FieldPath: pulumi.String("metadata.annotations['" + kube.ResetEpoch + "']")}
	return corev1.ContainerArgs{
		Name:         pulumi.String("reset"),
		Image:        pulumi.String(image),
		Command:      pods.Strings("sh", "-c", wipe),
		Resources:    resources,
		VolumeMounts: corev1.VolumeMountArray{dataMount},
		Env: corev1.EnvVarArray{
			corev1.EnvVarArgs{Name: pulumi.String("EPOCH"), ValueFrom: corev1.EnvVarSourceArgs{FieldRef: epoch}},
		},
	}
}
