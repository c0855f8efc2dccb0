package localstack

import (
	"crypto/sha256"
	"fmt"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"k8s-lab.local/awslab/components/internal/pods"
	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/internal/versions"
)

const (
	dataDir    = "/var/lib/localstack"
	healthPath = "/_localstack/health"
)

// wipe empties the volume once for each epoch that `awslab reset` sets. It runs
// before LocalStack, which would otherwise save its state again as it stops.
const wipe = `cd ` + dataDir + `
if [ -n "$EPOCH" ] && [ "$EPOCH" != "$(cat .epoch 2>/dev/null)" ]; then
  rm -rf ./* && echo "$EPOCH" > .epoch
fi`

func deployment(image string, args Args) *appsv1.Deployment {
	debug := "0"
	if args.Debug {
		debug = "1"
	}
	data := corev1.VolumeMount{Name: "data", MountPath: dataDir}
	resources := pods.OrDefault(args.Resources, pods.Resources("200m", "512Mi", "1000m", "2Gi"))
	main := corev1.Container{
		Name: app, Image: image, Resources: resources,
		Ports: []corev1.ContainerPort{{Name: "http", ContainerPort: port}},
		Env: []corev1.EnvVar{
			{Name: "DEBUG", Value: debug},
			{Name: "LOCALSTACK_HOST", Value: fmt.Sprintf("%s:%d", Host, port)},
			// The only form of queue URL that both cluster DNS and Terraform accept.
			{Name: "SQS_ENDPOINT_STRATEGY", Value: "off"},
			// Pro reads the first of these, and the free image the second.
			{Name: "PERSISTENCE", Value: "1"},
			{Name: "PERSIST_BASE_DIR", Value: dataDir + "/persisted"},
			{Name: "DISABLE_EVENTS", Value: "1"},
			{Name: "SKIP_SSL_CERT_DOWNLOAD", Value: "1"},
		},
		VolumeMounts:   []corev1.VolumeMount{data},
		StartupProbe:   pods.Probe(healthPath, port, 1, 300),
		ReadinessProbe: pods.Probe(healthPath, port, 2, 5),
		LivenessProbe:  pods.Probe(healthPath, port, 20, 6),
	}
	spec := corev1.PodSpec{
		AutomountServiceAccountToken: new(false),
		// It saves its state as it stops.
		TerminationGracePeriodSeconds: new(int64(60)),
		Volumes: []corev1.Volume{{Name: data.Name, VolumeSource: corev1.VolumeSource{
			PersistentVolumeClaim: &corev1.PersistentVolumeClaimVolumeSource{ClaimName: claimName},
		}}},
		InitContainers: []corev1.Container{{
			Name: "reset", Image: image, Command: []string{"sh", "-c", wipe}, Resources: resources,
			VolumeMounts: []corev1.VolumeMount{data},
			Env: []corev1.EnvVar{{Name: "EPOCH", ValueFrom: &corev1.EnvVarSource{ConfigMapKeyRef: &corev1.ConfigMapKeySelector{
				LocalObjectReference: corev1.LocalObjectReference{Name: kube.ResetMarker}, Key: "epoch", Optional: new(true),
			}}}},
		}},
	}
	if args.AuthToken != "" {
		main.Env = append(main.Env,
			corev1.EnvVar{Name: "LOCALSTACK_AUTH_TOKEN", ValueFrom: &corev1.EnvVarSource{SecretKeyRef: &corev1.SecretKeySelector{
				LocalObjectReference: corev1.LocalObjectReference{Name: tokenSecret}, Key: "token",
			}}},
			// Four bytes of a hash restart the pod for a new token, and give nothing of it away.
			corev1.EnvVar{Name: "AWSLAB_TOKEN_REVISION", Value: fmt.Sprintf("%.4x", sha256.Sum256([]byte(args.AuthToken)))},
		)
	}
	if args.DockerSidecar {
		addDocker(&spec, &main, args.Cluster.Image(versions.DockerImage))
	}
	spec.Containers = []corev1.Container{main}
	d := pods.Deployment(Namespace, app, spec)
	// Two pods must never share the volume.
	d.Spec.Strategy.Type = appsv1.RecreateDeploymentStrategyType
	return d
}

// addDocker adds the engine as a sidecar that is up before LocalStack starts.
// It speaks only TLS, since it is privileged.
func addDocker(spec *corev1.PodSpec, main *corev1.Container, image string) {
	certs := corev1.VolumeMount{Name: "docker-tls", MountPath: "/opt/docker/tls"}
	storage := corev1.VolumeMount{Name: "docker-data", MountPath: "/var/lib/docker"}
	for _, mount := range []corev1.VolumeMount{certs, storage} {
		spec.Volumes = append(spec.Volumes, corev1.Volume{Name: mount.Name, VolumeSource: corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{}}})
	}
	spec.InitContainers = append(spec.InitContainers, corev1.Container{
		Name: "docker", Image: image, RestartPolicy: new(corev1.ContainerRestartPolicyAlways),
		Env:             []corev1.EnvVar{{Name: "DOCKER_TLS_CERTDIR", Value: certs.MountPath}},
		SecurityContext: &corev1.SecurityContext{Privileged: new(true)},
		VolumeMounts:    []corev1.VolumeMount{certs, storage},
		Resources:       pods.Resources("50m", "128Mi", "2", "2Gi"),
		StartupProbe: &corev1.Probe{
			ProbeHandler:  corev1.ProbeHandler{Exec: &corev1.ExecAction{Command: []string{"docker", "--host=unix:///var/run/docker.sock", "info"}}},
			PeriodSeconds: 2, TimeoutSeconds: 10, FailureThreshold: 60,
		},
	})
	main.VolumeMounts = append(main.VolumeMounts, certs)
	main.Env = append(main.Env,
		corev1.EnvVar{Name: "DOCKER_HOST", Value: "tcp://localhost:2376"},
		corev1.EnvVar{Name: "DOCKER_TLS_VERIFY", Value: "1"},
		corev1.EnvVar{Name: "DOCKER_CERT_PATH", Value: certs.MountPath + "/client"},
		corev1.EnvVar{Name: "OVERRIDE_IN_DOCKER", Value: "1"},
		// Functions call back, and LocalStack's guess at its own address fails on kind.
		corev1.EnvVar{Name: "HOSTNAME_FROM_LAMBDA", ValueFrom: &corev1.EnvVarSource{FieldRef: &corev1.ObjectFieldSelector{FieldPath: "status.podIP"}}},
	)
}
