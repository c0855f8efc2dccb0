package snapshot

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/tools/remotecommand"

	"k8s-lab.local/awslab/internal/kube"
)

//go:embed copier.py
var copierScript string

const copierMount = "/volume"

// copier is a pod that has a volume, and runs copier.py in it. Its image is the emulator's, which every lab has.
type copier struct {
	*Lab
	pod *corev1.Pod
}

func copierCommand(verb string) []string {
	return slices.Concat([]string{"python3", "-c", copierScript, verb, copierMount}, notData)
}

// emulatorCopier runs where the emulator does, and as the same user.
func (l *Lab) emulatorCopier(ctx context.Context, e *emulator) (*copier, error) {
	own := e.Spec.Template.Spec
	pod := corev1.PodSpec{
		NodeSelector: own.NodeSelector, Tolerations: own.Tolerations, ImagePullSecrets: own.ImagePullSecrets,
		SecurityContext: own.SecurityContext,
	}
	if *e.Spec.Replicas > 0 && e.Status.Replicas > 0 {
		// Only one node at a time can have the volume.
		beside := corev1.PodAffinityTerm{LabelSelector: e.Spec.Selector, TopologyKey: corev1.LabelHostname}
		pod.Affinity = &corev1.Affinity{PodAffinity: &corev1.PodAffinity{
			RequiredDuringSchedulingIgnoredDuringExecution: []corev1.PodAffinityTerm{beside},
		}}
	}
	container := corev1.Container{Image: e.container.Image, SecurityContext: e.container.SecurityContext}
	return l.newCopier(ctx, e.Namespace, e.claim, pod, container)
}

// serverCopier runs as the catalog's servers do, and so also passes Pod Security's level restricted.
func (l *Lab) serverCopier(ctx context.Context, e *emulator, v volume) (*copier, error) {
	user := new(int64(999))
	pod := corev1.PodSpec{SecurityContext: &corev1.PodSecurityContext{
		RunAsNonRoot: new(true), RunAsUser: user, RunAsGroup: user,
		FSGroup: user, FSGroupChangePolicy: new(corev1.FSGroupChangeOnRootMismatch),
		SeccompProfile: &corev1.SeccompProfile{Type: corev1.SeccompProfileTypeRuntimeDefault},
	}}
	container := corev1.Container{Image: e.container.Image, SecurityContext: &corev1.SecurityContext{
		AllowPrivilegeEscalation: new(false), Capabilities: &corev1.Capabilities{Drop: []corev1.Capability{"ALL"}},
	}}
	return l.newCopier(ctx, v.Namespace, v.claim(), pod, container)
}

// newCopier does not wait for the pod to start.
func (l *Lab) newCopier(
	ctx context.Context, namespace, claim string, spec corev1.PodSpec, container corev1.Container,
) (*copier, error) {
	container.Name, container.Command = "copier", copierCommand("wait")
	container.ImagePullPolicy = corev1.PullIfNotPresent
	container.VolumeMounts = []corev1.VolumeMount{{Name: "data", MountPath: copierMount}}
	container.Resources = corev1.ResourceRequirements{
		Requests: corev1.ResourceList{"cpu": resource.MustParse("10m"), "memory": resource.MustParse("32Mi")},
		Limits:   corev1.ResourceList{"memory": resource.MustParse("512Mi")},
	}
	spec.Containers, spec.RestartPolicy = []corev1.Container{container}, corev1.RestartPolicyNever
	spec.AutomountServiceAccountToken, spec.TerminationGracePeriodSeconds = new(false), new(int64(1))
	spec.Volumes = []corev1.Volume{{Name: "data", VolumeSource: corev1.VolumeSource{
		PersistentVolumeClaim: &corev1.PersistentVolumeClaimVolumeSource{ClaimName: claim},
	}}}
	pod := &corev1.Pod{Spec: spec}
	pod.GenerateName, pod.Labels = "awslab-copier-", map[string]string{kube.CopierLabel: "true"}
	pod, err := l.Client.CoreV1().Pods(namespace).Create(ctx, pod, metav1.CreateOptions{})
	if err != nil {
		return nil, fmt.Errorf("cannot make the pod that copies the volume %s/%s: %w", namespace, claim, err)
	}
	return &copier{l, pod}, nil
}

func (c *copier) waitUntilRunning(ctx context.Context) error {
	return kube.Poll(ctx, c.Timeout, func(ctx context.Context) error {
		pod, err := c.Client.CoreV1().Pods(c.pod.Namespace).Get(ctx, c.pod.Name, metav1.GetOptions{})
		if err != nil {
			return err
		}
		why := "it is " + string(pod.Status.Phase)
		for _, condition := range pod.Status.Conditions {
			if condition.Type == corev1.PodScheduled && condition.Message != "" {
				why = condition.Message
			}
		}
		for _, status := range pod.Status.ContainerStatuses {
			switch state := status.State; {
			case state.Running != nil:
				return nil
			case state.Terminated != nil:
				return kube.Final(fmt.Errorf("it has ended: %s %s; the emulator's image needs python3",
					state.Terminated.Reason, state.Terminated.Message))
			case state.Waiting != nil:
				why = state.Waiting.Reason + " " + state.Waiting.Message
			}
		}
		return errors.New(why)
	})
}

// run runs a verb of the script. in and out may be nil.
func (c *copier) run(ctx context.Context, verb string, in io.Reader, out io.Writer) error {
	err := c.waitUntilRunning(ctx)
	if err == nil {
		err = c.exec(ctx, copierCommand(verb), in, out)
	}
	if err != nil {
		claim := c.pod.Spec.Volumes[0].PersistentVolumeClaim.ClaimName
		return fmt.Errorf("cannot copy the volume %s/%s in pod %s: %w", c.pod.Namespace, claim, c.pod.Name, err)
	}
	return nil
}

func (c *copier) exec(ctx context.Context, command []string, in io.Reader, out io.Writer) error {
	options := &corev1.PodExecOptions{Command: command, Stdin: in != nil, Stdout: out != nil, Stderr: true}
	url := c.Client.CoreV1().RESTClient().Post().Namespace(c.pod.Namespace).Resource("pods").Name(c.pod.Name).
		SubResource("exec").VersionedParams(options, scheme.ParameterCodec).URL()
	executor, err := remotecommand.NewSPDYExecutor(c.Client.Config, http.MethodPost, url)
	if err != nil {
		return err
	}
	var complaint strings.Builder
	err = executor.StreamWithContext(ctx, remotecommand.StreamOptions{Stdin: in, Stdout: out, Stderr: &complaint})
	if err == nil || ctx.Err() != nil || complaint.Len() == 0 {
		return err
	}
	// Python ends a traceback with the cause.
	lines := strings.Split(strings.TrimSpace(complaint.String()), "\n")
	return errors.New(lines[len(lines)-1])
}

func (c *copier) storeFormat(ctx context.Context) (int, error) {
	var answer strings.Builder
	if err := c.run(ctx, "store-format", nil, &answer); err != nil {
		return 0, err
	}
	return strconv.Atoi(strings.TrimSpace(answer.String()))
}

// pack adds the volume's data to an archive.
func (c *copier) pack(ctx context.Context, w *writer, name string) error {
	entry, err := w.volume(name)
	if err != nil {
		return err
	}
	// client-go only logs a failed write, as on a full disk, and then waits for the script for ever.
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	reader, pipe := io.Pipe()
	copied := make(chan struct{})
	go func() {
		defer close(copied)
		if _, err := io.Copy(entry, reader); err != nil {
			fail(fmt.Errorf("cannot write %s: %w", w.path, err))
			_ = reader.Close()
		}
	}()
	err = c.run(ctx, "pack", nil, pipe)
	_ = pipe.Close()
	<-copied
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return err
}

// unpack replaces the volume's data with that in an archive, and then lets go of the volume.
func (c *copier) unpack(ctx context.Context, a *archive, name string) error {
	entry, err := a.entries.Open(name)
	if err != nil {
		return err
	}
	defer entry.Close()
	if err := c.run(ctx, "unpack", entry, nil); err != nil {
		return err
	}
	return c.Client.CoreV1().Pods(c.pod.Namespace).Delete(ctx, c.pod.Name, metav1.DeleteOptions{})
}
